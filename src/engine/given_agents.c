/* The rosters that give populations their sizes and names, and the names of those born later. */
#include "engine/given.h"

#include <populace/export.h>

#include <stdlib.h>
#include <string.h>

bool pop_options_find_roster(const pop_options *options, uint32_t networked, uint32_t part,
                             pop_roster *roster) {
    const pop_network *network = part == networked ? options->network : NULL;
    *roster = (pop_roster){.population = {part}};
    if (network)
        *roster = (pop_roster){{part}, network->node_count, network->names};
    for (size_t i = 0; i < options->roster_count; i++)
        if (options->rosters[i].population.part == part) {
            *roster = options->rosters[i];
            return true;
        }
    return network;
}

uint32_t pop_networked_part(const pop_sim *sim) {
    return sim->options.network ? pop_sim_part(sim, sim->given_graph)->owner : POP_NONE;
}

static bool find_roster(const pop_sim *sim, uint32_t part, pop_roster *roster) {
    return pop_options_find_roster(&sim->options, pop_networked_part(sim), part, roster);
}

pop_roster pop_sim_roster(const pop_sim *sim, pop_population population) {
    pop_roster roster;
    find_roster(sim, population.part, &roster);
    return roster;
}

bool pop_given_size(const pop_sim *sim, uint32_t part, uint32_t *count) {
    pop_roster roster;
    bool given = find_roster(sim, part, &roster);
    *count = roster.count;
    return given;
}

bool pop_newborn_number(const char *name, uint64_t *number) {
    if (strncmp(name, POP_NEWBORN_PREFIX, strlen(POP_NEWBORN_PREFIX)) != 0)
        return false;
    const char *digits = name + strlen(POP_NEWBORN_PREFIX);
    *number = strtoull(digits, NULL, 10);
    return *digits && !digits[strspn(digits, "0123456789")];
}

uint64_t pop_sim_first_newborn(const pop_sim *sim, pop_population population) {
    return sim->first_newborns[population.part];
}

/* The agents that one run wrote may start the next, whose newborns must then count past them. */
uint64_t pop_roster_first_newborn(pop_roster roster) {
    uint64_t first = roster.count;
    for (uint32_t i = 0; roster.names && i < roster.count; i++) {
        uint64_t number;
        if (pop_newborn_number(roster.names[i], &number) && number >= first && number < INT64_MAX)
            first = number + 1;
    }
    return first;
}
