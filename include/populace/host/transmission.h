/* Infection along a graph's edges, with who infected whom (docs/phases.md). */
#ifndef POPULACE_HOST_TRANSMISSION_H
#define POPULACE_HOST_TRANSMISSION_H

#include <populace/host/lanes.h>

/** An edge's hazard in one tick is the product of `rate` and of each factor that is not NULL. */
typedef struct {
    pop_graph graph;
    pop_lane state; /**< a u8 or state lane of the nodes */
    int32_t from, to, becomes;
    float rate;
    const pop_lane *weights;        /**< f32, of the edge */
    const pop_lane *infectivity;    /**< f32, of its source */
    const pop_lane *susceptibility; /**< f32, of its target */
    const pop_lane *groups;         /**< whole numbers or states, of the nodes */
    float between_groups;           /**< the factor of an edge whose ends differ in `groups` */
    const pop_lane *infectors;      /**< a REF lane of the nodes to themselves. May be NULL */
} pop_transmission;

/** Takes the edges from nodes in the state `from` to nodes in the state `to`. A node whose edges
 *  have the total hazard H `becomes` infected with chance 1 - exp(-H), independently of the others,
 *  and its infector is then a source chosen in proportion to its hazard. All change at once. A
 *  hazard that is negative or not finite is an error. O(the degrees of the nodes in `from`). */
POP_API void pop_transmit(pop_sim *sim, const pop_transmission *transmission, pop_stream *stream);

#endif
