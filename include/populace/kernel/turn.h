/* One turn of a kernel (declare_kernel.h): its row is loaded, its draws are made, its body runs and
 * the row is stored. Models never name these. */
#ifndef POPULACE_KERNEL_TURN_H
#define POPULACE_KERNEL_TURN_H

#include <populace/kernel/around.h>
#include <populace/kernel/declare_log.h>

/* clang merges tests of one lane into a switch, which it then cannot vectorise. An assumption that
 * costs nothing stands between the tests and keeps them apart. */
#if defined(__clang__) && defined(POP_HOST)
#define me (*((void)__builtin_assume_aligned(pop__in.views, 2), pop__me))
#else
#define me (*pop__me)
#endif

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
    const int32_t *wide_leads; /* in around_loop.h */
    pop_address journal;
} pop__turn;

typedef struct {
    uint32_t changed, fault;
    uint8_t is_void;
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
    if (turn.mode == POP__DRAW_WIDE)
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
                        turn.mode >= POP__DRAW_STAGED,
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
        pop_ledger pop__ledger = {0};                                                              \
        kernel##__act(pop__in, &pop__new, pop__p, pop__g, pop__mine, pop__is_active,               \
                      &pop__ledger);                                                               \
        POP__DEVICE_ONLY(if (pop__mine.journal) return (pop__result){0};)                          \
        uint32_t pop__changed =                                                                    \
            table##__store(pop__columns, pop__mine.offset, &pop__old, &pop__new, &pop__ledger);    \
        return (pop__result){pop__changed, pop__ledger.fault, pop__ledger.is_void};                \
    }

#endif
