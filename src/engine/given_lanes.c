/* The values that the user gave lanes: checked, written, and held there through POP_INIT. */
#include "engine/given.h"

#include "base/error.h"
#include "space/graph.h"
#include "store/lanes.h"

#include <populace/export.h>

#include <string.h>

const pop_given_lane *pop_given_find(const pop_sim *sim, pop_lane lane) {
    for (size_t i = 0; i < sim->options.given_lane_count; i++) {
        const pop_given_lane *given = &sim->options.given_lanes[i];
        if (given->lane.part == lane.part && given->lane.index == lane.index)
            return given;
    }
    return NULL;
}

bool pop_lane_given(const pop_sim *sim, pop_lane lane) {
    return pop_given_find(sim, lane);
}

char *const *pop_sim_lane_labels(const pop_sim *sim, pop_lane lane, uint32_t *count) {
    const pop_given_lane *given = pop_given_find(sim, lane);
    *count = given ? given->label_count : 0;
    return *count ? given->labels : NULL;
}

static bool holds_only_values(const pop_given_lane *given, const void *values) {
    bool sound = true;
    for (uint32_t row = 0; values && row < given->count; row++)
        if (given->missing && given->missing[row])
            continue;
        else if (given->lane.type == POP_F32)
            sound &= !__builtin_isnan(((const float *)values)[row]);
        else if (given->lane.state_count)
            sound &= ((const uint8_t *)values)[row] < given->lane.state_count;
    return sound;
}

static bool is_sound(const pop_sim *sim, const pop_given_lane *given) {
    pop_lane lane = given->lane;
    const pop_part *part = lane.part < sim->part_count ? pop_sim_part(sim, lane.part) : NULL;
    if (!part || lane.index >= part->lane_count || part->lanes[lane.index].kind == POP_END)
        return false;
    bool on_edges =
        sim->options.network && !pop_sim_has_timeline(sim) && lane.part == sim->given_graph;
    return (on_edges || part->kind == POP_POPULATION_PART || part->kind == POP_GRID_PART) &&
           lane.type == part->lanes[lane.index].type &&
           lane.state_count == part->lanes[lane.index].state_count &&
           lane.place == part->lanes[lane.index].place &&
           (!given->pattern_width || (part->kind == POP_GRID_PART && !given->missing &&
                                      given->count % given->pattern_width == 0)) &&
           !given->forward == !given->backward && (given->values || (on_edges && given->forward)) &&
           holds_only_values(given, given->values) && holds_only_values(given, given->forward) &&
           holds_only_values(given, given->backward);
}

pop_status pop_given_check_lanes(const pop_sim *sim, const pop_options *options, pop_error *error) {
    for (size_t i = 0; i < options->given_lane_count; i++)
        if (!is_sound(sim, &options->given_lanes[i]))
            return pop_error_set(error, POP_EINPUT,
                                 "given lane %zu must be a lane of a population, a grid or the "
                                 "given network, with values that it can hold",
                                 i);
    return POP_OK;
}

static void write_pattern(pop_sim *sim, const pop_table *table, const pop_given_lane *given) {
    uint32_t width = given->pattern_width, height = given->count / width;
    pop_extent grid = sim->head.extent;
    if (width > grid.width || height > grid.height) {
        pop_sim_fail(sim, POP_EINPUT,
                     "a pattern of %u by %u cells does not fit on a grid of %u by %u; raise "
                     "grid_width and grid_height",
                     width, height, grid.width, grid.height);
        return;
    }
    size_t bytes = (size_t)width * pop_type_size(given->lane.type);
    size_t corner = (size_t)((grid.height - height) / 2) * grid.width + (grid.width - width) / 2;
    pop_table_fill(table, given->lane.index, 0, table->view->rows, 0);
    for (size_t row = 0; row < height; row++)
        memcpy(pop_table_at(table, given->lane.index, corner + row * grid.width),
               (const char *)given->values + row * bytes, bytes);
}

static void write_lane(pop_sim *sim, const pop_given_lane *given) {
    const pop_table *table = pop_sim_table(sim, given->lane.part);
    size_t width = pop_type_size(given->lane.type);
    if (table->part->kind == POP_GRAPH_PART) {
        pop_edges_write_given(sim, given, false);
        return;
    }
    if (given->pattern_width)
        write_pattern(sim, table, given);
    else if (given->count && !given->missing && !table->view->alive)
        memcpy(pop_table_at(table, given->lane.index, 0), given->values, given->count * width);
    else
        for (uint32_t row = 0; row < given->count; row++)
            if (!(given->missing && given->missing[row]) && pop_table_has_first_holder(table, row))
                memcpy(pop_table_at(table, given->lane.index, row),
                       (const char *)given->values + row * width, width);
    pop_table_stamp_all(sim, table, given->lane.index);
}

static bool was_written(const pop_sim *sim, pop_lane lane) {
    const pop_table *table = pop_sim_table(sim, lane.part);
    for (uint32_t block = 0; block < pop_table_blocks(table); block++)
        if (pop_table_stamps(table, block)[lane.index] > sim->given_seen)
            return true;
    return false;
}

static void restore(pop_sim *sim) {
    for (size_t i = 0; i < sim->options.given_lane_count && !pop_failed(sim); i++) {
        const pop_given_lane *given = &sim->options.given_lanes[i];
        pop_lane_bring_home(sim, given->lane);
        if (was_written(sim, given->lane))
            write_lane(sim, given);
    }
    sim->given_seen = pop_sim_mark_time(sim);
}

/* A grid has its cells from the start, and a population may get its places in POP_INIT. */
static void expect_places(pop_sim *sim, pop_part_kind kind) {
    for (size_t i = 0; i < sim->options.given_lane_count && !pop_failed(sim); i++) {
        pop_lane lane = sim->options.given_lanes[i].lane;
        const pop__view *view = &sim->head.views[lane.part];
        const pop_table *places = lane.place ? pop_sim_table(sim, lane.place - 1u) : NULL;
        double astray;
        if (places && places->part->kind == kind &&
            pop_lane_find_astray(sim, lane, view->lanes[lane.index], view->rows, &astray))
            pop_sim_fail(sim, POP_EINPUT,
                         "%s_%s is given the place %.0f, but %s has %u, counted from 0",
                         POP_LANE_NAME(sim, lane), astray, places->part->id, places->view->rows);
    }
}

void pop_given_hold(pop_sim *sim) {
    if (sim->options.network && sim->options.network->directed && !pop_failed(sim))
        pop_graph_set_directed(sim, (pop_graph){sim->given_graph}, true);
    for (size_t i = 0; i < sim->options.given_lane_count && !pop_failed(sim); i++) {
        const pop_given_lane *given = &sim->options.given_lanes[i];
        const pop_table *table = pop_sim_table(sim, given->lane.part);
        const pop_network *network =
            table->part->kind == POP_GRAPH_PART ? sim->options.network : NULL;
        uint32_t rows = network ? network->edge_count : table->view->rows;
        if (given->count == rows || given->pattern_width)
            write_lane(sim, given);
        else
            pop_sim_fail(sim, POP_EINPUT, "%s has %u rows, but %u values are given for its lane %s",
                         table->part->id, rows, given->count,
                         pop_sim_lane_def(sim, given->lane)->id);
        sim->restore_given = restore;
        sim->given_seen = pop_sim_mark_time(sim);
    }
    expect_places(sim, POP_GRID_PART);
}

void pop_given_release(pop_sim *sim) {
    pop_sim_keep_given(sim);
    expect_places(sim, POP_POPULATION_PART);
    sim->restore_given = NULL;
    if (pop_sim_has_timeline(sim))
        pop_edges_follow_timeline(sim);
}
