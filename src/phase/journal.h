/* Events on their way from a pass to the listener. Records are as in kernel/declare_log.h. */
#ifndef POP_PHASE_JOURNAL_H
#define POP_PHASE_JOURNAL_H

#include "base/bytes.h"
#include "store/state.h"

/** One worker's records. A zeroed one is empty. Workers cannot share the simulation's heap. */
typedef struct {
    _Alignas(64) pop_bytes records;
    bool out_of_memory;
} pop_journal;

static inline bool pop_sim_has_listener(const pop_sim *sim) {
    return sim->options.listener && sim->has_logs && !sim->observing;
}

/** Hands the records to the listener by row, keeping each row's own order, and frees them. A row's
 *  records are all in one journal. */
void pop_journals_deliver(pop_sim *sim, pop_journal *journals, uint32_t count);

#endif
