/* What the user gave a simulation: its agents' number and names, and the values of lanes. */
#ifndef POP_ENGINE_GIVEN_H
#define POP_ENGINE_GIVEN_H

#include "store/state.h"

/* ---- given_params.c ---- */

/** Checks the options' network, rosters and lanes, and sets the parameters that follow from them.
 *  `options` still has its settings. */
pop_status pop_given_adopt(pop_sim *sim, const pop_options *options, pop_error *error);

/* ---- given_agents.c ---- */

/** The population of the graph that takes the given network, or POP_NONE. */
uint32_t pop_networked_part(const pop_sim *sim);

/** False if the options give this population no agents. `networked` is the population of the graph
 *  that takes their network. */
bool pop_options_find_roster(const pop_options *options, uint32_t networked, uint32_t part,
                             pop_roster *roster);

/** Where agents have names, a newborn's own number could be one of them. */
#define POP_NEWBORN_PREFIX "new-"

/** False unless the name is that prefix and digits. */
bool pop_newborn_number(const char *name, uint64_t *number);

/** The number that the first newborn's name has. */
uint64_t pop_roster_first_newborn(pop_roster roster);

/** Whether the user gave this population its size. */
bool pop_given_size(const pop_sim *sim, uint32_t part, uint32_t *count);

/* ---- given_lanes.c ---- */

pop_status pop_given_check_lanes(const pop_sim *sim, const pop_options *options, pop_error *error);

/** NULL if the user gave no values for this lane. */
const pop_given_lane *pop_given_find(const pop_sim *sim, pop_lane lane);

/** Writes the given lanes into fresh tables, and holds them there until pop_given_release. */
void pop_given_hold(pop_sim *sim);
void pop_given_release(pop_sim *sim);

#endif
