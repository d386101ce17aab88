/* The tick and every swatch, flowed into lines along the bottom of a picture. */
#include "io/draw/picture_scene.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define SMALLEST_TEXT 7.0f

/* Lengths are in heights of the text. */
#define MARGIN 3.0f
#define LINE_PITCH 2.2f
#define KEY_WIDTH 2.4f
#define GAP 2.2f

typedef struct {
    pop_canvas *canvas;
    float size;  /**< the height of the text, in pixels */
    pop_spot at; /**< on the baseline */
    bool measuring;
} pen;

/* `key_length` is that of the mark in the swatch's colour: 0 for a dot. */
static void write_entry(pen *cursor, const char *text, const pop_swatch *swatch, float key_length) {
    float size = cursor->size, key = swatch ? KEY_WIDTH * size : 0;
    float width = key + (float)strlen(text) * POP_TEXT_ADVANCE * size;
    if (cursor->at.x > MARGIN * size && cursor->at.x + width > (float)cursor->canvas->width - size)
        cursor->at = (pop_spot){MARGIN * size, cursor->at.y + LINE_PITCH * size};
    pop_spot start = {cursor->at.x + key, cursor->at.y};
    cursor->at.x += width + GAP * size;
    if (cursor->measuring)
        return;
    pop_canvas_text(cursor->canvas, start, size, text, POP_PICTURE_TEXT);
    float radius = size * (key_length > 0 ? 0.12f : 0.5f);
    pop_spot end = {start.x - 0.7f * size - radius, start.y - size / 2};
    if (swatch)
        pop_canvas_stroke(cursor->canvas, (pop_spot){end.x - key_length * size, end.y}, end, radius,
                          swatch->rgba);
}

/* A ramp is explained by its ends and its middle. */
static void write_ramp(pen *cursor, pop_palette ramp) {
    int steps = ramp.high > ramp.low ? 2 : 0;
    for (int step = 0; step <= steps; step++) {
        char text[96];
        snprintf(text, sizeof text, "%.64s %.4g", ramp.lane,
                 ramp.low + (ramp.high - ramp.low) * step / 2);
        write_entry(cursor, text, &ramp.swatches[(ramp.count - 1) * (uint32_t)step / 2], 0);
    }
}

static void write_palette(pen *cursor, pop_palette palette, float key_length) {
    if (palette.numeric)
        write_ramp(cursor, palette);
    for (uint32_t i = 0; !palette.numeric && i < palette.count; i++)
        write_entry(cursor, palette.swatches[i].name, &palette.swatches[i], key_length);
}

static bool is_shown_by_grid(const pop_snapshot *snapshot, pop_palette palette) {
    for (uint32_t i = 0; i < snapshot->grid_layer_count; i++) {
        const pop_palette cells = snapshot->grid_layers[i].palette;
        bool same = !cells.numeric && cells.count == palette.count;
        for (uint32_t j = 0; same && j < cells.count; j++)
            same = cells.swatches[j].rgba == palette.swatches[j].rgba &&
                   strcmp(cells.swatches[j].name, palette.swatches[j].name) == 0;
        if (same)
            return true;
    }
    return false;
}

static void write_all(pen *cursor, const pop_snapshot *snapshot) {
    char tick[32]; /* padded, so that a film's legend stands still */
    snprintf(tick, sizeof tick, "tick %-6" PRIu64, snapshot->tick);
    write_entry(cursor, tick, NULL, 0);
    for (uint32_t i = 0; i < snapshot->grid_layer_count; i++)
        write_palette(cursor, snapshot->grid_layers[i].palette, 0);
    for (uint32_t i = 0; i < snapshot->agent_layer_count; i++)
        if (!is_shown_by_grid(snapshot, snapshot->agent_layers[i].palette))
            write_palette(cursor, snapshot->agent_layers[i].palette, 0);
    for (uint32_t i = 0; i < snapshot->edge_layer_count; i++)
        write_palette(cursor, snapshot->edge_layers[i].palette, KEY_WIDTH - 1);
}

uint32_t pop_legend_draw(const pop_snapshot *snapshot, pop_canvas *canvas) {
    float height = (float)canvas->height;
    float size = fmaxf(SMALLEST_TEXT, roundf(fminf((float)canvas->width, height) / 130));
    pen trial = {canvas, size, {MARGIN * size, size}, true};
    write_all(&trial, snapshot);
    float strip = ceilf(trial.at.y + 2 * size);
    if (strip > height / 5)
        return 0;
    write_all(&(pen){canvas, size, {MARGIN * size, height - strip + size + 0.5f}, false}, snapshot);
    return (uint32_t)strip;
}
