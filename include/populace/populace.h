/* Running models. A simulation is for one thread at a time; a model is read-only, and any number
 * of simulations may share it. */
#ifndef POPULACE_POPULACE_H
#define POPULACE_POPULACE_H

#include <populace/descriptor.h>
#include <populace/device.h>
#include <populace/host.h>
#include <populace/machine.h>
#include <populace/network.h>

#include <signal.h>

/* ---- Models ---- */

typedef struct pop_model pop_model;

typedef struct {
    pop_isa isa;
    const char *compiler; /**< for a model's file; NULL takes $CC, or else cc */
} pop_model_options;

/** The id of a shipped model, or NULL past the last. */
POP_API const char *pop_shipped_id(size_t index);

/** Opens a shipped model by its id, or compiles and loads a file whose name ends in ".c".
 *  `options` may be NULL. */
POP_API pop_status pop_model_open(const char *name, const pop_model_options *options,
                                  pop_model **model, pop_error *error);

/** Takes a descriptor, which must outlive the model. Fails on an id that is malformed or used
 *  twice, a default out of range and the like. */
POP_API pop_status pop_model_from_def(const pop_model_def *def, pop_isa isa, pop_model **model,
                                      pop_error *error);

/** Gives a descriptor's model a text that changes whenever its code does, and that outlives it. It
 *  stands in for any `model_text`, which a server may have taken before the code was edited. */
POP_API void pop_model_identify(pop_model *model, const char *text);

/** Free its simulations first. */
POP_API void pop_model_close(pop_model *model);

/** Its parameters, globals and parts. Good until the model is closed. */
POP_API const pop_model_def *pop_model_describe(const pop_model *model);

/** The text that it was built from, or NULL for a bare descriptor. */
POP_API const char *pop_model_source(const pop_model *model);

/** Where the `nth` part of a kind stands in the descriptor's parts, or POP_NONE past the last. */
POP_API uint32_t pop_model_part(const pop_model *model, pop_part_kind kind, uint32_t nth);

/** Whether it has a population or cohorts. */
POP_API bool pop_model_has_agents(const pop_model *model);

/** Finds a part, a parameter or a lane by id. A failure names the nearest match. */
POP_API pop_status pop_model_find_part(const pop_model *model, pop_part_kind kind, const char *id,
                                       uint32_t *part, pop_error *error);
POP_API pop_status pop_model_find_param(const pop_model *model, const char *id, uint32_t *index,
                                        pop_error *error);
POP_API pop_status pop_model_find_lane(const pop_model *model, const char *table, const char *id,
                                       pop_lane *lane, pop_error *error);

/** The handle of a lane that exists. */
POP_API pop_lane pop_model_lane(const pop_model *model, uint32_t part, uint32_t index);

/** The statistics' columns: `id`; `id.x`, `id.y` and `id.magnitude`; `id.0`, `id.1` and so on. */
POP_API uint32_t pop_model_column_count(const pop_model *model);
POP_API const char *pop_model_column_name(const pop_model *model, uint32_t column);

/* ---- Simulations ---- */

/** A value as text: a number; true or false; a choice's label or index; a table's cells, row by
 *  row, between commas, semicolons or spaces. */
typedef struct {
    const char *id, *value;
} pop_setting;

/** The agents that a population starts with, in place of its size parameter. */
typedef struct {
    pop_population population;
    uint32_t count;
    char *const *names; /**< what outputs call them. May be NULL */
} pop_roster;

/** Starting values for a lane of a population, a grid or the given network's graph.
 *
 *  They are in place before POP_INIT, which can read them and cannot change them: what it writes
 *  there is undone before and after each pass, after pop_fill, pop_set_some and pop_place_apart,
 *  and at its end. */
typedef struct {
    pop_lane lane;
    uint32_t count;      /**< the table's rows, or the network's edges */
    const void *values;  /**< in the lane's own type */
    const bool *missing; /**< the rows that are left to the model. May be NULL */
    /** If the two directions of a pair differ, these hold while the graph is directed; otherwise
     *  both are NULL. `values` may then be NULL, and the graph must stay directed. */
    const void *forward, *backward;
    /** What outputs show for 0, 1 and so on, in a lane without named states. */
    char *const *labels;
    uint32_t label_count;
    /** If not 0, the values are rows of this length, which go in the middle of a grid of zeroes. */
    uint32_t pattern_width;
} pop_given_lane;

/** A field of an event: `real` for an f32, and otherwise `whole`. An agent is its id, and nobody or
 *  nowhere is -1. */
typedef union {
    int64_t whole;
    double real;
} pop_log_value;

typedef struct {
    uint64_t tick; /**< in a step, the tick that the step leads to */
    uint32_t log;  /**< the part */
    const pop_log_value *values;
} pop_log_entry;

/** Takes an event (log.h), on the thread that runs the simulation. A failure ends the run. */
typedef pop_status pop_listener(void *context, const pop_sim *sim, const pop_log_entry *entry,
                                pop_error *error);

typedef struct {
    uint64_t seed;
    bool reseed;      /**< when resuming a checkpoint: whether `seed` replaces the saved one */
    uint32_t threads; /**< 0 takes pop_cores_available */
    const pop_setting *settings;
    size_t setting_count;
    /** Edges for a graph in place of its generator's, which also set its population's size. It must
     *  outlive the simulation and its copies. */
    const pop_network *network;
    const char *network_graph; /**< which graph; NULL takes the first */
    /** These too must outlive the simulation and its copies. inputs.h makes them from data. */
    const pop_roster *rosters;
    const pop_given_lane *given_lanes;
    size_t roster_count, given_lane_count;
    const pop_map *map; /**< sets the grids' size. It too must outlive them, and may be NULL */
    pop_hook *setup;    /**< runs after the model's own POP_INIT, to set up a given state */
    void *setup_context;
    pop_listener *listener; /**< may be NULL */
    void *listener_context;
    pop_device_kind device;
    uint32_t device_number; /**< in pop_devices_list, from 1; 0 takes the best */
    bool time_phases;       /**< waits for a device after each launch, to time it */
    size_t memory_limit;    /**< in bytes; 0 takes pop_memory_available */
    /** For tests: skip nothing, keep no counts and take every turn singly. Changes no result. */
    bool plain;
    bool eager_threads; /**< for tests: wake every thread, however small the work */
} pop_options;

/** Seed 1, on every core of the CPU, with the model's own defaults. */
POP_API pop_options pop_options_default(void);

/** Builds tick 0. */
POP_API pop_status pop_sim_create(const pop_model *model, const pop_options *options, pop_sim **sim,
                                  pop_error *error);

/** A second simulation that continues exactly as the first would. */
POP_API pop_status pop_sim_copy(pop_sim *sim, pop_sim **copy, pop_error *error);

/** Builds tick 0 again with the first settings and another seed, in the same memory. Also clears a
 *  failure. */
POP_API pop_status pop_sim_reset(pop_sim *sim, uint64_t seed, pop_error *error);
/** Takes NULL. */
POP_API void pop_sim_free(pop_sim *sim);

/** Why the simulation failed, or POP_OK. A rejected edit or an unknown action is no failure. */
POP_API pop_status pop_sim_status(const pop_sim *sim, pop_error *error);

/** Goes on for some ticks, with no statistics. pop_sim_run also follows a schedule. */
POP_API pop_status pop_sim_step(pop_sim *sim, uint64_t ticks, pop_error *error);

/** Changes a live parameter for the next step. A reload parameter is refused. */
POP_API pop_status pop_sim_set(pop_sim *sim, const char *id, const char *value, pop_error *error);

/** The present value of the parameter at `index`, which must exist; `cell` counts through a table,
 *  row by row, and is otherwise 0. */
POP_API double pop_sim_param(const pop_sim *sim, uint32_t index, uint32_t cell);

/** Runs the `nth` declared action. */
POP_API pop_status pop_sim_act(pop_sim *sim, uint32_t nth, pop_error *error);
POP_API pop_status pop_sim_act_named(pop_sim *sim, const char *id, pop_error *error);

/** Fills pop_model_column_count values. NaN means missing; one left unfilled is an error. */
POP_API pop_status pop_sim_stats(pop_sim *sim, double *columns, pop_error *error);

/** Runs the model's POP_PREPARE_VIEW, if it has one. */
POP_API pop_status pop_sim_prepare_view(pop_sim *sim, pop_error *error);

/** Covers the tick, the globals, identities, graphs and every lane but the VIEW lanes. */
POP_API pop_status pop_sim_hash(pop_sim *sim, uint64_t *hash, pop_error *error);

/** Writes the slots of a population's pop_size living agents, in order of id. */
POP_API void pop_sim_slots_by_id(const pop_sim *sim, pop_population population, uint32_t *slots);

/** The first agents of a population, as a roster or a network gave them; otherwise none. */
POP_API pop_roster pop_sim_roster(const pop_sim *sim, pop_population population);

/** The user's words for the values of a lane, from 0, or NULL. */
POP_API char *const *pop_sim_lane_labels(const pop_sim *sim, pop_lane lane, uint32_t *count);

/** Whether the user named the first agents of this population. */
POP_API bool pop_sim_agents_named(const pop_sim *sim, pop_population population);

/** What the user calls this agent, or NULL. */
POP_API const char *pop_sim_agent_name(pop_sim *sim, pop_population population, uint32_t slot);

/** Rises whenever the graph's edges, their lanes or its direction have changed since it was last
 *  asked for. For observers: a step must not depend on it. */
POP_API uint64_t pop_sim_graph_version(pop_sim *sim, pop_graph graph);

/** Its model, its present seed, and the most threads that it uses. */
POP_API const pop_model *pop_sim_model(const pop_sim *sim);
POP_API uint64_t pop_sim_seed(const pop_sim *sim);
POP_API uint32_t pop_sim_threads(const pop_sim *sim);
/** The living agents of all populations, and the members of all cohorts. In a model that has
 *  neither, the cells of its grid. */
POP_API uint64_t pop_sim_population(const pop_sim *sim);
/** The memory that it holds. */
POP_API size_t pop_sim_heap_bytes(const pop_sim *sim);

/* ---- Runs with a schedule ---- */

/** Happens once the state has reached `tick`, before that tick is sampled. Events of one tick keep
 *  their order. A run that resumes another does not repeat those that the other ended with. */
typedef struct {
    uint64_t tick;
    const char *id;
    const char *value; /**< a live parameter's new value, or NULL for an action */
    /** If not NULL, a condition (condition.h): the event then happens once, at the first tick from
     *  `tick` on at which it holds, after that tick's other events. Every tick is tested. */
    const char *when;
} pop_event;

typedef struct {
    uint64_t until;          /**< the last tick */
    const pop_event *events; /**< in any order; those before the present tick are passed over */
    size_t event_count;
    /** A condition that ends the run early, with POP_OK. Every tick is tested, after its events.
     * May be NULL. */
    const char *stop_when;
    /** Called when an event has happened. May be NULL. */
    void (*happened)(void *context, const pop_event *event, uint64_t tick);
    /** Called at the first tick, each multiple of `every` (none if 0) and the last tick, also of a
     *  run that is stopped. It may change `every`. A failure ends the run. May be NULL. */
    pop_status (*sample)(void *context, uint64_t tick, const double *columns, pop_error *error);
    uint64_t every;
    /** For what needs the state and not the statistics, such as saving. Called after any sample: at
     *  the first tick, at each tick that it asks for in `next`, and at the last, where `next` is
     *  NULL. A failure ends the run. May be NULL. */
    pop_status (*visit)(void *context, uint64_t tick, uint64_t *next, pop_error *error);
    void (*progress)(void *context, uint64_t tick); /**< about ten times a second. May be NULL */
    void *context;
    /** Once it is not 0, the run ends at a tick, with POP_ESTOPPED. May be NULL. */
    const volatile sig_atomic_t *stop;
} pop_plan;

/** Refuses an unknown id, a bad value or a reload edit, without building anything. */
POP_API pop_status pop_model_check_events(const pop_model *model, const pop_event *events,
                                          size_t count, pop_error *error);

/** `step_seconds`, if not NULL, gets the time spent in steps alone. */
POP_API pop_status pop_sim_run(pop_sim *sim, const pop_plan *plan, double *step_seconds,
                               pop_error *error);

#endif
