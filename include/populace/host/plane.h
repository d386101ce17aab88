/* Serial code on the plane (kernel/plane.h). What every agent does is far quicker as a pair kernel.
 *
 * The first query after a move, a birth or a death sorts the population, in O(agents), so ask first
 * and move afterwards. An agent or a point outside the world is an error, as is a negative radius.
 * "Within" means squared <= radius * radius, by the nearest image, in floats. */
#ifndef POPULACE_HOST_PLANE_H
#define POPULACE_HOST_PLANE_H

#include <populace/host/serial.h>

typedef struct {
    uint32_t from; /**< the slot asked about, or POP_NONE for a point */
    uint32_t slot;
    float dx, dy, squared;
} pop_neighbor;

/** Good until the next query or the end of the hook. Unless a query names an order, it follows from
 *  the positions and means nothing. */
typedef struct {
    const pop_neighbor *items;
    size_t count;
} pop_nearby;

/** Those of `among` who are within `radius` of (x, y). */
POP_API pop_nearby pop_near_point(pop_sim *sim, float x, float y, pop_population among,
                                  float radius);

/** An agent is never near itself. */
POP_API pop_nearby pop_near_agent(pop_sim *sim, pop_population population, uint32_t slot,
                                  pop_population among, float radius);

/** The `count` nearest, or all if there are fewer: nearest first, and then by slot. */
POP_API pop_nearby pop_nearest_to_point(pop_sim *sim, float x, float y, pop_population among,
                                        uint32_t count);
POP_API pop_nearby pop_nearest_to_agent(pop_sim *sim, pop_population population, uint32_t slot,
                                        pop_population among, uint32_t count);

/** Every pair within the radius, in order of `from`. In one population each comes once, with
 *  from < slot. */
POP_API pop_nearby pop_pairs_within(pop_sim *sim, pop_population population, pop_population among,
                                    float radius);

/** Moves slots[i] by (dx[i], dy[i]) for each i below `count`, by the rules of the plane's edges.
 *  With NULL for `slots` it moves slot i, and passes over retired ones. */
POP_API void pop_move_agents(pop_sim *sim, pop_population population, const uint32_t *slots,
                             const float *dx, const float *dy, uint32_t count);

#endif
