/* Many steps of 1 or -1 to scattered rows of a u32 lane. Each worker gathers its own in a byte for
 * each row, which needs no locks and stays in the cache longer than the lane would. */
#ifndef POP_PHASE_DELTAS_H
#define POP_PHASE_DELTAS_H

#include "store/table.h"

/** Past this many rows the bytes too outgrow the cache, and steps wait in bins by range of rows. */
enum { POP_BINNED_FROM_ROWS = 1 << 24 };

typedef struct pop_deltas pop_deltas;

/** Good until pop_deltas_finish, and there is one at a time. NULL on failure. */
pop_deltas *pop_deltas_start(pop_sim *sim, pop_lane lane, uint32_t workers);

void pop_deltas_add(const pop_deltas *deltas, uint32_t worker, const uint32_t *rows, uint32_t count,
                    int step);

/** Brings the lane up to date, and stamps the blocks that changed. */
void pop_deltas_finish(pop_deltas *deltas);

#endif
