/* Where keys come from. A draw's purpose is a hash of names, never of positions in a list, so
 * adding a kernel, a draw or an action to a model leaves all its other draws as they were. */
#ifndef POP_STORE_RANDOM_H
#define POP_STORE_RANDOM_H

#include "store/state.h"

uint64_t pop_hash_name(const char *name, uint64_t within);

static inline uint64_t pop_words_joined(pop_words words) {
    return (uint64_t)words.high << 32 | words.low;
}

static inline pop_cursor *pop_sim_cursor(const pop_sim *sim, uint32_t hook, uint32_t part) {
    return &sim->cursors[(size_t)hook * sim->part_count + part];
}

/** How many times before, in this hook and at this tick, this was asked for `part`. */
static inline uint64_t pop_sim_count_use(pop_sim *sim, uint32_t part) {
    pop_cursor *cursor = pop_sim_cursor(sim, sim->hook, part);
    if (cursor->tick != sim->head.tick)
        *cursor = (pop_cursor){sim->head.tick, 0};
    return cursor->count++;
}

/** 128 bits from the seed, the running hook, `purpose`, the tick and `use`. */
void pop_sim_derive_key(const pop_sim *sim, uint64_t purpose, uint64_t use, uint64_t *key);

/** pop_below of the draw that comes `later` after a stream's next, which stays unspent. It means
 *  nothing past the end of the stream's room. */
static inline uint32_t pop_stream_peek_below(const pop_stream *stream, uint32_t later,
                                             uint32_t count) {
    return pop__scale(stream->values[(stream->next + later) % POP__STREAM_ROOM], count);
}

/** Puts a hook's streams and cursors back to the start of the tick. */
void pop_random_rewind(pop_sim *sim, uint32_t hook);

/** The name of a hook's `nth` stream, or NULL past the last, and its draws at this tick. */
const char *pop_random_tell(const pop_sim *sim, uint32_t hook, size_t nth, uint64_t *position);

/** Makes a hook's stream go on as after that many draws. */
void pop_random_seek(pop_sim *sim, uint32_t hook, const char *name, uint64_t position);

bool pop_random_copy(pop_sim *to, const pop_sim *from);
void pop_random_free(pop_sim *sim);

#endif
