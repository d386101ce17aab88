/* What the engine calls to run a kernel (declare_kernel.h). The host builds the body twice: `block`
 * is the vector loop, and `rows` takes listed rows one by one, and exactly. A device builds it
 * once, with a row to a work item. */
#ifndef POPULACE_KERNEL_KERNEL_ENTRIES_H
#define POPULACE_KERNEL_KERNEL_ENTRIES_H

#include <populace/kernel/around_loop.h>
#include <populace/kernel/vector_loop.h>

#ifdef POP_HOST
#define POP__KERNEL_ENTRIES(number, name, rows_of, has_where, around, ...)                     \
    static void name##__select(const pop_frame *pop__frame, uint32_t pop__first,               \
                               uint32_t pop__count, uint8_t *restrict pop__active) {           \
        POP__ENTER(rows_of, NULL, pop__first);                                                 \
        for (size_t pop__i = 0; pop__i < pop__count; pop__i++)                                 \
            pop__active[pop__i] = name##__where(pop__in, &pop__columns, pop__i, &pop__p);      \
    }                                                                                          \
    static void name##__centers(const pop_frame *pop__frame, uint32_t pop__first,              \
                                uint32_t pop__count, uint32_t *restrict pop__cells) {          \
        POP__ENTER(rows_of, NULL, pop__first);                                                 \
        for (size_t pop__i = 0; pop__i < pop__count; pop__i++) {                               \
            const struct rows_of pop__row = rows_of##__load(&pop__columns, pop__i);            \
            pop__cells[pop__i] =                                                               \
                name##__center(pop__in, &pop__row, &pop__p, pop__first + (uint32_t)pop__i);    \
        }                                                                                      \
    }                                                                                          \
    POP__BLOCK_LOOP(name, rows_of, has_where)                                                  \
    POP__STRIP_LOOP(name, rows_of)                                                             \
    static pop_outcome name##__rows(const pop_frame *pop__shared, const pop_block *pop__given, \
                                    const uint32_t *pop__offsets, uint32_t pop__count) {       \
        POP__ENTER_BLOCK(rows_of);                                                             \
        pop_outcome pop__outcome = {0, 0, POP_NONE};                                           \
        for (uint32_t pop__i = 0; pop__i < pop__count; pop__i++) {                             \
            const uint32_t pop__offset = pop__offsets[pop__i];                                 \
            const pop__result pop__done = name##__take(                                        \
                pop__in, &pop__columns, &pop__p, &pop__g,                                      \
                pop__turn_in(pop__frame, &pop__block, pop__offset, POP__DRAW_LED), true);      \
            pop__outcome.changed |= pop__done.changed;                                         \
            if (__builtin_expect(                                                              \
                    pop__done.fault && pop__block.first + pop__offset < pop__outcome.row, 0))  \
                pop__outcome = (pop_outcome){pop__outcome.changed, pop__done.fault,            \
                                             pop__block.first + pop__offset};                  \
        }                                                                                      \
        return pop__outcome;                                                                   \
    }                                                                                          \
    _Static_assert(name##__draw_end - 1 <= POP_MAX_DRAWS, "a kernel has at most 16 draws");    \
    static const char *const name##__draw_names[] = {                                          \
        POP__EACH(POP__DRAW_NAME, name, __VA_ARGS__)};                                         \
    POP_UNUSED static const pop_kernel name = {number};                                        \
    POP__PART(number, POP_KERNEL_PART, #name,                                                  \
              .kernel = {rows_of##__part,                                                      \
                         name##__draw_names + 1,                                               \
                         name##__draw_end - 1,                                                 \
                         (has_where) ? name##__select : NULL,                                  \
                         (POP__AROUND_LANES around) ? name##__block_around : name##__block,    \
                         name##__rows,                                                         \
                         {(POP__AROUND_LANES around) ? name##__centers : NULL,                 \
                          POP__AROUND_GRID around, POP__AROUND_LANES around},                  \
                         .pairs = NULL});
#else
#define POP__KERNEL_ENTRIES(number, name, rows_of, has_where, around, ...)                      \
    __kernel void pop_kernel_##name(__global uint8_t *pop__heap, const pop_frame pop__given) {  \
        const pop_frame *pop__frame = &pop__given;                                              \
        POP__ENTER(rows_of, pop__heap, 0);                                                      \
        __global const pop__view *pop__own = &pop__in.views[rows_of##__part];                   \
        uint32_t pop__row = (uint32_t)get_global_id(0) + pop__given.first_row;                  \
        if (pop__row >= pop__own->rows ||                                                       \
            (pop__own->alive && !pop__heap[pop__own->alive + pop__row]) ||                      \
            !name##__where(pop__in, &pop__columns, pop__row, &pop__p))                          \
            return;                                                                             \
        __global const uint64_t *pop__keys =                                                    \
            (__global const uint64_t *)(pop__heap + pop__own->keys);                            \
        pop__turn pop__mine = {pop__frame,                                                      \
                               pop__row,                                                        \
                               pop__row,                                                        \
                               pop__own->keys ? pop__keys[pop__row] : pop__row,                 \
                               POP__DRAW_NAMED,                                                 \
                               0,                                                               \
                               0,                                                               \
                               0,                                                               \
                               pop__given.journal};                                             \
        pop__result pop__done =                                                                 \
            name##__take(pop__in, &pop__columns, &pop__p, &pop__g, pop__mine, true);            \
        if (pop__done.fault || (pop__done.changed & ~pop__given.writable))                      \
            pop_record_fault(pop__heap, pop__given.ticket,                                      \
                             pop__done.fault ? pop__done.fault : POP_FAULT_OBSERVER, pop__row); \
    }
#endif

#endif
