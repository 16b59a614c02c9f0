/* From the hits of marched lines to a visibility buffer, or to a page of shadow. */
#pragma once

#include "render/cpu/shadow_map.h"
#include "render/cpu/visibility.h"
#include "render/voxelspace/wedges.h"

/* Each pixel takes the hit of the nearest line, and is then placed along its own ray, so only the
 * edges of faces are resampled. */
typedef void resolve_band_function(const wedge_layout *layout, const visibility_band *band);
DECLARE_KERNEL(resolve_band_function, resolve_band);

typedef void resolve_page_function(const line_packet *packet, const packet_hits *hits,
                                   const shadow_page *page);
DECLARE_KERNEL(resolve_page_function, resolve_page);
