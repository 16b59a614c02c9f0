/* viewer/recent.h in a page: the newest records in the browser's storage, and then the codes that
 * were lately on show. A file is not listed, as only the visitor can open one again. */
#include "viewer/recent.h"

#include "platform/web/page.h"
#include "terrain/terrain.h"
#include "viewer/modes.h"
#include "web/storage.h"

static const char CODES[] = "recent-code";

/* One more is kept than is listed, as the world on show is among them. */
void recent_add(viewer *app, const world_source *source) {
    if (!source_is_file(source))
        preferences_push(&app->preferences, CODES, source_name(source).path,
                         RECENT_OF_EACH_KIND + 1);
}

/* A line's place is a world's name, or a key, which starts with one. */
static bool find_source(const recent_world *line, world_source *source) {
    path_buffer name = line->place;
    islet_error error;
    name.path[strcspn(name.path, "/")] = '\0';
    source->latest = line->place;
    return source_take_name(source, name.path, &error);
}

/* `time` is NULL for a code. */
static void add_line(recent_worlds *all, const path_buffer *place, const char *time) {
    recent_world *line = &all->items[all->count];
    world_source source = {0};
    *line = (recent_world){time ? RECENT_AUTOSAVE : RECENT_CODE, .place = *place};
    if (!find_source(line, &source))
        return;
    bool is_island = !source_is_file(&source) && terrain_has_ground(source.terrain.kind);
    snprintf(line->label, sizeof line->label, "%s",
             is_island ? islet_terrain_name(&source.terrain).text : source_name(&source).path);
    snprintf(line->detail, sizeof line->detail, "%s%s", time ? "Edited " : "",
             time ? time : place->path);
    all->count++;
}

void recent_list(viewer *app) {
    path_buffer place;
    char time[64];
    app->recent.count = 0;
    for (int i = 0; i < COUNT_OF(app->recent.items) - RECENT_OF_EACH_KIND - 1; i++)
        if (page_recent_record(i, place.path, sizeof place.path, time, sizeof time))
            add_line(&app->recent, &place, time);
    for (int i = 0; i <= RECENT_OF_EACH_KIND; i++)
        if (preferences_get(&app->preferences, CODES, i, &place) &&
            strcmp(place.path, name_of_source(&app->shown.source).path) != 0)
            add_line(&app->recent, &place, NULL);
}

void recent_open(viewer *app, int index) {
    world_source next = source_like(&app->shown.source);
    if (index >= app->recent.count || !find_source(&app->recent.items[index], &next))
        return;
    hud_open(app, PLACE_NONE);
    viewer_load(app, &next);
}
