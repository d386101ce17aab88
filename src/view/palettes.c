#include "view/palettes.h"

#include "engine/model.h"

#include <string.h>

#define DEFAULT_CELL_COLOR 0x20242CFFu
#define DEFAULT_EDGE_COLOR 0xC8C8C8B0u

static uint32_t choose_state_lane(const pop_part *part) {
    uint32_t first = POP_NONE;
    for (uint32_t i = 0; i < part->lane_count; i++) {
        if (part->lanes[i].state_count && part->lanes[i].kind == POP_VIEW)
            return i;
        if (part->lanes[i].state_count && first == POP_NONE)
            first = i;
    }
    return first;
}

static bool is_position(const pop_part *part, const pop_lane_def *lane) {
    return part->kind == POP_POPULATION_PART && (!strcmp(lane->id, "x") || !strcmp(lane->id, "y"));
}

/* The lane of plain numbers that colours a grid or a population, or POP_NONE. */
static uint32_t choose_ramp_lane(const pop_part *part) {
    if (part->kind != POP_POPULATION_PART && part->kind != POP_GRID_PART)
        return POP_NONE;
    uint32_t states = choose_state_lane(part);
    if (states != POP_NONE && part->lanes[states].kind == POP_VIEW)
        return POP_NONE;
    for (uint32_t i = 0; i < part->lane_count; i++)
        if (part->lanes[i].kind == POP_VIEW && !is_position(part, &part->lanes[i]))
            return i;
    return states == POP_NONE && part->kind == POP_GRID_PART && part->lane_count ? 0 : POP_NONE;
}

uint32_t pop_color_lane(const pop_part *part) {
    const uint32_t ramp = choose_ramp_lane(part);
    return ramp == POP_NONE ? choose_state_lane(part) : ramp;
}

/* Populations and cohorts without states take these in turn. After the first, they are from Okabe
 * and Ito's colours, which colour-blind people can tell apart. */
static uint32_t agent_color(const pop_sim *sim, uint32_t part) {
    static const uint32_t colors[] = {0x4C9BF5FFu, 0xE69F00FFu, 0x009E73FFu,
                                      0xF0E442FFu, 0xCC79A7FFu, 0xD55E00FFu};
    size_t turn = 0;
    for (uint32_t i = 0; i < part; i++) {
        const pop_part *earlier = pop_sim_part(sim, i);
        turn += (earlier->kind == POP_POPULATION_PART || earlier->kind == POP_COHORTS_PART) &&
                choose_state_lane(earlier) == POP_NONE;
    }
    return colors[turn % (sizeof colors / sizeof *colors)];
}

pop_palette pop_palette_of(const pop_sim *sim, uint32_t part, pop_swatch *swatches) {
    const pop_part *table = pop_sim_part(sim, part);
    const uint32_t index = pop_color_lane(table);
    if (index == POP_NONE) {
        *swatches =
            (pop_swatch){table->id, table->kind == POP_GRID_PART    ? DEFAULT_CELL_COLOR
                                    : table->kind == POP_GRAPH_PART ? DEFAULT_EDGE_COLOR
                                                                    : agent_color(sim, part)};
        return (pop_palette){.swatches = swatches, .count = 1};
    }
    const pop_lane_def *lane = &table->lanes[index];
    if (!lane->state_count) {
        pop_ramp_fill(swatches, table->kind != POP_GRID_PART ? POP_RAMP_DOTS
                                : part == pop_model_part(sim->model, POP_GRID_PART, 0)
                                    ? POP_RAMP_GROUND
                                    : POP_RAMP_OVERLAY);
        return (pop_palette){lane->id, swatches, POP_RAMP_STEPS, .numeric = true};
    }
    for (uint32_t i = 0; i < lane->state_count; i++) {
        swatches[i].name = lane->states[i].name;
        pop_color_parse(lane->states[i].color, &swatches[i].rgba);
    }
    return (pop_palette){lane->id, swatches, lane->state_count, .numeric = false};
}
