/* Counts and sums over a neighbourhood of any radius, kept up to date block by block. */
#ifndef POP_PHASE_GRID_SUMS_H
#define POP_PHASE_GRID_SUMS_H

#include "device/device.h"
#include "phase/bit_grid.h"
#include "space/grid.h"

typedef struct {
    pop_lane lane;
    bool counting; /**< the cells that hold `value`, rather than summing the lane */
    int64_t value;
    pop_neighborhood shape;
    uint32_t radius;
    pop_type type; /**< of the totals */
} pop_sum_request;

static inline bool pop_sum_requests_equal(const pop_sum_request *a, const pop_sum_request *b) {
    return a->lane.part == b->lane.part && a->lane.index == b->lane.index &&
           a->counting == b->counting && a->value == b->value && a->shape == b->shape &&
           a->radius == b->radius;
}

/** Sums the blocks that `marks` calls for into `totals`, which has an entry for each cell. Leaves
 *  POP_TILE_BUSY on those whose totals changed, and no other mark. The lane must be at home.
 *  `bits`, if not NULL, has the cells that count, for totals in bytes at radius 1. */
void pop_grid_sum_blocks(pop_sim *sim, const pop_sum_request *request, const pop_bit_grid *bits,
                         uint8_t *marks, void *totals);

/** Sums every cell into the array at the device's address `totals`, which has room for whole
 * blocks. `report` hears of a real total that is NaN. */
void pop_grid_sum_on_device(pop_sim *sim, const pop_sum_request *request, uint64_t totals,
                            pop_fault_reporter *report, uint64_t subject);

/** Adds `mark` to the blocks in which `lane` changed after `since`, or to all in a plain run. */
void pop_grid_mark_changes(pop_sim *sim, pop_lane lane, uint64_t since, uint8_t mark,
                           uint8_t *marks);

typedef struct {
    const pop_sum_request *request;
    const void *values;
    pop_extent extent;
    uint32_t form;
} pop_sum_source;

typedef struct {
    /** The totals of at most a block of cells. `scratch` has room for two rows of totals. */
    void (*sum_cells)(const pop_sum_source *source, uint32_t first, uint32_t count, void *scratch,
                      void *totals);
} pop_sum_loops;

POP_DECLARE_VARIANTS(pop_sum_loops, pop_sum_loops);

#endif
