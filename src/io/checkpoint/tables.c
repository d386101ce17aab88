/* Lanes and identities. A retired row is saved as zeroes, since its leftovers are no state. */
#include "io/checkpoint/checkpoint.h"

#include "base/error.h"
#include "phase/cohorts.h"
#include "phase/population.h"

#include <populace/kernel/references.h>

#include <inttypes.h>
#include <string.h>

static const struct {
    pop_extra extra;
    const char *name;
} identities[] = {
    {POP_ORDER, "order"}, {POP_IDS, "ids"}, {POP_KEYS, "keys"}, {POP_CHILDREN, "children"}};

enum { IDENTITY_COUNT = sizeof identities / sizeof *identities };

void pop_save_table(pop_archive_writer *writer, const pop_table *table) {
    const char *id = table->part->id;
    const pop__view *view = table->view;
    pop_table_order(table);
    const uint8_t *kept = view->live < view->rows ? view->alive : NULL;
    const uint64_t size[POP_SAVED_SIZE_COUNT] = {[POP_SAVED_ROWS] = view->rows,
                                                 [POP_SAVED_LIVING] = view->live,
                                                 [POP_SAVED_NEXT_ID] =
                                                     view->alive ? table->next_id : view->rows};
    pop_archive_put(writer, (pop_array){size, 8, POP_SAVED_SIZE_COUNT, NULL}, "held/table/%s", id);
    for (size_t i = 0; i < IDENTITY_COUNT; i++) {
        const pop_column *column = &table->extras[identities[i].extra];
        if (column->width)
            pop_archive_put(writer,
                            (pop_array){column->buffer.data, column->width, view->rows,
                                        identities[i].extra == POP_ORDER ? NULL : kept},
                            "%s/%s", identities[i].name, id);
    }
    for (uint32_t lane = 0; lane < table->part->lane_count; lane++)
        pop_archive_put(writer,
                        (pop_array){view->lanes[lane], table->lanes[lane].width, view->rows, kept},
                        "lane/%s.%s", id, table->part->lanes[lane].id);
}

static const pop_archive_entry *find_lane(pop_loader *loader, const pop_table *table,
                                          uint32_t lane) {
    return pop_loader_find(loader, "lane/%s.%s", table->part->id, table->part->lanes[lane].id);
}

const uint64_t *pop_load_size(pop_loader *loader, const pop_table *table) {
    const char *id = table->part->id;
    const uint64_t *size = pop_held_values(
        pop_checkpoint_held(loader->checkpoint, 8, "held/table/%s", id), POP_SAVED_SIZE_COUNT);
    pop_extent grid = loader->sim->head.extent;
    uint64_t rows = size ? size[POP_SAVED_ROWS] : UINT64_MAX;
    bool has_identities =
        table->part->kind == POP_POPULATION_PART && pop_loader_find(loader, "order/%s", id);
    if (rows > POP_MAX_ROWS || size[POP_SAVED_LIVING] > rows || size[POP_SAVED_NEXT_ID] < rows ||
        size[POP_SAVED_NEXT_ID] > INT64_MAX ||
        (!has_identities && size[POP_SAVED_LIVING] != rows) ||
        (table->part->kind == POP_GRID_PART && rows != (uint64_t)grid.width * grid.height)) {
        pop_loader_refuse(loader, "%s has no possible size", id);
        return NULL;
    }
    for (uint32_t lane = 0; lane < table->part->lane_count; lane++)
        pop_loader_expect(loader, find_lane(loader, table, lane), table->lanes[lane].width, rows,
                          id);
    return pop_failed(loader->sim) ? NULL : size;
}

bool pop_load_lanes(pop_loader *loader, pop_table *table) {
    pop_sim *sim = loader->sim;
    for (uint32_t index = 0; index < table->part->lane_count; index++) {
        pop_lane lane = pop_lane_handle(sim->def, (uint32_t)(table - sim->tables), index);
        double stray;
        if (pop_loader_fill(loader, find_lane(loader, table, index), table->lanes[index].width,
                            table->view->rows, table->part->id, table->view->lanes[index]) &&
            pop_lane_find_unfit(lane, table->view->lanes[index], table->view->rows, &stray))
            return pop_loader_refuse(loader, "%s.%s cannot hold %g", table->part->id,
                                     table->part->lanes[index].id, stray);
    }
    return !pop_failed(sim);
}

/* The order gives the ranks, and who lives. */
static bool follow_order(pop_table *table) {
    const uint32_t *order = pop_table_extra(table, POP_ORDER);
    uint32_t *ranks = pop_table_extra(table, POP_RANKS), rows = table->view->rows;
    uint8_t *alive = table->view->alive;
    memset(ranks, 0xFF, rows * sizeof *ranks);
    for (uint32_t rank = 0, live = table->view->live; rank < rows; rank++) {
        uint32_t slot = order[rank];
        if (slot >= rows || ranks[slot] != POP_NONE)
            return false;
        ranks[slot] = rank;
        alive[slot] = rank < live;
    }
    return true;
}

/* By an open table of slots. Salting the hash with the file keeps any file from making it slow. */
static bool ids_are_distinct(pop_loader *loader, const pop_table *table) {
    enum { RUN_BITS = 4 }; /* neighbouring ids share a cache line */
    uint32_t bits = RUN_BITS + 1;
    while ((uint64_t)1 << bits < 2 * (uint64_t)table->view->live)
        bits++;
    pop_buffer memory = {0};
    bool distinct = pop_sim_reserve(loader->sim, &memory, sizeof(uint32_t) << bits);
    uint32_t *holders = memory.data;
    const uint64_t *ids = table->view->ids, mask = ((uint64_t)1 << bits) - 1;
    for (uint32_t slot = 0; slot < table->view->rows && distinct; slot++) {
        if (!pop__holds(table->view, slot))
            continue;
        uint64_t run = ((ids[slot] >> RUN_BITS) ^ loader->checkpoint->archive.checksum);
        uint64_t at = ((run * 0x9E3779B97F4A7C15u >> (64 - bits)) + ids[slot]) & mask;
        while (holders[at] && ids[holders[at] - 1] != ids[slot])
            at = (at + (1 << RUN_BITS) + 1) & mask;
        distinct = !holders[at] && ids[slot] < table->next_id;
        holders[at] = slot + 1;
    }
    pop_buffer_free(&loader->sim->heap, &memory);
    return distinct;
}

static bool load_identities(pop_loader *loader, pop_table *table, const uint64_t *size) {
    const char *id = table->part->id;
    if (!pop_population_store_identities(loader->sim, table) ||
        (pop_loader_find(loader, "children/%s", id) &&
         !pop_table_add_extra(loader->sim, table, POP_CHILDREN)))
        return false;
    for (size_t i = 0; i < IDENTITY_COUNT; i++) {
        const pop_column *column = &table->extras[identities[i].extra];
        if (column->width &&
            !pop_loader_fill(loader, pop_loader_find(loader, "%s/%s", identities[i].name, id),
                             column->width, table->view->rows, id, column->buffer.data))
            return false;
    }
    table->view->live = (uint32_t)size[POP_SAVED_LIVING];
    table->next_id = size[POP_SAVED_NEXT_ID];
    if (!follow_order(table))
        return pop_loader_refuse(loader, "the order of %s does not list each slot once", id);
    return ids_are_distinct(loader, table) ||
           pop_loader_refuse(loader, "%s has an id that is repeated or was never given out", id);
}

static bool count_members(pop_loader *loader, pop_table *table) {
    int64_t room = pop_cohorts_room(loader->sim);
    for (uint32_t row = 0; row < table->view->rows; row++) {
        int64_t count = pop_cohort_counts(table)[row];
        if (count < 0 || count > room - table->members)
            return pop_loader_refuse(loader, "%s cannot have a cohort of %" PRId64, table->part->id,
                                     count);
        table->members += count;
    }
    return true;
}

bool pop_load_table(pop_loader *loader, pop_table *table) {
    const uint64_t *size = pop_load_size(loader, table);
    if (!size || !pop_table_restart(loader->sim, table, size[POP_SAVED_ROWS]) ||
        !pop_load_lanes(loader, table))
        return false;
    if (table->part->kind == POP_COHORTS_PART)
        return count_members(loader, table);
    return table->part->kind != POP_POPULATION_PART ||
           !pop_loader_find(loader, "order/%s", table->part->id) ||
           load_identities(loader, table, size);
}

static bool link_is_sound(const pop_table *table, uint32_t lane, const pop_table *target,
                          uint32_t row) {
    if (table->part->lanes[lane].place) {
        uint32_t place = ((const uint32_t *)table->view->lanes[lane])[row];
        return place < target->view->rows || place == POP_NONE ||
               place == table->initial_bits[lane];
    }
    uint64_t reference = ((const uint64_t *)table->view->lanes[lane])[row];
    uint32_t slot = (uint32_t)(reference & ((1u << POP__REF_SLOT_BITS) - 1)) - 1;
    return reference == POP_NOBODY ||
           (slot < target->view->rows &&
            reference >> POP__REF_SLOT_BITS <
                (target->view->alive ? target->next_id : target->view->rows));
}

bool pop_sim_links_are_sound(const pop_sim *sim, pop_error *error) {
    for (const pop_table *table = sim->tables; table < sim->tables + sim->part_count; table++)
        for (uint32_t lane = 0; lane < table->lane_count; lane++) {
            const pop_lane_def *def = &table->part->lanes[lane];
            uint32_t target = def->place ? def->place : table->refers[lane];
            for (uint32_t row = 0; target && row < table->view->rows; row++)
                if (!link_is_sound(table, lane, &sim->tables[target - 1], row) &&
                    pop__holds(table->view, row))
                    return !pop_error_set(
                        error, POP_EINPUT, "%s.%s of row %u leads to a row that %s never had",
                        table->part->id, def->id, row, pop_sim_part(sim, target - 1)->id);
        }
    return true;
}
