/* Prints a generated world's hash, after any blasts: print_hash CODE [X Y Z R]... */
#include "sim/blast.h"
#include "terrain/terrain.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static bool blast_each(islet_world *world, int count, char **numbers, islet_error *error) {
    collapse *after = collapse_create(world);
    bool done = after != NULL;
    for (; done && count >= 4; count -= 4, numbers += 4) {
        sphere where = {.radius = strtof(numbers[3], NULL)};
        for (int axis = 0; axis < 3; axis++)
            where.centre[axis] = strtof(numbers[axis], NULL);
        done = blast(world, where, after, error) && collapse_finish(after, error);
    }
    collapse_destroy(after);
    return done;
}

int main(int count, char **arguments) {
    islet_error error = {.message = "usage: print_hash CODE [X Y Z R]..."};
    islet_terrain_desc desc;
    islet_engine *engine = islet_engine_create(2, &error);
    islet_world *world = engine && count >= 2 && islet_terrain_parse(arguments[1], &desc, &error)
                             ? islet_terrain_generate(engine, &desc, &error)
                             : NULL;
    bool done = world && blast_each(world, count - 2, arguments + 2, &error);
    if (done)
        printf("%016" PRIx64 "\n", islet_world_hash(world));
    else
        fprintf(stderr, "%s\n", error.message);
    islet_world_destroy(world);
    islet_engine_destroy(engine);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
