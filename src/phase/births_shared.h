/* A newborn's key, on the host and on a device. */
#ifndef POP_PHASE_BIRTHS_SHARED_H
#define POP_PHASE_BIRTHS_SHARED_H

#include <populace/kernel/threefry.h>

/** For a device: a lane's address, and that of the parents' lane or else 0 and the value. */
typedef struct {
    uint64_t values, source, bits, size;
} pop_newborn_lane;

/** A one-to-one scramble, so that the keys of relatives are unrelated. */
POP_INLINE uint64_t pop_derive_agent_key(uint64_t origin, uint64_t nth) {
    return pop__split_mix(origin, nth);
}

/** The origin of a parent's children. `lineage` is 0 within a population; between two it keeps
 *  apart the children of parents that have the same key. */
POP_INLINE uint64_t pop_family_origin(uint64_t parent_key, uint64_t lineage) {
    return pop_derive_agent_key(parent_key ^ lineage, 0);
}

#endif
