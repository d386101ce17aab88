/* Lanes that refer to another agent, and read as nobody after its death.
 *
 *   POP_POPULATION(wolf, REF(sheep, prey), DUAL_REF(wolf, leader));
 *
 * A reference is an i64 that holds a slot and 33 bits of its holder's id, so a death costs nothing
 * and a newborn in that slot is not mistaken for the dead. It starts as POP_NOBODY. Copy and
 * compare references freely, but ask pop_who whether one still leads anywhere. A variable that
 * holds one is a POP_REF(sheep). */
#ifndef POPULACE_KERNEL_REFERENCES_H
#define POPULACE_KERNEL_REFERENCES_H

#include <populace/kernel/access.h>
#include <populace/kernel/lane_types.h>

#define POP_NOBODY 0

enum { POP__REF_SLOT_BITS = 31 };

POP_INLINE int64_t pop__ref_of(uint64_t id, uint32_t slot) {
    return (int64_t)(id << POP__REF_SLOT_BITS | (slot + 1));
}

POP_INLINE int64_t pop__ref(POP_GLOBAL uint8_t *heap, POP_GLOBAL const pop__view *view,
                            uint32_t slot) {
    if (slot >= view->rows ||
        (view->alive && !((POP_GLOBAL const uint8_t *)pop__at(heap, view->alive))[slot]))
        return POP_NOBODY;
    uint64_t id = view->ids ? ((POP_GLOBAL const uint64_t *)pop__at(heap, view->ids))[slot] : slot;
    return pop__ref_of(id, slot);
}

POP_INLINE uint32_t pop__who(POP_GLOBAL uint8_t *heap, POP_GLOBAL const pop__view *view,
                             int64_t reference) {
    uint32_t slot = ((uint32_t)reference & ((1u << POP__REF_SLOT_BITS) - 1)) - 1;
    return pop__ref(heap, view, slot) == reference ? slot : POP_NONE;
}

/* In a kernel's body: */

/** A reference to the agent in `slot`, or POP_NOBODY if none lives there. */
#define pop_ref(population, slot) \
    ((POP_REF(population))pop__ref(pop__in.heap, &pop__in.views[population##__part], slot))

/** The slot of the agent referred to, or POP_NONE: pop_of(sheep_cell, pop_who(sheep, me.prey)). */
#define pop_who(population, reference)                         \
    pop__who(pop__in.heap, &pop__in.views[population##__part], \
             (int64_t)(POP_REF(population)){reference})

#endif
