/* The part of drawing that needs the simulation, and so takes time from it. */
#include "app/painter.h"

#include "base/parallel.h"

#include <math.h>

#define FRAME_SECONDS (1 / 60.0)
/* The most of its time that a run at full speed gives to the layout and to snapshots. A budget past
 * the usual one is the user's own choice, and comes on top. */
#define SHARE_FOR_SHOW 0.06
#define USUAL_LAYOUT_SECONDS 0.004
#define GUESSED_NODE_SECONDS 2e-7

/* An iteration on a large graph costs more than the budget, so a playing run saves up for it. */
static pop_status move_layout(pop_work *work, pop_error *error) {
    double budget = work->pacing.layout_seconds, start = pop_seconds();
    if (work->iteration_seconds == 0)
        work->iteration_seconds = GUESSED_NODE_SECONDS * (double)pop_sim_population(work->sim);
    work->layout_credit += budget;
    if (work->playing && work->layout_credit < work->iteration_seconds)
        return POP_OK;
    uint32_t iterations;
    pop_status status = pop_layout_run_for(work->layout, budget, &iterations, error);
    double spent = pop_seconds() - start;
    work->iteration_seconds = iterations ? spent / iterations : 0;
    work->layout_credit = work->playing ? fmin(work->layout_credit - spent, budget) : 0;
    return status;
}

pop_status pop_work_show(pop_work *work, double *now, double *wake_at, pop_error *error) {
    bool lays_out =
        work->layout && work->pacing.layout && (work->playing || work->pacing.layout_while_paused);
    if (!(work->unpainted || lays_out) || !pop_painter_is_hungry(work->painter))
        return POP_OK;
    double due_at = work->playing ? work->paint_at : work->painted_at + FRAME_SECONDS;
    if (*now < due_at) {
        *wake_at = due_at < *wake_at ? due_at : *wake_at;
        return POP_OK;
    }
    if (!pop_painter_borrow(work->painter))
        return POP_OK;
    work->painted_at = *now;
    bool flat_out = work->pacing.rate == 0 || work->due_at < *now;
    pop_status status = lays_out ? move_layout(work, error) : POP_OK;
    double start = pop_seconds();
    pop_snapshot *snapshot = pop_painter_snapshot(work->painter);
    if (status || (status = pop_snapshot_refresh(snapshot, work->layout, error)))
        return status;
    pop_painter_return(work->painter, pop_readout_make(work->sim, snapshot, &work->selection));
    *now = pop_seconds();
    double cost =
        *now - start + (lays_out ? fmin(work->pacing.layout_seconds, USUAL_LAYOUT_SECONDS) : 0);
    work->paint_at = work->painted_at + fmax(flat_out ? cost / SHARE_FOR_SHOW : 0, FRAME_SECONDS);
    work->unpainted = false;
    return pop_sim_status(work->sim, error);
}
