/* The vector loop of a kernel with AROUND, for one strip of rows.
 *
 * gcc takes as many rows at once as the narrowest array of a loop has in a vector. With one array
 * of bytes that is 64, and a long body then spills from the registers. So the rows are widened
 * first, the body runs on 32-bit columns alone, and a third loop checks and stores the results. */
#ifndef POPULACE_KERNEL_AROUND_LOOP_H
#define POPULACE_KERNEL_AROUND_LOOP_H

#include <populace/kernel/around.h>

#define POP__STRIP_LANE(table, kind, type, id, ...) pop__wide_##type id[POP__STRIP_ROWS];
#define POP__STRIP_GET(table, kind, type, id, ...) pop__columns->id[pop__i],
#define POP__STRIP_PUT(table, kind, type, id, ...) pop__columns->id[pop__i] = pop__row->id;

#define POP__STRIP_COLUMNS(table, ...)                                              \
    typedef struct {                                                                \
        POP__LANES(POP__STRIP_LANE, table, __VA_ARGS__)                             \
    } table##__strip;                                                               \
    POP_INLINE struct table table##__strip_get(const table##__strip *pop__columns,  \
                                               size_t pop__i) {                     \
        return (struct table){POP__LANES(POP__STRIP_GET, table, __VA_ARGS__)};      \
    }                                                                               \
    POP_INLINE void table##__strip_put(table##__strip *pop__columns, size_t pop__i, \
                                       const struct table *pop__row) {              \
        POP__LANES(POP__STRIP_PUT, table, __VA_ARGS__)                              \
    }

#define POP__STRIP_LOOP(name, rows_of)                                                           \
    typedef struct {                                                                             \
        _Alignas(64) rows_of##__strip rows;                                                      \
        uint32_t active[POP__STRIP_ROWS], faults[POP__STRIP_ROWS];                               \
        int32_t leads[name##__draw_end * POP__STRIP_ROWS];                                       \
    } name##__workspace;                                                                         \
    POP_INLINE void name##__widen(const rows_of##__columns *pop__columns,                        \
                                  const pop_block *pop__block, name##__workspace *pop__work,     \
                                  size_t pop__i) {                                               \
        const struct rows_of pop__row = rows_of##__load(pop__columns, pop__i);                   \
        rows_of##__strip_put(&pop__work->rows, pop__i, &pop__row);                               \
        pop__work->active[pop__i] = pop__block->active[pop__i];                                  \
    }                                                                                            \
    POP_INLINE void name##__wide_turn(const pop__scope *pop__in, const pop_params *pop__p,       \
                                      const pop_globals *pop__g, const pop_frame *pop__frame,    \
                                      const pop_block *pop__block, name##__workspace *pop__work, \
                                      size_t pop__i) {                                           \
        struct rows_of pop__row = rows_of##__strip_get(&pop__work->rows, pop__i);                \
        pop__turn pop__mine = pop__turn_in(pop__frame, pop__block, pop__i, POP__DRAW_WIDE);      \
        pop__mine.wide_leads = pop__work->leads;                                                 \
        pop_ledger pop__ledger = {0};                                                            \
        name##__act(*pop__in, &pop__row, pop__p, pop__g, pop__mine, pop__work->active[pop__i],   \
                    &pop__ledger);                                                               \
        rows_of##__strip_put(&pop__work->rows, pop__i, &pop__row);                               \
        pop__work->faults[pop__i] = pop__ledger.fault;                                           \
    }                                                                                            \
    POP_INLINE uint32_t name##__narrow(const rows_of##__columns *pop__columns,                   \
                                       const pop_block *pop__block,                              \
                                       const name##__workspace *pop__work, size_t pop__i) {      \
        const struct rows_of pop__old = rows_of##__load(pop__columns, pop__i),                   \
                             pop__new = rows_of##__strip_get(&pop__work->rows, pop__i);          \
        pop_ledger pop__ledger = {.fault = pop__work->faults[pop__i]};                           \
        uint32_t pop__changed =                                                                  \
            rows_of##__store(pop__columns, pop__i, &pop__old, &pop__new, &pop__ledger);          \
        pop__block->unsettled[pop__i] = pop__ledger.is_void;                                     \
        return pop__changed;                                                                     \
    }                                                                                            \
    static uint32_t name##__block_around(const pop_frame *pop__shared,                           \
                                         const pop_block *pop__given) {                          \
        POP__ENTER_BLOCK(rows_of);                                                               \
        const size_t pop__count = pop__block.count;                                              \
        uint32_t pop__changed = 0;                                                               \
        name##__workspace pop__work;                                                             \
        for (size_t pop__draw = 0; pop__draw + 1 < name##__draw_end; pop__draw++)                \
            for (size_t pop__i = 0; pop__i < pop__count; pop__i++)                               \
                pop__work.leads[pop__draw * POP__STRIP_ROWS + pop__i] =                          \
                    pop__block.leads[pop__draw * POP_BLOCK_ROWS + pop__i];                       \
        POP__VECTOR_LOOP(false, name##__widen(&pop__columns, &pop__block, &pop__work, pop__i))   \
        POP__VECTOR_LOOP(false, name##__wide_turn(&pop__in, &pop__p, &pop__g, pop__frame,        \
                                                  &pop__block, &pop__work, pop__i))              \
        POP__VECTOR_LOOP(false, pop__changed |=                                                  \
                                name##__narrow(&pop__columns, &pop__block, &pop__work, pop__i))  \
        return pop__changed;                                                                     \
    }

#endif
