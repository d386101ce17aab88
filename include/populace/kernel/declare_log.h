/* POP_LOG: a kind of event that a model reports, with typed fields.
 *
 *   POP_LOG(infection, AGENT(person, who), REF(person, by), PLAIN(health, was), PLAIN(f32, dose));
 *   pop_emit(infection, slot, me.infector, me.state, dose);               in a kernel
 *   pop_emit_event(sim, infection, who, POP_NOBODY, SUSCEPTIBLE, 0);      in serial code
 *
 * An AGENT field takes a slot, a REF field a reference and a PLACE field a cell. A log is no part
 * of the state: events go to the simulation's listener (populace/log.h), or nowhere. */
#ifndef POPULACE_KERNEL_DECLARE_LOG_H
#define POPULACE_KERNEL_DECLARE_LOG_H

#include <populace/kernel/declare_tables.h>

/* Where a turn's events go. `journal` is 0 if nobody listens. */
typedef struct {
    POP_GLOBAL uint8_t *heap;
    pop_address journal;
    uint32_t row;
    int32_t mode;
    pop_ledger *ledger;
} pop__pen;

/* A journal holds records: the row and the log's part in one word, then a word for each field. */
POP_INLINE int64_t pop__record_head(uint32_t row, uint32_t log) {
    return (int64_t)((uint64_t)row << 32 | log);
}

/* On a device the records follow this. `used` counts on past `room`, so that the host can tell. */
typedef struct {
    uint32_t used, room;
} pop__journal_head;

#ifdef POP_HOST
POP_API void pop__journal_add(void *journal, const int64_t *record, uint32_t words);
POP_API void pop__emit(pop_sim *sim, const int64_t *record, bool fits);

/* A vector loop cannot append, so it leaves the row to be taken singly. */
POP_INLINE bool pop__pen_writes(pop__pen pen, bool fits) {
    pen.ledger->fault = fits ? pen.ledger->fault : POP_FAULT_EVENT;
    if (pen.mode >= POP__DRAW_STAGED)
        pen.ledger->fault |= pen.journal != NULL;
    return pen.mode < POP__DRAW_STAGED && __builtin_expect(pen.journal != NULL, 0);
}

POP_INLINE void pop__pen_write(pop__pen pen, const int64_t *record, uint32_t words) {
    pop__journal_add(pen.journal, record, words);
}
#else
POP_INLINE bool pop__pen_writes(pop__pen pen, bool fits) {
    pen.ledger->fault = fits ? pen.ledger->fault : POP_FAULT_EVENT;
    return pen.journal != 0;
}

POP_INLINE void pop__pen_write(pop__pen pen, const int64_t *record, uint32_t words) {
    __global pop__journal_head *head = (__global pop__journal_head *)(pen.heap + pen.journal);
    uint32_t at = atomic_add(&head->used, words);
    if (at >= POP_MAX_ROWS)
        atomic_xchg(&head->used, POP_MAX_ROWS); /* so that it cannot wrap */
    for (uint32_t i = 0; i < words && at + words <= head->room; i++)
        ((__global int64_t *)(head + 1))[at + i] = record[i];
}
#endif

#define POP__FIELD_PARAMETER(log, kind, type, id, ...) , pop__wide_##type id
#define POP__FIELD_FITS(log, kind, type, id, ...) &pop__fits_##type((pop__wide_##type)(id))
#define POP__FIELD_TYPE(log, kind, type, id, ...) typedef pop__wide_##type log##_##id##__field;
#define POP__IF_REAL(value, real, whole) \
    __builtin_choose_expr(__builtin_types_compatible_p(__typeof__(value), float), real, whole)
#define POP__FIELD_WORD(log, kind, type, id, ...) \
    , (int64_t)POP__IF_REAL(id, pop_float_to_bits(POP__IF_REAL(id, id, 0.0f)), id)
/* Serial code has a reference as the i64 that pop_get gives. */
#define POP__FIELD_ARGUMENT(log, kind, type, id, ...)                                \
    , __typeof__(__builtin_choose_expr((int)pop__type_##type == POP_I64, (int64_t)0, \
                                       (pop__wide_##type)0)) id
#define POP__RECORD(name, row, ...) \
    { pop__record_head(row, name##__part) POP__LANES(POP__FIELD_WORD, name, __VA_ARGS__) }

#define POP__LOG_CODE(name, number, ...)                                                     \
    enum { name##__part = (number) };                                                        \
    POP__LANES(POP__FIELD_TYPE, name, __VA_ARGS__)                                           \
    POP_INLINE void name##__emit(                                                            \
        pop__pen pop__to POP__LANES(POP__FIELD_PARAMETER, name, __VA_ARGS__)) {              \
        if (pop__pen_writes(pop__to, true POP__LANES(POP__FIELD_FITS, name, __VA_ARGS__))) { \
            const int64_t pop__record[] = POP__RECORD(name, pop__to.row, __VA_ARGS__);       \
            pop__pen_write(pop__to, pop__record, 1 + POP__COUNT(__VA_ARGS__));               \
        }                                                                                    \
    }

#ifdef POP_HOST
#define POP__LOG(number, name, ...)                                                             \
    POP__LOG_CODE(name, number, __VA_ARGS__)                                                    \
    POP_INLINE void name##__emit_event(                                                         \
        pop_sim *pop__sim POP__LANES(POP__FIELD_ARGUMENT, name, __VA_ARGS__)) {                 \
        const int64_t pop__record[] = POP__RECORD(name, 0, __VA_ARGS__);                        \
        pop__emit(pop__sim, pop__record, true POP__LANES(POP__FIELD_FITS, name, __VA_ARGS__));  \
    }                                                                                           \
    _Static_assert(POP__COUNT(__VA_ARGS__) <= POP_MAX_LANES, "at most 32 fields fit in a log"); \
    static const pop_lane_def name##__lanes[] = {POP__LANES(POP__LANE_DEF, name, __VA_ARGS__)}; \
    POP__PART(number, POP_LOG_PART, #name, .lanes = name##__lanes,                              \
              .lane_count = POP__COUNT(__VA_ARGS__))

/** In serial code: reports an event, with a value for each field in order. */
#define pop_emit_event(sim, name, ...) name##__emit_event(sim, __VA_ARGS__)
#else
#define POP__LOG(number, name, ...) \
    POP__LOG_CODE(name, POP_PART_##name, __VA_ARGS__) struct pop__end
#endif

#define POP_LOG(name, ...) POP__LOG(__COUNTER__, name, __VA_ARGS__)

/** Reports an event from the body of a POP_KERNEL, any number of times in a turn. */
#define pop_emit(name, ...) name##__emit(draw.pop__pen, __VA_ARGS__)

#endif
