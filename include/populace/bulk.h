/* Serial code over whole arrays, for a language in which a call for each row would be slow.
 *
 * An array has an entry for each living row of a table, from the lowest slot up, and a *position*
 * is an index into such an array. So retired slots never show, and positions hold until the next
 * birth or death. Whole numbers travel as int64_t, with POP_NONE for nobody and nowhere.
 *
 * As in host.h, a call that fails marks the simulation failed. */
#ifndef POPULACE_BULK_H
#define POPULACE_BULK_H

#include <populace/descriptor.h>
#include <populace/host/serial.h>

/** The length of a table's arrays. */
POP_API uint32_t pop_row_count(const pop_sim *sim, uint32_t table);

/** Copies a lane. `as` is POP_F32 for an f32 lane and POP_I64 for any other; or POP_U8, which gives
 *  0 or 1 for a u8 lane. A PLACE lane and a graph's ends give positions. */
POP_API void pop_lane_to_array(pop_sim *sim, pop_lane lane, pop_type as, void *values);

/** The other way round. A value that the lane cannot hold is an error, and only the blocks that
 *  differ count as changed. */
POP_API void pop_lane_from_array(pop_sim *sim, pop_lane lane, pop_type as, const void *values);

/** Turns the slots that a primitive gave into positions, in place. POP_NONE stays. */
POP_API void pop_slots_to_positions(pop_sim *sim, uint32_t table, int64_t *values, size_t count);

/** The other way round. False, and an error, if one is neither a position nor POP_NONE. */
POP_API bool pop_positions_to_slots(pop_sim *sim, uint32_t table, int64_t *values, size_t count);

/** Writes the id of the agent at each position. */
POP_API void pop_living_ids(pop_sim *sim, pop_population population, int64_t *ids);

/* ---- Draws ---- */

typedef enum {
    /* These give a uint8_t. */
    POP_LAW_CHANCE,  /**< pop_chance(a) */
    POP_LAW_EXPOSED, /**< pop_exposed(a, b) */
    /* These give a float. */
    POP_LAW_BETWEEN,     /**< pop_between(a, b) */
    POP_LAW_NORMAL,      /**< pop_normal(a, b) */
    POP_LAW_EXPONENTIAL, /**< pop_exponential(a) */
    POP_LAW_GAMMA,       /**< pop_gamma(a, b) */
    /* These give an int64_t. */
    POP_LAW_INTEGER,       /**< pop_integer(a, b) */
    POP_LAW_POISSON,       /**< pop_poisson(a) */
    POP_LAW_BINOMIAL,      /**< pop_binomial(a, b) */
    POP_LAW_WEIGHTED,      /**< pop_weighted(weights) */
    POP_LAW_GRID_NEIGHBOR, /**< pop_random_neighbor of the cell a */
    POP_LAW_OUT_NEIGHBOR   /**< pop_random_out_neighbor of the node at position a */
} pop_law_kind;

typedef struct {
    const double *each; /**< a value for each draw, or NULL for `all` */
    double all;
} pop_law_argument;

typedef struct {
    pop_law_kind kind;
    pop_law_argument a, b;
    const float *weights;
    uint32_t weight_count;
    uint32_t space; /**< a grid or a graph */
    pop_neighborhood shape;
} pop_law;

/** One value for each living row, keyed by its agent, for one draw from the stream. So no agent's
 *  value depends on who else lives. An edge's key is its index. Cohorts are refused. */
POP_API void pop_draw_each(pop_sim *sim, uint32_t table, const pop_law *law, pop_stream *stream,
                           void *values);

/** `count` values that belong to no table, keyed by their index. */
POP_API void pop_draw_many(pop_sim *sim, uint32_t count, const pop_law *law, pop_stream *stream,
                           void *values);

/* ---- Rows that come and go ---- */

/** pop_spawn, `count` times. */
POP_API void pop_spawn_many(pop_sim *sim, pop_population population, uint32_t count);

/** The positions of the `count` agents born last, the eldest first. All must be alive. */
POP_API void pop_last_born(pop_sim *sim, pop_population population, uint32_t count,
                           int64_t *positions);

/** pop_graph_add_edge for each pair of slots. */
POP_API void pop_graph_add_edges(pop_sim *sim, pop_graph graph, const int64_t *sources,
                                 const int64_t *targets, size_t count);

/** pop_graph_remove_edge wherever `doomed` is not 0, from the last edge down. */
POP_API void pop_graph_remove_edges(pop_sim *sim, pop_graph graph, const uint8_t *doomed);

/** pop_graph_edge_between for each pair of slots. */
POP_API void pop_graph_find_edges(pop_sim *sim, pop_graph graph, const int64_t *sources,
                                  const int64_t *targets, size_t count, int64_t *edges);

/** pop_graph_degree of each living node. */
POP_API void pop_graph_degrees(pop_sim *sim, pop_graph graph, int64_t *degrees);

#endif
