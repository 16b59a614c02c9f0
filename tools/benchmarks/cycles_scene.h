/* Describes a photograph's subject for cycles_peer.py. */
#pragma once

#include "render/renderer.h"

/* The world's merged faces as matt or glowing quads, with the frame's camera, and the sky light and
 * key light that it has been given. Returns a hash of all that. */
uint64_t write_cycles_scene(const frame_data *current, const char *path);
