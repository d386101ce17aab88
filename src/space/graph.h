/* The inside of a graph.
 *
 * The edge list is a table, with the ends as its first two lanes. Each node also has a row of
 * neighbours, a span of one shared array. A full row moves to a place with more room, a power
 * of two, and its old place goes to the next row of that size. The rows are repacked when most of
 * the array is stale.
 *
 * A graph that is edited also keeps an index: beside each neighbour the half-edge that put it
 * there, and beside each edge where its two halves stand. That makes removal O(1). A generated
 * graph goes without until its first edit, which more than halves its memory. */
#ifndef POP_SPACE_GRAPH_H
#define POP_SPACE_GRAPH_H

#include "store/table.h"

/** The nodes whose rows changed, for whatever is kept up to date from them. */
typedef struct pop_watch {
    pop_buffer nodes;
    uint32_t count;
    bool started;
    bool lost; /**< so much changed that the list was given up */
    struct pop_watch *next;
} pop_watch;

/** Entries past the last row that a vector load may read. */
enum { POP_ROW_PADDING = 16 };

typedef struct pop_edges {
    pop_table *table, *nodes;
    pop_buffer spans[2]; /**< by side; the second is in use only if directed */
    pop_buffer neighbors, halves;
    uint32_t used, stale, room; /**< entries of those two */
    /** By the logarithm of their size, the first stale places that a row may take, plus 1. Each
     * holds the next in its first entry. */
    uint32_t vacant[32];
    bool directed, indexed, given;
    uint64_t version, lanes_seen;
    uint64_t cuts; /**< changes with any edit but the adding of edges */
    pop_watch *watches;
    pop_buffer marks, scratch; /**< marks are all zero between calls */
} pop_edges;

static inline pop_edges *pop_sim_edges(const pop_sim *sim, pop_graph graph) {
    return &sim->graphs[graph.part];
}

/** The rows in which edges stand for their end on `side`: out-rows, or in-rows. */
static inline pop__span *pop_edges_spans(const pop_edges *edges, uint32_t side) {
    return edges->table->view->spans[side];
}

static inline uint32_t *pop_edges_ends(const pop_edges *edges, uint32_t side) {
    return edges->table->view->lanes[side];
}

static inline uint32_t pop_edges_count(const pop_edges *edges) {
    return edges->table->view->rows;
}

/** Whether there is anything on an edge to read, so that a kernel may ask for the one to a
 * neighbour. */
static inline bool pop_edges_have_state(const pop_edges *edges) {
    const pop_table *table = edges->table;
    return __builtin_popcount(table->view_lanes | table->end_lanes) < (int)table->lane_count;
}

/** Starts a zeroed watch, as lost, and leaves a started one alone. */
static inline void pop_edges_watch(pop_edges *edges, pop_watch *watch) {
    if (!watch->started) {
        *watch = (pop_watch){.started = true, .lost = true, .next = edges->watches};
        edges->watches = watch;
    }
}

enum { POP_SEARCHED_AT_ONCE = 8 };

/** A bit for each of that many entries that holds `wanted`. */
static inline uint32_t pop_edges_match(const uint32_t *entries, uint32_t wanted) {
    typedef int32_t four __attribute__((vector_size(16)));
    four first, second;
    uint64_t bits[2];
    __builtin_memcpy(&first, entries, sizeof first);
    __builtin_memcpy(&second, entries + 4, sizeof second);
    const four hits = ((first == (int32_t)wanted) & (four){1, 2, 4, 8}) |
                      ((second == (int32_t)wanted) & (four){16, 32, 64, 128});
    __builtin_memcpy(bits, &hits, sizeof bits);
    return (uint32_t)((bits[0] | bits[1]) >> 32 | bits[0] | bits[1]);
}

/** Where `wanted` first stands among `count` entries from `start` on, or POP_NONE. A short row is
 *  read whole, so that no branch is mispredicted. */
static inline uint32_t pop_edges_search(const pop_edges *edges, uint32_t start, uint32_t count,
                                        uint32_t wanted) {
    if (!POP__USUALLY(count))
        return POP_NONE;
    const uint32_t *neighbors = edges->neighbors.data;
    uint32_t hits = pop_edges_match(neighbors + start, wanted);
    while (!POP__USUALLY(count <= POP_SEARCHED_AT_ONCE) && !hits) {
        count -= POP_SEARCHED_AT_ONCE;
        start += POP_SEARCHED_AT_ONCE;
        hits = pop_edges_match(neighbors + start, wanted);
    }
    const uint32_t nth = (uint32_t)__builtin_ctz(hits | 1u << POP_SEARCHED_AT_ONCE);
    return (start + nth) | -(uint32_t)(nth >= count);
}

/** Where an edge from `source` to `target` stands, in the shorter of the two rows that hold it. */
static inline uint32_t pop_edges_find(const pop_edges *edges, uint32_t source, uint32_t target) {
    const pop__span out = pop_edges_spans(edges, POP__SOURCE)[source];
    const pop__span in = pop_edges_spans(edges, POP__TARGET)[target];
    const uint32_t outwards = -(uint32_t)(out.count <= in.count);
    return pop_edges_search(edges, in.start ^ ((in.start ^ out.start) & outwards),
                            out.count <= in.count ? out.count : in.count,
                            source ^ ((source ^ target) & outwards));
}

/** The same, but a short row of `source` is read without a look at the other, which is likelier to
 *  be out of the cache. */
static inline uint32_t pop_edges_find_from(const pop_edges *edges, uint32_t source,
                                           uint32_t target) {
    const pop__span out = pop_edges_spans(edges, POP__SOURCE)[source];
    return out.count > POP_SEARCHED_AT_ONCE ? pop_edges_find(edges, source, target)
                                            : pop_edges_search(edges, out.start, out.count, target);
}

/** Whether the rows are few enough to stay in the second-level cache. */
static inline bool pop_edges_are_cached(const pop_edges *edges) {
    return edges->used < 1u << 17;
}

/* Inlined by force: gcc drops a call that only prefetches. */
POP_INLINE void pop_edges_fetch_row(const pop_edges *edges, pop__span span) {
    __builtin_prefetch((const uint32_t *)edges->neighbors.data + span.start);
    __builtin_prefetch((const uint32_t *)edges->halves.data + span.start);
}

/** Room for `count` words, good until the next call. NULL if memory is short. */
static inline uint32_t *pop_edges_scratch(pop_sim *sim, pop_edges *edges, size_t count) {
    const size_t bytes = count * sizeof(uint32_t);
    return POP__USUALLY(bytes <= edges->scratch.bytes) ||
                   pop_sim_reserve(sim, &edges->scratch, bytes)
               ? edges->scratch.data
               : NULL;
}

/* ---- graph_rows.c ---- */

void pop_edges_init(pop_sim *sim, uint32_t part);
void pop_edges_free(pop_sim *sim, pop_edges *edges);
bool pop_edges_copy(pop_sim *sim, pop_edges *to, const pop_edges *from);

/** Follows the population's growth. */
bool pop_edges_fit_nodes(pop_sim *sim, pop_edges *edges);

/** Makes room for `entries` in the shared arrays. */
bool pop_edges_reserve(pop_sim *sim, pop_edges *edges, uint64_t entries);

/** Empties the graph and makes `count` edges with initial lanes, whose ends the caller then writes
 *  before pop_edges_rebuild. Refuses at once if the finished graph would not fit in memory. */
bool pop_edges_restart(pop_sim *sim, pop_edges *edges, uint64_t count);

/** Builds every row from the edge list, in its order. */
bool pop_edges_rebuild(pop_sim *sim, pop_edges *edges);

bool pop_edges_build_index(pop_sim *sim, pop_edges *edges);

static inline bool pop_edges_index(pop_sim *sim, pop_edges *edges) {
    return POP__USUALLY(edges->indexed) || pop_edges_build_index(sim, edges);
}

/** Whether most of the shared array is stale, or is room in rows that have since emptied. */
static inline bool pop_edges_wasteful(const pop_edges *edges) {
    return edges->stale > edges->used / 2 ||
           edges->used / 16 > (uint64_t)pop_edges_count(edges) + edges->nodes->view->rows;
}

/** Closes the gaps that moved rows left, keeping the order within each row. */
void pop_edges_repack(pop_sim *sim, pop_edges *edges);

/* ---- graph_build.c ---- */

/** The sort behind pop_edges_rebuild, for a graph with at least one edge and room for its rows. */
bool pop_edges_fill_rows(pop_sim *sim, pop_edges *edges);

/* ---- graph_add.c ---- */

/** pop_graph_add_edge, for ends that are known to be good. */
uint32_t pop_edges_append(pop_sim *sim, pop_edges *edges, uint32_t source, uint32_t target);

/* ---- graph_remove.c ---- */

/** Removes every edge that touches `node`. */
void pop_edges_detach(pop_sim *sim, pop_edges *edges, uint32_t node);

/* ---- graph_edit.c ---- */

/** Tells the watches that a node's count may have changed. */
void pop_edges_touch(pop_sim *sim, pop_edges *edges, uint32_t node);

/* ---- graph_given.c ---- */

/** Checks the options' network and makes it this graph's edges. */
bool pop_edges_load_given(pop_sim *sim, pop_edges *edges);

/** Writes a lane's given values, for the graph's present direction, to the network's edges that
 *  remain: all of them, or only the mutual ones. */
void pop_edges_write_given(pop_sim *sim, const pop_given_lane *given, bool only_mutual);

/* ---- graph_timeline.c ---- */

static inline bool pop_sim_has_timeline(const pop_sim *sim) {
    return sim->options.network && sim->options.network->timeline;
}

/** Makes the present tick's contacts the given graph's edges. */
void pop_edges_follow_timeline(pop_sim *sim);

#endif
