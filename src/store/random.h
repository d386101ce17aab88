/* Where keys come from. A draw's purpose is a hash of names, never of positions in a list, so
 * adding a kernel, a draw or an action to a model leaves all its other draws as they were. */
#ifndef POP_STORE_RANDOM_H
#define POP_STORE_RANDOM_H

#include "store/state.h"

uint64_t pop_hash_name(const char *name, uint64_t within);

/** How many times before, in this hook and at this tick, this was asked for `part`. */
static inline uint64_t pop_sim_count_use(pop_sim *sim, uint32_t part) {
    pop_cursor *cursor = &sim->cursors[(size_t)sim->hook * sim->part_count + part];
    if (cursor->tick != sim->head.tick)
        *cursor = (pop_cursor){sim->head.tick, 0};
    return cursor->count++;
}

/** 128 bits from the seed, the running hook, `purpose`, the tick and `use`. */
void pop_sim_derive_key(const pop_sim *sim, uint64_t purpose, uint64_t use, uint64_t *key);

/** Puts a hook's streams and cursors back to the start of the tick. */
void pop_random_rewind(pop_sim *sim, uint32_t hook);
bool pop_random_copy(pop_sim *to, const pop_sim *from);
void pop_random_free(pop_sim *sim);

#endif
