/* The loops around a pair kernel's bodies (declare_pairs.h). The host takes a vector of agents past
 * one neighbour at a time, and a device gives each agent a work item. */
#ifndef POPULACE_KERNEL_PAIR_ENTRIES_H
#define POPULACE_KERNEL_PAIR_ENTRIES_H

#include <populace/kernel/declare_kernel.h>
#include <populace/kernel/strips.h>

#define POP__OVER(macro, context, list) POP__EACH(macro, context, POP__OPEN list)

#define POP__ENTER_PAIRS(kernel, table, heap) \
    POP__ENTER(table, heap, 0);               \
    (void)pop__columns;                       \
    POP_UNUSED const kernel##__context pop__with = {pop__in, &pop__p, &pop__g, pop__frame->tick}

#ifdef POP_HOST
#ifdef __clang__
#define POP__GROUP_LOOP \
    _Pragma("clang loop vectorize(assume_safety) vectorize_width(16) unroll(disable)")
#else
#define POP__GROUP_LOOP _Pragma("omp simd")
#endif
#define POP__FOR_MEMBERS POP__GROUP_LOOP for (size_t pop__i = 0; pop__i < POP_GROUP_SIZE; pop__i++)

#define POP__IS_GIVEN(list) (POP__COUNT list > 1)
#define POP__SUM_LOAD(kernel, name) pop__group->sums[kernel##__sum_##name][pop__i],
#define POP__SUM_STORE(kernel, name)                                            \
    POP__STORE_UNLESS_KEPT(f32, pop__group->sums[kernel##__sum_##name][pop__i], \
                           pop__old->sums.name, pop__new->sums.name)

#define POP__MEET_ENTRY(function, name, table, form)                                       \
    static void function(const pop_frame *pop__frame, pop_pair_group *restrict pop__group, \
                         const pop_strips *pop__sorted, const uint32_t *pop__places,       \
                         uint32_t pop__count) {                                            \
        POP__ENTER_PAIRS(name, table, NULL);                                               \
        for (size_t pop__k = 0; pop__k < pop__count; pop__k += POP_MEETINGS) {             \
            const name##__other pop__others[POP_MEETINGS] = {                              \
                name##__fetch(pop__in, pop__frame, pop__sorted, pop__places[pop__k]),      \
                name##__fetch(pop__in, pop__frame, pop__sorted, pop__places[pop__k + 1]),  \
                name##__fetch(pop__in, pop__frame, pop__sorted, pop__places[pop__k + 2]),  \
                name##__fetch(pop__in, pop__frame, pop__sorted, pop__places[pop__k + 3])}; \
            POP__FOR_MEMBERS                                                               \
            name##__meet_four(&pop__with, pop__group, pop__i, pop__others, form);          \
        }                                                                                  \
    }

#define POP__PAIR_ENTRIES(number, name, table, others, draws, sum_list, where, among)              \
    POP_INLINE name##__other name##__fetch(pop__scope pop__in, const pop_frame *pop__frame,        \
                                           const pop_strips *pop__sorted, uint32_t pop__place) {   \
        return name##__other_of(pop__in, pop__frame,                                               \
                                others##__load_wide(NULL, pop__sorted->lanes, pop__place),         \
                                ((const uint32_t *)pop__sorted->slots)[pop__place]);               \
    }                                                                                              \
    POP_INLINE name##__agent name##__member(const pop_pair_group *pop__group, size_t pop__i) {     \
        return (name##__agent){table##__load_member(pop__group, pop__i),                           \
                               {POP__OVER(POP__SUM_LOAD, name, sum_list)},                         \
                               pop__group->x[pop__i],                                              \
                               pop__group->y[pop__i],                                              \
                               pop__group->reach[pop__i],                                          \
                               pop__group->slots[pop__i],                                          \
                               0,                                                                  \
                               {pop__group->key_lows[pop__i], pop__group->key_highs[pop__i]}};     \
    }                                                                                              \
    POP_INLINE void name##__keep(pop_pair_group *pop__group, size_t pop__i,                        \
                                 const name##__agent *pop__old, const name##__agent *pop__new) {   \
        table##__store_member(pop__group, pop__i, &pop__old->row, &pop__new->row);                 \
        POP__OVER(POP__SUM_STORE, name, sum_list)                                                  \
        pop__group->faults[pop__i] =                                                               \
            pop__select_bits(pop__new->fault != 0, pop__new->fault, pop__group->faults[pop__i]);   \
    }                                                                                              \
    POP_INLINE void name##__meet_four(const name##__context *pop__with,                            \
                                      pop_pair_group *pop__group, size_t pop__i,                   \
                                      const name##__other *pop__others, uint32_t pop__form) {      \
        const name##__agent pop__old = name##__member(pop__group, pop__i);                         \
        name##__agent pop__new = pop__old;                                                         \
        name##__meet(pop__with, &pop__new, &pop__others[0], pop__form);                            \
        name##__meet(pop__with, &pop__new, &pop__others[1], pop__form);                            \
        name##__meet(pop__with, &pop__new, &pop__others[2], pop__form);                            \
        name##__meet(pop__with, &pop__new, &pop__others[3], pop__form);                            \
        name##__keep(pop__group, pop__i, &pop__old, &pop__new);                                    \
    }                                                                                              \
    POP__MEET_ENTRY(name##__pairs_directly, name, table, POP_BOUNDED)                              \
    POP__MEET_ENTRY(name##__pairs_around, name, table, pop__plane_form)                            \
    POP_INLINE void name##__finish_one(const name##__context *pop__with,                           \
                                       pop_pair_group *pop__group, size_t pop__i,                  \
                                       const name##__keys *pop__keys) {                            \
        const name##__agent pop__old = name##__member(pop__group, pop__i);                         \
        name##__agent pop__new = pop__old;                                                         \
        if (pop__group->active[pop__i])                                                            \
            name##__after(pop__with, &pop__new, *pop__keys);                                       \
        name##__keep(pop__group, pop__i, &pop__old, &pop__new);                                    \
    }                                                                                              \
    static void name##__pairs_finish(const pop_frame *pop__frame,                                  \
                                     pop_pair_group *restrict pop__group) {                        \
        POP__ENTER_PAIRS(name, table, NULL);                                                       \
        const name##__keys pop__keys = name##__own_keys(pop__frame);                               \
        POP__FOR_MEMBERS                                                                           \
        name##__finish_one(&pop__with, pop__group, pop__i, &pop__keys);                            \
    }                                                                                              \
    static void name##__select(const pop_frame *pop__frame, pop_pair_group *restrict pop__group) { \
        POP__ENTER_PAIRS(name, table, NULL);                                                       \
        for (size_t pop__i = 0; pop__i < POP_GROUP_SIZE; pop__i++)                                 \
            pop__group->active[pop__i] &=                                                          \
                name##__where(pop__in, table##__load_member(pop__group, pop__i), &pop__p);         \
    }                                                                                              \
    static void name##__select_others(const pop_frame *pop__frame, const pop_strips *pop__sorted,  \
                                      uint32_t pop__first, uint32_t pop__end,                      \
                                      float *restrict pop__x) {                                    \
        POP__ENTER_PAIRS(name, table, NULL);                                                       \
        for (size_t pop__i = pop__first; pop__i < pop__end; pop__i++) {                            \
            const struct others pop__row = others##__load_wide(NULL, pop__sorted->lanes, pop__i);  \
            pop__x[pop__i] = pop__nan_unless(name##__among(pop__row, &pop__p), pop__row.x);        \
        }                                                                                          \
    }                                                                                              \
    static float name##__radius_now(const pop_frame *pop__frame) {                                 \
        return name##__radius(pop__frame->params, pop__frame->globals);                            \
    }                                                                                              \
    _Static_assert(name##__draw_end - 1 <= POP_MAX_DRAWS, "a kernel has at most 16 draws");        \
    _Static_assert((int)name##__sum_end <= POP_MAX_SUMS, "a pair kernel has at most 31 sums");     \
    static const char *const name##__draw_names[] = {POP__OVER(POP__DRAW_NAME, name, draws)};      \
    static const pop_pair_def name##__def = {others##__part,                                       \
                                             name##__sum_end,                                      \
                                             name##__radius_now,                                   \
                                             POP__IS_GIVEN(where) ? name##__select : NULL,         \
                                             POP__IS_GIVEN(among) ? name##__select_others : NULL,  \
                                             name##__pairs_directly,                               \
                                             name##__pairs_around,                                 \
                                             name##__pairs_finish};                                \
    POP_UNUSED static const pop_kernel name = {number};                                            \
    POP__PART(number, POP_KERNEL_PART, #name,                                                      \
              .kernel = {table##__part, name##__draw_names + 1, name##__draw_end - 1,              \
                         .pairs = &name##__def});
#else
/* The work items that a GPU runs in step. */
enum { POP__TEAM_SIZE = 32 };

/* The box around which the agent at `place` searches. A compact team shares one, so its members
 * never part ways and one load serves them all. A wider search changes no result. */
POP_INLINE pop__box pop__team_box(__global uint8_t *heap, __global const pop_strips *own,
                                  uint32_t place, float radius) {
    __global const float *x = pop__at(heap, own->x), *y = pop__at(heap, own->y);
    const uint32_t first = place - place % POP__TEAM_SIZE;
    const uint32_t last = min(first + POP__TEAM_SIZE, own->count) - 1;
    const float height = own->strip_height, top = pop_floor(y[first] / height) * height;
    const pop__box team = {x[first] - own->bin_width, x[last] + own->bin_width, top, top + height};
    const pop__box alone = {x[place], x[place], y[place], y[place]};
    const bool is_compact =
        y[last] - top < height && height <= radius && team.right - team.left <= 3.0f * radius;
    return is_compact ? team : alone;
}

#define POP__MEET_IN_QUAD(name, nth)                                                             \
    if (name##__among(pop__quad.rows[nth], pop__with->params)) {                                 \
        const name##__other pop__other =                                                         \
            name##__other_of(pop__with->in, pop__frame, pop__quad.rows[nth], pop__slots.s##nth); \
        name##__meet(pop__with, pop__now, &pop__other, pop__form);                               \
    }

/* Work items follow the sorted order. They read the others in aligned fours, of which the last is
 * filled up with places at NaN. */
#define POP__PAIR_ENTRIES(number, name, table, others, draws, sum_list, where, among)              \
    POP_INLINE void name##__meet_quads(                                                            \
        const name##__context *pop__with, const pop_frame *pop__frame, name##__agent *pop__now,    \
        const pop_strips *pop__sorted, pop__run pop__quads, uint32_t pop__form) {                  \
        __global uint8_t *pop__heap = pop__with->in.heap;                                          \
        for (uint32_t pop__k = pop__quads.first; pop__k < pop__quads.end; pop__k++) {              \
            const others##__quad pop__quad =                                                       \
                others##__load_quad(pop__heap, pop__sorted->lanes, pop__k);                        \
            const uint4 pop__slots =                                                               \
                ((__global const uint4 *)(pop__heap + pop__sorted->slots))[pop__k];                \
            POP__MEET_IN_QUAD(name, 0)                                                             \
            POP__MEET_IN_QUAD(name, 1)                                                             \
            POP__MEET_IN_QUAD(name, 2)                                                             \
            POP__MEET_IN_QUAD(name, 3)                                                             \
        }                                                                                          \
    }                                                                                              \
    POP_INLINE void name##__meet_near(                                                             \
        const name##__context *pop__with, const pop_frame *pop__frame, name##__agent *pop__now,    \
        __global const pop_strips *pop__others, pop__box pop__here, float pop__radius) {           \
        const pop_strips pop__sorted = *pop__others;                                               \
        pop__search pop__way = pop__search_near(                                                   \
            pop__others, pop__across(pop__with->params->world_width, pop__plane_form),             \
            pop__down(pop__with->params->world_height, pop__plane_form), pop__here, pop__radius);  \
        const bool pop__sees_images = pop__way.across.count > 1 || pop__way.down.count > 1;        \
        pop__run pop__quads = {0, 0};                                                              \
        while (pop__search_on(&pop__way, pop__with->in.heap, pop__others)) {                       \
            if (pop__way.places.first == pop__way.places.end)                                      \
                continue;                                                                          \
            pop__quads.first = max(pop__quads.end, pop__way.places.first / 4);                     \
            pop__quads.end = (pop__way.places.end + 3) / 4;                                        \
            if ((pop__plane_form & POP_TORUS) && pop__sees_images)                                 \
                name##__meet_quads(pop__with, pop__frame, pop__now, &pop__sorted, pop__quads,      \
                                   pop__plane_form);                                               \
            else                                                                                   \
                name##__meet_quads(pop__with, pop__frame, pop__now, &pop__sorted, pop__quads,      \
                                   POP_BOUNDED);                                                   \
        }                                                                                          \
    }                                                                                              \
    __kernel void pop_kernel_##name(__global uint8_t *pop__heap, const pop_frame pop__given,       \
                                    pop_address pop__own_copy, pop_address pop__others_copy) {     \
        const pop_frame *pop__frame = &pop__given;                                                 \
        __global const pop_strips *pop__own = pop__at(pop__heap, pop__own_copy);                   \
        const uint32_t pop__place = (uint32_t)get_global_id(0);                                    \
        POP__ENTER_PAIRS(name, table, pop__heap);                                                  \
        if (pop__place >= pop__own->count)                                                         \
            return;                                                                                \
        const uint32_t pop__slot =                                                                 \
            ((__global const uint32_t *)(pop__heap + pop__own->slots))[pop__place];                \
        const struct table pop__old = table##__load(&pop__columns, pop__slot);                     \
        if (!name##__where(pop__in, pop__old, &pop__p))                                            \
            return;                                                                                \
        const float pop__radius = name##__radius(&pop__p, &pop__g);                                \
        name##__agent pop__now = {pop__old,                                                        \
                                  {0},                                                             \
                                  pop__old.x,                                                      \
                                  pop__old.y,                                                      \
                                  pop__radius * pop__radius,                                       \
                                  pop__slot,                                                       \
                                  0,                                                               \
                                  pop__key_of(pop__in, table##__part, pop__slot)};                 \
        name##__meet_near(&pop__with, pop__frame, &pop__now, pop__at(pop__heap, pop__others_copy), \
                          pop__team_box(pop__heap, pop__own, pop__place, pop__radius),             \
                          pop__radius);                                                            \
        name##__after(&pop__with, &pop__now, name##__own_keys(pop__frame));                        \
        pop_ledger pop__ledger = {.fault = pop__now.fault};                                        \
        const uint32_t pop__changed =                                                              \
            table##__store(&pop__columns, pop__slot, &pop__old, &pop__now.row, &pop__ledger);      \
        if (pop__ledger.fault || (pop__changed & ~pop__given.writable))                            \
            pop_record_fault(pop__heap, pop__given.ticket,                                         \
                             pop__ledger.fault ? pop__ledger.fault : POP_FAULT_OBSERVER,           \
                             pop__slot);                                                           \
    }
#endif

#endif
