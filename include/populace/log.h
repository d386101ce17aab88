/* The events that a model reports with POP_LOG (kernel/declare_log.h).
 *
 * They reach the listener in pop_options in one order, whatever the threads, instruction set or
 * device: that of the model's calls, and within a pass that of the slots. Listening changes no
 * result. Events from POP_STATS and POP_PREPARE_VIEW are dropped. */
#ifndef POPULACE_LOG_H
#define POPULACE_LOG_H

#include <populace/populace.h>

#include <stdio.h>

/** Replaces the listener, or removes it with NULL. A copy of a simulation starts with none. */
POP_API void pop_sim_listen(pop_sim *sim, pop_listener *listener, void *context);

/* ---- As CSV ---- */

typedef struct pop_log_writer pop_log_writer;

/** Writes a header: `tick`, `event`, then the fields of every log, which share the columns of
 *  fields with one name. A field called tick or event is headed `field.tick` or `field.event`. A
 *  model with no log is POP_EINPUT. Free the writer with free. */
POP_API pop_status pop_log_writer_start(FILE *file, const pop_model *model, pop_log_writer **writer,
                                        pop_error *error);

/** A listener whose context is a writer. Agents are written as pop_agents_write gives their ids,
 *  and states by name. A failed write is left for the caller to find with ferror. */
POP_API pop_listener pop_log_write;

/* ---- In memory ---- */

typedef struct pop_log_store pop_log_store;

/** An empty store, to be the context of pop_log_keep. */
POP_API pop_status pop_log_store_create(pop_log_store **store, pop_error *error);

/** Takes NULL. */
POP_API void pop_log_store_free(pop_log_store *store);

/** A listener whose context is a store. */
POP_API pop_listener pop_log_keep;

typedef struct {
    const pop_log_value *values; /**< row by row: the tick, then each field */
    size_t count;
} pop_log_rows;

/** What has been kept of the log that is part `log`. Good until the next event. */
POP_API pop_log_rows pop_log_store_rows(const pop_log_store *store, uint32_t log);

/** Forgets every row, so that a long run can be read in pieces. */
POP_API void pop_log_store_clear(pop_log_store *store);

#endif
