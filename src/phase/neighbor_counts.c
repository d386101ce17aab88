/* Kept neighbour counts. A counter remembers which nodes held the value, and so finds those that
 * have flipped since. Their neighbours' counts are then mended in one of three ways: one by one if
 * they are few; through pop_deltas; or, if most flipped, by counting afresh. */
#include "base/parallel.h"
#include "phase/deltas.h"
#include "phase/on_device.h"
#include "store/lanes.h"
#include "store/memo.h"
#include "store/phase_times.h"

#include <stdatomic.h>
#include <string.h>

/* Each adds a byte per node, and a sweep over it. */
enum { MOST_SPREADERS = 16 };

typedef struct {
    pop_buffer members, flips; /**< a bit per node */
    pop_buffer overwritten;    /**< blocks whose counts something else has set */
    pop_watch watch;
    pop_sim *sim;
    pop_edges *edges;
    pop_lane lane, counts;
    int64_t value;
    uint64_t seen;
    const uint32_t *blocks;
    pop_deltas *deltas; /**< NULL if the counts are mended one by one */
    _Atomic uint64_t flipped;
} counter;

static const pop_memo_kind counters = POP_MEMO_KIND(counter, watch.count);

static uint32_t *counts_of(const counter *kept) {
    return kept->edges->nodes->view->lanes[kept->counts.index];
}

static void stamp_counts(const counter *kept, uint32_t block) {
    pop_table_stamps(kept->edges->nodes, block)[kept->counts.index] = kept->sim->head.clock;
}

static void find_flips(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    counter *kept = context;
    uint64_t flipped = 0;
    for (uint32_t i = first; i < end; i++) {
        size_t word = (size_t)kept->blocks[i] * POP_BLOCK_WORDS;
        uint64_t *members = (uint64_t *)kept->members.data + word, now[POP_BLOCK_WORDS];
        pop_lane_match_block(kept->sim, kept->lane, kept->value, kept->blocks[i], now);
        flipped += kept->sim->loops->differ(members, now, (uint64_t *)kept->flips.data + word);
    }
    atomic_fetch_add_explicit(&kept->flipped, flipped, memory_order_relaxed);
}

/* Lists a block's nodes that now hold the value, if `gained`, or that no longer do. */
static uint32_t list_flips(const counter *kept, uint32_t block, bool gained, uint32_t *nodes) {
    size_t word = (size_t)block * POP_BLOCK_WORDS;
    const uint64_t *members = (uint64_t *)kept->members.data + word;
    const uint64_t *flips = (uint64_t *)kept->flips.data + word;
    uint64_t bits[POP_BLOCK_WORDS];
    for (uint32_t i = 0; i < POP_BLOCK_WORDS; i++)
        bits[i] = flips[i] & (gained ? members[i] : ~members[i]);
    return kept->sim->loops->list(bits, block * POP_BLOCK_ROWS, nodes);
}

static void add_to_counts(const counter *kept, const uint32_t *nodes, uint32_t count, int step) {
    uint32_t *counts = counts_of(kept);
    for (uint32_t i = 0; i < count; i++) {
        counts[nodes[i]] += (uint32_t)step;
        stamp_counts(kept, nodes[i] / POP_BLOCK_ROWS);
    }
}

static void add_to_nodes(const counter *kept, uint32_t worker, const uint32_t *nodes,
                         uint32_t count, int step) {
    if (kept->deltas)
        pop_deltas_add(kept->deltas, worker, nodes, count, step);
    else
        add_to_counts(kept, nodes, count, step);
}

/* Copies the rows end to end first: a loop over each would mispredict its length every time. */
static void spread_from(const counter *kept, uint32_t worker, const uint32_t *nodes, uint32_t count,
                        int step) {
    enum { SHORT_ROW = 12, FLAT = 2048, AHEAD = 24 };
    const pop__span *spans = pop_edges_spans(kept->edges, POP__SOURCE);
    const uint32_t *neighbors = kept->edges->neighbors.data;
    uint32_t flat[FLAT + SHORT_ROW], used = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i + 2 * AHEAD < count)
            __builtin_prefetch(&spans[nodes[i + 2 * AHEAD]]);
        if (i + AHEAD < count) {
            const uint32_t *row = neighbors + spans[nodes[i + AHEAD]].start;
            __builtin_prefetch(row);
            __builtin_prefetch(row + SHORT_ROW - 1);
        }
        pop__span span = spans[nodes[i]];
        if (span.count > SHORT_ROW) {
            add_to_nodes(kept, worker, neighbors + span.start, span.count, step);
            continue;
        }
        memcpy(flat + used, neighbors + span.start, SHORT_ROW * sizeof *flat);
        used += span.count;
        if (used >= FLAT) {
            add_to_nodes(kept, worker, flat, used, step);
            used = 0;
        }
    }
    add_to_nodes(kept, worker, flat, used, step);
}

static void spread_flips(void *context, uint32_t first, uint32_t end, uint32_t worker) {
    enum { BATCH = 2048 };
    const counter *kept = context;
    uint32_t nodes[2][BATCH + POP_BLOCK_ROWS + POP_LIST_SLACK], counts[2] = {0, 0};
    for (uint32_t i = first; i < end; i++)
        for (uint32_t gained = 0; gained < 2; gained++) {
            counts[gained] +=
                list_flips(kept, kept->blocks[i], gained, nodes[gained] + counts[gained]);
            if (counts[gained] >= BATCH || i + 1 == end) {
                spread_from(kept, worker, nodes[gained], counts[gained], gained ? 1 : -1);
                counts[gained] = 0;
            }
        }
}

static void recount_nodes(const counter *kept, uint32_t first, uint32_t count) {
    const pop__span *spans = pop_edges_spans(kept->edges, POP__TARGET);
    const uint32_t *neighbors = kept->edges->neighbors.data;
    const uint64_t *members = kept->members.data;
    uint32_t *counts = counts_of(kept);
    for (uint32_t node = first; node < first + count; node++) {
        uint32_t total = 0;
        for (uint32_t at = spans[node].start, end = at + spans[node].count; at < end; at++)
            total += members[neighbors[at] / 64] >> neighbors[at] % 64 & 1;
        counts[node] = total;
    }
    stamp_counts(kept, first / POP_BLOCK_ROWS);
}

static void recount_blocks(void *context, uint32_t first, uint32_t end,
                           POP_UNUSED uint32_t worker) {
    const counter *kept = context;
    for (uint32_t i = first; i < end; i++) {
        uint32_t block = kept->blocks ? kept->blocks[i] : i;
        recount_nodes(kept, block * POP_BLOCK_ROWS,
                      pop_table_block_rows(kept->edges->nodes, block));
    }
}

static void recount(counter *kept, const uint32_t *blocks, uint32_t count) {
    kept->blocks = blocks;
    pop_parallel_for(pop_sim_workers(kept->sim, 8000.0 * count), count, 8, recount_blocks, kept);
}

static void spread(counter *kept, uint32_t changed) {
    pop_sim *sim = kept->sim;
    const pop_table *nodes = kept->edges->nodes;
    double entries = (double)kept->flipped * pop_edges_count(kept->edges) *
                     (kept->edges->directed ? 1 : 2) / nodes->view->rows;
    uint32_t workers = pop_sim_workers(sim, 1.5 * entries);
    workers = workers < MOST_SPREADERS ? workers : MOST_SPREADERS;
    const bool many = 32 * entries > nodes->view->rows;
    kept->deltas = many ? pop_deltas_start(sim, kept->counts, workers) : NULL;
    if (pop_failed(sim))
        return;
    pop_parallel_for(many ? workers : 1, changed, 1 + changed / (8 * workers), spread_flips, kept);
    if (many)
        pop_deltas_finish(kept->deltas);
}

/* Returns the number of blocks whose counts can no longer be mended. */
static uint32_t list_overwritten(counter *kept) {
    const pop_table *nodes = kept->edges->nodes;
    uint32_t count = 0;
    for (uint32_t block = 0; block < pop_table_blocks(nodes); block++)
        if (pop_table_stamps(nodes, block)[kept->counts.index] > kept->seen)
            ((uint32_t *)kept->overwritten.data)[count++] = block;
    return count;
}

static void refresh(counter *kept) {
    pop_sim *sim = kept->sim;
    const pop_table *nodes = kept->edges->nodes;
    uint32_t blocks = pop_table_blocks(nodes), *changed_blocks;
    size_t bit_bytes = (size_t)blocks * POP_BLOCK_ROWS / 8;
    if (!blocks || !pop_sim_reserve(sim, &kept->members, bit_bytes) ||
        !pop_sim_reserve(sim, &kept->flips, bit_bytes) ||
        !pop_sim_reserve(sim, &kept->overwritten, blocks * sizeof(uint32_t)))
        return;
    bool afresh = kept->watch.lost || sim->options.plain;
    if (afresh) {
        memset(kept->members.data, 0, bit_bytes);
        pop_fill(sim, kept->counts, 0);
        kept->seen = kept->watch.count = 0;
    }
    uint32_t overwritten = afresh ? 0 : list_overwritten(kept);
    uint32_t changed =
        pop_table_changed_blocks(sim, nodes, 1u << kept->lane.index, kept->seen, &changed_blocks);
    kept->blocks = changed_blocks;
    kept->flipped = 0;
    pop_parallel_for(pop_sim_workers(sim, 50.0 * changed), changed, 64, find_flips, kept);

    if (sim->options.plain || kept->flipped > nodes->view->live / 2 || overwritten > blocks / 2) {
        recount(kept, NULL, blocks);
    } else {
        if (kept->flipped)
            spread(kept, changed);
        recount(kept, kept->overwritten.data, overwritten);
        for (uint32_t i = 0; i < kept->watch.count; i++)
            recount_nodes(kept, ((const uint32_t *)kept->watch.nodes.data)[i], 1);
    }
    kept->watch.count = 0;
    kept->watch.lost = false;
    kept->seen = pop_sim_mark_time(sim);
}

static counter *find_counter(pop_sim *sim, pop_edges *edges, pop_lane lane, int64_t value,
                             pop_lane counts) {
    counter *kept =
        pop_sim_memo(sim, &counters, (uint64_t)(edges - sim->graphs) << 16 | pop_lane_key(counts));
    if (!kept)
        return NULL;
    kept->sim = sim;
    kept->edges = edges;
    kept->counts = counts;
    pop_edges_watch(edges, &kept->watch);
    kept->watch.lost |= kept->lane.index != lane.index || kept->value != value;
    kept->lane = lane;
    kept->value = value;
    return kept;
}

void pop_count_neighbors(pop_sim *sim, pop_graph graph, pop_lane lane, int64_t value,
                         pop_lane counts) {
    POP_TIME_PHASE(sim, "count_neighbors");
    pop_edges *edges = pop_sim_edges(sim, graph);
    uint32_t population = edges->table->part->owner;
    if (lane.part != population || counts.part != population || counts.type != POP_U32 ||
        lane.index == counts.index)
        pop_sim_fail(sim, POP_EMODEL,
                     "pop_count_neighbors on %s takes two lanes of %s, and the second must be u32",
                     edges->table->part->id, edges->nodes->part->id);
    if (!pop_lane_expect_matchable(sim, lane, value) || !pop_lane_expect_allowed(sim, counts) ||
        !pop_sim_expect_no_borrows(sim, "pop_count_neighbors"))
        return;
    if (sim->device) {
        pop_device_count_neighbors(sim, edges, lane, value, counts);
        return;
    }
    pop_lane_bring_home(sim, counts);
    counter *kept = find_counter(sim, edges, lane, value, counts);
    if (kept)
        refresh(kept);
}
