/* POP_KERNEL: what one agent or edge does in a pass.
 *
 *   POP_KERNEL(progress, person, DRAWS(recover), WHERE(me.state == INFECTED)) {
 *       if (pop_chance(draw.recover, p->gamma))
 *           me.state = RECOVERED;
 *   }
 *
 * The body sees `me` (its row), `p`, `g`, `draw`, `slot` and `tick`. DRAWS names its draws. WHERE,
 * which sees `me` and `p`, names who takes part, so that idle rows cost nothing. AROUND
 * (around.h) names cells that it reads. All are optional. */
#ifndef POPULACE_KERNEL_DECLARE_KERNEL_H
#define POPULACE_KERNEL_DECLARE_KERNEL_H

#include <populace/kernel/kernel_entries.h>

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
