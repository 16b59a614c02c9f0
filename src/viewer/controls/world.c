/* The controls that choose a world: the die, a seed, a kind, a size and a surface. */
#include "viewer/controls.h"

#include "terrain/terrain.h"

#include <ctype.h>

/* The world that is on show or on its way, for the next one to follow. Edits from the command line
 * go with every generated world. */
static world_source like_the_latest(const viewer *self) {
    const world_source *latest = viewer_latest_source(self);
    world_source next = source_like(latest);
    if (!source_is_file(latest))
        next.edits = latest->edits;
    return next;
}

static void new_island(viewer *self) {
    world_source next = like_the_latest(self);
    source_roll(&next);
    viewer_load(self, &next);
}

static void show_name(const viewer *self, widget *shown) {
    const world_source *source =
        viewer_has_world(self) ? &self->shown.source : viewer_latest_source(self);
    bool is_generated = !source_is_file(source) || (source->resumed && *self->shown.world->code);
    islet_name name = islet_terrain_name(&source->terrain);
    widget_print(shown, "%s",
                 is_generated && terrain_has_ground(source->terrain.kind)
                     ? name.text
                     : source_name(source).path);
    shown->label = shown->text;
    shown->text = "Choose a seed, kind and size";
}

/* ---- The seed ---- */

static void show_seed(const viewer *self, widget *shown) {
    const world_source *latest = viewer_latest_source(self);
    if (*self->navigation.words && seed_from_text(self->navigation.words) == latest->terrain.seed)
        shown->text = self->navigation.words;
    else if (!source_is_file(latest))
        widget_print(shown, "%llu", (unsigned long long)latest->terrain.seed);
}

/* A whole code brings its own kind and size. Anything else is a seed for the present ones. */
static void enter_seed(viewer *self, const char *text) {
    world_source next = like_the_latest(self);
    char *words = self->navigation.words;
    snprintf(words, sizeof self->navigation.words, "%s", text + strspn(text, " \t"));
    for (size_t end = strlen(words); end > 0 && isspace((unsigned char)words[end - 1]); end--)
        words[end - 1] = '\0';
    islet_error error = {0};
    if (strlen(text) >= sizeof self->navigation.words) {
        viewer_notify(self, "A seed is at most %zu bytes of text",
                      sizeof self->navigation.words - 1);
    } else if (strchr(words, '-') && islet_terrain_parse(words, &next.terrain, &error)) {
        viewer_load(self, &next);
    } else if (error.status == ISLET_ERROR_LIMIT) {
        viewer_notify(self, "%s", error.message);
    } else {
        source_sow(&next, *words ? seed_from_text(words) : seed_at_random());
        viewer_load(self, &next);
    }
}

/* ---- The kind and the size ---- */

#define ICON_DIE                                                                               \
    "M7 4h10a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3zM8.3 8.5h.4M15.3 " \
    "8.5h.4M11.8 12h.4M8.3 15.5h.4M15.3 15.5h.4"

/* The first lets the seed choose. The rest have the names of kinds. */
static const control_option kinds[] = {{ANY_TERRAIN, .label = "Any", .icon = ICON_DIE},
                                       {"highland", .label = "Highland"},
                                       {"tropical", .label = "Tropical"},
                                       {"atoll", .label = "Atoll"},
                                       {"volcano", .label = "Volcano"},
                                       {"desert", .label = "Desert"},
                                       {"arctic", .label = "Arctic"},
                                       {"island", .label = "Classic"},
                                       {"ridges", .label = "Ridges"},
                                       {"arches", .label = "Arches"},
                                       {"empty", .label = "Empty"},
                                       {0}};

static islet_terrain_kind kind_of_option(int option) {
    islet_terrain_kind kind = 0;
    while (strcmp(terrain_name(kind), kinds[option].name) != 0)
        kind++;
    return kind;
}

static float kind_chosen(const viewer *self) {
    const world_source *latest = viewer_latest_source(self);
    int option = COUNT_OF(kinds) - 2;
    while (option > 0 &&
           (source_rolls_kind(latest) || kind_of_option(option) != latest->terrain.kind))
        option--;
    return (float)option;
}

static void choose_kind(viewer *self, float option) {
    world_source next = like_the_latest(self);
    islet_terrain_desc *terrain = &next.terrain;
    next.keeps_kind = option > 0;
    terrain->kind = option > 0 ? kind_of_option((int)option) : islet_terrain_roll(terrain->seed);
    terrain->is_uninhabited &= terrain_is_biome(terrain->kind);
    preferences_set(&self->preferences, "terrain", kinds[(int)option].name);
    viewer_load(self, &next);
}

static void show_kind(const viewer *self, widget *shown) {
    static const image none;
    if (shown->kind != WIDGET_OPTION)
        return;
    shown->picture =
        shown->option > 0 ? &self->thumbnails.pictures[kind_of_option(shown->option)] : &none;
    shown->picture_id = shown->option > 0 ? self->thumbnails.ids[kind_of_option(shown->option)] : 0;
}

static const control_option sizes[] = {{"64", .label = "64"},
                                       {"128", .label = "128"},
                                       {"256", .label = "256"},
                                       {"512", .label = "512"},
                                       {"1024", .label = "1024"},
                                       {"2048", .label = "2048"},
#ifndef ISLET_WEB /* it would take more memory than many browsers give */
                                       {"4096", .label = "4096"},
#endif
                                       {0}};

enum { SMALLEST_SIZE = 64 };

static float size_chosen(const viewer *self) {
    float doublings = log2f((float)viewer_latest_source(self)->terrain.size / SMALLEST_SIZE);
    return doublings == floorf(doublings) ? doublings : -1;
}

static void choose_size(viewer *self, float option) {
    world_source next = like_the_latest(self);
    next.terrain.size = SMALLEST_SIZE << (int)option;
    next.terrain.height = islet_terrain_defaults().height;
    preferences_set(&self->preferences, "size", sizes[(int)option].name);
    viewer_load(self, &next);
}

/* ---- Codes, and the way back. A page has its address and the browser's Back. ---- */

#ifndef ISLET_WEB
static void copy_code(viewer *self) {
    const char *code = self->shown.world->code;
    if (!*code) {
        viewer_notify(self, "This world came from a file, and has no code");
        return;
    }
    window_copy(self->display.window, code);
    viewer_notify(self, "Copied %s", code);
}

static void paste_code(viewer *self) {
    world_source next = source_like(&self->shown.source);
    islet_error error;
    if (islet_terrain_parse(window_paste(self->display.window), &next.terrain, &error))
        viewer_load(self, &next);
    else
        viewer_notify(self, "%s", error.message);
}

static void go_back(viewer *self) {
    viewer_request(self, (request){.kind = REQUEST_BACK});
}
#endif

/* ---- The table ---- */

static const control_option surfaces[] = {{"blocks", .label = "Blocks"},
                                          {"marching-cubes", .label = "Smooth"},
                                          {"dual-contouring", .label = "Chiselled"},
                                          {0}};

/* clang-format off */
const control world_controls[] = {
    {"dice", "New island", PLACE_TITLE, .icon = ICON_DIE, .key = 'n', .run = new_island},
    {"world", "Choose a seed, kind and size", PLACE_TITLE, .key = 'i', .opens = PANEL_WORLD, .show = show_name},
    {"world", "World", PANEL_MENU, .icon = "M2.5 19l7-13 4.5 8 2.5-4 5 9z", .key = 'i',
     .flags = CONTROL_UNLISTED, .opens = PANEL_WORLD},
    {"seed", "A seed, a code or any words", PANEL_WORLD, WIDGET_FIELD, .enter = enter_seed,
     .show = show_seed},
    {"dice", "New island", PANEL_WORLD, .icon = ICON_DIE, .style = STYLE_SAME_LINE, .key = 'n',
     .flags = CONTROL_UNLISTED, .run = new_island},
    {"terrain", "Kind", PANEL_WORLD, WIDGET_CHOICE, .get = kind_chosen, .set = choose_kind,
     .options = kinds, .columns = 4, .show = show_kind},
    {"size", "Size", PANEL_WORLD, WIDGET_CHOICE, .get = size_chosen, .set = choose_size,
     .options = sizes},
    {"surface", "Surface", PANEL_WORLD, WIDGET_CHOICE, .key = 'm', .flags = CONTROL_REMEMBERED,
     .modes = WHEN_FREE, .setting = SETTING(surface),
     .set = viewer_change_surface, .options = surfaces},
#ifndef ISLET_WEB
    {"back", "The last island", PANEL_WORLD, .icon = "M11 5l-7 7 7 7M4 12h16",
     .style = STYLE_NEW_GROUP, .key = 'b', .run = go_back},
    {"copy", "Copy its code", PANEL_WORLD, .icon = "M9 9h11v11H9zM5 15H4V4h11v1",
     .style = STYLE_SAME_LINE, .key = 'c', .flags = CONTROL_CTRL, .run = copy_code},
    {"paste", "Open a copied code", .key = 'v', .flags = CONTROL_CTRL, .run = paste_code},
#endif
    {0},
};
/* clang-format on */
