#ifndef POP_PHASE_HISTORY_H
#define POP_PHASE_HISTORY_H

#include "store/state.h"

void pop_histories_copy(pop_sim *to, const pop_sim *from);
void pop_histories_free(pop_sim *sim);

#endif
