/* POP_RULE: what becomes of a cell, given its state and how many neighbours are in one state.
 *
 *   POP_RULE(fire) {
 *       if (state == TREE)
 *           return pop_become_by_chance(count > 0 ? p->spread : p->lightning, BURNING, TREE);
 *       return pop_become(ASH);
 *   }
 *
 * The body sees `state`, `count`, `p` and `g`, and must depend on nothing else: pop_grid_apply asks
 * it about each state and count, and runs the table of its answers. */
#ifndef POPULACE_KERNEL_DECLARE_RULE_H
#define POPULACE_KERNEL_DECLARE_RULE_H

#include <populace/kernel/declare_model.h>
#include <populace/kernel/fate.h>

#define POP__RULE_BODY(name)                                                             \
    POP_INLINE pop_fate name##__body(POP_UNUSED int32_t state, POP_UNUSED int32_t count, \
                                     POP_UNUSED const pop_params *p,                     \
                                     POP_UNUSED const pop_globals *g)

#ifdef POP_HOST
#define POP__RULE(number, name)                                                             \
    POP__RULE_BODY(name);                                                                   \
    static pop_fate name##__fate(int32_t pop__state, int32_t pop__count,                    \
                                 const pop_call *pop__call) {                               \
        return name##__body(pop__state, pop__count, pop__call->params, pop__call->globals); \
    }                                                                                       \
    POP_UNUSED static const pop_rule name = {number};                                       \
    POP__PART(number, POP_RULE_PART, #name, .rule = name##__fate);                          \
    POP__RULE_BODY(name)
#define POP_RULE(name) POP__RULE(__COUNTER__, name)
#else
#define POP_RULE(name) POP__RULE_BODY(name)
#endif

#endif
