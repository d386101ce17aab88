/* Agents whose place has died are nowhere. Both calls are for a table whose `is_place` is set. */
#ifndef POP_PHASE_EVICTIONS_H
#define POP_PHASE_EVICTIONS_H

#include "store/table.h"

/** After a death among the places. The PLACE lanes that name them go away, and lose the retired
 *  slots on coming home, so a run of deaths shares one scan. */
void pop_evictions_defer(pop_sim *sim, uint32_t places);

/** Does the deferred scans. Call it before a slot is reused. */
void pop_evictions_settle(pop_sim *sim, uint32_t places);

#endif
