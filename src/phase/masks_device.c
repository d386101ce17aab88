/* Marks, and births and deaths in bulk. A prefix sum gives each death its place among the free
 * slots, and each newborn its parent. */
#include "phase/births_shared.h"
#include "phase/crowd_device.h"
#include "phase/population.h"
#include "store/lanes.h"

#define PROGRAM "phase/masks.cl"

void pop_device_mark(pop_sim *sim, pop_lane mask, float chance, const pop_lane *chances,
                     pop_words key, pop_words lead_key) {
    pop_row_test living = pop_device_row_test(sim, mask, true, 0);
    uint64_t own_chances = chances ? pop_device_lane(sim, *chances, POP_READS) : 0;
    POP_LAUNCH_WITH(sim, PROGRAM, "mark", living.rows, living, pop_float_to_bits(chance),
                    own_chances, pop_words_joined(key), pop_words_joined(lead_key),
                    pop_device_lane(sim, mask, POP_WRITES));
}

/* Leaves in `sums` how many matches, or how much of the lane, come before each row. Returns the
 * total. */
static uint64_t add_up(pop_sim *sim, pop_row_test test, bool matching, uint64_t *sums) {
    uint32_t total[2] = {0, 0};
    *sums = pop_device_words(sim, 0, test.rows);
    uint64_t end = *sums + test.rows * sizeof *total;
    POP_LAUNCH_WITH(sim, PROGRAM, "weigh_rows", test.rows, test, matching, *sums);
    pop_device_prefix_sum(sim, *sums, test.rows);
    bool may_wrap = !matching && (uint64_t)test.rows << 8 * test.size > UINT32_MAX;
    if (may_wrap) {
        pop_device_fill(sim, end + sizeof *total, 0, sizeof *total, 1);
        POP_LAUNCH(sim, PROGRAM, "count_wraps", test.rows, test.rows, *sums);
    }
    pop_device_download(sim, total, end, may_wrap ? sizeof total : sizeof *total);
    return pop_failed(sim) ? 0 : (uint64_t)total[1] << 32 | total[0];
}

uint32_t pop_device_retire_where(pop_sim *sim, pop_lane lane, int64_t value) {
    pop_table *table = pop_sim_table(sim, lane.part);
    uint64_t sums;
    uint32_t rows = table->view->rows,
             dying =
                 (uint32_t)add_up(sim, pop_device_row_test(sim, lane, false, value), true, &sums);
    if (!dying || !pop_population_store_identities(sim, table))
        return 0;
    pop_device_identities columns = pop_device_edit_rows(sim, lane.part, rows);
    table->view->live -= dying;
    table->unordered = true;
    POP_LAUNCH(sim, PROGRAM, "retire_rows", rows, rows, sums, columns.extras[POP_ALIVE],
               columns.extras[POP_ORDER] + table->view->live * sizeof(uint32_t));
    return dying;
}

static uint64_t post_lanes(pop_sim *sim, uint32_t from, uint32_t into,
                           const pop_heritage *heritage) {
    const pop_table *table = pop_sim_table(sim, into);
    pop_newborn_lane lanes[POP_MAX_LANES];
    for (uint32_t i = 0; i < table->lane_count; i++) {
        uint32_t source = heritage->sources[i];
        lanes[i] =
            (pop_newborn_lane){.bits = (uint64_t)heritage->bits[i], .size = table->lanes[i].width};
        lanes[i].values = pop_device_lane(sim, pop_lane_handle(sim->def, into, i), POP_WRITES);
        if (source != POP_NONE)
            lanes[i].source =
                pop_device_lane(sim, pop_lane_handle(sim->def, from, source), POP_READS);
    }
    return pop_device_post(sim, table->lanes, lanes, table->lane_count * sizeof *lanes);
}

uint32_t pop_device_spawn_where(pop_sim *sim, pop_lane litter, uint32_t into,
                                const pop_heritage *heritage) {
    pop_table *parents = pop_sim_table(sim, litter.part), *table = pop_sim_table(sim, into);
    uint64_t sums;
    uint32_t parent_rows = parents->view->rows;
    uint64_t total = add_up(sim, pop_device_row_test(sim, litter, false, 0), false, &sums);
    if (!total || !pop_population_expect_births(sim, parents, table, total))
        return 0;
    uint32_t born = (uint32_t)total;
    pop_device_identities young = pop_device_edit_rows(sim, into, table->view->live + born);
    pop_device_identities old = pop_device_edit_rows(sim, litter.part, parent_rows);
    uint64_t lanes = post_lanes(sim, litter.part, into, heritage);
    POP_LAUNCH(sim, PROGRAM, "bear_children", born, born, sums, parent_rows, old.extras[POP_KEYS],
               old.extras[POP_CHILDREN], heritage->lineage, table->view->live, table->view->rows,
               table->next_id, young.extras[POP_ORDER], young.extras[POP_IDS],
               young.extras[POP_KEYS], young.extras[POP_ALIVE], young.extras[POP_CHILDREN], lanes,
               table->lane_count);
    POP_LAUNCH(sim, PROGRAM, "spend_litters", parent_rows, parent_rows, sums,
               old.extras[POP_CHILDREN], pop_device_lane(sim, litter, POP_WRITES),
               pop_type_size(litter.type));
    pop_population_add_born(table, born);
    return born;
}
