#ifndef POP_ENGINE_SIM_H
#define POP_ENGINE_SIM_H

#include "store/state.h"

/** pop_sim_create, with an origin that this and every reset start from. */
pop_status pop_sim_create_from(const pop_model *model, const pop_options *options,
                               pop_origin origin, pop_sim **result, pop_error *error);

#endif
