/* One run of a pair kernel. pairs.c has each group of the sorted copy meet its neighbours, and
 * pairs_store.c takes the results back to the slots. */
#ifndef POP_PHASE_PAIRS_H
#define POP_PHASE_PAIRS_H

#include "phase/pass.h"
#include "space/plane.h"

/** New values in the sorted order. */
typedef struct {
    pop_buffer lanes[POP_MAX_LANES];
} pop_pair_results;

/** Stores the lanes that `changed` and stamps them. A value that does not fit is left out, and
 * lowers `first_fault`: the slot, then the fault. */
void pop_pairs_store(const pop_residents *own, const pop_sorted *sorted,
                     const pop_pair_results *results, uint32_t changed,
                     _Atomic uint64_t *first_fault);

/** Who meets whom, and how near. */
typedef struct {
    pop_residents own, others;
    float radius;
} pop_pairing;

/** False, and the simulation has failed, if the kernel `part` cannot run. */
bool pop_pairing_find(const pop_pass *pass, uint32_t part, pop_pairing *pairing);

/** The scale of the sort, and so the order of meetings. It depends on no agent's place. */
int pop_pairing_scale(const pop_residents *residents, float radius);

#endif
