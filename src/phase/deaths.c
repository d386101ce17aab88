/* pop_retire_where. */
#include "base/parallel.h"
#include "phase/crowd_device.h"
#include "phase/evictions.h"
#include "phase/population.h"
#include "phase/selection.h"
#include "store/phase_times.h"

#include <string.h>

typedef struct {
    const pop_selection *dying;
    const pop_table *table;
} deaths;

static void retire_blocks(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const deaths *job = context;
    uint8_t *alive = job->table->view->alive;
    uint32_t *freed = (uint32_t *)pop_table_extra(job->table, POP_ORDER) + job->table->view->live;
    uint32_t slots[POP_LISTED_ROWS];
    for (uint32_t nth = first; nth < end; nth++) {
        uint32_t count = pop_selection_list(job->dying, nth, slots);
        memcpy(freed + pop_selection_block(job->dying, nth).before, slots, count * sizeof *slots);
        for (uint32_t i = 0; i < count; i++)
            alive[slots[i]] = 0;
        pop_table_stamp_row(job->dying->sim, job->table, slots[0]);
    }
}

/* Each waits in a ring while its edges are fetched. */
static void detach(pop_sim *sim, pop_population population, const pop_selection *dying) {
    const pop_table *table = pop_sim_table(sim, population.part);
    uint32_t slots[POP_LISTED_ROWS], waiting[POP_PREFETCH_LEAD], hinted = 0, done = 0;
    for (uint32_t nth = dying->busy_count; nth--;)
        for (uint32_t i = pop_selection_list(dying, nth, slots); i--;) {
            if (hinted - done == POP_PREFETCH_LEAD)
                pop_population_detach(sim, table, waiting[done++ % POP_PREFETCH_LEAD]);
            pop_prefetch(sim, population, waiting[hinted++ % POP_PREFETCH_LEAD] = slots[i]);
        }
    while (done < hinted)
        pop_population_detach(sim, table, waiting[done++ % POP_PREFETCH_LEAD]);
}

static uint32_t retire_on_host(pop_sim *sim, pop_lane lane, int64_t value) {
    pop_table *table = pop_sim_table(sim, lane.part);
    if (!pop_table_may_edit(sim, table))
        return 0;
    const pop_selection *dying = pop_select(sim, lane, POP_SELECT_EQUAL, value, 0);
    if (!dying || !dying->total || !pop_population_store_identities(sim, table))
        return 0;
    if (table->graphs)
        detach(sim, (pop_population){lane.part}, dying);
    table->view->live -= dying->total;
    table->unordered = true;
    uint32_t workers = pop_sim_workers(sim, 1.5 * dying->total + 20.0 * dying->busy_count);
    pop_parallel_for(workers, dying->busy_count, 32, retire_blocks, &(deaths){dying, table});
    return dying->total;
}

uint32_t pop_retire_where(pop_sim *sim, pop_lane lane, int64_t value) {
    POP_TIME_PHASE(sim, "retire_where");
    pop_table *table = pop_sim_table(sim, lane.part);
    if (table->part->kind != POP_POPULATION_PART)
        pop_sim_fail(sim, POP_EMODEL,
                     "pop_retire_where takes a lane of a population, and %s is none",
                     table->part->id);
    if (!pop_lane_expect_matchable(sim, lane, value) || !pop_table_expect_editable(sim, table))
        return 0;
    uint32_t dead = pop_device_takes_rows(sim, table) ? pop_device_retire_where(sim, lane, value)
                                                      : retire_on_host(sim, lane, value);
    if (dead && table->is_place) {
        pop_evictions_defer(sim, lane.part);
        pop_evictions_settle(sim, lane.part);
    }
    return dead;
}
