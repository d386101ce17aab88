/* pop_transmit, whose law is in transmit_shared.h. Nearly all its time would go in waiting for
 * memory, so edges go in batches: listed, then fetched and drawn for, then judged. */
#include "base/parallel.h"
#include "phase/crowd_device.h"
#include "phase/selection.h"
#include "space/graph.h"
#include "store/memo.h"
#include "store/phase_times.h"

#include <stdatomic.h>

enum { BATCH = 256, LOOK_AHEAD = 16, MOST_SOURCES = 2 * POP_LISTED_ROWS };

typedef struct {
    pop_buffer arrivals; /**< per node, the complement of the earliest time and its source */
    pop_buffer reached;  /**< a bit per node. Both are all zero between calls */
    const pop_sim *sim;
    const pop_transmission *given;
    const pop_selection *sources;
    pop_race race;
    atomic_bool invalid, any_reached;
} racing;

/** Some sources, and a batch of their edges. */
typedef struct {
    uint32_t sources[MOST_SOURCES], key_lows[MOST_SOURCES], key_highs[MOST_SOURCES];
    uint32_t owners[BATCH]; /**< where each edge's source stands in the list */
    uint32_t targets[BATCH], nths[BATCH];
} batch;

static void arrive(racing *job, uint32_t target, uint32_t time, uint32_t source) {
    uint64_t *best = (uint64_t *)job->arrivals.data + target, known = 0;
    uint64_t mine = ~((uint64_t)time << 32 | source);
    while (mine > known && !__atomic_compare_exchange_n(best, &known, mine, true, __ATOMIC_RELAXED,
                                                        __ATOMIC_RELAXED)) {
    }
    __atomic_fetch_or((uint64_t *)job->reached.data + target / 64, (uint64_t)1 << target % 64,
                      __ATOMIC_RELAXED);
    if (!atomic_load_explicit(&job->any_reached, memory_order_relaxed))
        job->any_reached = true;
}

/* Drops the edges whose targets are in another state, and returns how many are left. */
static uint32_t keep_open(const pop_race *race, batch *edges, uint32_t count) {
    const uint8_t *states = race->states;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t target = edges->targets[kept] = edges->targets[i];
        edges->owners[kept] = edges->owners[i];
        edges->nths[kept] = edges->nths[i];
        kept += states[target] == race->to;
    }
    return kept;
}

static void judge(racing *job, const pop_race *race, batch *edges, uint32_t listed) {
    const uint32_t count = keep_open(race, edges, listed), *targets = edges->targets;
    const pop__span *spans = race->spans;
    uint32_t sources[BATCH], numbers[BATCH], lows[BATCH], highs[BATCH];
    for (uint32_t i = 0; i < count; i++) {
        sources[i] = edges->sources[edges->owners[i]];
        lows[i] = edges->key_lows[edges->owners[i]];
        highs[i] = edges->key_highs[edges->owners[i]];
        numbers[i] = 0;
        if (race->weights) {
            numbers[i] =
                ((const uint32_t *)race->halves)[spans[sources[i]].start + edges->nths[i]] / 2;
            __builtin_prefetch((const float *)race->weights + numbers[i]);
        }
        if (race->susceptibility)
            __builtin_prefetch((const float *)race->susceptibility + targets[i]);
        if (race->groups)
            __builtin_prefetch((char *)race->groups + (size_t)targets[i] * race->group_size);
    }
    for (uint32_t i = 0; i < count; i++) {
        const pop_words bits = pop_race_bits((pop_words){lows[i], highs[i]}, edges->nths[i]);
        lows[i] = bits.low;
        highs[i] = bits.high;
    }
    /* An atomic holds up all else while it waits for its line, so the lines are fetched first. */
    uint32_t times[BATCH], in_time[BATCH], arrivals = 0;
    for (uint32_t i = 0; i < count; i++) {
        times[i] = pop_race_time(NULL, race, sources[i], targets[i], numbers[i],
                                 (pop_words){lows[i], highs[i]});
        if (times[i] < POP_RACE_TOO_LATE) {
            __builtin_prefetch((uint64_t *)job->arrivals.data + targets[i], 1);
            in_time[arrivals++] = i;
        } else if (times[i] == POP_RACE_INVALID) {
            job->invalid = true;
        }
    }
    for (const uint32_t *i = in_time; i < in_time + arrivals; i++)
        arrive(job, targets[*i], times[*i], sources[*i]);
}

static void fetch_row(const pop_race *race, uint32_t source) {
    const pop__span span = ((const pop__span *)race->spans)[source];
    __builtin_prefetch((const uint32_t *)race->neighbors + span.start);
    __builtin_prefetch((const uint32_t *)race->neighbors + span.start + span.count);
    if (race->weights)
        __builtin_prefetch((const uint32_t *)race->halves + span.start);
}

static void run_listed(racing *job, const pop_race *race, batch *edges, uint32_t count) {
    const pop__span *spans = race->spans;
    const uint32_t *sources = edges->sources;
    for (uint32_t i = 0; i < count; i++) {
        const pop_words key = pop_race_source_key(NULL, race, sources[i]);
        edges->key_lows[i] = key.low;
        edges->key_highs[i] = key.high;
    }
    uint32_t listed = 0;
    for (uint32_t i = 0; i < count; i++) {
        __builtin_prefetch(&spans[sources[i + 2 * LOOK_AHEAD < count ? i + 2 * LOOK_AHEAD : i]]);
        fetch_row(race, sources[i + LOOK_AHEAD < count ? i + LOOK_AHEAD : i]);
        const pop__span span = spans[sources[i]];
        const uint32_t *neighbors = (const uint32_t *)race->neighbors + span.start;
        for (uint32_t nth = 0; nth < span.count; nth++) {
            __builtin_prefetch((const uint8_t *)race->states + neighbors[nth]);
            edges->targets[listed] = neighbors[nth];
            edges->owners[listed] = i;
            edges->nths[listed] = nth;
            if (++listed == BATCH) {
                judge(job, race, edges, listed);
                listed = 0;
            }
        }
    }
    judge(job, race, edges, listed);
}

static void run_sources(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    racing *job = context;
    const pop_race race = job->race;
    batch edges;
    for (uint32_t nth = first, count = 0; nth < end; nth++) {
        count += pop_selection_list(job->sources, nth, edges.sources + count);
        if (count >= POP_BLOCK_ROWS / 2 || nth + 1 == end) {
            run_listed(job, &race, &edges, count);
            count = 0;
        }
    }
}

static void infect_blocks(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const racing *job = context;
    const pop_transmission *given = job->given;
    const pop_table *nodes = pop_sim_table(job->sim, given->state.part);
    uint64_t *arrivals = job->arrivals.data, *reached = job->reached.data;
    for (uint32_t word = first * POP_BLOCK_WORDS; word < end * POP_BLOCK_WORDS; word++)
        for (; reached[word]; reached[word] &= reached[word] - 1) {
            uint32_t node = word * 64 + (uint32_t)__builtin_ctzll(reached[word]);
            pop_race_infect(NULL, &job->race, node, ~(uint32_t)arrivals[node]);
            arrivals[node] = 0;
            uint64_t *stamps = pop_table_stamps(nodes, node / POP_BLOCK_ROWS);
            stamps[given->state.index] = job->sim->head.clock;
            if (given->infectors)
                stamps[given->infectors->index] = job->sim->head.clock;
        }
}

static void refuse_hazard(pop_sim *sim, uint64_t graph, POP_UNUSED uint32_t fault,
                          POP_UNUSED uint32_t row) {
    pop_sim_fail(sim, POP_EMODEL,
                 "a hazard along %s is negative or not finite; check the weights and the factors",
                 pop_sim_part(sim, (uint32_t)graph)->id);
}

static void *values_of(pop_sim *sim, const pop_lane *lane) {
    if (!lane)
        return NULL;
    pop_lane_bring_home(sim, *lane);
    return sim->head.views[lane->part].lanes[lane->index];
}

static void transmit_on_host(pop_sim *sim, const pop_transmission *given, pop_race race) {
    static const pop_memo_kind kind = POP_MEMO_KIND(racing, sim);
    const pop_edges *edges = pop_sim_edges(sim, given->graph);
    const pop_selection *sources = pop_select(sim, given->state, POP_SELECT_EQUAL, given->from, 0);
    racing *job = pop_sim_memo(sim, &kind, 0);
    uint32_t blocks = pop_table_blocks(edges->nodes);
    size_t rows = (size_t)blocks * POP_BLOCK_ROWS;
    if (!sources || !job || !sources->total || !pop_edges_count(edges) ||
        !pop_sim_reserve(sim, &job->arrivals, rows * sizeof(uint64_t)) ||
        !pop_sim_reserve(sim, &job->reached, rows / 8))
        return;
    race.spans = pop_edges_spans(edges, POP__SOURCE);
    race.neighbors = edges->neighbors.data;
    race.halves = edges->halves.data;
    race.states = values_of(sim, &given->state);
    race.infectors = values_of(sim, given->infectors);
    race.weights = values_of(sim, given->weights);
    race.infectivity = values_of(sim, given->infectivity);
    race.susceptibility = values_of(sim, given->susceptibility);
    race.groups = values_of(sim, given->groups);
    race.keys = edges->nodes->view->keys;
    race.ids = edges->nodes->view->ids;
    *job = (racing){job->arrivals, job->reached, sim, given, sources, race, false, false};
    double work = sources->total * (10 + 10.0 * pop_edges_count(edges) / edges->nodes->view->rows);
    uint32_t workers = pop_sim_workers(sim, work);
    pop_parallel_for(workers, sources->busy_count, 1 + sources->busy_count / (8 * workers),
                     run_sources, job);
    if (job->any_reached)
        pop_parallel_for(pop_sim_workers(sim, 8.0 * blocks + work / 20), blocks, 64, infect_blocks,
                         job);
    if (job->invalid)
        refuse_hazard(sim, given->graph.part, 0, 0);
}

static bool is_factor(const pop_sim *sim, const pop_lane *lane, uint32_t part, bool real) {
    return !lane || (lane->part == part && (lane->type == POP_F32) == real &&
                     pop_sim_lane_def(sim, *lane)->kind != POP_VIEW);
}

static bool expect_transmission(pop_sim *sim, const pop_transmission *given) {
    const pop_part *graph = pop_sim_part(sim, given->graph.part);
    const pop_lane *infectors = given->infectors;
    const char *need =
        given->state.part != graph->owner || given->state.type != POP_U8
            ? "a u8 or state lane of its nodes for state"
        : !is_factor(sim, given->weights, given->graph.part, true)
            ? "an f32 lane of its edges, not VIEW, for weights"
        : !is_factor(sim, given->infectivity, graph->owner, true) ||
                !is_factor(sim, given->susceptibility, graph->owner, true)
            ? "f32 lanes of its nodes, not VIEW, for infectivity and susceptibility"
        : !is_factor(sim, given->groups, graph->owner, false)
            ? "a lane of its nodes with whole numbers or states, not VIEW, for groups"
        : infectors &&
                (infectors->part != graph->owner ||
                 pop_sim_table(sim, graph->owner)->refers[infectors->index] != graph->owner + 1)
            ? "a REF lane from its nodes to themselves for infectors"
            : NULL;
    if (need)
        return pop_sim_fail(sim, POP_EMODEL, "pop_transmit on %s takes %s", graph->id, need);
    return pop_lane_expect_matchable(sim, given->state, given->from) &&
           pop_lane_expect_matchable(sim, given->state, given->to) &&
           pop_lane_expect_matchable(sim, given->state, given->becomes) &&
           pop_lane_expect_allowed(sim, given->state) &&
           (!infectors || pop_lane_expect_allowed(sim, *infectors)) &&
           pop_sim_expect_no_borrows(sim, "pop_transmit");
}

void pop_transmit(pop_sim *sim, const pop_transmission *transmission, pop_stream *stream) {
    POP_TIME_PHASE(sim, "transmit");
    const pop_race race = {.key = pop_bits(pop_next(stream)),
                           .rate = transmission->rate,
                           .between_groups = transmission->between_groups,
                           .group_size =
                               transmission->groups ? pop_type_size(transmission->groups->type) : 0,
                           .from = (uint32_t)transmission->from,
                           .to = (uint32_t)transmission->to,
                           .becomes = (uint32_t)transmission->becomes};
    if (!expect_transmission(sim, transmission))
        return;
    if (sim->device)
        pop_device_transmit(sim, transmission, race, refuse_hazard);
    else
        transmit_on_host(sim, transmission, race);
}
