#include "io/read/simple_graph.h"

#include "base/parallel.h"

#include <stdlib.h>

/* Edges are dealt into bins by a hash of their ends, so that all listings of a pair meet in one
 * bin, in the order of the file. A bin is small enough for its table of pairs to stay in the cache.
 */
enum { BIN_EDGES = 1 << 14, MOST_BINS = 1 << 11, SHARES = 16, SMALL = 1 << 16 };

enum { REPEATED = 1, MUTUAL = 2, NEW_WAY = 4 };

typedef struct {
    uint32_t source, target, edge;
} mention;

typedef struct {
    const pop_network *network;
    uint32_t threads, bin_count, share_edges;
    uint32_t (*places)[MOST_BINS]; /* where each share of the edges writes next in each bin */
    mention *mentions;
    uint8_t *fates;
    pop_listing *listings; /* if wanted: a repeat's `edge` gets its pair's first listing */
    _Atomic bool out_of_memory;
} job;

static inline uint64_t pair_of(uint32_t a, uint32_t b) {
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

static inline uint64_t hash_of(uint32_t a, uint32_t b) {
    uint64_t mixed = pair_of(a, b) * 0x9E3779B97F4A7C15u;
    return (mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93u;
}

static void deal(void *context, uint32_t first, uint32_t end, uint32_t worker) {
    const job *work = context;
    const uint32_t *sources = work->network->sources, *targets = work->network->targets;
    mention *mentions = work->mentions; /* NULL while they are being counted */
    uint64_t bins = work->bin_count;
    (void)worker;
    for (uint32_t share = first; share < end; share++) {
        uint32_t *places = work->places[share], stop = (share + 1) * work->share_edges;
        stop = stop < work->network->edge_count ? stop : work->network->edge_count;
        for (uint32_t e = share * work->share_edges; e < stop; e++) {
            uint32_t place = places[(hash_of(sources[e], targets[e]) >> 32) * bins >> 32]++;
            if (mentions) {
                __builtin_prefetch(mentions + place + 8, 1);
                mentions[place] = (mention){sources[e], targets[e], e};
            }
        }
    }
}

static void note_repeat(const job *work, const mention *first, const mention *again) {
    const bool *two_way = work->network->mutual;
    bool had_both = work->fates[first->edge] & MUTUAL || (two_way && two_way[first->edge]);
    bool new_way =
        !had_both && (again->source != first->source || (two_way && two_way[again->edge]));
    work->fates[again->edge] = REPEATED | (new_way ? NEW_WAY : 0);
    work->fates[first->edge] |= new_way ? MUTUAL : 0;
    if (work->listings)
        work->listings[again->edge].edge = first->edge;
}

/* `table` holds each pair's first mention, plus 1. */
static void search_bin(const job *work, const mention *mentions, uint32_t count, uint32_t *table,
                       size_t mask) {
    for (uint32_t i = 0; i < count; i++) {
        const mention *now = &mentions[i];
        size_t at = hash_of(now->source, now->target) >> 12 & mask;
        while (table[at] &&
               pair_of(mentions[table[at] - 1].source, mentions[table[at] - 1].target) !=
                   pair_of(now->source, now->target))
            at = (at + 1) & mask;
        if (table[at])
            note_repeat(work, &mentions[table[at] - 1], now);
        else
            table[at] = i + 1;
    }
}

static void search_bins(void *context, uint32_t first, uint32_t end, uint32_t worker) {
    job *work = context;
    const uint32_t *ends = work->places[SHARES - 1];
    (void)worker;
    for (uint32_t bin = first; bin < end; bin++) {
        uint32_t start = bin ? ends[bin - 1] : 0, count = ends[bin] - start;
        size_t size = 16;
        while (size < (size_t)count * 4)
            size *= 2;
        uint32_t *table = calloc(size, sizeof *table);
        if (table)
            search_bin(work, work->mentions + start, count, table, size - 1);
        else
            work->out_of_memory = true;
        free(table);
    }
}

static bool mark_repeats(job *work) {
    uint32_t edges = work->network->edge_count, grain = edges < SMALL ? SHARES : 1, total = 0;
    work->bin_count = edges / BIN_EDGES < MOST_BINS ? edges / BIN_EDGES + 1 : MOST_BINS;
    work->share_edges = edges / SHARES + 1;
    pop_parallel_for(work->threads, SHARES, grain, deal, work);
    for (uint32_t bin = 0; bin < work->bin_count; bin++)
        for (uint32_t share = 0; share < SHARES; share++) {
            uint32_t count = work->places[share][bin];
            work->places[share][bin] = total;
            total += count;
        }
    if (!(work->mentions = malloc(((size_t)edges + 9) * sizeof *work->mentions)))
        return false;
    pop_parallel_for(work->threads, SHARES, grain, deal, work);
    pop_parallel_for(work->threads, work->bin_count, grain, search_bins, work);
    free(work->mentions);
    return !work->out_of_memory;
}

static void drop_marked(pop_network *network, const uint8_t *fates, pop_listing *listings,
                        bool *mutual) {
    uint32_t kept = 0, *sources = network->sources, *targets = network->targets;
    for (uint32_t e = 0; e < network->edge_count; e++) {
        uint32_t source = sources[e], target = targets[e], edge = UINT32_MAX;
        bool two_way = network->mutual && network->mutual[e];
        if (source == target) {
            network->self_loops++;
        } else if (fates[e] & REPEATED) {
            network->duplicates += !(network->directed && fates[e] & NEW_WAY);
            edge = listings ? listings[listings[e].edge].edge : edge;
        } else {
            edge = kept++;
            sources[edge] = source;
            targets[edge] = target;
            mutual[edge] = two_way || fates[e] & MUTUAL;
        }
        bool forward = edge == UINT32_MAX || sources[edge] == source;
        if (listings)
            listings[e] = (pop_listing){edge, two_way || forward, two_way || !forward};
    }
    network->listing_count = listings ? network->edge_count : 0;
    network->edge_count = kept;
}

bool pop_network_simplify(pop_network *network, uint32_t threads) {
    size_t edges = (size_t)network->edge_count + 1;
    bool *mutual = calloc(edges, sizeof *mutual);
    job work = {.network = network,
                .threads = threads,
                .places = calloc(SHARES, sizeof *work.places),
                .fates = calloc(edges, sizeof *work.fates)};
    if (network->edge_attribute_count)
        work.listings = network->listings = calloc(edges, sizeof *work.listings);
    bool made = mutual && work.places && work.fates &&
                (work.listings || !network->edge_attribute_count) && mark_repeats(&work);
    if (made)
        drop_marked(network, work.fates, work.listings, mutual);
    free(network->mutual);
    network->mutual = mutual;
    free(work.places);
    free(work.fates);
    return made;
}
