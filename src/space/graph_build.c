/* Every row from the edge list, by a counting sort of the half-edges in two rounds. They are first
 * dealt to buckets of rows, each within the stretch of `neighbors` that those rows will fill. A
 * bucket is then sorted in the cache. Both rounds keep the list's order, and neither takes a lock.
 */
#include "space/graph.h"

#include "base/parallel.h"
#include "base/sort.h"

#include <string.h>

/* A dealt half is its row within the bucket, above its neighbour: a word, and a byte of excess. */
enum { DEALT_BITS = 40, LEAST_ROW_BITS = 13, BUCKET_BITS = 9, SHARES_EACH = 4 };

typedef struct {
    const pop_edges *edges;
    uint32_t node_bits, row_bits;
    uint32_t buckets, in_buckets; /**< where the in-rows' start: 0 if they are the out-rows */
    uint32_t shares;              /**< of the edge list */
    uint32_t *tallies; /**< for each share, its halves in each bucket; then where they go */
    size_t tally_stride;
    uint8_t *excess;
    uint32_t *scratch;
    size_t scratch_each;
} build;

static uint32_t share_start(const build *job, uint32_t share) {
    return (uint32_t)((uint64_t)pop_edges_count(job->edges) * share / job->shares);
}

static void tally_shares(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const build job = *(const build *)context;
    const uint32_t *sources = pop_edges_ends(job.edges, 0), *targets = pop_edges_ends(job.edges, 1);
    for (uint32_t share = first; share < end; share++) {
        uint32_t *out = job.tallies + share * job.tally_stride, *in = out + job.in_buckets;
        for (size_t edge = share_start(&job, share), last = share_start(&job, share + 1);
             edge < last; edge++) {
            out[sources[edge] >> job.row_bits]++;
            in[targets[edge] >> job.row_bits]++;
        }
    }
}

POP_INLINE void deal(const build job, uint32_t share, bool indexed) {
    const uint32_t *ends[2] = {pop_edges_ends(job.edges, 0), pop_edges_ends(job.edges, 1)};
    uint32_t *places = job.tallies + share * job.tally_stride;
    uint32_t *neighbors = job.edges->neighbors.data, *halves = job.edges->halves.data;
    const uint32_t row_mask = (1u << job.row_bits) - 1;
    for (uint32_t edge = share_start(&job, share), last = share_start(&job, share + 1); edge < last;
         edge++) {
        const uint32_t nodes[2] = {ends[0][edge], ends[1][edge]};
        for (uint32_t side = 0; side < 2; side++) {
            size_t at = places[side * job.in_buckets + (nodes[side] >> job.row_bits)]++;
            uint64_t dealt = (uint64_t)(nodes[side] & row_mask) << job.node_bits | nodes[!side];
            /* There are more runs being written than the processor follows by itself. */
            __builtin_prefetch(neighbors + at + POP_ROW_PADDING, 1);
            neighbors[at] = (uint32_t)dealt;
            job.excess[at] = (uint8_t)(dealt >> 32);
            if (indexed)
                halves[at] = 2 * edge + side;
        }
    }
}

static void deal_shares(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const build *job = context;
    for (uint32_t share = first; share < end; share++)
        if (job->edges->indexed)
            deal(*job, share, true);
        else
            deal(*job, share, false);
}

static uint32_t row_of(const build *job, uint32_t word, uint8_t excess) {
    return (uint32_t)(((uint64_t)excess << 32 | word) >> job->node_bits);
}

/* Gives each row its span, and turns its length into its next place. */
static void lay_out_rows(pop__span *spans, uint32_t *cursors, uint32_t rows, uint32_t used) {
    for (uint32_t row = 0; row < rows; row++) {
        uint32_t count = cursors[row];
        spans[row] = (pop__span){used, count, count};
        cursors[row] = used;
        used += count;
    }
}

static void sort_bucket(const build job, uint32_t bucket, uint32_t *scratch) {
    const pop_edges *edges = job.edges;
    /* Once dealt, the last share's places are the ends of the buckets. */
    const uint32_t *bucket_ends = job.tallies + (job.shares - 1) * job.tally_stride;
    const uint32_t start = bucket ? bucket_ends[bucket - 1] : 0,
                   count = bucket_ends[bucket] - start;
    const uint32_t side = edges->directed && bucket >= job.in_buckets,
                   node = (bucket - side * job.in_buckets) << job.row_bits,
                   rest = edges->nodes->view->rows - node,
                   rows = rest >> job.row_bits ? 1u << job.row_bits : rest;
    const uint32_t node_mask = (uint32_t)(((uint64_t)1 << job.node_bits) - 1);
    const uint8_t *excess = job.excess + start;
    uint32_t *neighbors = edges->neighbors.data, *cursors = scratch, *words = cursors + rows;
    memset(cursors, 0, rows * sizeof *cursors);
    memcpy(words, neighbors + start, count * sizeof *words);
    for (size_t i = 0; i < count; i++)
        cursors[row_of(&job, words[i], excess[i])]++;
    lay_out_rows(pop_edges_spans(edges, side) + node, cursors, rows, start);
    if (!edges->indexed) {
        for (size_t i = 0; i < count; i++)
            neighbors[cursors[row_of(&job, words[i], excess[i])]++] = words[i] & node_mask;
        return;
    }
    uint32_t *index = edges->halves.data, *places = pop_table_extra(edges->table, POP_PLACES);
    const uint32_t *halves = memcpy(words + count, index + start, count * sizeof *index);
    for (size_t i = 0; i < count; i++) {
        uint32_t at = cursors[row_of(&job, words[i], excess[i])]++;
        neighbors[at] = words[i] & node_mask;
        index[at] = halves[i];
        places[halves[i]] = at;
    }
}

static void sort_buckets(void *context, uint32_t first, uint32_t end, uint32_t worker) {
    const build *job = context;
    for (uint32_t bucket = first; bucket < end; bucket++)
        sort_bucket(*job, bucket, job->scratch + worker * job->scratch_each);
}

static build plan(const pop_edges *edges, uint32_t workers) {
    uint32_t last = edges->nodes->view->rows - 1,
             node_bits = 32 - (uint32_t)__builtin_clz(last | 1);
    uint32_t row_bits =
        node_bits > LEAST_ROW_BITS + BUCKET_BITS ? node_bits - BUCKET_BITS : LEAST_ROW_BITS;
    row_bits = node_bits + row_bits > DEALT_BITS ? DEALT_BITS - node_bits : row_bits;
    uint32_t each_side = (last >> row_bits) + 1, buckets = each_side << edges->directed;
    return (build){.edges = edges,
                   .node_bits = node_bits,
                   .row_bits = row_bits,
                   .buckets = buckets,
                   .in_buckets = buckets - each_side,
                   .shares = workers > 1 ? SHARES_EACH * workers : 1,
                   .tally_stride = (size_t)buckets + 32}; /* so that none share a cache line */
}

bool pop_edges_fill_rows(pop_sim *sim, pop_edges *edges) {
    const uint32_t halves = 2 * pop_edges_count(edges), nodes = edges->nodes->view->rows;
    const uint32_t workers = pop_sim_workers(sim, halves);
    build job = plan(edges, workers);
    pop_buffer tallies = {0}, excess = {0}, scratch = {0};
    if (pop_sim_reserve(sim, &tallies, job.shares * job.tally_stride * sizeof(uint32_t)) &&
        pop_sim_reserve(sim, &excess, halves)) {
        job.tallies = tallies.data;
        job.excess = excess.data;
        pop_parallel_for(workers, job.shares, 1, tally_shares, &job);
        /* A hub's bucket keeps one worker busy, and more would each need room for it. */
        uint32_t largest =
            pop_tallies_to_places(job.tallies, job.buckets, job.shares, job.tally_stride);
        uint32_t sorters =
            (uint64_t)largest * workers > halves ? halves / (largest + !largest) : workers;
        job.scratch_each = (nodes >> job.row_bits ? (size_t)1 << job.row_bits : nodes) +
                           ((size_t)largest << edges->indexed);
        if (pop_sim_reserve(sim, &scratch, sorters * job.scratch_each * sizeof(uint32_t))) {
            job.scratch = scratch.data;
            pop_parallel_touch(workers, edges->neighbors.data, halves * sizeof(uint32_t));
            pop_parallel_touch(workers, excess.data, halves);
            pop_parallel_for(workers, job.shares, 1, deal_shares, &job);
            pop_parallel_for(sorters, job.buckets, 1, sort_buckets, &job);
            edges->used = halves;
        }
    }
    pop_buffer_free(&sim->heap, &tallies);
    pop_buffer_free(&sim->heap, &excess);
    pop_buffer_free(&sim->heap, &scratch);
    return !pop_failed(sim);
}
