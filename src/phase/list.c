#include "store/table.h"

#include <string.h>

uint32_t pop_list_push(pop_sim *sim, pop_list list) {
    pop_table *table = pop_sim_table(sim, list.part);
    uint32_t row = table->view->rows;
    if (!pop_table_may_edit(sim, table) ||
        (row == table->capacity && !pop_table_reserve(sim, table, (uint64_t)row + 1)))
        return POP_NONE;
    table->view->rows = table->view->live = row + 1;
    pop_table_start_row(sim, table, row, 0);
    return row;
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
