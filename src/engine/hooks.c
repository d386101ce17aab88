/* Everything that runs a model's serial code: steps, actions, statistics and views. */
#include "engine/hooks.h"

#include "base/error.h"
#include "base/parallel.h"
#include "device/device.h"
#include "engine/model.h"
#include "space/graph.h"
#include "store/lanes.h"
#include "store/phase_times.h"
#include "store/random.h"

#include <math.h>
#include <string.h>

static void report_draw_fault(pop_sim *sim) {
    pop_sim_fail(sim, POP_EMODEL, "%s", pop_fault_text(sim->ledger.fault));
}

static inline void call(pop_sim *sim, uint32_t hook, pop_hook *function, void *context) {
    if (pop_failed(sim) || (sim->borrows && !pop_sim_expect_no_borrows(sim, "the model runs")))
        return;
    uint32_t outer = sim->hook;
    sim->hook = hook;
    sim->running = true;
    sim->call.context = context;
    pop_status status = function(sim, &sim->call);
    if (status)
        pop_sim_fail(sim, status, "it returned a failure");
    if (sim->ledger.fault)
        report_draw_fault(sim);
    if (sim->borrows)
        pop_sim_release_all(sim);
    for (uint64_t graphs = sim->graph_parts; graphs && !pop_failed(sim); graphs &= graphs - 1) {
        pop_edges *edges = &sim->graphs[__builtin_ctzll(graphs)];
        if (sim->building ? edges->stale > 0 : pop_edges_wasteful(edges))
            pop_edges_repack(sim, edges);
    }
    sim->running = false;
    sim->hook = outer;
}

void pop_sim_call(pop_sim *sim, uint32_t hook, pop_hook *function, void *context) {
    call(sim, hook, function, context);
}

static bool expect_idle(pop_sim *sim) {
    return !sim->running ||
           pop_sim_fail(sim, POP_EMODEL, "a hook cannot step, edit or sample its own simulation");
}

static void call_part(pop_sim *sim, uint32_t part) {
    if (expect_idle(sim))
        pop_sim_call(sim, part, pop_sim_part(sim, part)->hook, pop_sim_part(sim, part)->context);
    if (sim->device)
        pop_device_finish(sim);
}

pop_status pop_sim_status(const pop_sim *sim, pop_error *error) {
    if (sim->head.status && error)
        *error = sim->error;
    return sim->head.status;
}

void pop_sim_advance(pop_sim *sim, uint64_t ticks, const volatile sig_atomic_t *stop) {
    const pop_part *step = pop_sim_part(sim, sim->model->step);
    expect_idle(sim);
    bool timed = sim->options.time_phases;
    uint64_t first = sim->head.tick;
    double start = timed ? pop_seconds() : 0;
    if (timed)
        sim->phase_clock.in_phases = 0;
    for (; ticks && !(stop && *stop); ticks--) {
        call(sim, sim->model->step, step->hook, step->context);
        if (pop_failed(sim))
            break;
        sim->head.tick++;
        if (pop_sim_has_timeline(sim))
            pop_edges_follow_timeline(sim);
    }
    if (sim->device)
        pop_device_finish(sim);
    if (timed)
        pop_phases_add_steps(sim, sim->head.tick - first, pop_seconds() - start);
}

pop_status pop_sim_step(pop_sim *sim, uint64_t ticks, pop_error *error) {
    pop_sim_advance(sim, ticks, NULL);
    return pop_sim_status(sim, error);
}

pop_status pop_sim_set(pop_sim *sim, const char *id, const char *value, pop_error *error) {
    if (!expect_idle(sim) || pop_failed(sim))
        return pop_sim_status(sim, error);
    sim->params_stamp = sim->head.clock;
    return pop_params_set(sim->model, sim->params.data, (pop_setting){id, value}, true, error);
}

pop_status pop_sim_act(pop_sim *sim, uint32_t nth, pop_error *error) {
    uint32_t part = pop_model_part(sim->model, POP_ACTION_PART, nth);
    if (part == POP_NONE)
        return pop_error_set(error, POP_EINPUT, "%s has no action at index %u", sim->def->id, nth);
    call_part(sim, part);
    return pop_sim_status(sim, error);
}

pop_status pop_sim_act_named(pop_sim *sim, const char *id, pop_error *error) {
    uint32_t part;
    if (pop_model_find_part(sim->model, POP_ACTION_PART, id, &part, error))
        return POP_EINPUT;
    call_part(sim, part);
    return pop_sim_status(sim, error);
}

static void set_observing(pop_sim *sim, bool observing) {
    sim->observing = observing;
    for (uint32_t part = 0; part < sim->part_count; part++)
        if (sim->tables[part].view)
            pop_table_update_access(sim, &sim->tables[part]);
}

/* An observer's draws start afresh, so that what it shows does not depend on how often it ran. */
static void observe(pop_sim *sim, uint32_t part) {
    if (part == POP_NONE || !expect_idle(sim))
        return;
    pop_random_rewind(sim, part);
    set_observing(sim, true);
    call_part(sim, part);
    set_observing(sim, false);
}

pop_status pop_sim_prepare_view(pop_sim *sim, pop_error *error) {
    observe(sim, sim->model->view);
    return pop_sim_status(sim, error);
}

/* A NaN that no arithmetic makes, which tells a column left unfilled from a missing value. */
static const uint64_t unfilled = 0x7FF8706F70756C61;

static void finish_columns(pop_sim *sim, double *columns) {
    const pop_part *part = pop_sim_part(sim, sim->model->stats);
    double *column = columns;
    for (uint32_t i = 0; i < part->stat_count; column += pop_stat_columns(&part->stats[i++]))
        if (part->stats[i].kind == POP_VECTOR)
            column[2] = sqrt(column[0] * column[0] + column[1] * column[1]);
    for (uint32_t i = 0; i < sim->model->column_count; i++) {
        uint64_t bits;
        memcpy(&bits, &columns[i], sizeof bits);
        if (bits == unfilled)
            pop_sim_fail(sim, POP_EMODEL, "POP_STATS did not fill the statistic %s",
                         sim->model->column_names[i]);
    }
}

pop_status pop_sim_stats(pop_sim *sim, double *columns, pop_error *error) {
    if (sim->model->stats == POP_NONE)
        return pop_sim_status(sim, error);
    POP_TIME_PHASE(sim, "statistics");
    for (uint32_t i = 0; i < sim->model->column_count; i++)
        memcpy(&columns[i], &unfilled, sizeof unfilled);
    sim->call.columns = columns;
    observe(sim, sim->model->stats);
    sim->call.columns = NULL;
    finish_columns(sim, columns);
    return pop_sim_status(sim, error);
}
