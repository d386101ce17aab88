/* What the package needs in C beside the public headers. Every header of this folder reaches
 * Python as they do. */
#ifndef POP_PYTHON_SUPPORT_H
#define POP_PYTHON_SUPPORT_H

#include <populace/populace.h>

/** Compiles and loads a model's text. `name` is for messages, and `folder`, which is absolute or
 *  NULL, for its #include "...". */
pop_status python_model_compile(const char *text, const char *name, const char *folder,
                                const pop_model_options *options, pop_model **model,
                                pop_error *error);

/** Between references to a population's agents and their slots, with POP_NONE for nobody. */
void python_follow_references(const pop_sim *sim, pop_population population,
                              const int64_t *references, uint32_t *slots, size_t count);
void python_make_references(const pop_sim *sim, pop_population population, const uint32_t *slots,
                            int64_t *references, size_t count);

/** pop_history_read with references as a log has them: an agent's id, or -1 for nobody. */
void python_history_read(const pop_sim *sim, pop_lane lane, uint32_t nth, pop_past_value *values);

/** A run's samples, gathered without the interpreter's lock. Starts zeroed but for `width`. */
typedef struct {
    size_t width, count, capacity;
    uint64_t *ticks;
    double *values; /**< `width` for each tick */
} python_series;

/** A plan's `sample`, whose context is a python_series. A run that goes on from another adds no
 *  second row for the tick that they share. */
pop_status python_series_add(void *context, uint64_t tick, const double *columns, pop_error *error);
void python_series_free(python_series *series);

/** A plan's `progress`, which lets the interpreter run its signal handlers. (_interrupts.py) */
extern void python_progress(void *context, uint64_t tick);

/** The same for a crew. */
extern void python_heartbeat(void *context);

#endif
