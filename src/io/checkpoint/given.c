/* The user's data. What a run still reads of it is saved: names, labels, the map, timed
 * contacts and the pairs that lead both ways. All of it is fingerprinted, so that it may be given
 * again but not swapped. */
#include "io/checkpoint/checkpoint.h"

#include "base/error.h"
#include "engine/given.h"
#include "engine/model.h"
#include "store/lanes.h"
#include "store/random.h"

#include <string.h>

static uint64_t hash_texts(char *const *texts, size_t count, uint64_t sum) {
    for (size_t i = 0; texts && i < count; i++)
        sum = pop_hash_name(texts[i], sum);
    return sum + count;
}

static uint64_t hash_lane(const pop_model_def *def, const pop_given_lane *given) {
    const pop_part *part = def->parts[given->lane.part];
    uint64_t sum = pop_hash_name(part->lanes[given->lane.index].id, pop_hash_name(part->id, 0));
    const void *arrays[] = {given->values, given->forward, given->backward};
    for (size_t i = 0; i < 3; i++)
        sum =
            pop_hash_array(arrays[i], (size_t)given->count * pop_type_size(given->lane.type), sum);
    return hash_texts(given->labels, given->label_count,
                      pop_hash_array(given->missing, given->count, sum));
}

/* A sum, so that the order of giving does not count. 0 for no data. */
static uint64_t fingerprint(const pop_model_def *def, const pop_options *options) {
    const pop_network *network = options->network;
    uint64_t sum = options->map ? pop_map_fingerprint(options->map) : 0;
    if (network)
        sum += hash_texts(network->names, network->node_count, pop_network_fingerprint(network));
    for (size_t i = 0; i < options->roster_count; i++) {
        const pop_roster *roster = &options->rosters[i];
        if (roster->population.part < def->part_count)
            sum += hash_texts(roster->names, roster->count, 1);
    }
    for (size_t i = 0; i < options->given_lane_count; i++) {
        pop_lane lane = options->given_lanes[i].lane;
        if (lane.part < def->part_count && lane.index < def->parts[lane.part]->lane_count)
            sum += hash_lane(def, &options->given_lanes[i]);
    }
    return sum;
}

static uint64_t saved_fingerprint(const pop_checkpoint *checkpoint) {
    const uint64_t *sum = pop_held_values(pop_checkpoint_held(checkpoint, 8, "held/data"), 1);
    return sum ? *sum : 0;
}

static const char *const directions[] = {"values", "forward", "backward"};

static void save_lane(pop_archive_writer *writer, const pop_sim *sim, const pop_given_lane *given,
                      bool has_pairs) {
    const char *table = pop_sim_part(sim, given->lane.part)->id;
    const char *id = pop_sim_lane_def(sim, given->lane)->id;
    pop_archive_put_texts(writer, (const char *const *)given->labels, given->label_count,
                          "text/labels/%s.%s", table, id);
    if (!given->forward || !has_pairs)
        return;
    const void *arrays[] = {given->values, given->forward, given->backward};
    for (size_t i = 0; i < 3; i++)
        if (arrays[i])
            pop_archive_put(
                writer, (pop_array){arrays[i], pop_type_size(given->lane.type), given->count, NULL},
                "held/%s/%s.%s", directions[i], table, id);
    if (given->missing)
        pop_archive_put(writer, (pop_array){given->missing, 1, given->count, NULL},
                        "held/missing/%s.%s", table, id);
}

void pop_save_given(pop_archive_writer *writer, const pop_sim *sim) {
    const pop_checkpoint *earlier = pop_sim_checkpoint(sim);
    uint64_t sum = earlier ? saved_fingerprint(earlier) : fingerprint(sim->def, &sim->options);
    pop_archive_put(writer, (pop_array){&sum, 8, 1, NULL}, "held/data");
    for (uint32_t part = 0; part < sim->part_count; part++) {
        pop_roster roster = pop_sim_roster(sim, (pop_population){part});
        const char *id = pop_sim_part(sim, part)->id;
        if (roster.count || roster.names)
            pop_archive_put(writer, (pop_array){&roster.count, 4, 1, NULL}, "held/roster/%s", id);
        if (roster.names)
            pop_archive_put_texts(writer, (const char *const *)roster.names, roster.count,
                                  "text/names/%s", id);
    }
    const pop_network *network = sim->options.network;
    bool has_pairs = network && pop_save_network(writer, network);
    if (network)
        pop_archive_put_texts(writer, &pop_sim_part(sim, sim->given_graph)->id, 1, "text/network");
    if (sim->options.map)
        pop_save_map(writer, sim->options.map);
    for (uint32_t part = 0; part < sim->part_count; part++)
        for (uint32_t index = 0; index < sim->tables[part].lane_count; index++) {
            const pop_given_lane *given =
                pop_given_find(sim, pop_lane_handle(sim->def, part, index));
            if (given)
                save_lane(writer, sim, given, has_pairs);
        }
}

static bool give_roster(const pop_checkpoint *checkpoint, const char *id, pop_roster *roster) {
    const uint32_t *count =
        pop_held_values(pop_checkpoint_held(checkpoint, 4, "held/roster/%s", id), 1);
    const pop_held *names = pop_checkpoint_held(checkpoint, 1, "text/names/%s", id);
    roster->count = count ? *count : 0;
    roster->names = pop_held_texts(names);
    return !names || names->count == roster->count;
}

static pop_status give_lane(const pop_checkpoint *checkpoint, const pop_model *model, pop_lane lane,
                            pop_saved_data *data, pop_error *error) {
    const pop_part *part = model->def.parts[lane.part];
    const char *id = part->lanes[lane.index].id;
    const pop_held *labels = pop_checkpoint_held(checkpoint, 1, "text/labels/%s.%s", part->id, id);
    if (!labels)
        return POP_OK;
    uint32_t count = data->network.edge_count;
    const void *arrays[3];
    for (size_t i = 0; i < 3; i++)
        arrays[i] =
            pop_held_values(pop_checkpoint_held(checkpoint, pop_type_size(lane.type),
                                                "held/%s/%s.%s", directions[i], part->id, id),
                            count);
    pop_given_lane given = {
        .lane = lane,
        .count = arrays[1] ? count : 0,
        .values = arrays[1] ? arrays[0] : "",
        .missing = pop_held_truths(
            pop_checkpoint_held(checkpoint, 1, "held/missing/%s.%s", part->id, id), count),
        .forward = arrays[1],
        .backward = arrays[2],
        .labels = pop_held_texts(labels),
        .label_count = (uint32_t)labels->count};
    return pop_bytes_append(&data->lanes, &given, sizeof given) ? POP_OK
                                                                : pop_error_no_memory(error);
}

static pop_status give_saved(const pop_checkpoint *checkpoint, const pop_model *model,
                             pop_saved_data *data, pop_options *options, pop_error *error) {
    const pop_held *graph = pop_checkpoint_held(checkpoint, 1, "text/network");
    const char *graph_id = graph && graph->count ? pop_held_texts(graph)[0] : NULL;
    options->network = graph_id ? &data->network : NULL;
    options->network_graph = graph_id;
    options->rosters = data->rosters;
    bool sound = pop_checkpoint_give_map(checkpoint, &data->map);
    options->map = data->map.columns ? &data->map : NULL;
    for (uint32_t part = 0; part < model->def.part_count; part++) {
        const pop_part *def = model->def.parts[part];
        pop_roster roster = {.population = {part}};
        if (def->kind == POP_POPULATION_PART)
            sound &= give_roster(checkpoint, def->id, &roster);
        if (roster.count || roster.names)
            data->rosters[options->roster_count++] = roster;
        if (def->kind == POP_GRAPH_PART && graph_id && strcmp(def->id, graph_id) == 0) {
            sound &= give_roster(checkpoint, model->def.parts[def->owner]->id, &roster);
            data->network =
                (pop_network){.node_count = roster.count, .names = (char **)roster.names};
            sound &= pop_checkpoint_give_network(checkpoint, data);
        }
    }
    pop_status status =
        sound ? POP_OK : pop_checkpoint_refuse(checkpoint, error, "its given data do not fit");
    for (uint32_t part = 0; part < model->def.part_count; part++)
        for (uint32_t lane = 0; lane < model->def.parts[part]->lane_count && !status; lane++)
            status = give_lane(checkpoint, model, pop_model_lane(model, part, lane), data, error);
    options->given_lanes = (const pop_given_lane *)data->lanes.data;
    options->given_lane_count = data->lanes.size / sizeof(pop_given_lane);
    return status;
}

pop_status pop_checkpoint_give(const pop_checkpoint *checkpoint, const pop_model *model,
                               pop_saved_data *data, pop_options *options, pop_error *error) {
    if (!options->network && !options->roster_count && !options->given_lane_count && !options->map)
        return give_saved(checkpoint, model, data, options, error);
    if (fingerprint(&model->def, options) == saved_fingerprint(checkpoint))
        return POP_OK;
    return pop_error_set(
        error, POP_EINPUT,
        "these are not the data that the run in %s started from, and a resumed run "
        "takes no others; leave the data files out, since it holds what it needs",
        checkpoint->name);
}
