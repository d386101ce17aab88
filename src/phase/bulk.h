/* What the files behind populace/bulk.h share. */
#ifndef POP_PHASE_BULK_H
#define POP_PHASE_BULK_H

#include "store/lanes.h"

#include <populace/bulk.h>

static inline bool pop_table_has_gaps(const pop_table *table) {
    pop_table_recall_rows(table);
    return table->view->alive && table->view->live != table->view->rows;
}

/** The slots of the living rows, rising, until the next call. NULL on failure. */
const uint32_t *pop_table_list_living(pop_sim *sim, const pop_table *table);

/** Draws for neighbouring entries of an array. */
typedef struct {
    const pop_sim *sim;
    const pop_law *law;
    pop_words key;
    const uint64_t *agents;
    const double *a, *b;
    uint32_t count;
} pop_law_batch;

typedef struct {
    /** Whether each is from `low` to `high`, or is `also`. */
    bool (*within)(const int64_t *wide, size_t count, int64_t low, int64_t high, int64_t also);
    /** False if an argument is outside the law's domain. */
    bool (*draw)(const pop_law_batch *batch, void *values);
} pop_bulk_loops;

POP_DECLARE_VARIANTS(pop_bulk_loops, pop_bulk_loops);

static inline const pop_bulk_loops *pop_sim_bulk_loops(const pop_sim *sim) {
    return POP_CHOOSE_VARIANT(pop_bulk_loops, sim->isa);
}

#endif
