/* A kernel's loop over a block of rows, in a form that compilers vectorise. Models never name
 * these.
 *
 * It settles each chance by the leading bits that the engine made beforehand. A row whose bits tie,
 * or whose turn goes wrong, is left alone and marked, to be taken singly. */
#ifndef POPULACE_KERNEL_VECTOR_LOOP_H
#define POPULACE_KERNEL_VECTOR_LOOP_H

#include <populace/kernel/turn.h>

#ifdef POP_HOST
POP_INLINE pop__turn pop__turn_in(const pop_frame *frame, const pop_block *block, size_t offset,
                                  int32_t mode) {
    const size_t row = block->first + offset;
    return (pop__turn){
        frame,         offset,       (uint32_t)row, block->key_base + block->keys[offset],
        mode,          block->leads, block->staged, NULL,
        block->journal};
}

#define POP__COUNT_UP(statement)                           \
    for (size_t pop__i = 0; pop__i < pop__count; pop__i++) \
    statement

/* Rows are independent. The OpenMP form also makes gcc flatten branches that it would give up on.
 *
 * Some of gcc's passes serve only scalar code. They move loads into branches, where nothing short
 * of AVX-512 can vectorise them; copy code into branches, all of which a vector runs; and merge
 * tests into a shift of 64 bits. clang has no such attribute, and is told in cmake/flags.cmake. */
#ifdef __clang__
#define POP__VECTOR_LOOP(is_grid, statement)                                                   \
    if (is_grid) { /* mostly bytes, and too many values for two vectors at once */             \
        _Pragma("clang loop vectorize(assume_safety) vectorize_width(32) interleave_count(1)") \
        POP__COUNT_UP(statement);                                                              \
    } else {                                                                                   \
        _Pragma("clang loop vectorize(assume_safety) vectorize_width(16)")                     \
        POP__COUNT_UP(statement);                                                              \
    }
#define POP__FOR_VECTORS
#pragma clang diagnostic ignored "-Wpass-failed"
#else
#define POP__VECTOR_LOOP(is_grid, statement)        \
    _Pragma("omp simd reduction(| : pop__changed)") \
    POP__COUNT_UP(statement);
#define POP__FOR_VECTORS \
    __attribute__((optimize("no-tree-sink", "no-tree-pre", "no-thread-jumps", "no-tree-reassoc")))
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#endif

#define POP__ENTER_BLOCK(table)                                         \
    const pop_frame pop__copy = *pop__shared, *pop__frame = &pop__copy; \
    const pop_block pop__block = *pop__given;                           \
    POP__ENTER(table, NULL, pop__block.first)

#define POP__BLOCK_LOOP(name, rows_of, has_where)                                                 \
    POP_INLINE uint32_t name##__staged(                                                           \
        const pop__scope *pop__in, const rows_of##__columns *pop__columns,                        \
        const pop_params *pop__p, const pop_globals *pop__g, const pop_frame *pop__frame,         \
        const pop_block *pop__block, const pop_address *pop__duals, uint8_t pop__situated,        \
        size_t pop__i) {                                                                          \
        const pop__turn pop__mine =                                                               \
            pop__turn_in(pop__frame, pop__block, pop__i, POP__DRAW_STAGED);                       \
        pop__ring pop__rings[rows_of##__lane_count];                                              \
        const pop__scope pop__here = {                                                            \
            NULL,                                                                                 \
            pop__in->views,                                                                       \
            pop__in->cells,                                                                       \
            pop__in->extent,                                                                      \
            {rows_of##__part + 1, pop__mine.slot, pop__situated, pop__duals, pop__rings}};        \
        rows_of##__load_rings(pop__here.sweep, pop__block->first + pop__i, pop__in->extent.width, \
                              pop__rings);                                                        \
        pop__result pop__done =                                                                   \
            name##__take(pop__here, pop__columns, pop__p, pop__g, pop__mine,                      \
                         (rows_of##__is_grid && !(has_where)) || pop__block->active[pop__i]);     \
        pop__block->unsettled[pop__i] = pop__done.is_void;                                        \
        return pop__done.changed;                                                                 \
    }                                                                                             \
    POP__FOR_VECTORS static uint32_t name##__block(const pop_frame *pop__shared,                  \
                                                   const pop_block *pop__given) {                 \
        POP__ENTER_BLOCK(rows_of);                                                                \
        const size_t pop__count = pop__block.count;                                               \
        uint32_t pop__changed = 0;                                                                \
        pop_address pop__duals[rows_of##__lane_count];                                            \
        _Pragma("GCC unroll 32")                                                                  \
        for (size_t pop__i = 0; pop__i < rows_of##__lane_count; pop__i++)                         \
            pop__duals[pop__i] = pop__in.views[rows_of##__part].before[pop__i];                   \
        const pop__situations pop__found =                                                        \
            rows_of##__is_grid                                                                    \
                ? pop__find_situations(pop__in.extent, pop__block.first, pop__block.count)        \
                : (pop__situations){{0}};                                                         \
        POP__VECTOR_LOOP(rows_of##__is_grid,                                                      \
                         pop__changed |=                                                          \
                         name##__staged(&pop__in, &pop__columns, &pop__p, &pop__g, pop__frame,    \
                                        &pop__block, pop__duals, pop__found.of[pop__i], pop__i))  \
        return pop__changed;                                                                      \
    }
#endif

#endif
