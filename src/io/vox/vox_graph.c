/* Flattens the scene graph of a .vox file into instances. A node may have many parents, so a
 * short file can describe a vast scene. A depth-first search therefore counts it first, meeting
 * each node once and finding any cycle. Only a graph within the limits is flattened. */
#include "io/vox/vox_format.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_LEVELS = 4096,
    MAX_INSTANCES = 1 << 20,
    MAX_VISITS = 1 << 24,
    MAX_VOXELS = 1 << 29,
};

typedef enum node_state { UNSEEN, OPEN, COUNTED } node_state;

/* What flattening a node would give. */
typedef struct subtree_totals {
    node_state state;
    size_t parent; /* while it is open */
    reader uncounted;
    int levels; /* below it */
    int64_t instances, visits, voxels;
} subtree_totals;

typedef struct pending_node {
    size_t node;
    vox_transform above;
} pending_node;

typedef LIST(pending_node) node_stack;

/* ---- Finding nodes ---- */

/* Also compares nodes, as each starts with its id. */
static int compare_ids(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static int compare_nodes(const void *a, const void *b) {
    const vox_node *first = a, *second = b;
    int order = compare_ids(a, b);
    return order ? order : (first->at > second->at) - (first->at < second->at);
}

/* Of those that share an id, the last in the file stays. */
static void sort_nodes(vox_scene *scene) {
    vox_node *nodes = scene->nodes.items;
    size_t kept = 0, count = scene->nodes.count;
    qsort(nodes, count, sizeof *nodes, compare_nodes);
    for (size_t i = 0; i < count; i++)
        if (i + 1 == count || nodes[i].id != nodes[i + 1].id)
            nodes[kept++] = nodes[i];
    if (kept < count)
        note_add(scene->remarks, "some nodes share an id, so the last of each was used");
    scene->nodes.count = kept;
}

/* SIZE_MAX if there is none. */
static size_t find_node(const vox_scene *scene, uint32_t id) {
    const vox_node *found =
        bsearch(&id, scene->nodes.items, scene->nodes.count, sizeof *found, compare_ids);
    return found ? (size_t)(found - scene->nodes.items) : SIZE_MAX;
}

/* The root is on no layer, whatever it says. */
static void hide_layers(vox_scene *scene) {
    uint32_t *layers = scene->hidden_layers.items;
    size_t count = scene->hidden_layers.count;
    if (count == 0)
        return;
    qsort(layers, count, sizeof *layers, compare_ids);
    for (size_t i = 1; i < scene->nodes.count; i++) {
        vox_node *node = &scene->nodes.items[i];
        node->is_hidden |=
            bsearch(&node->layer, layers, count, sizeof *layers, compare_ids) != NULL;
    }
}

/* ---- Counting ---- */

static bool open_node(const vox_scene *scene, const vox_node *node, subtree_totals *sum,
                      size_t parent) {
    *sum = (subtree_totals){.state = OPEN, .parent = parent, .visits = 1};
    if (node->is_hidden)
        return true;
    sum->uncounted = node->children;
    if (!node->is_shape)
        return true;
    if (node->pose.model >= scene->models.count)
        return fail(scene->error, ISLET_ERROR_CORRUPT, "its model %u is not in the file",
                    node->pose.model);
    const vox_model *model = &scene->models.items[node->pose.model];
    sum->instances = !region_is_empty(model->bounds);
    sum->voxels = sum->instances * model->count;
    return true;
}

static bool within(int64_t count, int limit, const char *what, islet_error *error) {
    return count <= limit || fail(error, ISLET_ERROR_LIMIT,
                                  "the scene has more than the limit of %d %s", limit, what);
}

static bool add_child(subtree_totals *sum, const subtree_totals *child, islet_error *error) {
    sum->levels = max_int(sum->levels, child->levels + 1);
    sum->instances += child->instances;
    sum->voxels += child->voxels;
    sum->visits += child->instances > 0 ? child->visits : 1;
    return within(sum->levels, MAX_LEVELS, "levels of depth", error) &&
           within(sum->instances, MAX_INSTANCES, "instances", error) &&
           within(sum->voxels, MAX_VOXELS, "voxels in its instances", error) &&
           within(sum->visits, MAX_VISITS, "instances of nodes", error);
}

/* Adds up the current node's next child, or goes down to it, or goes back up if there is none. */
static bool count_step(const vox_scene *scene, subtree_totals *sums, size_t *current) {
    subtree_totals *sum = &sums[*current];
    if (reader_remaining(&sum->uncounted) == 0) {
        sum->state = COUNTED;
        *current = sum->parent;
        return true;
    }
    reader rest = sum->uncounted;
    uint32_t id = read_u32le(&rest);
    size_t child = find_node(scene, id), parent = *current;
    if (child == SIZE_MAX)
        return fail(scene->error, ISLET_ERROR_CORRUPT, "its child %u is not in the file", id);
    if (sums[child].state == OPEN)
        return fail(scene->error, ISLET_ERROR_CORRUPT,
                    "the scene graph has a cycle, back to node %u", id);
    if (sums[child].state == COUNTED) {
        sum->uncounted = rest;
        return add_child(sum, &sums[child], scene->error);
    }
    *current = child;
    return open_node(scene, &scene->nodes.items[child], &sums[child], parent);
}

static bool count_graph(vox_scene *scene, int frame, subtree_totals *sums) {
    vox_node *nodes = scene->nodes.items;
    vox_pose(scene, frame);
    memset(sums, 0, scene->nodes.count * sizeof *sums);
    size_t current = 0;
    bool sound = open_node(scene, nodes, sums, SIZE_MAX);
    while (sound && current != SIZE_MAX)
        sound = count_step(scene, sums, &current);
    if (!sound)
        error_prefix(scene->error, "node %u at byte %zu", nodes[current].id, nodes[current].at);
    for (size_t i = 0; i < scene->nodes.count; i++)
        nodes[i].is_reached = sums[i].state != UNSEEN;
    return sound;
}

/* ---- What a world cannot keep ---- */

/* A hidden group counts as one. */
static void note_hidden(const vox_scene *scene) {
    size_t count = 0;
    for (size_t i = 0; i < scene->nodes.count; i++)
        count += scene->nodes.items[i].is_reached && scene->nodes.items[i].is_hidden;
    if (count > 0)
        note_add(scene->remarks, "%zu hidden %s left out", count,
                 count == 1 ? "object was" : "objects were");
}

/* It is the transform just above a shape that puts it on a layer. */
static bool is_object_on_layer(const vox_scene *scene, const subtree_totals *sums, size_t number) {
    const vox_node *node = &scene->nodes.items[number];
    reader children = node->children;
    return node->layer != UINT32_MAX && sums[number].instances > 0 &&
           scene->nodes.items[find_node(scene, read_u32le(&children))].is_shape;
}

static bool note_layers(const vox_scene *scene, const subtree_totals *sums) {
    uint32_t *layers = NEW_ARRAY(scene->memory, uint32_t, scene->nodes.count);
    if (!layers)
        return fail_memory(scene->error, "the layers");
    size_t count = 0, distinct = 1;
    for (size_t i = 1; i < scene->nodes.count; i++)
        if (is_object_on_layer(scene, sums, i))
            layers[count++] = scene->nodes.items[i].layer;
    qsort(layers, count, sizeof *layers, compare_ids);
    for (size_t i = 1; i < count; i++)
        distinct += layers[i] != layers[i - 1];
    if (distinct > 1)
        note_add(scene->remarks, "its %zu layers were flattened into one", distinct);
    memory_free(layers);
    return true;
}

/* ---- Flattening ---- */

/* MAX_LEVELS shifts of 32 bits cannot overflow. */
static vox_transform compose(vox_transform outer, vox_transform inner) {
    vox_transform both;
    for (int i = 0; i < 3; i++) {
        int via = outer.from[i];
        both.from[i] = inner.from[via];
        both.sign[i] = (int8_t)(outer.sign[i] * inner.sign[via]);
        both.shift[i] = outer.sign[i] * inner.shift[via] + outer.shift[i];
    }
    return both;
}

static bool add_instance(vox_scene *scene, uint32_t model, vox_transform move) {
    return APPEND(scene->memory, scene->instances,
                  (vox_instance){&scene->models.items[model], move});
}

/* Children are stacked backwards, so that they come off in the file's order. */
static bool flatten_node(vox_scene *scene, pending_node next, node_stack *stack) {
    const vox_node *node = &scene->nodes.items[next.node];
    vox_transform move = compose(next.above, node->pose.move);
    if (node->is_shape)
        return add_instance(scene, node->pose.model, move);
    for (size_t end = node->children.end; end > node->children.at; end -= 4) {
        reader id = reader_of(node->children.bytes + end - 4, 4);
        if (!APPEND(scene->memory, *stack, (pending_node){find_node(scene, read_u32le(&id)), move}))
            return false;
    }
    return true;
}

static bool flatten_graph(vox_scene *scene, const subtree_totals *sums) {
    node_stack stack = {0};
    bool fits = APPEND(scene->memory, stack, (pending_node){0, VOX_IDENTITY});
    while (fits && stack.count > 0) {
        pending_node next = stack.items[--stack.count];
        assert(next.node < scene->nodes.count && sums[next.node].state == COUNTED);
        fits = sums[next.node].instances == 0 || flatten_node(scene, next, &stack);
    }
    memory_free(stack.items);
    return fits || fail_memory(scene->error, "the instances");
}

/* With no graph to place it, a frame's model is centred and stands on the ground. */
static bool list_lone_model(vox_scene *scene) {
    int frame;
    if (!vox_choose_frame(scene, &frame))
        return false;
    const vox_model *model = &scene->models.items[frame];
    vox_transform move = VOX_IDENTITY;
    move.shift[2] = model->size.z / 2;
    return region_is_empty(model->bounds) || add_instance(scene, (uint32_t)frame, move) ||
           fail_memory(scene->error, "the instances");
}

/* The first count finds the visible nodes, which decide what frames there are. */
static bool list_graph(vox_scene *scene, subtree_totals *sums) {
    int frame;
    if (!count_graph(scene, 0, sums) || !vox_choose_frame(scene, &frame))
        return false;
    if (frame > 0 && !count_graph(scene, frame, sums))
        return false;
    note_hidden(scene);
    return note_layers(scene, sums) && flatten_graph(scene, sums);
}

bool vox_list_instances(vox_scene *scene) {
    if (scene->nodes.count == 0)
        return list_lone_model(scene);
    sort_nodes(scene);
    if (scene->nodes.items->id != 0)
        return fail(scene->error, ISLET_ERROR_CORRUPT, "the scene graph lacks its root, node 0");
    hide_layers(scene);
    subtree_totals *sums = NEW_ARRAY(scene->memory, subtree_totals, scene->nodes.count);
    bool listed = sums ? list_graph(scene, sums) : fail_memory(scene->error, "the scene graph");
    memory_free(sums);
    return listed;
}
