/* A given network's edges, for a run that may yet change direction or follow a timeline. */
#include "io/checkpoint/checkpoint.h"

#include <math.h>
#include <string.h>

/** The array "held/timeline". */
typedef struct {
    uint64_t tick_count, looped;
    double tick_seconds;
} timing;

static timing timing_of(const pop_timeline *timeline) {
    return (timing){timeline->tick_count, timeline->looped, timeline->tick_seconds};
}

uint64_t pop_network_fingerprint(const pop_network *network) {
    uint64_t sum = pop_hash_array(network->mutual, network->edge_count, network->directed);
    sum = pop_hash_array(network->sources, network->edge_count * sizeof(uint32_t), sum);
    sum = pop_hash_array(network->targets, network->edge_count * sizeof(uint32_t), sum);
    const pop_timeline *timeline = network->timeline;
    if (!timeline)
        return sum;
    timing facts = timing_of(timeline);
    const void *arrays[] = {timeline->ticks, timeline->edges, timeline->weights};
    for (size_t i = 0; i < 3; i++)
        sum = pop_hash_array(arrays[i], timeline->count * 4, sum);
    return pop_hash_array(&facts, sizeof facts, sum);
}

bool pop_save_network(pop_archive_writer *writer, const pop_network *network) {
    const pop_timeline *timeline = network->timeline;
    uint32_t count = network->edge_count;
    bool has_pairs = count && network->mutual && memchr(network->mutual, true, count);
    if (!has_pairs && !timeline)
        return false;
    pop_archive_put(writer, (pop_array){network->sources, 4, count, NULL}, "held/sources");
    pop_archive_put(writer, (pop_array){network->targets, 4, count, NULL}, "held/targets");
    if (has_pairs)
        pop_archive_put(writer, (pop_array){network->mutual, 1, count, NULL}, "held/mutual");
    if (!timeline)
        return true;
    timing facts = timing_of(timeline);
    size_t contacts = timeline->count;
    pop_archive_put(writer, (pop_array){&facts, 8, 3, NULL}, "held/timeline");
    pop_archive_put(writer, (pop_array){timeline->ticks, 4, contacts, NULL}, "held/timeline/ticks");
    pop_archive_put(writer, (pop_array){timeline->edges, 4, contacts, NULL}, "held/timeline/edges");
    pop_archive_put(writer, (pop_array){timeline->weights, 4, contacts, NULL},
                    "held/timeline/weights");
    return true;
}

static bool give_timeline(const pop_checkpoint *checkpoint, pop_saved_data *data) {
    const pop_held *ticks = pop_checkpoint_held(checkpoint, 4, "held/timeline/ticks");
    const timing *facts = pop_held_values(pop_checkpoint_held(checkpoint, 8, "held/timeline"), 3);
    if (!ticks || !facts)
        return !ticks && !facts;
    size_t count = ticks->count;
    pop_timeline *timeline = &data->timeline;
    *timeline = (pop_timeline){
        count,
        ticks->values.data,
        pop_held_values(pop_checkpoint_held(checkpoint, 4, "held/timeline/edges"), count),
        pop_held_values(pop_checkpoint_held(checkpoint, 4, "held/timeline/weights"), count),
        facts->tick_count,
        facts->looped,
        facts->tick_seconds};
    data->network.timeline = timeline;
    bool sound = timeline->edges && timeline->weights && isfinite(facts->tick_seconds);
    for (size_t i = 0; i < count && sound; i++)
        sound = timeline->edges[i] < data->network.edge_count && !isnan(timeline->weights[i]) &&
                (!i || timeline->ticks[i - 1] <= timeline->ticks[i]);
    return sound;
}

bool pop_checkpoint_give_network(const pop_checkpoint *checkpoint, pop_saved_data *data) {
    const pop_held *sources = pop_checkpoint_held(checkpoint, 4, "held/sources");
    const pop_held *mutual = pop_checkpoint_held(checkpoint, 1, "held/mutual");
    size_t count = sources ? sources->count : 0;
    pop_network *network = &data->network;
    network->edge_count = (uint32_t)count;
    network->sources = pop_held_values(sources, count);
    network->targets = pop_held_values(pop_checkpoint_held(checkpoint, 4, "held/targets"), count);
    network->mutual = pop_held_truths(mutual, count);
    bool sound =
        count <= POP_MAX_ROWS && !mutual == !network->mutual && !sources == !network->targets;
    for (size_t e = 0; e < count && sound; e++)
        sound = network->sources[e] < network->node_count &&
                network->targets[e] < network->node_count &&
                network->sources[e] != network->targets[e];
    return sound && give_timeline(checkpoint, data);
}
