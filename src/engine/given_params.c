/* The parameters that follow from what was given, and which the user may not contradict. */
#include "engine/given.h"

#include "base/error.h"
#include "base/text.h"
#include "engine/model.h"
#include "space/graph.h"

#include <string.h>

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
    bool networked = options->network && part == pop_networked_part(sim);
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
            pop_roster_first_newborn(pop_sim_roster(sim, (pop_population){part}));
    }
    return status ? status : pop_given_check_lanes(sim, options, error);
}

pop_status pop_model_find_graph(const pop_model *model, const char *id, uint32_t *part,
                                pop_error *error) {
    *part = pop_model_part(model, POP_GRAPH_PART, 0);
    if (*part == POP_NONE)
        return pop_error_set(error, POP_EINPUT, "%s has no graph, so it cannot take a network",
                             model->def.id);
    return id ? pop_model_find_part(model, POP_GRAPH_PART, id, part, error) : POP_OK;
}
