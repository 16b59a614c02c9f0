/* A graph of stacked bars. */
#include "ui/drawn/pen.h"

void pen_graph(pen *self, const graph *shown, ui_box box) {
    float width = box.width / (float)max_int(shown->count, 1);
    for (int i = 0; i < shown->count; i++) {
        float y = box.y + box.height;
        for (int part = 0; part < GRAPH_PARTS; part++) {
            float height =
                min_float(shown->bars[i].parts[part] / shown->top * box.height, y - box.y);
            y -= height;
            pen_box(self, (ui_box){box.x + (float)i * width, y, width, height}, 0,
                    shown->colours[part]);
        }
    }
}
