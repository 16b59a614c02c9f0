/* The .islet file, as docs/islet-format.md describes it. */
#pragma once

#include "base/task.h"

#include <stdio.h>

/* Replaces the file whole or not at all. Messages name the path. */
bool save_write(const islet_world *world, const char *path, islet_error *error);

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

/* Keeps each chunk compressed as a world changes, so that saving a large one causes no stall. None
 * of its functions may run during an edit. */
typedef struct saver saver;

/* NULL when out of memory. */
saver *saver_create(const islet_world *world);
void saver_destroy(saver *self);

/* Compresses up to `chunk_limit` changed chunks: fewer if they have many crossings. False when out
 * of memory. */
bool saver_step(saver *self, int chunk_limit);
bool saver_is_current(const saver *self);

/* Steps it until it is current. */
task *saver_task(saver *self);

/* The bytes of the file, from a saver that is current. A failure is left in the stream's error
 * flag. */
void saver_put(const saver *self, FILE *stream);

/* Catches up first, then writes the same bytes as save_write(). */
bool saver_write(saver *self, const char *path, islet_error *error);
