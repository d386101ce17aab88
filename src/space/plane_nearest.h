/* The nearest few to a point, among a sorted population. */
#ifndef POP_SPACE_PLANE_NEAREST_H
#define POP_SPACE_PLANE_NEAREST_H

#include "space/plane.h"

typedef struct {
    const pop_strips *strips;
    pop_axis across, down;
    float x, y;       /**< inside the world */
    uint32_t from;    /**< copied into each answer */
    uint32_t skipped; /**< a slot to leave out, or POP_NONE */
    uint32_t wanted;  /**< at least 1 */
} pop_nearest_search;

/** Writes at most `wanted` into `found`, by distance and then by slot, and returns how many. */
uint32_t pop_nearest_find(const pop_nearest_search *search, pop_neighbor *found);

enum { POP_FEW_NEIGHBORS = 64 };

/** Of at most that many, moves the `wanted` nearest to the front, in the same order. */
void pop_nearest_keep(pop_neighbor *items, uint32_t count, uint32_t wanted);

#endif
