#include "engine/given.h"

#include "base/error.h"
#include "base/text.h"
#include "engine/model.h"
#include "space/graph.h"
#include "store/lanes.h"

#include <populace/export.h>

#include <stdlib.h>
#include <string.h>

bool pop_options_find_roster(const pop_options *options, uint32_t networked, uint32_t part,
                             pop_roster *roster) {
    const pop_network *network = part == networked ? options->network : NULL;
    *roster = (pop_roster){.population = {part}};
    if (network)
        *roster = (pop_roster){{part}, network->node_count, network->names};
    for (size_t i = 0; i < options->roster_count; i++)
        if (options->rosters[i].population.part == part) {
            *roster = options->rosters[i];
            return true;
        }
    return network;
}

static uint32_t networked_part(const pop_sim *sim) {
    return sim->options.network ? pop_sim_part(sim, sim->given_graph)->owner : POP_NONE;
}

static bool find_roster(const pop_sim *sim, uint32_t part, pop_roster *roster) {
    return pop_options_find_roster(&sim->options, networked_part(sim), part, roster);
}

pop_roster pop_sim_roster(const pop_sim *sim, pop_population population) {
    pop_roster roster;
    find_roster(sim, population.part, &roster);
    return roster;
}

bool pop_given_size(const pop_sim *sim, uint32_t part, uint32_t *count) {
    pop_roster roster;
    bool given = find_roster(sim, part, &roster);
    *count = roster.count;
    return given;
}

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

static bool is_set(const pop_options *options, const char *id) {
    for (size_t i = 0; i < options->setting_count; i++)
        if (strcmp(options->settings[i].id, id) == 0)
            return true;
    return false;
}

static pop_status adopt_size(pop_sim *sim, const pop_options *options, uint32_t part,
                             pop_error *error) {
    uint32_t count;
    if (!pop_given_size(sim, part, &count))
        return POP_OK;
    bool networked = options->network && part == networked_part(sim);
    if (networked && count != options->network->node_count)
        return pop_error_set(error, POP_EINPUT,
                             "the roster has %u agents, but the network %u nodes", count,
                             options->network->node_count);
    const pop_param_def *size = pop_params_size_of(sim->def, pop_sim_part(sim, part));
    if (!size)
        return POP_OK;
    if (is_set(options, size->id) && pop_params_get(size, sim->first_params.data, 0) != count)
        return pop_error_set(error, POP_EINPUT, "the %s has %u %s, which sets %s; leave %s out",
                             networked ? "network" : "table of agents", count,
                             networked ? "nodes" : "rows", size->id, size->id);
    return pop_params_set(sim->model, sim->first_params.data,
                          (pop_setting){size->id, pop_number_format(count, false).text}, false,
                          error);
}

static pop_status adopt_direction(pop_sim *sim, const pop_options *options, pop_error *error) {
    uint32_t index;
    if (!options->network->directed || is_set(options, "directed") ||
        pop_model_find_param(sim->model, "directed", &index, NULL) ||
        sim->def->params[index].kind != POP_BOOL)
        return POP_OK;
    return pop_params_set(sim->model, sim->first_params.data, (pop_setting){"directed", "true"},
                          false, error);
}

static pop_status adopt_tick_length(pop_sim *sim, const pop_options *options, pop_error *error) {
    const char *id = POP_TICK_SECONDS;
    uint32_t index;
    if (!options->network || !pop_sim_has_timeline(sim) ||
        pop_model_find_param(sim->model, id, &index, NULL))
        return POP_OK;
    double seconds = sim->options.network->timeline->tick_seconds;
    pop_number_text text = pop_number_format(seconds, false);
    if (is_set(options, id) && (float)pop_params_get(&sim->def->params[index],
                                                     sim->first_params.data, 0) != (float)seconds)
        return pop_error_set(error, POP_EINPUT,
                             "the contacts are in ticks of %s seconds, which sets %s; leave %s out",
                             text.text, id, id);
    return pop_params_set(sim->model, sim->first_params.data, (pop_setting){id, text.text}, false,
                          error);
}

/* A model with no GRID has a cell for each unit of its world. */
static pop_status adopt_map(pop_sim *sim, const pop_options *options, pop_error *error) {
    static const char *const ids[][2] = {{"grid_width", "world_width"},
                                         {"grid_height", "world_height"}};
    const uint32_t sides[] = {options->map->columns, options->map->rows};
    pop_status status = POP_OK;
    for (uint32_t axis = 0, index; axis < 2 && !status; axis++) {
        const char *id =
            ids[axis][pop_model_find_param(sim->model, ids[axis][0], &index, NULL) != 0];
        if (pop_model_find_param(sim->model, id, &index, NULL))
            return pop_error_set(error, POP_EINPUT, "%s has no %s for a raster to set",
                                 sim->def->id, ids[axis][0]);
        if (is_set(options, id) &&
            pop_params_get(&sim->def->params[index], sim->first_params.data, 0) != sides[axis])
            return pop_error_set(error, POP_EINPUT,
                                 "the raster has %u by %u cells, which sets %s; leave %s out",
                                 sides[0], sides[1], id, id);
        status =
            pop_params_set(sim->model, sim->first_params.data,
                           (pop_setting){id, pop_whole_format(sides[axis]).text}, false, error);
    }
    return status;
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

/* The agents that one run wrote may start the next, whose newborns must then count past them. */
static uint64_t first_newborn_number(pop_roster roster) {
    uint64_t first = roster.count;
    for (uint32_t i = 0; roster.names && i < roster.count; i++) {
        uint64_t number;
        if (pop_newborn_number(roster.names[i], &number) && number >= first && number < INT64_MAX)
            first = number + 1;
    }
    return first;
}

bool pop_newborn_number(const char *name, uint64_t *number) {
    if (strncmp(name, POP_NEWBORN_PREFIX, strlen(POP_NEWBORN_PREFIX)) != 0)
        return false;
    const char *digits = name + strlen(POP_NEWBORN_PREFIX);
    *number = strtoull(digits, NULL, 10);
    return *digits && !digits[strspn(digits, "0123456789")];
}

uint64_t pop_sim_first_newborn(const pop_sim *sim, pop_population population) {
    return sim->first_newborns[population.part];
}

pop_status pop_given_adopt(pop_sim *sim, const pop_options *options, pop_error *error) {
    pop_status status = POP_OK;
    if (options->network && !(status = pop_model_find_graph(sim->model, options->network_graph,
                                                            &sim->given_graph, error)))
        status = adopt_direction(sim, options, error);
    if (!status && options->map)
        status = adopt_map(sim, options, error);
    if (!status)
        status = adopt_tick_length(sim, options, error);
    for (size_t i = 0; i < options->roster_count && !status; i++) {
        uint32_t part = options->rosters[i].population.part;
        if (part >= sim->part_count || pop_sim_part(sim, part)->kind != POP_POPULATION_PART)
            status = pop_error_set(error, POP_EINPUT, "roster %zu is for no population", i);
    }
    for (uint32_t part = 0; part < sim->part_count && !status; part++) {
        status = adopt_size(sim, options, part, error);
        sim->first_newborns[part] =
            first_newborn_number(pop_sim_roster(sim, (pop_population){part}));
    }
    for (size_t i = 0; i < options->given_lane_count && !status; i++)
        if (!is_sound(sim, &options->given_lanes[i]))
            status = pop_error_set(error, POP_EINPUT,
                                   "given lane %zu must be a lane of a population, a grid or the "
                                   "given network, with values that it can hold",
                                   i);
    return status;
}

pop_status pop_model_find_graph(const pop_model *model, const char *id, uint32_t *part,
                                pop_error *error) {
    *part = pop_model_part(model, POP_GRAPH_PART, 0);
    if (*part == POP_NONE)
        return pop_error_set(error, POP_EINPUT, "%s has no graph, so it cannot take a network",
                             model->def.id);
    return id ? pop_model_find_part(model, POP_GRAPH_PART, id, part, error) : POP_OK;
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
