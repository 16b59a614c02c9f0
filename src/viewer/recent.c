/* Keeps recent codes and files among the preferences, and lists them with the autosaves. */
#include "viewer/recent.h"

#include "io/save.h"
#include "platform/autosaves.h"
#include "terrain/terrain.h"
#include "viewer/modes.h"

#include <time.h>

/* The world on show is among them, and is not listed. */
enum { KEPT = RECENT_OF_EACH_KIND + 1 };

void recent_add(viewer *app, const world_source *source) {
    if (!source_is_file(source))
        preferences_push(&app->preferences, "recent-code", code_format(&source->terrain).text,
                         KEPT);
    else if (!source->resumed)
        preferences_push(&app->preferences, "recent-file", file_absolute(source->file.path).path,
                         KEPT);
}

static recent_world *add(recent_worlds *all, recent_kind kind, const path_buffer *where) {
    recent_world *added = &all->items[all->count++];
    *added = (recent_world){kind, .place = *where};
    return added;
}

static void name_after(recent_world *item, const islet_terrain_desc *terrain) {
    snprintf(item->label, sizeof item->label, "%s",
             terrain_has_ground(terrain->kind) ? islet_terrain_name(terrain).text : "Empty");
}

static void list_autosaves(recent_worlds *all) {
    autosave found[RECENT_OF_EACH_KIND];
    int count = autosaves_list(found, RECENT_OF_EACH_KIND);
    for (int i = 0; i < count; i++) {
        recent_world *added = add(all, RECENT_AUTOSAVE, &found[i].name);
        islet_terrain_desc terrain;
        if (save_peek_terrain(found[i].name.path, &terrain))
            name_after(added, &terrain);
        else
            snprintf(added->label, sizeof added->label, "A world from a file");
        const struct tm *date = localtime(&(time_t){(time_t)found[i].time});
        if (date)
            strftime(added->detail, sizeof added->detail, "Autosaved %a %d %b %Y, %H:%M", date);
    }
}

static void list_files(recent_worlds *all, const preferences *kept) {
    path_buffer path;
    for (int i = 0; i < RECENT_OF_EACH_KIND && preferences_get(kept, "recent-file", i, &path);
         i++) {
        if (!file_exists(path.path))
            continue;
        recent_world *added = add(all, RECENT_FILE, &path);
        snprintf(added->label, sizeof added->label, "%.120s", path_leaf(path.path));
        snprintf(added->detail, sizeof added->detail, "%.*s",
                 min_int(path_folder_length(path.path), 120), path.path);
    }
}

static void list_codes(recent_worlds *all, const preferences *kept, const char *shown) {
    path_buffer code;
    islet_terrain_desc terrain;
    int end = all->count + RECENT_OF_EACH_KIND;
    for (int i = 0; all->count < end && preferences_get(kept, "recent-code", i, &code); i++) {
        if (strcmp(code.path, shown) == 0 || !islet_terrain_parse(code.path, &terrain, NULL))
            continue;
        recent_world *added = add(all, RECENT_CODE, &code);
        name_after(added, &terrain);
        snprintf(added->detail, sizeof added->detail, "%.120s", code.path);
    }
}

void recent_list(viewer *app) {
    app->recent.count = 0;
    list_files(&app->recent, &app->preferences);
    list_autosaves(&app->recent);
    list_codes(&app->recent, &app->preferences, app->shown.world->code);
}

void recent_open(viewer *app, int index) {
    if (index >= app->recent.count)
        return;
    const recent_world *chosen = &app->recent.items[index];
    world_source next = source_like(&app->shown.source);
    if (chosen->kind == RECENT_CODE)
        islet_terrain_parse(chosen->place.path, &next.terrain, NULL);
    else
        next.file = chosen->place;
    next.resumed = chosen->kind == RECENT_AUTOSAVE;
    hud_open(app, PLACE_NONE);
    viewer_load(app, &next);
}
