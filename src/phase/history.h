#ifndef POP_PHASE_HISTORY_H
#define POP_PHASE_HISTORY_H

#include "store/state.h"

typedef struct {
    pop_buffer values; /**< each less `least`, in order of slot */
    pop_buffer ids;    /**< empty if they count up from 0 */
    pop_record_info info;
    int64_t least;
    uint32_t size; /**< of a value, in bytes */
} pop_past_record;

/** The `nth` of pop_history_length records. */
const pop_past_record *pop_history_at(const pop_sim *sim, pop_lane lane, uint32_t nth);

/** A new and empty last record, or NULL if memory is short. */
pop_past_record *pop_history_append(pop_sim *sim, pop_lane lane);

void pop_histories_copy(pop_sim *to, const pop_sim *from);
void pop_histories_free(pop_sim *sim);

#endif
