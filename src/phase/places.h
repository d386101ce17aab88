/* PLACE lanes that hold agents, as users see them: by id, since slots are reused. */
#ifndef POP_PHASE_PLACES_H
#define POP_PHASE_PLACES_H

#include "store/lanes.h"

/** The population that a PLACE lane names, or NULL for a grid or any other lane. */
static inline const pop_table *pop_place_population(const pop_sim *sim, pop_lane lane) {
    uint32_t place = pop_sim_lane_def(sim, lane)->place;
    return place && pop_sim_part(sim, place - 1)->kind == POP_POPULATION_PART
               ? pop_sim_table(sim, place - 1)
               : NULL;
}

/** The id of the agent in `slot`, or -1 if none lives there. */
static inline int64_t pop_place_id(const pop_table *places, uint32_t slot) {
    pop_table_recall_rows(places);
    return pop__holds(places->view, slot) ? (int64_t)pop_table_id(places, slot) : -1;
}

#endif
