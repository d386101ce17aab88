/* Cohorts have no places, so they are drawn as bars: their members in each state. */
#include "io/draw/picture_scene.h"

#include "base/text.h"
#include "io/draw/chart.h"

#include <math.h>

enum { MOST_BARS = 256, RANGES = 12 };

typedef struct {
    uint32_t count;
    double members[MOST_BARS];
    uint32_t lane; /**< whose ranges the bars are, or POP_NONE if they are the palette's */
    double low, width;
} bars;

static double value_at(const pop_cohort_layer *layer, uint32_t lane, uint32_t row) {
    pop_type type = layer->lanes[lane].type;
    return type == POP_F32 ? (double)((const float *)layer->values[lane])[row]
                           : (double)pop__load(layer->values[lane], type, row);
}

/* Without named states, the first lane that tells rows apart is cut into ranges. */
static bars plan_bars(const pop_cohort_layer *layer, pop_cohort_scale *scale) {
    uint32_t lane = POP_COUNT_LANE + 1;
    while (lane < layer->lane_count && layer->lanes[lane].scratch)
        lane++;
    if (layer->palette.lane || lane == layer->lane_count)
        return (bars){.count = layer->palette.count, .lane = POP_NONE};
    for (uint32_t row = 0; row < layer->rows; row++)
        if (isfinite(value_at(layer, lane, row))) {
            scale->low = fmin(scale->low, value_at(layer, lane, row));
            scale->high = fmax(scale->high, value_at(layer, lane, row));
        }
    pop_chart_range axis = pop_chart_axis((pop_chart_range){scale->low, scale->high});
    double width = (axis.high - axis.low) / RANGES;
    width = layer->lanes[lane].type == POP_F32 ? width : floor(width) + 1;
    return (bars){.count = RANGES, .lane = lane, .low = axis.low, .width = width};
}

static bars count_members(const pop_cohort_layer *layer, pop_cohort_scale *scale) {
    bars found = plan_bars(layer, scale);
    for (uint32_t row = 0; row < layer->rows; row++) {
        double bar = found.lane == POP_NONE
                         ? layer->colors[row]
                         : (value_at(layer, found.lane, row) - found.low) / found.width;
        found.members[(size_t)fmin(fmax(bar, 0), found.count - 1)] +=
            value_at(layer, POP_COUNT_LANE, row);
    }
    for (uint32_t bar = 0; bar < found.count; bar++)
        if (found.members[bar] > scale->members)
            scale->members = 2 * pop_chart_tick_step(found.members[bar] / 2);
    return found;
}

static void draw_layer(const pop_cohort_layer *layer, pop_cohort_scale *scale, pop_canvas *canvas,
                       float top, float height) {
    bars found = count_members(layer, scale);
    float width = (float)canvas->width, pitch = fminf(height / ((float)found.count + 1), width / 6);
    float size = fminf(pitch / 4, width / 70), left = roundf(width / 20), length = width - 2 * left;
    float y = top + (height - pitch * (float)found.count) / 2;
    for (uint32_t bar = 0; bar < found.count; bar++) {
        const pop_swatch *swatch = &layer->palette.swatches[found.lane == POP_NONE ? bar : 0];
        char text[160];
        pop_number_text members = pop_number_round(found.members[bar], 15);
        if (found.lane == POP_NONE)
            snprintf(text, sizeof text, "%.64s  %s", swatch->name, members.text);
        else
            snprintf(text, sizeof text, "%.64s from %s  %s", layer->lanes[found.lane].id,
                     pop_number_round(found.low + bar * found.width, 4).text, members.text);
        pop_canvas_text(canvas, (pop_spot){left, y + size}, size, text, POP_PICTURE_TEXT);
        pop_spot from = {left, y + 1.5f * size}, to = {left + length, y + 0.85f * pitch};
        pop_canvas_fill(canvas, from, to, 0x20242CFFu);
        to.x = left + length * (float)(found.members[bar] / fmax(scale->members, 1));
        pop_canvas_fill(canvas, from, to, swatch->rgba);
        y += pitch;
    }
}

uint32_t pop_cohorts_draw_bars(const pop_snapshot *snapshot, pop_canvas *canvas, uint32_t height,
                               pop_framing *framing) {
    uint32_t layers = snapshot->cohort_layer_count;
    bool alone = !snapshot->agent_layer_count && !snapshot->grid_layer_count;
    uint32_t taken = !layers ? 0 : alone ? height : height / 3;
    float each = (float)taken / (float)(layers ? layers : 1);
    for (uint32_t i = 0; i < layers; i++)
        draw_layer(&snapshot->cohort_layers[i], &framing->cohorts[i], canvas,
                   (float)(height - taken) + each * (float)i, each);
    return taken;
}
