/* The built-in shapes, as signed distance functions. Only + - * / and sqrt go into them, so an edit
 * gives the same voxels on every machine. */
#pragma once

#include <islet/islet.h>

/* Of any coordinate, length or angle that an edit is given. */
enum { LARGEST_NUMBER = 100000 };

/* Before any rotation, Y is the axis of the round ones. */
typedef struct primitive {
    islet_primitive_kind kind;
    float centre[3];
    float size[3];
    float axes[3][3]; /* where its own X, Y and Z point */
} primitive;

primitive primitive_at(islet_primitive_kind kind, const float centre[3], const float size[3]);

/* The box that holds just the voxels from `min` up to, but without, `max`. */
primitive primitive_of_region(const int min[3], const int max[3]);

/* Rotates it about a world axis through its centre, anticlockwise seen from that axis's far end. */
void primitive_rotate(primitive *body, int axis, float degrees);

/* Fails if its kind or a number is out of range. */
bool primitive_from_public(const islet_primitive *given, primitive *body, islet_error *error);

/* Borrows the primitive. */
islet_shape primitive_shape(const primitive *body);
