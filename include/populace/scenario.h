/* A run as a user states it: settings, a schedule and input files, in the words of the command
 * line. Every front end goes through it, so each takes the same inputs in the same forms.
 *
 * Create it, add entries, bind it to a model, read its files, and build any number of runs. */
#ifndef POPULACE_SCENARIO_H
#define POPULACE_SCENARIO_H

#include <populace/populace.h>

typedef struct pop_scenario pop_scenario;

typedef struct {
    const char *name; /**< the command line's option without its dashes, such as "set" */
    const char *form; /**< of its value, such as "ID=FILE"; NULL for a switch, whose value is "" */
    const char *help;
    bool repeats; /**< whether it may be given more than once */
    /** Whether the value names a file: all of it or, if the form has "=", what follows that. */
    bool names_file;
} pop_scenario_key;

/** The keys that entries may have, or NULL past the last. */
POP_API const pop_scenario_key *pop_scenario_key_at(size_t index);

typedef struct {
    const pop_scenario_key *key;
    const char *value;
    const char *file; /**< the part of the value that names a file, or NULL */
} pop_scenario_entry;

/** A scenario with no entries. */
POP_API pop_status pop_scenario_create(pop_scenario **scenario, pop_error *error);

/** Free its simulations first. Takes NULL. */
POP_API void pop_scenario_free(pop_scenario *scenario);

/** Copies an entry in, before the scenario is bound. Refuses an unknown key, a value that is not of
 *  the key's form, and a second entry of a key that does not repeat. */
POP_API pop_status pop_scenario_add(pop_scenario *scenario, const char *key, const char *value,
                                    pop_error *error);

/** The entries in the order given, or NULL past the last. Adding them to a new scenario, in any
 *  process, makes an equal one. */
POP_API const pop_scenario_entry *pop_scenario_entry_at(const pop_scenario *scenario, size_t index);

/** A network in memory, in place of the file of `network`, for a scenario that has not been read.
 *  It must outlive the scenario. It is no entry, so it does not reach an equal scenario. */
POP_API pop_status pop_scenario_give_network(pop_scenario *scenario, const pop_network *network,
                                             pop_error *error);

/** Refuses every id, value and condition that would fail later, and reads the small files that give
 *  parameters their values. It is quick. The model must outlive the scenario. */
POP_API pop_status pop_scenario_bind(pop_scenario *scenario, const pop_model *model,
                                     pop_error *error);

/** The most threads that reading may use. The default, 0, is one for each available core. */
POP_API void pop_scenario_use_threads(pop_scenario *scenario, uint32_t threads);

/** Reads the data files of a bound scenario, once, however often it is called. */
POP_API pop_status pop_scenario_read(pop_scenario *scenario, pop_error *error);

/** What was read, dropped and unmatched: whole lines, or "". */
POP_API const char *pop_scenario_report(const pop_scenario *scenario);

/** Fills in the settings and the data, which stay the scenario's. Leaves the seed, the threads and
 *  the device alone. */
POP_API void pop_scenario_fill_options(const pop_scenario *scenario, pop_options *options);

/** Fills in the events and the stop condition, which stay the scenario's. Reading adds the events
 *  that a checkpoint had still to come. */
POP_API void pop_scenario_fill_plan(const pop_scenario *scenario, pop_plan *plan);

/** Builds a run of a scenario that has been read. `options` gives the seed, the threads and the
 *  device. Its settings follow the scenario's, and so win. With the key "resume" it is
 *  pop_sim_resume, which pop_scenario_fill_options cannot stand in for. */
POP_API pop_status pop_scenario_build(const pop_scenario *scenario, const pop_options *options,
                                      pop_sim **sim, pop_error *error);

#endif
