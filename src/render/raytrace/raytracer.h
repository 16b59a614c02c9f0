/* The ray tracer. */
#pragma once

#include "render/renderer.h"

extern const renderer_ops raytracer_ops;
