/* Adding cohorts, and counting their members. */
#include "phase/cohorts.h"

#include <inttypes.h>
#include <math.h>

pop_table *pop_cohort_table(pop_sim *sim, uint32_t part) {
    pop_table *table = pop_sim_table(sim, part);
    if (pop_sim_part(sim, part)->kind != POP_COHORTS_PART)
        pop_sim_fail(sim, POP_EMODEL, "%s is not declared with POP_COHORTS",
                     pop_sim_part(sim, part)->id);
    else
        pop_table_bring_home(sim, table, ~0u);
    return pop_failed(sim) ? NULL : table;
}

int64_t pop_cohorts_room(const pop_sim *sim) {
    int64_t room = INT64_MAX;
    for (uint32_t part = 0; part < sim->part_count; part++)
        room -= sim->tables[part].members;
    return room;
}

uint32_t pop_cohorts_add_broods(pop_sim *sim, pop_cohorts cohorts, int64_t broods, int64_t size) {
    pop_table *table = pop_cohort_table(sim, cohorts.part);
    int64_t count = 0;
    if (!table)
        return POP_NONE;
    if (broods < 0 || size < 0)
        pop_sim_fail(sim, POP_EMODEL, "%s cannot gain a negative number of members",
                     table->part->id);
    else if (__builtin_mul_overflow(broods, size, &count) || count > pop_cohorts_room(sim))
        pop_sim_fail(sim, POP_EMODEL,
                     "%s would overflow: a model's cohorts hold at most 2^63 - 1 members; limit "
                     "their growth, or run fewer ticks",
                     table->part->id);
    uint32_t row = pop_list_push(sim, (pop_list){cohorts.part});
    if (row != POP_NONE) {
        pop_cohort_counts(table)[row] = count;
        table->members += count;
    }
    return row;
}

uint32_t pop_cohorts_add(pop_sim *sim, pop_cohorts cohorts, int64_t count) {
    return pop_cohorts_add_broods(sim, cohorts, 1, count);
}

static int64_t hand_over(pop_sim *sim, const pop_table *table, int64_t members) {
    if (!sim->call.columns || members <= (int64_t)1 << 53)
        return members;
    pop_sim_fail(sim, POP_EMODEL,
                 "a statistic would round %" PRId64 " members of %s; count them in POP_STEP into "
                 "an i64 GLOBAL, and report that in larger units",
                 members, table->part->id);
    return 0;
}

int64_t pop_cohorts_total(pop_sim *sim, pop_cohorts cohorts) {
    const pop_table *table = pop_cohort_table(sim, cohorts.part);
    return table ? hand_over(sim, table, table->members) : 0;
}

int64_t pop_cohorts_count(pop_sim *sim, pop_lane lane, int64_t value) {
    const pop_table *table = pop_cohort_table(sim, lane.part);
    if (!table || !pop_lane_expect_matchable(sim, lane, value))
        return 0;
    int64_t members = 0;
    for (uint32_t block = 0; block < pop_table_blocks(table); block++) {
        uint64_t bits[POP_BLOCK_WORDS];
        uint32_t rows[POP_BLOCK_ROWS + POP_LIST_SLACK];
        pop_lane_match_block(sim, lane, value, block, bits);
        for (uint32_t i = sim->loops->list(bits, block * POP_BLOCK_ROWS, rows); i--;)
            members += pop_cohort_counts(table)[rows[i]];
    }
    return hand_over(sim, table, members);
}

double pop_cohorts_mean(pop_sim *sim, pop_lane lane) {
    const pop_table *table = pop_cohort_table(sim, lane.part);
    if (!table)
        return 0;
    double sum = 0;
    for (uint32_t row = 0; row < table->view->rows; row++)
        if (pop_cohort_counts(table)[row])
            sum += (double)pop_cohort_counts(table)[row] * pop_lane_read(sim, lane, row);
    return table->members ? sum / (double)table->members : (double)NAN;
}
