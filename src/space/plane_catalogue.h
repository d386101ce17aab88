/* What queries from serial code search. They share one sort for each population, whose strips suit
 * how crowded it is, so any mix of radii costs one sort. */
#ifndef POP_SPACE_PLANE_CATALOGUE_H
#define POP_SPACE_PLANE_CATALOGUE_H

#include "space/plane_index.h"

/** Reading every block's stamps for each query would cost more than the query. So the positions are
 *  lent to a keeper that changes nothing: while it has them, nobody has touched them. */
typedef struct {
    pop_plane_index index;
    pop_keeper keeper;
    pop_residents residents;
    pop_sorted *sorted;
} pop_catalogue;

/** A population's, made current. NULL if the simulation has failed. */
const pop_catalogue *pop_catalogue_of(pop_sim *sim, pop_population population);

#endif
