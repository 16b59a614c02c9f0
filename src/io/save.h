/* The .islet file, as docs/islet-format.md describes it. */
#pragma once

#include "base/task.h"

/* By the signature. */
bool save_is_ours(const uint8_t *bytes, size_t size);

/* What a save's world was generated from, by the file's first bytes. False if it was not. */
bool save_peek_terrain(const char *path, islet_terrain_desc *terrain);

/* Messages leave out the file's name. */
islet_world *save_parse(islet_engine *engine, const uint8_t *bytes, size_t size,
                        islet_error *error);

/* The same, as a long step of `work`, which may be NULL. */
islet_world *save_parse_reporting(islet_engine *engine, const uint8_t *bytes, size_t size,
                                  task *work, islet_error *error);

/* Whether it has compressed every change. */
bool saver_is_current(const islet_saver *self);
