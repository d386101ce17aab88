#include "app/frame.h"

#include <stdlib.h>
#include <string.h>

enum { MARGIN_PIXELS = 24 };

static size_t padded(size_t bytes) {
    return (bytes + 3) / 4 * 4;
}

void *pop_frame_add_array(pop_frame_maker *maker, size_t bytes, json_int_t *offset) {
    *offset = (json_int_t)maker->used;
    if (pop_buffer_reserve(&maker->heap, &maker->arrays, maker->used + padded(bytes) + 1, NULL))
        return NULL;
    maker->used += padded(bytes);
    return (char *)maker->arrays.data + *offset;
}

void *pop_frame_scratch(pop_frame_maker *maker, size_t bytes) {
    return pop_buffer_reserve(&maker->heap, &maker->scratch, bytes + 1, NULL)
               ? NULL
               : memset(maker->scratch.data, 0, bytes);
}

static json_t *rect_json(pop_rect rect) {
    return json_pack("[oooo]", pop_json_number(rect.x0), pop_json_number(rect.y0),
                     pop_json_number(rect.x1), pop_json_number(rect.y1));
}

json_t *pop_frame_image(pop_rect rect, uint32_t width, uint32_t height, json_int_t offset) {
    return json_pack("{so sI sI sI}", "rect", rect_json(rect), "width", (json_int_t)width, "height",
                     (json_int_t)height, "rgba", offset);
}

json_t *pop_palette_json(const pop_palette *palette) {
    json_t *colors = json_array(), *names = json_array();
    for (uint32_t i = 0; i < palette->count; i++) {
        colors = pop_json_append(colors, json_integer(palette->swatches[i].rgba));
        if (!palette->numeric)
            names = pop_json_append(names, pop_json_text(palette->swatches[i].name));
    }
    json_t *json =
        json_pack("{ss? so so}", "lane", palette->lane, "colors", colors, "names", names);
    return palette->numeric
               ? pop_json_set(json, "range", json_pack("[ff]", palette->low, palette->high))
               : json;
}

static void aim(pop_frame_maker *maker, const pop_frame_order *order) {
    const pop_viewport *viewport = order->viewport;
    maker->bounds = pop_snapshot_bounds(order->snapshot);
    pop_rect rect = viewport->has_rect ? viewport->rect : maker->bounds;
    maker->pixel = fmax(fmax(((double)rect.x1 - rect.x0) / viewport->width,
                             ((double)rect.y1 - rect.y0) / viewport->height),
                        1e-30);
    float margin = (float)(MARGIN_PIXELS * maker->pixel);
    maker->view =
        (pop_rect){rect.x0 - margin, rect.y0 - margin, rect.x1 + margin, rect.y1 + margin};
}

static json_t *make_layers(pop_frame_maker *maker, const pop_frame_order *order) {
    const pop_snapshot *snapshot = order->snapshot;
    json_t *layers = json_array(), *cohorts = json_object_get(order->readout, "cohorts");
    for (uint32_t i = 0; i < snapshot->grid_layer_count; i++)
        layers =
            pop_json_append(layers, pop_frame_grid(maker, snapshot, &snapshot->grid_layers[i]));
    for (uint32_t i = 0; order->viewport->edges && i < snapshot->edge_layer_count; i++)
        layers = pop_json_append(layers, pop_frame_edges(maker, order, i));
    for (uint32_t i = 0; i < snapshot->agent_layer_count; i++)
        layers = pop_json_append(layers, pop_frame_agents(maker, &snapshot->agent_layers[i],
                                                          order->viewport->most_points));
    for (size_t i = 0; i < json_array_size(cohorts); i++)
        layers = pop_json_append(layers, json_incref(json_array_get(cohorts, i)));
    return layers;
}

const void *pop_frame_make(pop_frame_maker *maker, const pop_frame_order *order, size_t *size) {
    const pop_snapshot *snapshot = order->snapshot;
    maker->used = 0;
    aim(maker, order);
    // clang-format off
    json_t *header = json_pack("{sI sI s{sf sf sb} so so sO}",
        "run", order->run,
        "tick", (json_int_t)snapshot->tick,
        "world", "width", (double)snapshot->width, "height", (double)snapshot->height,
                 "yDown", snapshot->y_down,
        "bounds", rect_json(maker->bounds),
        "layers", make_layers(maker, order),
        "selection", json_object_get(order->readout, "selection"));
    // clang-format on
    char *text = pop_json_print(header, JSON_COMPACT), *message = NULL;
    json_decref(header);
    uint32_t length = text ? (uint32_t)padded(strlen(text)) : 0;
    size_t start = sizeof order->client + sizeof length;
    *size = start + length + maker->used;
    if (text && !pop_buffer_reserve(&maker->heap, &maker->message, *size + 1, NULL)) {
        message = maker->message.data;
        memcpy(mempcpy(message, &order->client, sizeof order->client), &length, sizeof length);
        snprintf(message + start, length + 1, "%-*s", (int)length, text);
        if (maker->used)
            memcpy(message + start + length, maker->arrays.data, maker->used);
    }
    free(text);
    return message;
}
