/* The clock, failure, passes and random streams. */
#ifndef POPULACE_HOST_SERIAL_H
#define POPULACE_HOST_SERIAL_H

#include <populace/descriptor.h>

/* For each test on an inlined call's usual path. gcc does not carry one hint through a chain of
 * them, and would put that path out of line. */
#define POP__USUALLY(condition) __builtin_expect(!!(condition), 1)

/* The start of every pop_sim, which lets the commonest calls be inlined. Not for models. */
typedef struct {
    pop__view *views;
    uint64_t tick;
    uint64_t clock; /* what a change is stamped with */
    pop_status status;
    pop_extent extent;
} pop__head;

/** The number of ticks completed, so 0 during the first step. */
POP_INLINE uint64_t pop_tick(const pop_sim *sim) {
    return ((const pop__head *)sim)->tick;
}

/** A loop that waits for an engine call to give some result should also end on this. */
POP_INLINE bool pop_failed(const pop_sim *sim) {
    return !POP__USUALLY(((const pop__head *)sim)->status == POP_OK);
}

/** Ends the run with a message of the model's own. */
POP_API void pop_fail(pop_sim *sim, const char *format, ...) POP_PRINTF(2);

/** Runs a kernel on every living row that its WHERE admits. */
POP_API void pop_run(pop_sim *sim, pop_kernel kernel);

/** A cell of a TABLE parameter. Kernels use pop_lookup. */
POP_API float pop_table_cell(pop_sim *sim, pop_matrix table, uint32_t row, uint32_t column);

/* A tick starts with one batch, and a refill makes several. */
enum { POP__STREAM_BATCH = 16, POP__STREAM_ROOM = 4 * POP__STREAM_BATCH };

/** Opaque, and good until the hook returns. */
typedef struct {
    uint64_t values[POP__STREAM_ROOM];
    uint32_t next;
    bool is_spare;
    pop_ledger *ledger;
} pop_stream;

/** The stream of this name, in this hook, at this tick; asking again carries on where it stopped.
 *  Draws from one stream never shift another's, nor a later tick's. Never NULL. */
POP_API pop_stream *pop_stream_named(pop_sim *sim, const char *name);
POP_API void pop__stream_refill(pop_stream *stream);

/** The stream's next draw. Keep to one for each statement: compilers differ in the order in which
 *  they evaluate arguments. */
POP_INLINE pop_draw pop_next(pop_stream *stream) {
    if (!POP__USUALLY(stream->next != POP__STREAM_ROOM))
        pop__stream_refill(stream);
    pop_words bits = pop_words_from(stream->values[stream->next++]);
    return (pop_draw){.agent = bits, .mode = POP__DRAW_READY, .ledger = stream->ledger};
}

/** Puts `count` values in a uniformly random order. */
POP_API void pop_shuffle(pop_stream *stream, uint32_t *values, uint32_t count);

#endif
