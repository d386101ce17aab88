/* The rows that hold a value, for serial code that picks or counts, changes a few and asks again.
 * Each round then costs O(log rows), where reading every block's stamps would make the loop
 * quadratic.
 */
#ifndef POP_PHASE_TRACKING_H
#define POP_PHASE_TRACKING_H

#include "phase/selection.h"

typedef struct {
    pop_buffer tree; /**< Fenwick's, over the blocks' counts, from 1 */
    const pop_selection *chosen;
    uint64_t notes_read;
    uint32_t blocks, total;
} pop_track;

/** The lane must be matchable. Good until the lane or its table changes. It uses the selection of
 *  role 0. NULL if the simulation has failed. */
const pop_track *pop_track_matches(pop_sim *sim, pop_lane lane, int64_t value);

/** The `nth` of its `total` rows. */
uint32_t pop_track_row(const pop_track *track, uint32_t nth);

#endif
