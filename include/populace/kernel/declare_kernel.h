/* POP_KERNEL: what one agent or edge does in a pass.
 *
 *   POP_KERNEL(progress, person, DRAWS(recover), WHERE(me.state == INFECTED)) {
 *       if (pop_chance(draw.recover, p->gamma))
 *           me.state = RECOVERED;
 *   }
 *
 * The body sees `me` (its row), `p`, `g`, `draw`, `slot` and `tick`. DRAWS names its draws. WHERE,
 * which sees `me` and `p`, names who takes part, so that idle rows cost nothing. AROUND
 * (around.h) names cells that it reads. All are optional.
 *
 * The host builds the body twice. `block` is a loop for the vectoriser, which settles each chance
 * by the leading bits that the engine made beforehand and leaves a row alone if they tie. `rows`
 * takes listed rows one by one, and exactly. A device builds it once, with a row to a work item. */
#ifndef POPULACE_KERNEL_DECLARE_KERNEL_H
#define POPULACE_KERNEL_DECLARE_KERNEL_H

#include <populace/kernel/around.h>
#include <populace/kernel/declare_log.h>

/* clang merges tests of one lane into a switch, which it then cannot vectorise. An assumption that
 * costs nothing stands between the tests and keeps them apart. */
#if defined(__clang__) && defined(POP_HOST)
#define me (*((void)__builtin_assume_aligned(pop__in.views, 2), pop__me))
#else
#define me (*pop__me)
#endif

#define POP__OPTIONS(use, a, b, c, ...) use##a use##b use##c
#define POP__FIRST(...) POP__FIRST_NOW(__VA_ARGS__, )
#define POP__FIRST_NOW(first, ...) first
#define POP__IF_DRAWS_
#define POP__IF_DRAWS_AROUND(...)
#define POP__IF_DRAWS_WHERE(...)
#define POP__IF_DRAWS_DRAWS(...) , __VA_ARGS__
#define POP__CONDITION_
#define POP__CONDITION_AROUND(...)
#define POP__CONDITION_DRAWS(...)
#define POP__CONDITION_WHERE(...) &&(__VA_ARGS__)
#define POP__HAS_WHERE_
#define POP__HAS_WHERE_AROUND(...)
#define POP__HAS_WHERE_DRAWS(...)
#define POP__HAS_WHERE_WHERE(...) +1

/* Every list of draws starts with a placeholder, so that none is empty. */
#define POP__DRAW_INDEX(kernel, name) kernel##__draw_##name,
#define POP__DRAW_FIELD(kernel, name) pop_draw name;
#define POP__DRAW_NAME(kernel, name) #name,
#define POP__DRAW_MAKE(kernel, name) \
    pop__named_draw(pop__mine, kernel##__draw_##name - 1, pop__ledger),

/** Whose turn it is, and what its draws are made from. */
typedef struct {
    const pop_frame *frame;
    size_t offset; /* into the open columns, and `leads` */
    uint32_t slot;
    uint64_t key;
    int32_t mode;
    const uint16_t *leads;
    const uint32_t *staged;
    bool is_wide; /* in around_loop.h, whose leads these are */
    const int32_t *wide_leads;
    pop_address journal;
} pop__turn;

typedef struct {
    uint32_t changed, fault;
} pop__result;

POP_INLINE pop_draw pop__named_draw(pop__turn turn, int32_t index, pop_ledger *ledger) {
    const bool is_placeholder = index < 0;
    index = is_placeholder ? 0 : index;
    pop_draw draw = {turn.frame->keys[index],
                     turn.frame->lead_keys[index],
                     pop_words_from(turn.key),
                     0,
                     1u << index,
                     turn.mode,
                     ledger};
    if (turn.is_wide)
        draw.lead =
            is_placeholder ? 0 : turn.wide_leads[(size_t)index * POP__STRIP_ROWS + turn.offset];
    else if (turn.mode != POP__DRAW_NAMED)
        draw.lead = turn.leads[(size_t)index * POP_BLOCK_ROWS + turn.offset];
    return draw;
}

/* A centre that is not on the grid is a fault, and reads cell 0. */
POP_INLINE pop__patch pop__patch_at(pop_extent extent, pop__turn turn, uint32_t form,
                                    uint32_t lanes, uint32_t center) {
    const bool on_grid = center < extent.width * extent.height;
    pop__patch patch = {on_grid ? center : 0,
                        pop__select_bits(on_grid || !lanes, 0, POP_FAULT_CENTER),
                        form,
                        lanes,
                        turn.mode == POP__DRAW_STAGED,
                        turn.staged,
                        turn.offset};
    return patch;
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

#define POP__KERNEL_CODE(kernel, table, condition, around, ...)                                    \
    enum { POP__EACH(POP__DRAW_INDEX, kernel, __VA_ARGS__) kernel##__draw_end };                   \
    struct kernel##__AROUND {                                                                      \
        POP__AROUND_MEMBERS around char pop__end;                                                  \
    };                                                                                             \
    typedef struct {                                                                               \
        char (*pop__own)[table##__part + 1]; /* tells accessors, by its type, whose turn it is */  \
        struct kernel##__AROUND *AROUND;                                                           \
        pop__patch pop__patch;                                                                     \
        pop__pen pop__pen;                                                                         \
        POP__EACH(POP__DRAW_FIELD, kernel, __VA_ARGS__)                                            \
    } kernel##__draws;                                                                             \
    POP__BODY(kernel, table);                                                                      \
    POP_INLINE bool kernel##__where(POP_UNUSED pop__scope pop__in,                                 \
                                    const table##__columns *pop__columns, size_t pop__i,           \
                                    POP_UNUSED const pop_params *p) {                              \
        POP_UNUSED const struct table pop__row = table##__load(pop__columns, pop__i),              \
                                      *pop__me = &pop__row;                                        \
        return condition;                                                                          \
    }                                                                                              \
    POP_INLINE uint32_t kernel##__center(                                                          \
        POP_UNUSED pop__scope pop__in, POP_UNUSED const struct table *pop__me,                     \
        POP_UNUSED const pop_params *p, POP_UNUSED uint32_t slot) {                                \
        return (uint32_t)POP__AROUND_CELL around;                                                  \
    }                                                                                              \
    POP_INLINE void kernel##__act(pop__scope pop__in, struct table *pop__row,                      \
                                  const pop_params *pop__p, const pop_globals *pop__g,             \
                                  pop__turn pop__mine, bool pop__active,                           \
                                  pop_ledger *pop__ledger) {                                       \
        const pop__patch pop__near = pop__patch_at(                                                \
            pop__in.extent, pop__mine, POP__AROUND_FORM around, POP__AROUND_LANES around,          \
            kernel##__center(pop__in, pop__row, pop__p, pop__mine.slot));                          \
        const pop__pen pop__to = {pop__in.heap, pop__mine.journal, pop__mine.slot, pop__mine.mode, \
                                  pop__ledger};                                                    \
        const kernel##__draws pop__draws = {0, 0, pop__near, pop__to,                              \
                                            POP__EACH(POP__DRAW_MAKE, kernel, __VA_ARGS__)};       \
        if (pop__active) {                                                                         \
            pop__ledger->fault = pop__near.fault;                                                  \
            kernel##__body(pop__row, pop__p, pop__g, pop__draws, pop__mine.slot,                   \
                           pop__mine.frame->tick, pop__in, pop__ledger);                           \
        }                                                                                          \
    }                                                                                              \
    POP_INLINE pop__result kernel##__take(                                                         \
        pop__scope pop__in, const table##__columns *pop__columns, const pop_params *pop__p,        \
        const pop_globals *pop__g, pop__turn pop__mine, bool pop__is_active) {                     \
        const struct table pop__old = table##__load(pop__columns, pop__mine.offset);               \
        struct table pop__new = pop__old;                                                          \
        pop_ledger pop__ledger = {0, 0};                                                           \
        kernel##__act(pop__in, &pop__new, pop__p, pop__g, pop__mine, pop__is_active,               \
                      &pop__ledger);                                                               \
        POP__DEVICE_ONLY(if (pop__mine.journal) return (pop__result){0};)                          \
        uint32_t pop__changed =                                                                    \
            table##__store(pop__columns, pop__mine.offset, &pop__old, &pop__new, &pop__ledger);    \
        return (pop__result){pop__changed, pop__ledger.fault};                                     \
    }

#ifdef POP_HOST
POP_INLINE pop__turn pop__turn_in(const pop_frame *frame, const pop_block *block, size_t offset,
                                  int32_t mode) {
    const size_t row = block->first + offset;
    return (pop__turn){frame, offset,        (uint32_t)row, block->key_base + block->keys[offset],
                       mode,  block->leads,  block->staged, false,
                       NULL,  block->journal};
}

/* Rows are independent. The OpenMP form also makes gcc flatten branches that it would give up on.
 */
#ifdef __clang__
#define POP__VECTOR_LOOP _Pragma("clang loop vectorize(assume_safety) vectorize_width(16)")
#pragma clang diagnostic ignored "-Wpass-failed"
#else
#define POP__VECTOR_LOOP _Pragma("omp simd reduction(| : pop__changed)")
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#endif

#define POP__ENTER_BLOCK(table)                                         \
    const pop_frame pop__copy = *pop__shared, *pop__frame = &pop__copy; \
    const pop_block pop__block = *pop__given;                           \
    POP__ENTER(table, NULL, pop__block.first)

#define POP__KERNEL_ENTRIES(number, name, rows_of, has_where, around, ...)                         \
    static void name##__select(const pop_frame *pop__frame, uint32_t pop__first,                   \
                               uint32_t pop__count, uint8_t *restrict pop__active) {               \
        POP__ENTER(rows_of, NULL, pop__first);                                                     \
        for (size_t pop__i = 0; pop__i < pop__count; pop__i++)                                     \
            pop__active[pop__i] = name##__where(pop__in, &pop__columns, pop__i, &pop__p);          \
    }                                                                                              \
    static void name##__centers(const pop_frame *pop__frame, uint32_t pop__first,                  \
                                uint32_t pop__count, uint32_t *restrict pop__cells) {              \
        POP__ENTER(rows_of, NULL, pop__first);                                                     \
        for (size_t pop__i = 0; pop__i < pop__count; pop__i++) {                                   \
            const struct rows_of pop__row = rows_of##__load(&pop__columns, pop__i);                \
            pop__cells[pop__i] =                                                                   \
                name##__center(pop__in, &pop__row, &pop__p, pop__first + (uint32_t)pop__i);        \
        }                                                                                          \
    }                                                                                              \
    POP_INLINE uint32_t name##__staged(                                                            \
        const pop__scope *pop__in, const rows_of##__columns *pop__columns,                         \
        const pop_params *pop__p, const pop_globals *pop__g, const pop_frame *pop__frame,          \
        const pop_block *pop__block, const pop_address *pop__duals, uint32_t pop__situated,        \
        size_t pop__i) {                                                                           \
        const pop__scope pop__here = {                                                             \
            NULL,                                                                                  \
            pop__in->views,                                                                        \
            pop__in->cells,                                                                        \
            pop__in->extent,                                                                       \
            {rows_of##__part + 1, pop__situated, pop__block->first + pop__i, pop__duals}};         \
        pop__result pop__done =                                                                    \
            name##__take(pop__here, pop__columns, pop__p, pop__g,                                  \
                         pop__turn_in(pop__frame, pop__block, pop__i, POP__DRAW_STAGED),           \
                         (rows_of##__is_grid && !(has_where)) || pop__block->active[pop__i]);      \
        pop__block->unsettled[pop__i] = pop__done.fault != 0;                                      \
        return pop__done.changed;                                                                  \
    }                                                                                              \
    static uint32_t name##__block(const pop_frame *pop__shared, const pop_block *pop__given) {     \
        POP__ENTER_BLOCK(rows_of);                                                                 \
        const size_t pop__count = pop__block.count;                                                \
        uint32_t pop__changed = 0;                                                                 \
        pop_address pop__duals[rows_of##__lane_count];                                             \
        _Pragma("GCC unroll 32")                                                                   \
        for (size_t pop__i = 0; pop__i < rows_of##__lane_count; pop__i++)                          \
            pop__duals[pop__i] = pop__in.views[rows_of##__part].before[pop__i];                    \
        const pop__situations pop__found =                                                         \
            rows_of##__is_grid                                                                     \
                ? pop__find_situations(pop__in.extent, pop__block.first, pop__block.count)         \
                : (pop__situations){{0}};                                                          \
        POP__VECTOR_LOOP                                                                           \
        for (size_t pop__i = 0; pop__i < pop__count; pop__i++)                                     \
            pop__changed |=                                                                        \
                name##__staged(&pop__in, &pop__columns, &pop__p, &pop__g, pop__frame, &pop__block, \
                               pop__duals, pop__found.of[pop__i], pop__i);                         \
        return pop__changed;                                                                       \
    }                                                                                              \
    POP__STRIP_LOOP(name, rows_of)                                                                 \
    static pop_outcome name##__rows(const pop_frame *pop__shared, const pop_block *pop__given,     \
                                    const uint32_t *pop__offsets, uint32_t pop__count) {           \
        POP__ENTER_BLOCK(rows_of);                                                                 \
        pop_outcome pop__outcome = {0, 0, POP_NONE};                                               \
        for (uint32_t pop__i = 0; pop__i < pop__count; pop__i++) {                                 \
            const uint32_t pop__offset = pop__offsets[pop__i];                                     \
            const pop__result pop__done = name##__take(                                            \
                pop__in, &pop__columns, &pop__p, &pop__g,                                          \
                pop__turn_in(pop__frame, &pop__block, pop__offset, POP__DRAW_LED), true);          \
            pop__outcome.changed |= pop__done.changed;                                             \
            if (__builtin_expect(                                                                  \
                    pop__done.fault && pop__block.first + pop__offset < pop__outcome.row, 0))      \
                pop__outcome = (pop_outcome){pop__outcome.changed, pop__done.fault,                \
                                             pop__block.first + pop__offset};                      \
        }                                                                                          \
        return pop__outcome;                                                                       \
    }                                                                                              \
    _Static_assert(name##__draw_end - 1 <= POP_MAX_DRAWS, "a kernel has at most 16 draws");        \
    static const char *const name##__draw_names[] = {                                              \
        POP__EACH(POP__DRAW_NAME, name, __VA_ARGS__)};                                             \
    POP_UNUSED static const pop_kernel name = {number};                                            \
    POP__PART(number, POP_KERNEL_PART, #name,                                                      \
              .kernel = {rows_of##__part,                                                          \
                         name##__draw_names + 1,                                                   \
                         name##__draw_end - 1,                                                     \
                         (has_where) ? name##__select : NULL,                                      \
                         (POP__AROUND_LANES around) ? name##__block_around : name##__block,        \
                         name##__rows,                                                             \
                         {(POP__AROUND_LANES around) ? name##__centers : NULL,                     \
                          POP__AROUND_GRID around, POP__AROUND_LANES around},                      \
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
                               false,                                                           \
                               0,                                                               \
                               pop__given.journal};                                             \
        pop__result pop__done =                                                                 \
            name##__take(pop__in, &pop__columns, &pop__p, &pop__g, pop__mine, true);            \
        if (pop__done.fault || (pop__done.changed & ~pop__given.writable))                      \
            pop_record_fault(pop__heap, pop__given.ticket,                                      \
                             pop__done.fault ? pop__done.fault : POP_FAULT_OBSERVER, pop__row); \
    }
#endif

#define POP__KERNEL(number, name, table, has_where, condition, around, ...)  \
    _Pragma("GCC diagnostic error \"-Wdouble-promotion\"")                   \
    POP__KERNEL_CODE(name, table, condition, around, __VA_ARGS__)            \
    POP__KERNEL_ENTRIES(number, name, table, has_where, around, __VA_ARGS__) \
    POP__BODY(name, table)

#define POP_KERNEL(name, table, ...)                                                           \
    POP__KERNEL(__COUNTER__, name, table, 0 POP__OPTIONS(POP__HAS_WHERE_, __VA_ARGS__, , , ),  \
                true POP__OPTIONS(POP__CONDITION_, __VA_ARGS__, , , ),                         \
                POP__FIRST(POP__OPTIONS(POP__AROUND_, __VA_ARGS__, , , ) POP__NOTHING_AROUND), \
                pop__none POP__OPTIONS(POP__IF_DRAWS_, __VA_ARGS__, , , ))

#endif
