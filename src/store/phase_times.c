#include "store/phase_times.h"

#include "base/parallel.h"

static pop_phase_time *find(pop_phase_clock *clock, const char *name) {
    for (uint32_t i = 0; i < clock->count; i++)
        if (clock->times[i].name == name)
            return &clock->times[i];
    if (clock->count == POP_MAX_TIMED_PHASES)
        return NULL;
    clock->times[clock->count] = (pop_phase_time){.name = name};
    return &clock->times[clock->count++];
}

pop_sim *pop_phase_begin(pop_sim *sim, const char *name) {
    pop_phase_clock *clock = &sim->phase_clock;
    if (clock->open || sim->building || !(clock->open = find(clock, name)))
        return NULL;
    clock->opened_at = pop_seconds();
    return sim;
}

void pop_phase_end(pop_sim *sim) {
    pop_phase_clock *clock = &sim->phase_clock;
    double seconds = pop_seconds() - clock->opened_at;
    clock->open->launches++;
    clock->open->seconds += seconds;
    clock->in_phases += seconds;
    clock->open = NULL;
}

void pop_phases_add_steps(pop_sim *sim, uint64_t steps, double seconds) {
    pop_phase_time *rest = find(&sim->phase_clock, "serial code");
    if (!rest)
        return;
    rest->launches += steps;
    rest->seconds += seconds - sim->phase_clock.in_phases;
}

void pop_sim_time_phases(pop_sim *sim, bool on) {
    sim->options.time_phases = on;
}

uint32_t pop_sim_take_phase_times(pop_sim *sim, const pop_phase_time **times) {
    uint32_t count = sim->phase_clock.count;
    *times = sim->phase_clock.times;
    sim->phase_clock.count = 0;
    return count;
}
