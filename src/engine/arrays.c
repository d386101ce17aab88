#include <populace/arrays.h>

#include "base/error.h"
#include "store/lanes.h"

static pop_status bring_home(pop_sim *sim, pop_lane lane, pop_error *error) {
    pop_table_recall_rows(pop_sim_table(sim, lane.part));
    pop_lane_bring_home(sim, lane);
    return pop_sim_status(sim, error);
}

pop_status pop_sim_pin_lane(pop_sim *sim, pop_lane lane, pop_pinned *pinned, pop_error *error) {
    const pop_table *table = pop_sim_table(sim, lane.part);
    const pop_buffer *buffer = &table->lanes[lane.index].buffer;
    *pinned = (pop_pinned){0};
    pop_status status = bring_home(sim, lane, error);
    if (status || !table->view->rows)
        return status;
    pop_pin *pin = pop_buffer_pin(&sim->heap, buffer);
    if (!pin)
        return pop_error_no_memory(error);
    *pinned = (pop_pinned){buffer->data, table->view->rows, pin};
    return POP_OK;
}

pop_status pop_sim_unshare(pop_sim *sim, pop_error *error) {
    pop_status status = POP_OK;
    for (pop_table *table = sim->tables; table < sim->tables + sim->part_count; table++)
        for (uint32_t lane = 0; lane < table->lane_count && !status; lane++) {
            if (table->borrowed >> lane & 1)
                continue;
            status = pop_buffer_unshare(&sim->heap, &table->lanes[lane].buffer, error);
            table->view->lanes[lane] = table->lanes[lane].buffer.data;
        }
    return status;
}

void pop_unpin(pop_pin *pin) {
    if (pin)
        pop_buffer_unpin(pin);
}

pop_status pop_sim_write_lane(pop_sim *sim, pop_lane lane, const void *values, uint32_t count,
                              pop_error *error) {
    const pop_table *table = pop_sim_table(sim, lane.part);
    const char *table_id = table->part->id, *id = pop_sim_lane_def(sim, lane)->id;
    pop_status status = bring_home(sim, lane, error);
    double unfit;
    if (status)
        return status;
    if (count != table->view->rows)
        return pop_error_set(error, POP_EINPUT, "%s has %u rows, not %u", table_id,
                             table->view->rows, count);
    const char *obstacle = pop_lane_obstacle(sim, lane);
    if (obstacle)
        return pop_error_set(error, POP_EINPUT, "%s_%s %s", table_id, id, obstacle);
    if (pop_lane_find_unfit(lane, values, count, &unfit) ||
        pop_lane_find_astray(sim, lane, values, count, &unfit))
        return pop_error_set(error, POP_EINPUT, "%s_%s cannot hold %.10g", table_id, id, unfit);
    size_t block_bytes = (size_t)POP_BLOCK_ROWS * pop_type_size(lane.type);
    for (uint32_t block = 0; block < pop_table_blocks(table); block++)
        pop_lane_replace_block(sim, lane, block, (const char *)values + block * block_bytes);
    return POP_OK;
}

bool pop_sim_slots_are_ids(const pop_sim *sim, pop_population population) {
    const pop_table *table = pop_sim_table(sim, population.part);
    pop_table_recall_rows(table);
    return !table->view->alive && !table->view->ids;
}

void pop_sim_ids(const pop_sim *sim, pop_population population, int64_t *ids) {
    const pop_table *table = pop_sim_table(sim, population.part);
    pop_table_recall_rows(table);
    for (uint32_t slot = 0, slots = pop_slots(sim, population); slot < slots; slot++)
        ids[slot] = pop__holds(table->view, slot) ? (int64_t)pop_table_id(table, slot) : -1;
}
