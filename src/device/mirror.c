/* A table's copy on the device. A lane that the device has used counts as away even if the host's
 * array is still right, so the host's first touch is noticed, and until then nothing is checked. */
#include "device/device.h"
#include "store/lanes.h"
#include "store/memo.h"

typedef struct {
    pop_region region, spare;
    uint64_t seen;
    bool in_spare;
    pop_digest *digest;
} column;

typedef struct {
    pop_keeper keeper;
    struct row_copy {
        pop_row_keeper keeper;
        pop_sim *sim;
        const pop_table *table;
        column extras[POP_EXTRA_COUNT];
        bool whole; /**< whether the ids, the free slots and the counts of children are current too
                     */
    } rows;
    column lanes[POP_MAX_LANES];
    uint32_t newer;    /**< a bit for each lane that the device has written */
    bool rows_checked; /**< rows cannot come or go without the lanes coming home */
} mirror;

/* Makes `region` current. */
static void restore(pop_sim *sim, pop_lane lane, column *values) {
    if (values->digest && values->digest->ahead) {
        values->digest->ahead = false;
        values->digest->restore(sim, values->digest, values->region.address);
    } else if (values->in_spare) {
        pop_device_copy(sim, values->region.address, values->spare.address,
                        (size_t)sim->head.views[lane.part].rows * pop_type_size(lane.type));
    }
    values->in_spare = false;
}

static void bring_home(pop_sim *sim, pop_keeper *keeper, pop_lane lane) {
    mirror *copy = (mirror *)keeper;
    const pop_table *table = pop_sim_table(sim, lane.part);
    copy->rows_checked = copy->rows.whole = false;
    if (!(copy->newer >> lane.index & 1))
        return;
    copy->newer &= ~(1u << lane.index);
    restore(sim, lane, &copy->lanes[lane.index]);
    pop_device_download(sim, table->view->lanes[lane.index], copy->lanes[lane.index].region.address,
                        (size_t)table->view->rows * table->lanes[lane.index].width);
    pop_table_stamp_all(sim, table, lane.index);
    copy->lanes[lane.index].seen = pop_sim_mark_time(sim);
}

static mirror *mirror_of(pop_sim *sim, uint32_t part) {
    static const pop_memo_kind kind = {sizeof(mirror), 0};
    return pop_sim_memo(sim, &kind, part);
}

/* Sends the blocks whose rows, or `lanes`, have changed. One transfer costs as much as many
 * blocks, so it runs on across short gaps. */
static void refresh(pop_sim *sim, const pop_table *table, const pop_column *from, uint32_t lanes,
                    column *to) {
    enum { SHORT_GAP = 16 };
    size_t block_bytes = (size_t)POP_BLOCK_ROWS * from->width,
           bytes = (size_t)table->view->rows * from->width;
    uint32_t *blocks, count = pop_table_changed_blocks(sim, table, lanes, to->seen, &blocks);
    pop_device_reserve(sim, &to->region, pop_table_blocks(table) * block_bytes);
    for (uint32_t i = 0; i < count; i++) {
        size_t start = blocks[i] * block_bytes;
        while (i + 1 < count && blocks[i + 1] - blocks[i] <= SHORT_GAP)
            i++;
        size_t end = (blocks[i] + 1) * block_bytes;
        pop_device_upload(sim, to->region.address + start, (const char *)from->buffer.data + start,
                          (end < bytes ? end : bytes) - start);
    }
    to->digest = count ? NULL : to->digest;
    to->seen = pop_sim_mark_time(sim);
}

/* NULL if the simulation has failed. */
static mirror *holding(pop_sim *sim, pop_lane lane) {
    pop_table *table = pop_sim_table(sim, lane.part);
    mirror *copy = mirror_of(sim, lane.part);
    if (pop_failed(sim))
        return NULL;
    if (!pop_table_is_kept_by(table, lane.index, &copy->keeper)) {
        refresh(sim, table, &table->lanes[lane.index], 1u << lane.index, &copy->lanes[lane.index]);
        copy->keeper.bring_home = bring_home;
        pop_table_send_away(sim, table, lane.index, &copy->keeper);
    }
    return copy;
}

uint64_t pop_device_lane(pop_sim *sim, pop_lane lane, pop_lane_use use) {
    mirror *copy = holding(sim, lane);
    if (!copy)
        return 0;
    column *values = &copy->lanes[lane.index];
    restore(sim, lane, values);
    if (use == POP_WRITES) {
        copy->newer |= 1u << lane.index;
        values->digest = NULL;
    }
    return values->region.address;
}

pop_lane_flip pop_device_flip(pop_sim *sim, pop_lane lane) {
    mirror *copy = holding(sim, lane);
    if (!copy)
        return (pop_lane_flip){0};
    column *values = &copy->lanes[lane.index];
    if (values->in_spare) {
        values->in_spare = false;
        return (pop_lane_flip){values->spare.address, values->region.address};
    }
    pop_lane_flip flip = {pop_device_lane(sim, lane, POP_WRITES),
                          pop_device_reserve(sim, &values->spare, values->region.bytes)};
    values->in_spare = true;
    return flip;
}

void pop_device_set_digest(pop_sim *sim, pop_lane lane, pop_digest *digest) {
    mirror *copy = holding(sim, lane);
    if (!copy)
        return;
    copy->lanes[lane.index].digest = digest;
    copy->newer |= (uint32_t)digest->ahead << lane.index;
}

pop_digest *pop_device_digest(pop_sim *sim, pop_lane lane) {
    const mirror *copy = holding(sim, lane);
    return copy ? copy->lanes[lane.index].digest : NULL;
}

bool pop_device_has_newer(pop_sim *sim, pop_lane lane) {
    const mirror *copy = sim->device ? mirror_of(sim, lane.part) : NULL;
    return copy && (copy->newer >> lane.index & 1);
}

static mirror *with_identities(pop_sim *sim, uint32_t part) {
    const pop_table *table = pop_sim_table(sim, part);
    mirror *copy = table->view->alive ? mirror_of(sim, part) : NULL;
    if (copy && !copy->rows_checked) {
        refresh(sim, table, &table->extras[POP_ALIVE], 0, &copy->rows.extras[POP_ALIVE]);
        refresh(sim, table, &table->extras[POP_KEYS], 0, &copy->rows.extras[POP_KEYS]);
        if (table->referred_to)
            refresh(sim, table, &table->extras[POP_IDS], 0, &copy->rows.extras[POP_IDS]);
        copy->rows_checked = true;
    }
    return copy;
}

uint64_t pop_device_alive(pop_sim *sim, uint32_t part) {
    const mirror *copy = with_identities(sim, part);
    return copy ? copy->rows.extras[POP_ALIVE].region.address : 0;
}

uint64_t pop_device_keys(pop_sim *sim, uint32_t part) {
    const mirror *copy = with_identities(sim, part);
    return copy ? copy->rows.extras[POP_KEYS].region.address : 0;
}

uint64_t pop_device_ids(pop_sim *sim, uint32_t part) {
    const mirror *copy = with_identities(sim, part);
    return copy ? copy->rows.extras[POP_IDS].region.address : 0;
}

/* The ids come first, since a fault that the wait reports will name one. */
static const pop_extra identities[] = {POP_IDS, POP_KEYS, POP_ALIVE, POP_ORDER, POP_CHILDREN};

static void bring_rows_home(pop_row_keeper *keeper) {
    struct row_copy *copy = (struct row_copy *)keeper;
    const pop_table *table = copy->table;
    pop_table_stamp_all(copy->sim, table, table->lane_count);
    for (size_t i = 0; i < sizeof identities / sizeof *identities; i++) {
        const pop_column *to = &table->extras[identities[i]];
        column *from = &copy->extras[identities[i]];
        if (to->width)
            pop_device_download(copy->sim, to->buffer.data, from->region.address,
                                (size_t)table->view->rows * to->width);
        from->seen = pop_sim_mark_time(copy->sim);
    }
}

pop_device_identities pop_device_edit_rows(pop_sim *sim, uint32_t part, uint32_t rows) {
    pop_table *table = pop_sim_table(sim, part);
    pop_device_identities columns = {{0}};
    for (uint32_t lane = 0; lane < table->lane_count; lane++)
        pop_device_lane(sim, pop_lane_handle(sim->def, part, lane), POP_WRITES);
    mirror *copy = with_identities(sim, part);
    if (!copy || pop_failed(sim))
        return columns;
    rows = rows > table->view->rows ? rows : table->view->rows;
    size_t room = ((size_t)rows + POP_BLOCK_ROWS - 1) / POP_BLOCK_ROWS * POP_BLOCK_ROWS;
    for (uint32_t lane = 0; lane < table->lane_count; lane++)
        pop_device_reserve(sim, &copy->lanes[lane].region, room * table->lanes[lane].width);
    for (size_t i = 0; i < sizeof identities / sizeof *identities; i++) {
        pop_extra extra = identities[i];
        const pop_column *from = &table->extras[extra];
        if (!from->width)
            continue;
        columns.extras[extra] =
            pop_device_reserve(sim, &copy->rows.extras[extra].region, room * from->width);
        if (!copy->rows.whole && extra != POP_KEYS && extra != POP_ALIVE)
            pop_device_upload(sim, columns.extras[extra], from->buffer.data,
                              (size_t)table->view->rows * from->width);
    }
    copy->rows.keeper.bring_home = bring_rows_home;
    copy->rows.sim = sim;
    copy->rows.table = table;
    copy->rows.whole = true;
    table->view->rows_away = true;
    table->row_keeper = &copy->rows.keeper;
    return columns;
}
