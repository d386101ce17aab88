/* The part of a frame that is text, and needs the simulation: the selection and cohorts' tables. */
#ifndef POP_APP_READOUT_H
#define POP_APP_READOUT_H

#include <populace/view.h>

#include <jansson.h>

/** Zeroed, it is nothing. */
typedef struct {
    enum { POP_SELECTS_NOTHING, POP_SELECTS_AGENT, POP_SELECTS_CELL } kind;
    uint32_t part, row; /**< POP_NONE for an agent that was not found */
    uint64_t id;        /**< tells an agent from a later one in its slot */
} pop_selection;

/** These take the commands "pick" and "select". */
pop_selection pop_selection_pick(pop_sim *sim, const pop_snapshot *snapshot, const json_t *command);
pop_selection pop_selection_find(pop_sim *sim, const json_t *command);

/** {selection, cohorts: [layer, ...]}, for a snapshot that has just been refreshed. */
json_t *pop_readout_make(pop_sim *sim, const pop_snapshot *snapshot,
                         const pop_selection *selection);

#endif
