/* POP_PAIR_KERNEL: what one agent makes of one other within a radius on the plane.
 *
 *   POP_PAIR_KERNEL(smell, wolf, sheep, p->range, SUMS(x, y), AMONG(other.fat > 0)) {
 *       sum->x += dx / (1 + squared);
 *       sum->y += dy / (1 + squared);
 *   }
 *   POP_AFTER_PAIRS(smell) { pop_move(sum->x, sum->y); }
 *
 * The body runs for each `other` with squared <= radius * radius, once, by its nearest image, and
 * never for the agent itself. It sees what a kernel's does, and `other`, `other_slot`, `dx`, `dy`
 * and `squared`, all as they were when the pass began. It may change `me` and `sum`. The others
 * come in the order of strips.h, so sums have the same bits however the work is divided.
 *
 * The radius sees `p` and `g`. The rest is optional, in any order. SUMS names floats that start at
 * 0; POP_AFTER_PAIRS must then follow, and runs once for each agent when it has met everybody.
 * WHERE says who takes part, and AMONG, which sees `other` and `p`, who can be met. A draw of DRAWS
 * is keyed by both agents in the first body, and by `me` alone in the second. */
#ifndef POPULACE_KERNEL_DECLARE_PAIRS_H
#define POPULACE_KERNEL_DECLARE_PAIRS_H

#include <populace/kernel/pair_entries.h>

/* Each option is rewritten as (draws, sums, WHERE, AMONG), and then one of the four is picked. */
#define POP__PAIR_OPTION_ (), (), (), ()
#define POP__PAIR_OPTION_DRAWS(...) (, __VA_ARGS__), (), (), ()
#define POP__PAIR_OPTION_SUMS(...) (), (, __VA_ARGS__), (), ()
#define POP__PAIR_OPTION_WHERE(...) (), (), (, (__VA_ARGS__)), ()
#define POP__PAIR_OPTION_AMONG(...) (), (), (), (, (__VA_ARGS__))
#define POP__PAIR_DRAWS(draws, sums, where, among) POP__OPEN draws
#define POP__PAIR_SUMS(draws, sums, where, among) POP__OPEN sums
#define POP__PAIR_WHERE(draws, sums, where, among) POP__OPEN where
#define POP__PAIR_AMONG(draws, sums, where, among) POP__OPEN among
#define POP__PAIR_PICK(pick, ...) pick(__VA_ARGS__)
#define POP__PAIR_LIST(pick, placeholder, a, b, c, d, ...)                                     \
    (placeholder POP__PAIR_PICK(pick, POP__PAIR_OPTION_##a)                                    \
         POP__PAIR_PICK(pick, POP__PAIR_OPTION_##b) POP__PAIR_PICK(pick, POP__PAIR_OPTION_##c) \
             POP__PAIR_PICK(pick, POP__PAIR_OPTION_##d))
#define POP__AND(unused, condition) &&condition

#define POP__SUM_INDEX(kernel, name) kernel##__sum_##name,
#define POP__SUM_FIELD(kernel, name) float name;
#define POP__PAIR_KEY(kernel, name) \
    pop_threefry20(pop__key, pop__frame->lead_keys[POP__DRAW_AT(kernel, name)]),
#define POP__OWN_KEY(kernel, name) pop__frame->keys[POP__DRAW_AT(kernel, name)],
#define POP__DRAW_AT(kernel, name) (kernel##__draw_##name ? kernel##__draw_##name - 1 : 0)
#define POP__PAIR_DRAW(kernel, name)                                               \
    {pop__keys.name,   {0, 0},      pop__now->key, 0, 1u << kernel##__draw_##name, \
     POP__DRAW_DIRECT, &pop__ledger},
#define POP__KEY_FIELD(kernel, name) pop_words name;

/* A kernel without SUMS gets an empty second body. */
#define POP__FIRST_TWO(first, second, ...) second
#define POP__IF_ALONE(...) POP__FIRST_TWO(__VA_ARGS__)
#define POP__ALONE_1(kernel) \
    , POP_AFTER_PAIRS(kernel) {}
#define POP__DEFAULT_AFTER(kernel, sums) \
    POP__IF_ALONE(POP__JOIN(POP__ALONE_, POP__COUNT sums)(kernel), , )

#define POP__PAIR_ARGUMENTS(kernel)                                            \
    POP_UNUSED kernel##__row *pop__me, POP_UNUSED kernel##__sums *sum,         \
        POP_UNUSED const pop_params *p, POP_UNUSED const pop_globals *g,       \
        POP_UNUSED const kernel##__draws draw, POP_UNUSED const uint32_t slot, \
        POP_UNUSED const uint64_t tick, POP_UNUSED const pop__scope pop__in,   \
        POP_UNUSED pop_ledger *pop__ledger
#define POP__PAIR_CALL(kernel, function, draws, ...)                                             \
    pop_ledger pop__ledger = {.fault = pop__now->fault};                                         \
    const kernel##__draws pop__draws = {0, POP__OVER(POP__PAIR_DRAW, kernel, draws)};            \
    function(&pop__now->row, &pop__now->sums, pop__with->params, pop__with->globals, pop__draws, \
             pop__now->slot, pop__with->tick, pop__with->in, &pop__ledger __VA_ARGS__);          \
    pop__now->fault = pop__ledger.fault

#define POP_AFTER_PAIRS(kernel) \
    POP_INLINE void kernel##__POP_AFTER_PAIRS(POP__PAIR_ARGUMENTS(kernel))
#define POP__PAIR_BODY(kernel, others)                                     \
    POP_INLINE void kernel##__body(                                        \
        POP__PAIR_ARGUMENTS(kernel), POP_UNUSED const struct others other, \
        POP_UNUSED const uint32_t other_slot, POP_UNUSED const float dx,   \
        POP_UNUSED const float dy, POP_UNUSED const float squared)

#define POP__PAIR_CODE(kernel, table, others, radius, draws, sum_list, where, among)               \
    enum { POP__OVER(POP__DRAW_INDEX, kernel, draws) kernel##__draw_end };                         \
    enum { POP__OVER(POP__SUM_INDEX, kernel, sum_list) kernel##__sum_end };                        \
    typedef struct table kernel##__row;                                                            \
    typedef struct {                                                                               \
        char (*pop__own)[table##__part + 1];                                                       \
        POP__OVER(POP__DRAW_FIELD, kernel, draws)                                                  \
    } kernel##__draws;                                                                             \
    typedef struct {                                                                               \
        POP__OVER(POP__KEY_FIELD, kernel, draws)                                                   \
    } kernel##__keys;                                                                              \
    typedef struct {                                                                               \
        POP__OVER(POP__SUM_FIELD, kernel, sum_list)                                                \
    } kernel##__sums;                                                                              \
    typedef struct {                                                                               \
        struct table row;                                                                          \
        kernel##__sums sums;                                                                       \
        float x, y, reach;                                                                         \
        uint32_t slot, fault;                                                                      \
        pop_words key;                                                                             \
    } kernel##__agent;                                                                             \
    typedef struct {                                                                               \
        struct others row;                                                                         \
        kernel##__keys keys;                                                                       \
        uint32_t slot;                                                                             \
    } kernel##__other;                                                                             \
    typedef struct {                                                                               \
        pop__scope in;                                                                             \
        const pop_params *params;                                                                  \
        const pop_globals *globals;                                                                \
        uint64_t tick;                                                                             \
    } kernel##__context;                                                                           \
    POP__PAIR_BODY(kernel, others);                                                                \
    POP_AFTER_PAIRS(kernel);                                                                       \
    POP__DEFAULT_AFTER(kernel, sum_list)                                                           \
    POP_INLINE float kernel##__radius(POP_UNUSED const pop_params *p,                              \
                                      POP_UNUSED const pop_globals *g) {                           \
        return (float)(radius);                                                                    \
    }                                                                                              \
    POP_INLINE bool kernel##__where(POP_UNUSED pop__scope pop__in,                                 \
                                    POP_UNUSED const struct table pop__row,                        \
                                    POP_UNUSED const pop_params *p) {                              \
        POP_UNUSED const struct table *pop__me = &pop__row;                                        \
        return true POP__OVER(POP__AND, , where);                                                  \
    }                                                                                              \
    POP_INLINE bool kernel##__among(POP_UNUSED const struct others other,                          \
                                    POP_UNUSED const pop_params *p) {                              \
        return true POP__OVER(POP__AND, , among);                                                  \
    }                                                                                              \
    POP_INLINE kernel##__other kernel##__other_of(pop__scope pop__in, const pop_frame *pop__frame, \
                                                  const struct others pop__row,                    \
                                                  uint32_t pop__slot) {                            \
        const pop_words pop__key = pop__key_of(pop__in, others##__part, pop__slot);                \
        return (kernel##__other){pop__row, {POP__OVER(POP__PAIR_KEY, kernel, draws)}, pop__slot};  \
    }                                                                                              \
    POP_INLINE void kernel##__meet(const kernel##__context *pop__with, kernel##__agent *pop__now,  \
                                   const kernel##__other *pop__other, uint32_t pop__form) {        \
        const float pop__dx =                                                                      \
            pop_displacement(pop__across(pop__with->params->world_width, pop__form), pop__now->x,  \
                             pop__other->row.x);                                                   \
        const float pop__dy =                                                                      \
            pop_displacement(pop__down(pop__with->params->world_height, pop__form), pop__now->y,   \
                             pop__other->row.y);                                                   \
        const float pop__squared = pop__dx * pop__dx + pop__dy * pop__dy;                          \
        const kernel##__keys pop__keys = pop__other->keys;                                         \
        if ((pop__squared <= pop__now->reach) &                                                    \
            ((int)table##__part != (int)others##__part || pop__now->slot != pop__other->slot)) {   \
            POP__PAIR_CALL(kernel, kernel##__body, draws, , pop__other->row, pop__other->slot,     \
                           pop__dx, pop__dy, pop__squared);                                        \
        }                                                                                          \
    }                                                                                              \
    POP_INLINE kernel##__keys kernel##__own_keys(const pop_frame *pop__frame) {                    \
        return (kernel##__keys){POP__OVER(POP__OWN_KEY, kernel, draws)};                           \
    }                                                                                              \
    POP_INLINE void kernel##__after(const kernel##__context *pop__with, kernel##__agent *pop__now, \
                                    const kernel##__keys pop__keys) {                              \
        POP__PAIR_CALL(kernel, kernel##__POP_AFTER_PAIRS, draws, );                                \
    }

#define POP__PAIR_KERNEL(number, name, table, others, radius, draws, sums, where, among) \
    _Pragma("GCC diagnostic error \"-Wdouble-promotion\"")                               \
    POP__PAIR_CODE(name, table, others, radius, draws, sums, where, among)               \
    POP__PAIR_ENTRIES(number, name, table, others, draws, sums, where, among)            \
    POP__PAIR_BODY(name, others)

#define POP__PAIR_OPTIONS(name, table, others, radius, ...)                   \
    POP__PAIR_KERNEL(__COUNTER__, name, table, others, radius,                \
                     POP__PAIR_LIST(POP__PAIR_DRAWS, pop__none, __VA_ARGS__), \
                     POP__PAIR_LIST(POP__PAIR_SUMS, pop__none, __VA_ARGS__),  \
                     POP__PAIR_LIST(POP__PAIR_WHERE, true, __VA_ARGS__),      \
                     POP__PAIR_LIST(POP__PAIR_AMONG, true, __VA_ARGS__))

#define POP_PAIR_KERNEL(name, table, others, ...) \
    POP__PAIR_OPTIONS(name, table, others, __VA_ARGS__, , , , , )

#endif
