/* A selection and a crowd as a device sees them: tests that each work item makes of its own row. */
#ifndef POP_PHASE_SELECTION_SHARED_H
#define POP_PHASE_SELECTION_SHARED_H

#include "device/group_shared.h"

typedef struct {
    uint64_t lane; /**< or 0 to take every row */
    uint64_t value, alive, keys;
    uint32_t size, rows;
} pop_row_test;

typedef struct {
    pop_row_test agents, places;
    uint64_t place, ticket;
} pop_crowd_test;

/** Two crowds, or one twice. */
typedef struct {
    pop_crowd_test crowd, askers;
} pop_meeting;

#ifndef POP_HOST
POP_INLINE bool pop_row_passes(__global uchar *heap, pop_row_test test, uint row) {
    return row < test.rows && POP_IS_ALIVE(test.alive, row) &&
           (!test.lane || pop_load_bits(heap + test.lane, test.size, row) ==
                              pop_stored_bits(test.value, test.size));
}

POP_INLINE ulong pop_row_key(__global uchar *heap, pop_row_test test, uint row) {
    return test.keys ? POP_ARRAY(ulong, test.keys)[row] : row;
}

/** Where a row stands as a member of the crowd, or POP_NONE. */
POP_INLINE uint pop_crowd_place(__global uchar *heap, pop_crowd_test crowd, uint row) {
    uint place =
        pop_row_passes(heap, crowd.agents, row) ? POP_ARRAY(uint, crowd.place)[row] : POP_NONE;
    if (place + 1 > crowd.places.rows)
        pop_record_fault(heap, crowd.ticket, POP_FAULT_ROW, row);
    return pop_row_passes(heap, crowd.places, place) ? place : POP_NONE;
}
#endif

#endif
