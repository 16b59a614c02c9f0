/* Finding what each of a stream of rays meets in a subject. */
#pragma once

#include "render/photo/subject.h"
#include "render/raytrace/stream.h"

typedef enum hit_kind {
    HIT_NOTHING = -1,
    /* From 0 to AXIS_INSIDE it is a voxel, as in a ray_hit. */
    HIT_TRIANGLE = 4, /* at[0] is its chunk's index, and at[1] its number there */
    HIT_BOX,          /* for these two, at[0] is an index into the frame's boxes */
    HIT_CLOUD,
    HIT_SEA,
    HIT_FLOOR,
    /* at[0] is its normal, in HIT_NORMAL_BITS for each axis; at[1] its colour, with its grain in
     * the top byte; and at[2] its finish. */
    HIT_INSTANCE,
} hit_kind;

enum { HIT_NORMAL_BITS = 10, HIT_NORMAL_SCALE = (1 << (HIT_NORMAL_BITS - 1)) - 1 };

typedef struct subject_rays {
    ray_stream stream;           /* its `axis` becomes a hit_kind */
    float reach[STREAM_ROOM];    /* given in place of the stream's time */
    int32_t medium[STREAM_ROOM]; /* the palette entry that each starts in: air or glass */
    int32_t entry[STREAM_ROOM];  /* that of the voxel that each has met, or AIR */
    bool is_coherent; /* each sixteen in a row keep together, and so are quicker as a packet */
} subject_rays;

/* The terrain, boxes and instances. A ray in glass stops at the first voxel of any other entry,
 * even air.
 */
typedef void intersect_function(const subject *seen, subject_rays *rays);
DECLARE_KERNEL(intersect_function, intersect);

/* After that, fills in `entry`. */
DECLARE_KERNEL(intersect_function, find_entries);
