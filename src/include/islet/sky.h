/* The light of a frame, for a shader of your own. */
#pragma once

#include <islet/render.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __cplusplus
}
#endif
