/* Which places a PLACE lane names. It is kept from call to call, so agents that stay where they are
 * cost nothing. */
#ifndef POP_PHASE_TENANCY_H
#define POP_PHASE_TENANCY_H

#include "store/table.h"

typedef struct {
    pop_buffer taken;  /**< a bit for each place */
    pop_buffer crowds; /**< how many agents are in each place, if any is shared */
    bool shared;
    uint32_t agents, places; /**< how many lived at the time `seen` */
    uint64_t seen;           /**< 0 if nothing is known */
} pop_tenancy;

/** As the lane now stands. NULL on failure. */
pop_tenancy *pop_tenancy_of(pop_sim *sim, pop_lane place);

/** Lists the living places that nobody is in, in rising order, and returns how many there are. */
uint32_t pop_tenancy_list_empty(pop_sim *sim, const pop_tenancy *kept, const pop_table *places,
                                pop_buffer *list);

/** An agent leaves `from`, which may be POP_NONE. Returns whether that empties a place. */
static inline bool pop_tenancy_leave(const pop_tenancy *kept, uint32_t from) {
    return from != POP_NONE && (!kept->shared || --((uint32_t *)kept->crowds.data)[from] == 0);
}

/** Takes in moves to empty places, in order. */
void pop_tenancy_follow(const pop_tenancy *kept, const uint32_t *from, const uint32_t *to,
                        uint32_t count);

/** Says that it has followed every change to the lane since pop_tenancy_of. */
void pop_tenancy_keep(pop_sim *sim, pop_tenancy *kept);

#endif
