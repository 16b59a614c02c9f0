/* Resizing a picture, smoothly and on the thread pool. */
#pragma once

#include "base/image.h"
#include "base/pool.h"

void image_stretch(thread_pool *pool, const image *from, const image *to);
