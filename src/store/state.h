/* The inside of a simulation, which every layer above shares. */
#ifndef POP_STORE_STATE_H
#define POP_STORE_STATE_H

#include "base/heap.h"
#include "store/rows.h"

#include <populace/host/lanes.h>
#include <populace/populace.h>

/** How often something has happened in one tick, in one hook. */
typedef struct {
    uint64_t tick, count;
} pop_cursor;

/** A start other than the model's own. `load` fills the tables of an emptied simulation. */
typedef struct {
    void (*load)(pop_sim *sim, const void *context);
    void (*add_users)(void *context, int change); /**< as simulations come and go */
    void *context;
} pop_origin;

enum { POP_MAX_TIMED_PHASES = 96 };

/** See phase_times.h. */
typedef struct {
    pop_phase_time times[POP_MAX_TIMED_PHASES], *open;
    uint32_t count;
    double opened_at, in_phases;
} pop_phase_clock;

/** A 64-bit hash for each of some events. */
typedef struct {
    pop_buffer buffer;
    size_t count;
} pop_marks;

/** An action has an empty value, and a timed event an empty condition. */
enum { POP_AGENDA_ID, POP_AGENDA_VALUE, POP_AGENDA_TICK, POP_AGENDA_WHEN, POP_AGENDA_TEXTS };

struct pop_sim {
    pop__head head;
    const pop_model *model;
    const pop_model_def *def;
    pop_options options; /**< without its settings, and with the number of threads filled in */
    pop_origin origin;
    pop_isa isa;
    const pop_row_loops *loops;
    const uint64_t
        *counting_up; /**< 0 to POP_BLOCK_ROWS - 1: a block's keys, where none are stored */
    struct pop_device *device; /**< NULL on the CPU */
    pop_heap heap;

    /* Each of these arrays has an entry for each part, used if the part is of its kind. */
    uint32_t part_count;
    struct pop_table *tables;
    struct pop_edges *graphs;
    struct pop_pass_memo *passes;
    uint64_t graph_parts; /**< a bit for each graph */
    uint32_t given_graph; /**< the part that takes the options' network */
    /** Set while POP_INIT runs over given lanes: puts back those written after `given_seen`. */
    void (*restore_given)(pop_sim *sim);
    uint64_t given_seen;
    uint64_t *first_newborns; /**< see pop_sim_first_newborn */

    pop_buffer params, first_params, globals;
    uint64_t params_stamp;
    pop_marks triggered; /**< of the conditional events that have happened */
    pop_marks applied;   /**< of the timed events that happened at `applied_tick` */
    uint64_t applied_tick;
    /** The events that the latest plan had still to come, as POP_AGENDA_TEXTS texts each. */
    pop_buffer agenda;
    size_t agenda_bytes;
    float world_width, world_height;

    /* The running hook's part, or part_count between hooks. It is part of every draw's purpose. */
    uint32_t hook;
    bool running, observing, building, has_logs;
    uint32_t borrows;
    pop_call call;

    uint64_t *name_hashes;             /**< of each part, and last of "between hooks" */
    pop_cursor *cursors;               /**< by hook, then part */
    struct pop_named_stream **streams; /**< a list for each hook */
    pop_stream spare_stream;           /**< handed out when memory is short */
    pop_ledger ledger;                 /**< of all streams */

    struct pop_history *histories; /**< a list */
    struct pop_memo *memos;
    pop_buffer block_list; /**< scratch for pop_table_changed_blocks */
    pop_buffer skeleton;   /**< holds the arrays above */
    pop_error error;
    pop_phase_clock phase_clock;
};

static inline const pop_part *pop_sim_part(const pop_sim *sim, uint32_t part) {
    return sim->def->parts[part];
}

static inline bool pop_part_has_rows(const pop_part *part) {
    return part->kind == POP_POPULATION_PART || part->kind == POP_GRAPH_PART ||
           part->kind == POP_LIST_PART || part->kind == POP_GRID_PART ||
           part->kind == POP_COHORTS_PART;
}

/** The tick under which to file what happens now: in a step, the one that the step leads to. */
static inline uint64_t pop_sim_result_tick(const pop_sim *sim) {
    return sim->head.tick +
           (sim->hook < sim->part_count && pop_sim_part(sim, sim->hook)->kind == POP_STEP_PART);
}

/** Marks the simulation failed, unless it already is. Returns false. */
bool pop_sim_fail(pop_sim *sim, pop_status status, const char *format, ...) POP_PRINTF(3);

/** What a POP_FAULT code below POP_FAULT_LANE means. */
const char *pop_fault_text(uint32_t fault);

/** pop_buffer_reserve and pop_heap_admit, failing the simulation. */
bool pop_sim_reserve(pop_sim *sim, pop_buffer *buffer, size_t bytes);
bool pop_sim_admit(pop_sim *sim, size_t more);
bool pop_sim_copy_buffer(pop_sim *sim, pop_buffer *to, const pop_buffer *from);

/** Returns the time until now. A change is newer than it exactly if it is made after this call. */
static inline uint64_t pop_sim_mark_time(pop_sim *sim) {
    return sim->head.clock++;
}

static inline void pop_sim_keep_given(pop_sim *sim) {
    if (__builtin_expect(sim->restore_given != NULL, 0))
        sim->restore_given(sim);
}

/** The threads worth waking for this much work. */
uint32_t pop_sim_workers(const pop_sim *sim, double nanoseconds);

#endif
