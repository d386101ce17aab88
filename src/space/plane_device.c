#include "space/plane_device.h"

#include "device/sort.h"
#include "store/lanes.h"
#include "store/memo.h"

#include <string.h>

#define KERNELS "space/plane.cl"

typedef struct {
    pop_buffer moved; /**< a bit for each slot */
    pop_region lanes[POP_MAX_LANES], slots, tops, starts, strips, stray, moves;
} plane_memo;

static plane_memo *memo_of(pop_sim *sim, uint32_t part) {
    static const pop_memo_kind kind = POP_MEMO_KIND(plane_memo, lanes);
    return pop_sim_memo(sim, &kind, part);
}

static void report_stray(pop_sim *sim, uint64_t part, POP_UNUSED uint32_t fault, uint32_t slot) {
    const plane_memo *memo = memo_of(sim, (uint32_t)part);
    pop_residents residents;
    float place[2] = {0};
    pop_device_download(sim, place, memo->stray.address, sizeof place);
    if (pop_residents_find(sim, (uint32_t)part, &residents))
        pop_residents_refuse_place(&residents, slot, place[0], place[1]);
}

static pop_places places_of(const pop_residents *residents, plane_memo *memo, pop_lane_use use) {
    pop_sim *sim = residents->sim;
    pop_places places = {.x = pop_device_lane(sim, residents->x, use),
                         .y = pop_device_lane(sim, residents->y, use),
                         .stray = pop_device_reserve(sim, &memo->stray, 2 * sizeof(float)),
                         .width = residents->across.side,
                         .height = residents->down.side,
                         .rows = residents->table->view->rows};
    places.alive = pop_device_alive(sim, residents->x.part);
    places.ticket = pop_device_ticket(sim, report_stray, residents->x.part);
    return places;
}

/* Leaves the slots in order, with the retired ones last. A key is its strip's number times
 * `columns`, plus its bin's; if that is too large for a key, the bins are sorted first. */
static uint32_t sort_slots(pop_sim *sim, const pop_places *places, const pop_strips *strips,
                           pop_keyed *sorted) {
    uint32_t columns = pop_plane_cell(nextafterf(places->width, 0), strips->bin_width) + 1;
    uint32_t rows = pop_plane_cell(nextafterf(places->height, 0), strips->strip_height) + 1;
    uint32_t bin_width = pop_float_to_bits(strips->bin_width), retired = places->alive != 0;
    uint32_t strip_height = pop_float_to_bits(strips->strip_height);
    bool is_twofold = (uint64_t)columns * rows > UINT32_MAX;
    if (is_twofold) {
        POP_LAUNCH_WITH(sim, KERNELS, "make_keys", places->rows, *places, bin_width, 0, 0, 0, false,
                        sorted->keys, sorted->values);
        pop_device_sort(sim, sorted, places->rows, columns - 1);
        bin_width = 0;
        columns = 1;
    }
    POP_LAUNCH_WITH(sim, KERNELS, "make_keys", places->rows, *places, bin_width, strip_height,
                    columns, (uint64_t)columns * rows, is_twofold, sorted->keys, sorted->values);
    pop_device_sort(sim, sorted, places->rows, columns * rows - 1 + retired);
    return columns;
}

static pop_address reserve(pop_sim *sim, pop_region *region, size_t count, size_t width) {
    return pop_device_address(
        pop_device_reserve(sim, region, (count + POP_SORTED_PADDING) * width));
}

static pop_lane_copies plan_copies(const pop_residents *residents, plane_memo *memo,
                                   bool with_all_lanes, pop_strips *strips) {
    pop_sim *sim = residents->sim;
    pop_lane_copies copies = {.x_lane = residents->x.index};
    for (uint32_t index = 0; index < residents->table->lane_count; index++) {
        if (!with_all_lanes && index != residents->x.index && index != residents->y.index)
            continue;
        pop_lane lane = pop_lane_handle(sim->def, residents->x.part, index);
        strips->lanes[index] = reserve(sim, &memo->lanes[index], strips->count,
                                       pop_sorted_width(residents->table, index));
        copies.from[index] = pop_device_lane(sim, lane, POP_READS);
        copies.to[index] = memo->lanes[index].address;
        copies.sizes[index] = (uint8_t)pop_type_size(lane.type);
        copies.signed_lanes |= (uint32_t)(lane.type == POP_I8 || lane.type == POP_I16) << index;
    }
    strips->x = strips->lanes[residents->x.index];
    strips->y = strips->lanes[residents->y.index];
    return copies;
}

uint64_t pop_device_sort_residents(const pop_residents *residents, int scale, bool with_all_lanes) {
    pop_sim *sim = residents->sim;
    plane_memo *memo = memo_of(sim, residents->x.part);
    if (!memo)
        return 0;
    uint32_t count = residents->table->view->live;
    size_t strip_room = (size_t)fmin(ldexp(residents->down.side, -scale), count);
    pop_strips strips = {.slots = reserve(sim, &memo->slots, count, sizeof(uint32_t)),
                         .tops = reserve(sim, &memo->tops, strip_room, sizeof(float)),
                         .starts = reserve(sim, &memo->starts, strip_room, sizeof(uint32_t)),
                         .count = count,
                         .bin_width = ldexpf(1, scale + POP_BIN_SCALE),
                         .strip_height = ldexpf(1, scale)};
    uint64_t address = pop_device_reserve(sim, &memo->strips, sizeof strips);
    pop_lane_copies copies = plan_copies(residents, memo, with_all_lanes, &strips);
    pop_places places = places_of(residents, memo, POP_READS);
    pop_keyed sorted = pop_device_sort_space(sim, places.rows);
    uint32_t columns = sort_slots(sim, &places, &strips, &sorted);
    POP_LAUNCH_WITH(sim, KERNELS, "copy_sorted", (size_t)count + POP_SORTED_PADDING, copies, count,
                    columns, sorted.keys, sorted.values, memo->slots.address, sorted.spare_keys);
    pop_device_prefix_sum(sim, sorted.spare_keys, count);
    POP_LAUNCH_WITH(sim, KERNELS, "list_strips", (size_t)count + 1, strips, sorted.spare_keys,
                    address, places.ticket, places.x, places.y, places.stray);
    return address;
}

static bool are_distinct_and_alive(const pop_residents *residents, plane_memo *memo,
                                   const uint32_t *slots, uint32_t count) {
    const pop__view *view = residents->table->view;
    size_t bytes = view->rows / 8 + 1;
    pop_table_recall_rows(residents->table);
    if (!pop_sim_reserve(residents->sim, &memo->moved, bytes))
        return false;
    uint8_t *moved = memset(memo->moved.data, 0, bytes);
    for (uint32_t i = 0; i < count; i++) {
        if (!pop__holds(view, slots[i]) || moved[slots[i] / 8] >> slots[i] % 8 & 1)
            return false;
        moved[slots[i] / 8] |= (uint8_t)(1 << slots[i] % 8);
    }
    return true;
}

static bool are_finite(const float *values, uint32_t count) {
    bool all = true;
    for (uint32_t i = 0; i < count; i++)
        all &= fabsf(values[i]) < INFINITY;
    return all;
}

static uint32_t edges_of(pop_axis axis) {
    return axis.wraps ? POP_TORUS : axis.reflects ? POP_REFLECTING : POP_BOUNDED;
}

bool pop_device_move(const pop_residents *residents, const uint32_t *slots, const float *dx,
                     const float *dy, uint32_t count) {
    pop_sim *sim = residents->sim;
    plane_memo *memo = memo_of(sim, residents->x.part);
    if (!memo || !count || residents->table->borrowed || count > residents->table->view->rows ||
        !(pop_device_has_newer(sim, residents->x) || pop_device_has_newer(sim, residents->y)) ||
        !are_finite(dx, count) || !are_finite(dy, count) ||
        (slots && !are_distinct_and_alive(residents, memo, slots, count)) ||
        !pop_lane_expect_allowed(sim, residents->x) || !pop_lane_expect_allowed(sim, residents->y))
        return false;
    size_t bytes = count * sizeof(float);
    uint64_t moves = pop_device_reserve(sim, &memo->moves, 3 * bytes);
    pop_device_upload(sim, moves, dx, bytes);
    pop_device_upload(sim, moves + bytes, dy, bytes);
    pop_device_upload(sim, moves + 2 * bytes, slots, slots ? bytes : 0);
    pop_places places = places_of(residents, memo, POP_WRITES);
    POP_LAUNCH_WITH(sim, KERNELS, "move_agents", count, places, edges_of(residents->across),
                    edges_of(residents->down), moves, count, slots != NULL);
    POP_LAUNCH(sim, KERNELS, "keep_moved_stray", 1, places.ticket, places.x, places.y,
               places.stray);
    return true;
}
