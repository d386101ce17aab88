#include "store/table.h"

#include <string.h>

/* Cohorts grow this way too, but others shorten them unseen, so they get no rows in advance. */
bool pop__prepare_push(pop_sim *sim, pop_list list) {
    enum { IN_ADVANCE = 128 };
    pop_table *table = pop_sim_table(sim, list.part);
    const uint32_t rows = table->view->rows;
    if (!pop_table_may_edit(sim, table) || !pop_table_reserve(sim, table, (uint64_t)rows + 1))
        return false;
    if (table->part->kind != POP_LIST_PART) {
        pop_table_start_last_rows(sim, table, rows, 1, 0);
        return true;
    }
    const uint32_t count =
        table->capacity - rows < IN_ADVANCE ? table->capacity - rows : IN_ADVANCE;
    for (uint32_t lane = 0; lane < table->lane_count; lane++)
        pop_table_fill(table, lane, rows, count, table->initial_bits[lane]);
    table->view->ready = rows + count;
    return true;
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
    pop_table_stamp_rows(sim, table, first, rows - first);
    table->view->rows = table->view->live = rows - count;
    table->view->ready = 0;
}
