/* A world in play. */
#pragma once

#include <islet/edit.h>
#include <islet/render.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __cplusplus
}
#endif
