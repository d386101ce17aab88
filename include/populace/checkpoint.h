/* Saving a simulation, and going on from it bit for bit (docs/checkpoints.md).
 *
 * A checkpoint holds state and no code, so resuming takes the model as well. */
#ifndef POPULACE_CHECKPOINT_H
#define POPULACE_CHECKPOINT_H

#include <populace/populace.h>

/** Of what this release writes. It reads every version up to this one. */
#define POP_CHECKPOINT_VERSION 1

/** Replaces the file whole or not at all, and has it on the disk before returning. "-" is standard
 *  output. Saving changes nothing in the run, and a failure to save does not fail it. */
POP_API pop_status pop_sim_save(pop_sim *sim, const char *path, pop_error *error);

/** The same bytes in memory, which the caller gives to pop_checkpoint_bytes_free. */
POP_API pop_status pop_sim_save_bytes(pop_sim *sim, void **bytes, size_t *size, pop_error *error);
POP_API void pop_checkpoint_bytes_free(void *bytes);

/** A checkpoint in memory, still compressed. It is read-only, so threads may share it. */
typedef struct pop_checkpoint pop_checkpoint;

/** Whether this is a regular file that starts as a checkpoint does. */
POP_API bool pop_checkpoint_recognise(const char *path);

/** Reads a whole file or pipe, which may then be replaced. One that is cut short, corrupt, of a
 *  later version or no checkpoint is POP_EINPUT. */
POP_API pop_status pop_checkpoint_read(const char *path, pop_checkpoint **checkpoint,
                                       pop_error *error);

/** The same from bytes, which it copies. */
POP_API pop_status pop_checkpoint_from_bytes(const void *bytes, size_t size,
                                             pop_checkpoint **checkpoint, pop_error *error);

/** Free the simulations that were resumed from it, and their copies, first. Takes NULL. */
POP_API void pop_checkpoint_free(pop_checkpoint *checkpoint);

typedef struct {
    const char *id;
    const char *kind; /**< "population", "graph", "list", "grid" or "cohorts" */
    uint32_t living;  /**< agents, edges, cells or rows */
    uint32_t lane_count;
    const char *const *lanes;
} pop_saved_table;

typedef struct {
    uint32_t version;
    const char *model; /**< its id */
    uint64_t tick, seed;
    uint64_t file_bytes, state_bytes; /**< compressed, and not */
    uint32_t param_count, table_count;
    const pop_setting *params;
    const pop_saved_table *tables;
} pop_checkpoint_info;

/** Lasts as long as the checkpoint. */
POP_API const pop_checkpoint_info *pop_checkpoint_describe(const pop_checkpoint *checkpoint);

/** Builds a simulation in the saved state. The checkpoint must outlive it and its copies.
 *
 *  `options` gives the threads, the device and the limits. Its settings are new values for live
 *  parameters; one that would change a reload parameter is refused. The saved seed holds unless
 *  `reseed` is set. POP_INIT does not run, and a `setup` is refused. The network, rosters, lanes
 *  and map may be left out, or else must be those that the saved run was given.
 *  pop_sim_reset comes back to this state, with the seed that it is given for the future.
 *
 *  The events that were still to come are for the caller's plan; a scenario puts them there.
 *
 *  A parameter that the model has gained takes its default. Any other change to the parameters,
 *  globals, tables or lanes but their order, and contents that no run could have had, are
 *  POP_EINPUT. */
POP_API pop_status pop_sim_resume(const pop_model *model, const pop_checkpoint *checkpoint,
                                  const pop_options *options, pop_sim **sim, pop_error *error);

#endif
