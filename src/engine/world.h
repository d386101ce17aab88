#ifndef POP_ENGINE_WORLD_H
#define POP_ENGINE_WORLD_H

#include "store/state.h"

/** Works out the sizes of the world and of the grids from the parameters. Each takes the other's
 *  if the model declares only one. */
bool pop_sim_measure_world(pop_sim *sim);

#endif
