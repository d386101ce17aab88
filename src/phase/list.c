#include "store/table.h"

#include <string.h>

static inline uint32_t push(pop_sim *sim, const pop_table *table) {
    uint32_t row = table->view->rows;
    table->view->rows = table->view->live = row + 1;
    pop_table_start_last_rows(sim, table, row, 1, 0);
    return row;
}

/* Kept apart, so that the usual case saves no registers. */
__attribute__((noinline)) static uint32_t prepare_and_push(pop_sim *sim, pop_table *table) {
    return pop_table_may_edit(sim, table) &&
                   pop_table_reserve(sim, table, (uint64_t)table->view->rows + 1)
               ? push(sim, table)
               : POP_NONE;
}

uint32_t pop_list_push(pop_sim *sim, pop_list list) {
    pop_table *table = pop_sim_table(sim, list.part);
    return pop_table_is_editable(sim, table) && table->view->rows < table->capacity
               ? push(sim, table)
               : prepare_and_push(sim, table);
}

void pop_list_remove(pop_sim *sim, pop_list list, uint32_t first, uint32_t count) {
    pop_table *table = pop_sim_table(sim, list.part);
    uint32_t rows = table->view->rows;
    if (!count || !pop_table_may_edit(sim, table))
        return;
    if (first >= rows || count > rows - first) {
        pop_table_refuse_row(sim, table, first >= rows ? first : rows);
        return;
    }
    for (uint32_t lane = 0; lane < table->lane_count; lane++)
        memmove(pop_table_at(table, lane, first), pop_table_at(table, lane, first + count),
                (size_t)(rows - first - count) * table->lanes[lane].width);
    for (uint32_t block = first / POP_BLOCK_ROWS; block < pop_table_blocks(table); block++)
        pop_table_stamp_row(sim, table, block * POP_BLOCK_ROWS);
    table->view->rows = table->view->live = rows - count;
}
