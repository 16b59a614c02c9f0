/* Rasterises an outline into a tile of depths, which is much quicker than leaping rays to the same
 * faces. A ray from an eye meets the plane at h where (u, v) = h * (x, y) / z, in terms of its
 * direction along the face's axes. So a rectangle is just limits on x / z and y / z, and all of a
 * face's rectangles share those three linear functions of the pixel. For parallel rays the three
 * are where each crosses the plane at 0, and when. */
#pragma once

#include "render/cpu/visibility.h"
#include "render/cpu/wide_vec3.inl"
#include "render/instances/instances.h"

/* A vector is a block of pixels. Blocks keep to a grid, so none leaves its band. */
enum { BLOCK_WIDTH = 4, BLOCK_HEIGHT = LANES / BLOCK_WIDTH };
enum { TILE_COLUMNS = 64, TILE_ROWS = BAND_ROWS / BLOCK_HEIGHT }; /* of blocks */

/* A vector that changes evenly from pixel to pixel. */
typedef struct gradient {
    vec3s first, across, down;
} gradient;

/* The rays of a picture, in an instance's own space. They share an origin, or else a direction. */
typedef struct ray_sheet {
    vec3s shared;
    gradient other;
} ray_sheet;

enum { AXIS_MASK = 3 };

typedef struct depth_tile {
    int left, top, columns, rows; /* the last two in blocks */
    /* For parallel rays, UINT16_MAX less a ray's time. For others, one over it, with its face's
     * axis in AXIS_MASK. 0 where there is nothing. */
    floats nearness[TILE_COLUMNS][TILE_ROWS];
} depth_tile;

ALWAYS_INLINE floats block_columns(int x) {
    return to_floats(lane_numbers() & (BLOCK_WIDTH - 1)) + (float)x;
}

ALWAYS_INLINE floats block_rows(int y) {
    return to_floats(lane_numbers() / BLOCK_WIDTH) + (float)y;
}

ALWAYS_INLINE wide_vec3 over_block(const gradient *field, int x, int y) {
    return muladd3(muladd3(splat3(field->first), splat3(field->down), block_rows(y)),
                   splat3(field->across), block_columns(x));
}

/* ---- Setting up ---- */

/* How one face's rectangles lie on a tile. Vectors are along the face's U, V and own axes. */
typedef struct face_view {
    vec3s shared;    /* the eye, from the outline's corner; or the direction */
    gradient tested; /* the pixel's three functions */
    vec3s corner;    /* the outline's, in homogeneous pixels of the tile */
    vec3s per[3];    /* a voxel's step along each axis, likewise */
    float growth;    /* of each rectangle, so that rounding leaves no crack */
} face_view;

static vec3s along_face(vec3s vector, int face) {
    return VEC3(vector.raw[face_u_axis(face)], vector.raw[face_v_axis(face)], vector.raw[face / 2]);
}

/* Where a parallel ray crosses the plane at 0, and its time there. */
static vec3s on_first_plane(vec3s origin, vec3s direction) {
    float time = -origin.z / direction.z;
    return VEC3(origin.x + direction.x * time, origin.y + direction.y * time, time);
}

/* The projection is the inverse of the matrix that takes a pixel to its ray. */
ALWAYS_INLINE face_view view_face(const ray_sheet *rays, bool is_parallel, vec3s corner, int face,
                                  const depth_tile *tile) {
    vec3s across = along_face(rays->other.across, face), down = along_face(rays->other.down, face);
    vec3s first =
        vec3_muladd(vec3_muladd(along_face(rays->other.first, face), down, (float)tile->top),
                    across, (float)tile->left);
    face_view view = {.shared = along_face(rays->shared, face), .tested = {first, across, down}};
    vec3s *origin = is_parallel ? &view.tested.first : &view.shared;
    *origin = glms_vec3_sub(*origin, along_face(corner, face));
    vec3s onward = is_parallel ? view.shared : first;
    vec3s inverse[3] = {glms_vec3_cross(down, onward), glms_vec3_cross(onward, across),
                        glms_vec3_cross(across, down)};
    float scale = 1 / glms_vec3_dot(inverse[0], across);
    for (int i = 0; i < 3; i++) {
        view.per[i] =
            glms_vec3_scale(VEC3(inverse[0].raw[i], inverse[1].raw[i], inverse[2].raw[i]), scale);
        view.corner = vec3_muladd(view.corner, view.per[i], -origin->raw[i]);
    }
    view.growth = glms_vec3_max(glms_vec3_abs(*origin)) * 1e-6f + 1e-4f;
    if (is_parallel)
        view.tested = (gradient){on_first_plane(*origin, onward), on_first_plane(across, onward),
                                 on_first_plane(down, onward)};
    if (!is_parallel && face % 2) { /* so that the third is positive toward the face */
        view.tested.first.z *= -1;
        view.tested.across.z *= -1;
        view.tested.down.z *= -1;
    }
    return view;
}

/* A vector of rectangles, ready to fill. */
typedef struct placed_rectangles {
    ints low[2], high[2]; /* the blocks that each may cover, without `high` */
    floats least[2], most[2];
    floats nearness; /* times the third function; or for parallel rays, less it */
} placed_rectangles;

ALWAYS_INLINE floats field_of(words rectangles, int number) {
    return to_floats((ints)(rectangles >> number * OUTLINE_BITS & bit_run(0, OUTLINE_BITS)));
}

/* Returns those that have the middle of a pixel within their bounds. */
ALWAYS_INLINE ints bound_rectangles(placed_rectangles *out, words rectangles, const face_view *view,
                                    bool is_parallel, const depth_tile *tile) {
    const float margin = 0.125f; /* for the reciprocal's error */
    const int sides[2] = {BLOCK_WIDTH, BLOCK_HEIGHT}, counts[2] = {tile->columns, tile->rows};
    wide_vec3 plane = muladd3(splat3(view->corner), splat3(view->per[2]), field_of(rectangles, 0));
    floats low[2] = {splat(FAR_AWAY), splat(FAR_AWAY)}, high[2] = {-low[0], -low[1]};
#pragma GCC unroll 4
    for (int n = 0; n < 4; n++) {
        wide_vec3 at =
            muladd3(muladd3(plane, splat3(view->per[0]), field_of(rectangles, 1 + n / 2)),
                    splat3(view->per[1]), field_of(rectangles, 3 + n % 2));
        floats scale = is_parallel ? splat(1) : approx_reciprocal(at.z);
#pragma GCC unroll 2
        for (int i = 0; i < 2; i++) {
            low[i] = vmin(at.axis[i] * scale, low[i]);
            high[i] = vmax(at.axis[i] * scale, high[i]);
        }
    }
    ints covers = splat_int(-1);
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        float limit = (float)(sides[i] * counts[i]);
        ints from = to_ints(vclamp(low[i] + (1 - margin), 0, limit)),
             to = to_ints(vclamp(high[i] + (1 + margin), 0, limit));
        covers &= from < to;
        out->low[i] = (ints)((words)from / (uint32_t)sides[i]);
        out->high[i] = (ints)((words)(to + sides[i] - 1) / (uint32_t)sides[i]);
    }
    return covers;
}

/* Returns those that are turned toward the rays. */
ALWAYS_INLINE ints limit_rectangles(placed_rectangles *out, words rectangles, const face_view *view,
                                    bool is_parallel, int face) {
    floats plane = field_of(rectangles, 0);
    floats time = plane / view->shared.z,
           scale = is_parallel ? splat(1) : 1 / vabs(plane - view->shared.z);
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        floats from = is_parallel ? time * view->shared.raw[i] : splat(view->shared.raw[i]);
        out->least[i] = field_of(rectangles, 1 + 2 * i) - view->growth - from;
        out->most[i] = field_of(rectangles, 2 + 2 * i) + view->growth - from;
        out->least[i] *= scale;
        out->most[i] *= scale;
    }
    out->nearness = is_parallel ? UINT16_MAX - time : scale;
    if (is_parallel)
        return splat_int(-1);
    return face % 2 ? plane < view->shared.z - view->growth : plane > view->shared.z + view->growth;
}

/* ---- Filling ---- */

/* A pixel that is outside any edge gets that edge's sign bit, and so loses to what is there. */
ALWAYS_INLINE void fill_rectangle(depth_tile *tile, const placed_rectangles *all, int lane,
                                  const gradient *tested, bool is_parallel, int axis) {
    const wide_vec3 down = splat3(glms_vec3_scale(tested->down, BLOCK_HEIGHT)),
                    across = splat3(glms_vec3_scale(tested->across, BLOCK_WIDTH));
    const int top = all->low[1][lane], bottom = all->high[1][lane], right = all->high[0][lane];
    const float least[2] = {all->least[0][lane], all->least[1][lane]},
                most[2] = {all->most[0][lane], all->most[1][lane]}, own = all->nearness[lane];
    const wide_vec3 first = over_block(tested, 0, 0);
    for (int column = all->low[0][lane]; column < right; column++) {
        wide_vec3 highest = muladd3(first, across, splat((float)column));
        for (int row = top; row < bottom; row++) {
            wide_vec3 at = muladd3(highest, down, splat((float)row));
            floats weight = is_parallel ? splat(1) : at.z,
                   nearness = is_parallel ? own - at.z : own * at.z;
            ints outside = (ints)(at.x - least[0] * weight) | (ints)(most[0] * weight - at.x) |
                           (ints)(at.y - least[1] * weight) | (ints)(most[1] * weight - at.y);
            ints marked = is_parallel ? (ints)nearness : ((ints)nearness & ~AXIS_MASK) | axis;
            floats *kept = &tile->nearness[column][row];
            *kept = vmax((floats)(marked | (outside & INT32_MIN)), *kept);
        }
    }
}

/* A face that the light all but grazes casts nothing, and would cost a division by 0. */
static bool is_lit_along(vec3s direction, int face) {
    return glms_vec3_dot(cell_to_vec3(face_normal(face)), direction) <
           -1e-5f * glms_vec3_norm(direction);
}

/* With rays from an eye, all of the instance must be in front of it. */
ALWAYS_INLINE void draw_outline(depth_tile *tile, const uint32_t *pool,
                                const placed_instance *instance, const ray_sheet *rays,
                                bool is_parallel) {
    const model_level *outline = &instance->model->outline;
    const uint32_t *rectangles = pool + range_first_word(outline->range);
    memset(tile->nearness, 0, (size_t)tile->columns * sizeof *tile->nearness);
    for (int face = 0; face < FACE_COUNT; face++) {
        if (!(is_parallel ? is_lit_along(rays->shared, face)
                          : instance_may_show(instance, rays->shared, face)))
            continue;
        const face_view view =
            view_face(rays, is_parallel, cell_to_vec3(instance->bounds.min), face, tile);
        for (int n = (int)outline->first[face], end = (int)outline->first[face + 1]; n < end;
             n += LANES) {
            placed_rectangles placed;
            words some = load_words(rectangles + n);
            ints shows = bound_rectangles(&placed, some, &view, is_parallel, tile) &
                         (lane_numbers() < end - n);
            if (!any_lane(shows))
                continue;
            shows &= limit_rectangles(&placed, some, &view, is_parallel, face);
            FOR_EACH_BIT (lane, lane_bits(shows))
                fill_rectangle(tile, &placed, lane, &view.tested, is_parallel, face / 2);
        }
    }
}
