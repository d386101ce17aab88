/* Choosing agents and cells, and referring to them. A lane may belong to a grid or a population. */
#ifndef POPULACE_HOST_CHOICES_H
#define POPULACE_HOST_CHOICES_H

#include <populace/host/lanes.h>
#include <populace/kernel/best_cell.h>

/** Writes `count` distinct living agents to `slots`, or all if there are fewer, and returns how
 *  many. Every such list is equally likely. O(count). */
POP_API uint32_t pop_pick_some(pop_sim *sim, pop_population population, uint32_t count,
                               uint32_t *slots, pop_stream *stream);

/** The same among the rows whose `lane` holds `value`. Asking again reads only the blocks that
 * changed. */
POP_API uint32_t pop_pick_some_where(pop_sim *sim, pop_lane lane, int64_t value, uint32_t count,
                                     uint32_t *rows, pop_stream *stream);

/** One of those rows, such as an empty cell, or POP_NONE if there is none. O(1) for a value that
 * many rows hold, however the lane has changed. */
POP_API uint32_t pop_pick_where(pop_sim *sim, pop_lane lane, int64_t value, pop_stream *stream);

/** The POP_GREATEST or POP_LEAST value of the living rows, or NaN if there are none. */
POP_API double pop_best(pop_sim *sim, pop_lane lane, pop_preference prefer);

/** A uniform choice among the living rows where `lane` is greatest or least, or POP_NONE if there
 *  are none. O(rows). */
POP_API uint32_t pop_pick_best(pop_sim *sim, pop_lane lane, pop_preference prefer,
                               pop_stream *stream);

/** The same within a list of distinct rows, such as a node's neighbours. */
POP_API uint32_t pop_pick_best_among(pop_sim *sim, pop_lane lane, pop_preference prefer,
                                     const uint32_t *rows, uint32_t count, pop_stream *stream);

POP_API uint32_t pop__grid_best_cell(pop_sim *sim, pop_lane lane, pop_preference prefer,
                                     uint32_t cell, pop_neighborhood shape, uint32_t radius,
                                     const pop_lane *taken, pop_words ties);

/** As a kernel's pop_best_cell. */
POP_INLINE uint32_t pop_grid_best_cell(pop_sim *sim, pop_lane lane, pop_preference prefer,
                                       uint32_t cell, pop_neighborhood shape, uint32_t radius,
                                       pop_draw draw) {
    return pop__grid_best_cell(sim, lane, prefer, cell, shape, radius, NULL, pop_bits(draw));
}

/** As a kernel's pop_best_free_cell. */
POP_INLINE uint32_t pop_grid_best_free_cell(pop_sim *sim, pop_lane lane, pop_preference prefer,
                                            uint32_t cell, pop_neighborhood shape, uint32_t radius,
                                            pop_lane taken, pop_draw draw) {
    return pop__grid_best_cell(sim, lane, prefer, cell, shape, radius, &taken, pop_bits(draw));
}

/** Makes a REF lane refer to the living agent in `slot`, or with POP_NONE to nobody. */
POP_API void pop_set_ref(pop_sim *sim, pop_lane lane, uint32_t row, uint32_t slot);

/** The slot of the agent that a REF lane refers to, or POP_NONE if it has died or there is none. */
POP_API uint32_t pop_get_ref(pop_sim *sim, pop_lane lane, uint32_t row);

#endif
