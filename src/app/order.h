/* What a worker makes of a pop_build_order: the model, and its scenario with the page's edits. */
#ifndef POP_APP_ORDER_H
#define POP_APP_ORDER_H

#include "app/channel.h"

#include <populace/scenario.h>

typedef struct {
    const pop_build_order *fixed;
    const char *name;
    const pop_model *model;
    json_t *dropped;        /**< why, for each edit that no longer fits the model */
    pop_scenario *scenario; /**< not yet bound */
} pop_order;

/** `brought` is the worker's own model, or NULL. The order points into the message. The model is
 *  never closed; the rest is the caller's. */
pop_status pop_order_take(pop_order *order, const pop_message *message, const pop_model *brought,
                          pop_error *error);

/* ---- opened.c: a study's run, as the reader's answer to "study.open" describes it ---- */

/** Opens `name`, unless `*model` has been brought. Unless it has the hash that the study recorded,
 *  it is refused before any of its code has run. */
pop_status pop_opened_check_model(const json_t *opened, const char *name, pop_isa isa,
                                  const pop_model **model, pop_error *error);

/** The run's scenario. Each file in it has the recorded hash, and is where the study had it, or in
 *  the study's folder, or one of those in `given`. */
pop_status pop_opened_scenario(const json_t *opened, const pop_scenario *given,
                               pop_scenario **scenario, pop_error *error);

#endif
