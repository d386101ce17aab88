/* POP_KERNEL: what one agent or edge does in a pass.
 *
 *   POP_KERNEL(progress, person, DRAWS(recover), WHERE(me.state == INFECTED)) {
 *       if (pop_chance(draw.recover, p->gamma))
 *           me.state = RECOVERED;
 *   }
 *
 * The body sees `me` (its row), `p`, `g`, `draw`, `slot` and `tick`. DRAWS names its draws. WHERE,
 * which sees `me` and `p`, names who takes part, so that idle rows cost nothing. Both are optional.
 *
 * The body is built twice. `take` is one exact turn: a device runs it, and so does the host for
 * scattered rows. `block` is a loop for the vectoriser, with the leading bits of each chance made
 * beforehand by the engine; a row that those bits do not settle is left to `take`. */
#ifndef POPULACE_KERNEL_DECLARE_KERNEL_H
#define POPULACE_KERNEL_DECLARE_KERNEL_H

#include <populace/kernel/declare_tables.h>

#define me (*pop__me)

#define POP__OPTIONS(use, a, b, ...) use##a use##b
#define POP__IF_DRAWS_
#define POP__IF_DRAWS_WHERE(...)
#define POP__IF_DRAWS_DRAWS(...) , __VA_ARGS__
#define POP__CONDITION_
#define POP__CONDITION_DRAWS(...)
#define POP__CONDITION_WHERE(...) &&(__VA_ARGS__)
#define POP__HAS_WHERE_
#define POP__HAS_WHERE_DRAWS(...)
#define POP__HAS_WHERE_WHERE(...) +1

/* Every list of draws starts with a placeholder, so that none is empty. */
#define POP__DRAW_INDEX(kernel, name) kernel##__draw_##name,
#define POP__DRAW_FIELD(kernel, name) pop_draw name;
#define POP__DRAW_NAME(kernel, name) #name,
#define POP__DRAW_MAKE(kernel, name) pop__named_draw(pop__source, kernel##__draw_##name - 1),

/** What the draws of one turn are made from. `leads` is null unless the engine staged them. */
typedef struct {
    POP_GLOBAL const pop_frame *frame;
    pop_words agent;
    int32_t mode;
    const uint16_t *leads;
    pop_ledger *ledger;
} pop__draw_source;

POP_INLINE pop_draw pop__named_draw(pop__draw_source source, int32_t index) {
    index = index < 0 ? 0 : index;
    pop_draw draw = {source.frame->keys[index],
                     source.frame->lead_keys[index],
                     source.agent,
                     0,
                     1u << index,
                     source.mode,
                     source.ledger};
    if (source.mode == POP__DRAW_STAGED)
        draw.lead = source.leads[(size_t)index * POP_BLOCK_ROWS];
    return draw;
}

/* Copies of the parameters and globals cannot alias a lane, so they stay in registers. */
#define POP__ENTER(table, heap, first)                                                           \
    const pop__scope pop__in = pop__scope_of(heap, pop__frame);                                  \
    const table##__columns pop__columns = table##__open(pop__in, first);                         \
    const pop_params pop__p = *(POP_GLOBAL const pop_params *)pop__at(heap, pop__frame->params); \
    POP_UNUSED const pop_globals pop__g =                                                        \
        *(POP_GLOBAL const pop_globals *)pop__at(heap, pop__frame->globals)

#define POP__BODY(kernel, table)                                                \
    POP_INLINE void kernel##__body(                                             \
        POP_UNUSED struct table *pop__me, POP_UNUSED const pop_params *p,       \
        POP_UNUSED const pop_globals *g, POP_UNUSED const kernel##__draws draw, \
        POP_UNUSED const uint32_t slot, POP_UNUSED const uint64_t tick,         \
        POP_UNUSED const pop__scope pop__in, POP_UNUSED pop_ledger *pop__ledger)

#define POP__KERNEL_CODE(kernel, table, condition, ...)                                           \
    enum { POP__EACH(POP__DRAW_INDEX, kernel, __VA_ARGS__) kernel##__draw_end };                  \
    typedef struct {                                                                              \
        char (*pop__own)[table##__part + 1]; /* tells accessors, by its type, whose turn it is */ \
        POP__EACH(POP__DRAW_FIELD, kernel, __VA_ARGS__)                                           \
    } kernel##__draws;                                                                            \
    POP__BODY(kernel, table);                                                                     \
    POP_INLINE bool kernel##__where(POP_UNUSED const struct table *pop__me,                       \
                                    POP_UNUSED const pop_params *p) {                             \
        return condition;                                                                         \
    }                                                                                             \
    POP_INLINE uint32_t kernel##__turn(pop__scope pop__in, const table##__columns *pop__columns,  \
                                       size_t pop__i, uint32_t pop__slot, bool pop__active,       \
                                       const pop_params *pop__p, const pop_globals *pop__g,       \
                                       pop__draw_source pop__source) {                            \
        const struct table pop__old = table##__load(pop__columns, pop__i);                        \
        struct table pop__new = pop__old;                                                         \
        const kernel##__draws pop__draws = {0, POP__EACH(POP__DRAW_MAKE, kernel, __VA_ARGS__)};   \
        if (pop__active)                                                                          \
            kernel##__body(&pop__new, pop__p, pop__g, pop__draws, pop__slot,                      \
                           pop__source.frame->tick, pop__in, pop__source.ledger);                 \
        return table##__store(pop__columns, pop__i, &pop__old, &pop__new, pop__source.ledger);    \
    }

/* One exact turn of `row`, which adds to `changed`. */
#define POP__TAKE(kernel, table, row, ledger, changed)                                         \
    POP_GLOBAL const uint64_t *pop__keys =                                                     \
        (POP_GLOBAL const uint64_t *)pop__at(pop__in.heap, pop__in.views[table##__part].keys); \
    pop_words pop__agent =                                                                     \
        pop_words_from(pop__in.views[table##__part].keys ? pop__keys[row] : (row));            \
    pop__draw_source pop__source = {pop__frame, pop__agent, POP__DRAW_NAMED, 0, &(ledger)};    \
    (changed) |=                                                                               \
        kernel##__turn(pop__in, &pop__columns, row, row, true, &pop__p, &pop__g, pop__source)

#ifdef POP_HOST
#ifdef __clang__
#define POP__ROWS_ARE_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#pragma clang diagnostic ignored "-Wpass-failed"
#else
#define POP__ROWS_ARE_INDEPENDENT _Pragma("GCC ivdep")
#endif

#define POP__KERNEL_ENTRIES(number, name, rows_of, has_where, ...)                                \
    static void name##__select(const pop_frame *pop__frame, uint32_t pop__first,                  \
                               uint32_t pop__count, uint8_t *restrict pop__active) {              \
        POP__ENTER(rows_of, NULL, pop__first);                                                    \
        for (size_t pop__i = 0; pop__i < pop__count; pop__i++) {                                  \
            const struct rows_of pop__row = rows_of##__load(&pop__columns, pop__i);               \
            pop__active[pop__i] = name##__where(&pop__row, &pop__p);                              \
        }                                                                                         \
    }                                                                                             \
    static pop_outcome name##__block(const pop_frame *pop__shared, const pop_block *pop__rows) {  \
        const pop_frame pop__copy = *pop__shared, *pop__frame = &pop__copy;                       \
        const pop_block pop__block = *pop__rows;                                                  \
        POP__ENTER(rows_of, NULL, pop__block.first);                                              \
        uint32_t pop__changed = 0, pop__faults = 0;                                               \
        POP__ROWS_ARE_INDEPENDENT                                                                 \
        for (size_t pop__i = 0; pop__i < pop__block.count; pop__i++) {                            \
            pop_ledger pop__ledger = {0, 0};                                                      \
            pop__draw_source pop__source = {                                                      \
                pop__frame, pop_words_from(pop__block.key_base + pop__block.keys[pop__i]),        \
                POP__DRAW_STAGED, pop__block.leads + pop__i, &pop__ledger};                       \
            pop__changed |=                                                                       \
                name##__turn(pop__in, &pop__columns, pop__i, pop__block.first + (uint32_t)pop__i, \
                             pop__block.active[pop__i], &pop__p, &pop__g, pop__source);           \
            pop__block.unsettled[pop__i] = (uint8_t)pop__ledger.fault;                            \
            pop__faults |= pop__ledger.fault;                                                     \
        }                                                                                         \
        return (pop_outcome){pop__changed, pop__faults, 0};                                       \
    }                                                                                             \
    static pop_outcome name##__rows(const pop_frame *pop__frame, const uint32_t *pop__rows,       \
                                    uint32_t pop__count) {                                        \
        POP__ENTER(rows_of, NULL, 0);                                                             \
        pop_outcome pop__outcome = {0, 0, 0};                                                     \
        for (uint32_t pop__i = 0; pop__i < pop__count && !pop__outcome.fault; pop__i++) {         \
            pop_ledger pop__ledger = {0, 0};                                                      \
            pop__outcome.row = pop__rows[pop__i];                                                 \
            POP__TAKE(name, rows_of, pop__outcome.row, pop__ledger, pop__outcome.changed);        \
            pop__outcome.fault = pop__ledger.fault;                                               \
        }                                                                                         \
        return pop__outcome;                                                                      \
    }                                                                                             \
    _Static_assert(name##__draw_end - 1 <= POP_MAX_DRAWS, "a kernel has at most 16 draws");       \
    static const char *const name##__draw_names[] = {                                             \
        POP__EACH(POP__DRAW_NAME, name, __VA_ARGS__)};                                            \
    POP_UNUSED static const pop_kernel name = {number};                                           \
    POP__PART(number, POP_KERNEL_PART, #name,                                                     \
              .kernel = {rows_of##__part, name##__draw_names + 1, name##__draw_end - 1,           \
                         (has_where) ? name##__select : NULL, name##__block, name##__rows});
#else
/* `first_fault` ends as the lowest row whose turn failed. */
#define POP__KERNEL_ENTRIES(number, name, rows_of, has_where, ...)                   \
    __kernel void pop_kernel_##name(__global uint8_t *pop__heap,                     \
                                    __global const pop_frame *pop__frame,            \
                                    __global uint32_t *pop__first_fault) {           \
        POP__ENTER(rows_of, pop__heap, 0);                                           \
        uint32_t pop__row = (uint32_t)get_global_id(0), pop__changed = 0;            \
        pop_address pop__alive = pop__in.views[rows_of##__part].alive;               \
        if (pop__row >= pop__in.views[rows_of##__part].rows ||                       \
            (pop__alive && !pop__heap[pop__alive + pop__row]))                       \
            return;                                                                  \
        const struct rows_of pop__values = rows_of##__load(&pop__columns, pop__row); \
        if (!name##__where(&pop__values, &pop__p))                                   \
            return;                                                                  \
        pop_ledger pop__ledger = {0, 0};                                             \
        POP__TAKE(name, rows_of, pop__row, pop__ledger, pop__changed);               \
        if (pop__ledger.fault)                                                       \
            atomic_min(pop__first_fault, pop__row);                                  \
    }
#endif

#define POP__KERNEL(number, name, table, has_where, condition, ...)  \
    _Pragma("GCC diagnostic error \"-Wdouble-promotion\"")           \
    POP__KERNEL_CODE(name, table, condition, __VA_ARGS__)            \
    POP__KERNEL_ENTRIES(number, name, table, has_where, __VA_ARGS__) \
    POP__BODY(name, table)

#define POP_KERNEL(name, table, ...)                                                        \
    POP__KERNEL(__COUNTER__, name, table, 0 POP__OPTIONS(POP__HAS_WHERE_, __VA_ARGS__, , ), \
                true POP__OPTIONS(POP__CONDITION_, __VA_ARGS__, , ),                        \
                pop__none POP__OPTIONS(POP__IF_DRAWS_, __VA_ARGS__, , ))

#endif
