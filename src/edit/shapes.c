/* The signed distance functions of the primitives, and their bounding boxes. */
#include "edit/shapes.h"

#include "base/error.h"
#include "base/maths.h"

#include <math.h>

primitive primitive_at(islet_primitive_kind kind, const float centre[3], const float size[3]) {
    return (primitive){kind,
                       {centre[0], centre[1], centre[2]},
                       {size[0], size[1], size[2]},
                       {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
}

primitive primitive_of_region(const int min[3], const int max[3]) {
    float centre[3], half_size[3];
    for (int i = 0; i < 3; i++) {
        half_size[i] = (float)(max[i] - min[i]) / 2;
        centre[i] = (float)min[i] + half_size[i];
    }
    return primitive_at(ISLET_PRIMITIVE_BOX, centre, half_size);
}

/* By its series, because libm's differs between machines. Exact at quarter turns. */
static double sine_of_degrees(double degrees) {
    int64_t half_turns = (int64_t)(degrees / 180 + (degrees < 0 ? -0.5 : 0.5));
    double angle = (degrees - 180 * (double)half_turns) * (3.14159265358979323846 / 180);
    double sum = 1;
    for (int n = 20; n > 0; n -= 2)
        sum = 1 - sum * angle * angle / (n * (n + 1));
    return half_turns % 2 ? -angle * sum : angle * sum;
}

void primitive_rotate(primitive *body, int axis, float degrees) {
    float sine = (float)sine_of_degrees(degrees), cosine = (float)sine_of_degrees(degrees + 90.0);
    int u = (axis + 1) % 3, v = (axis + 2) % 3;
    for (int i = 0; i < 3; i++) {
        float along_u = body->axes[i][u], along_v = body->axes[i][v];
        body->axes[i][u] = cosine * along_u - sine * along_v;
        body->axes[i][v] = sine * along_u + cosine * along_v;
    }
}

static bool check_numbers(const float values[3], const char *name, int least, islet_error *error) {
    for (int i = 0; i < 3; i++)
        if (!(values[i] >= (float)least && values[i] <= (float)LARGEST_NUMBER))
            return fail(error, ISLET_ERROR_ARGUMENT, "the shape's %s has %g, outside %d to %d",
                        name, (double)values[i], least, LARGEST_NUMBER);
    return true;
}

bool primitive_from_public(const islet_primitive *given, primitive *body, islet_error *error) {
    if ((unsigned)given->kind > ISLET_PRIMITIVE_HALF_SPACE)
        return fail(error, ISLET_ERROR_ARGUMENT, "there is no kind of shape %d", (int)given->kind);
    if (!check_numbers(given->centre, "centre", -LARGEST_NUMBER, error) ||
        !check_numbers(given->size, "size", 0, error) ||
        !check_numbers(given->rotation, "rotation", -LARGEST_NUMBER, error))
        return false;
    *body = primitive_at(given->kind, given->centre, given->size);
    for (int axis = 0; axis < 3; axis++)
        primitive_rotate(body, axis, given->rotation[axis]);
    return true;
}

static float length_of(float a, float b, float c) {
    return sqrtf(a * a + b * b + c * c);
}

/* The depth inside a box, from how far a point is past each pair of its sides. */
static float box_depth(float a, float b, float c) {
    return -min_float(max_float(a, max_float(b, c)), 0) -
           length_of(max_float(a, 0), max_float(b, 0), max_float(c, 0));
}

/* In the plane of the axis, a cone is a triangle: find the nearer of its base and its slant. */
static float cone_depth(float out, float up, float radius, float height) {
    float along =
        clamp(((radius - out) * radius + up * height) / (radius * radius + height * height), 0, 1);
    float to_slant = length_of(out - radius * (1 - along), up - height * along, 0);
    float to_base = length_of(max_float(out - radius, 0), up, 0);
    bool inside = up > 0 && out * height < radius * (height - up);
    return inside ? min_float(to_slant, to_base) : -min_float(to_slant, to_base);
}

static float primitive_distance(const void *context, const float point[3]) {
    const primitive *body = context;
    const float *size = body->size;
    float p[3] = {0};
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++)
            p[i] += (point[k] - body->centre[k]) * body->axes[i][k];
    float out = length_of(p[0], p[2], 0);
    switch (body->kind) {
    case ISLET_PRIMITIVE_SPHERE:
        return size[0] - length_of(p[0], p[1], p[2]);
    case ISLET_PRIMITIVE_BOX:
        return box_depth(fabsf(p[0]) - size[0], fabsf(p[1]) - size[1], fabsf(p[2]) - size[2]);
    case ISLET_PRIMITIVE_CYLINDER:
        return box_depth(out - size[0], fabsf(p[1]) - size[1], -INFINITY);
    case ISLET_PRIMITIVE_CONE:
        return cone_depth(out, p[1] + size[1], size[0], 2 * size[1]);
    case ISLET_PRIMITIVE_TORUS:
        return size[1] - length_of(out - size[0], p[1], 0);
    case ISLET_PRIMITIVE_HALF_SPACE:
        break;
    }
    return -p[1];
}

/* Half the side of its box along one of its own axes. */
static float own_extent(const primitive *body, int axis) {
    const float *size = body->size;
    if (body->kind == ISLET_PRIMITIVE_BOX)
        return size[axis];
    if (body->kind == ISLET_PRIMITIVE_SPHERE)
        return size[0];
    return axis == 1 ? size[1] : size[0] + (body->kind == ISLET_PRIMITIVE_TORUS ? size[1] : 0);
}

islet_shape primitive_shape(const primitive *body) {
    islet_shape shape = {.field = primitive_distance, .context = body};
    for (int k = 0; k < 3; k++) {
        float reach = 0;
        for (int i = 0; i < 3; i++)
            reach += fabsf(body->axes[i][k]) * own_extent(body, i);
        shape.min[k] = body->centre[k] - reach;
        shape.max[k] = body->centre[k] + reach;
        /* A half-space is bounded only where it faces along an axis. */
        if (body->kind == ISLET_PRIMITIVE_HALF_SPACE) {
            shape.min[k] = body->axes[1][k] == -1 ? body->centre[k] : -INFINITY;
            shape.max[k] = body->axes[1][k] == 1 ? body->centre[k] : INFINITY;
        }
    }
    return shape;
}
