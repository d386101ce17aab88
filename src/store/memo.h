/* What a primitive remembers between calls, and its scratch memory. None of it is state: a copy or
 * a reset forgets it all, which changes no result. */
#ifndef POP_STORE_MEMO_H
#define POP_STORE_MEMO_H

#include "store/state.h"

/** A memo is a struct of `size` bytes that starts with `buffer_count` pop_buffers, which are freed
 *  with it. */
typedef struct {
    size_t size;
    uint32_t buffer_count;
} pop_memo_kind;

/** The kind for a struct whose buffers are all the members before `first_other`. */
#define POP_MEMO_KIND(type, first_other) \
    { sizeof(type), offsetof(type, first_other) / sizeof(pop_buffer) }

/** The memo of this kind and key, zeroed at first. It stays where it is until all are forgotten.
 *  NULL if memory is short, and then the simulation has failed. */
void *pop_sim_memo(pop_sim *sim, const pop_memo_kind *kind, uint64_t key);

void pop_sim_forget_memos(pop_sim *sim);

static inline uint64_t pop_lane_key(pop_lane lane) {
    return (uint64_t)lane.part << 8 | lane.index;
}

#endif
