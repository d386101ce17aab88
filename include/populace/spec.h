/* A study as a user states it (docs/studies.md): one tree, from YAML, JSON or options. */
#ifndef POPULACE_SPEC_H
#define POPULACE_SPEC_H

#include <populace/scenario.h>

typedef struct pop_spec pop_spec;

/** A specification with no keys. */
POP_API pop_status pop_spec_create(pop_spec **spec, pop_error *error);

/** Reads a YAML file, whose paths are relative to its own folder. */
POP_API pop_status pop_spec_read(const char *path, pop_spec **spec, pop_error *error);

/** Reads JSON of the same shape, whose paths are relative to the working folder. */
POP_API pop_status pop_spec_parse(const char *json, pop_spec **spec, pop_error *error);

/** Takes NULL. */
POP_API void pop_spec_free(pop_spec *spec);

/** The keys that a command line offers beside the scenario's, or NULL past the last. */
POP_API const pop_scenario_key *pop_spec_key_at(size_t index);

/** Copies in an option: one of those keys, a scenario's, or "model". It replaces what a file gave,
 *  or joins it if the key repeats. A path is relative to the working folder. */
POP_API pop_status pop_spec_add(pop_spec *spec, const char *key, const char *value,
                                pop_error *error);

/** What to give pop_model_open, or NULL if no model is named. It stays the specification's. */
POP_API const char *pop_spec_model(const pop_spec *spec);

#endif
