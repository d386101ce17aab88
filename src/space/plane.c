#include "space/plane.h"

#include "base/parallel.h"
#include "store/lanes.h"
#include "store/memo.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>

enum { GRAIN = 2 * POP_BLOCK_ROWS };

static const pop_memo_kind sorted_kind = POP_MEMO_KIND(pop_sorted, strips);

bool pop_residents_find(pop_sim *sim, uint32_t part, pop_residents *residents) {
    *residents = (pop_residents){.sim = sim, .table = pop_sim_table(sim, part)};
    if (pop_failed(sim))
        return false;
    uint32_t plane = 0;
    while (plane < sim->part_count && pop_sim_part(sim, plane)->kind != POP_PLANE_PART)
        plane++;
    if (plane == sim->part_count)
        return pop_sim_fail(sim, POP_EMODEL,
                            "there is no plane; declare one, such as POP_PLANE(POP_TORUS)");
    residents->across = pop__across(sim->world_width, pop_sim_part(sim, plane)->form);
    residents->down = pop__down(sim->world_height, pop_sim_part(sim, plane)->form);
    const pop_table *table = residents->table;
    bool has_lanes = pop_sim_find_real_lane(sim, part, "x", &residents->x) &&
                     pop_sim_find_real_lane(sim, part, "y", &residents->y);
    uint32_t lanes = 1u << residents->x.index | 1u << residents->y.index;
    if (!has_lanes || (table->view_lanes & lanes))
        return pop_sim_fail(sim, POP_EMODEL,
                            "%s is not on the plane; give it PLAIN(f32, x) and PLAIN(f32, y)",
                            table->part->id);
    return !(table->borrowed_for_writing & lanes) ||
           pop_sim_fail(sim, POP_EMODEL, "release %s_x and %s_y before using the plane",
                        table->part->id, table->part->id);
}

bool pop_residents_refuse_place(const pop_residents *residents, uint32_t slot, float x, float y) {
    double width = residents->across.side, height = residents->down.side;
    if (slot == POP_NONE)
        return pop_sim_fail(residents->sim, POP_EMODEL,
                            "the point (%.9g, %.9g) is outside the world, [0, %.9g) by [0, %.9g)",
                            (double)x, (double)y, width, height);
    return pop_sim_fail(residents->sim, POP_EMODEL,
                        "%s %" PRIu64 " is at (%.9g, %.9g), outside the world, [0, %.9g) by [0, "
                        "%.9g); pop_move keeps a finite move inside",
                        residents->table->part->id, pop_table_id(residents->table, slot), (double)x,
                        (double)y, width, height);
}

int pop_residents_even_scale(const pop_residents *residents) {
    double area = (double)residents->across.side * (double)residents->down.side;
    int twice = ilogb(area * POP_GROUP_SIZE / (residents->table->view->live + 1.0));
    return (twice + 1) >> 1;
}

pop_sorted *pop_sorted_memo(pop_sim *sim, uint32_t part, uint32_t key) {
    return pop_sim_memo(sim, &sorted_kind, (uint64_t)part << 32 | key);
}

static bool is_copied(const pop_residents *residents, const pop_sorted *sorted, uint32_t lane) {
    uint32_t *blocks;
    return sorted->seen[lane] && !residents->sim->options.plain &&
           !pop_table_changed_blocks(residents->sim, residents->table, 1u << lane,
                                     sorted->seen[lane], &blocks);
}

bool pop_sorted_is_current(const pop_residents *residents, const pop_sorted *sorted) {
    return is_copied(residents, sorted, residents->x.index) &&
           is_copied(residents, sorted, residents->y.index);
}

typedef struct {
    const pop_residents *residents;
    pop_sorted *sorted;
    uint32_t lanes;
    _Atomic bool strays;
} copying;

/* With retired slots there is one call, since each point's index depends on those before it. */
static void gather_points(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    copying *job = context;
    const pop_residents residents = *job->residents;
    const pop__view *view = residents.table->view;
    const float *x = view->lanes[residents.x.index], *y = view->lanes[residents.y.index];
    const uint8_t *alive = view->live < view->rows ? view->alive : NULL;
    pop_point *point = (pop_point *)job->sorted->sort.points.data + first;
    uint32_t strays = 0;
    for (uint32_t slot = first; slot < end; slot++)
        strays |= (!alive || alive[slot]) & !pop_residents_may_stand(&residents, x[slot], y[slot]);
    for (uint32_t slot = first; slot < end; slot++) {
        *point = (pop_point){x[slot], y[slot], slot};
        point += alive ? alive[slot] : 1;
    }
    if (strays)
        job->strays = true;
}

static void unpack_points(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const pop_sorted *sorted = ((const copying *)context)->sorted;
    const pop_point *points = sorted->sort.points.data;
    float *x = sorted->strips.x, *y = sorted->strips.y;
    uint32_t *slots = sorted->strips.slots, *places = sorted->sort.spare.data;
    for (uint32_t place = first; place < end; place++) {
        pop_point point = points[place];
        x[place] = point.x;
        y[place] = point.y;
        slots[place] = point.node;
        places[point.node] = place;
    }
}

static void list_strips(pop_strips *strips) {
    const float *y = strips->y;
    float *tops = strips->tops, height = strips->strip_height;
    uint32_t *starts = strips->starts, count = 0;
    for (uint32_t place = 0; place < strips->count; count++) {
        float top = tops[count] = pop_floor(y[place] / height) * height;
        starts[count] = place;
        for (uint32_t stride = 64; stride; stride /= 8)
            while (place + stride < strips->count && y[place + stride] - top < height)
                place += stride;
        place++;
    }
    starts[strips->strip_count = count] = strips->count;
}

static bool reserve_lane(const pop_residents *residents, pop_sorted *sorted, uint32_t lane) {
    size_t room = (size_t)residents->table->capacity + POP_GROUP_SIZE;
    bool fits = pop_sim_reserve(residents->sim, &sorted->lanes[lane],
                                room * pop_sorted_width(residents->table, lane));
    sorted->strips.lanes[lane] = sorted->lanes[lane].data;
    return fits;
}

static bool reserve(const pop_residents *residents, pop_sorted *sorted, int scale,
                    uint32_t workers) {
    pop_sim *sim = residents->sim;
    pop_strips *strips = &sorted->strips;
    uint32_t capacity = residents->table->capacity;
    size_t strip_room = (size_t)fmin(ldexp(residents->down.side, -scale), capacity) + 2;
    pop_error error;
    if (pop_cell_sort_reserve(&sim->heap, &sorted->sort, (uint32_t)pop_whole_groups(capacity),
                              workers, &error))
        return pop_sim_fail(sim, error.status, "%s", error.message);
    if (!reserve_lane(residents, sorted, residents->x.index) ||
        !reserve_lane(residents, sorted, residents->y.index) ||
        !pop_sim_reserve(sim, &sorted->slots,
                         ((size_t)capacity + POP_GROUP_SIZE) * sizeof(uint32_t)) ||
        !pop_sim_reserve(sim, &sorted->tops, strip_room * sizeof(float)) ||
        !pop_sim_reserve(sim, &sorted->starts, strip_room * sizeof(uint32_t)))
        return false;
    strips->x = strips->lanes[residents->x.index];
    strips->y = strips->lanes[residents->y.index];
    strips->slots = sorted->slots.data;
    strips->tops = sorted->tops.data;
    strips->starts = sorted->starts.data;
    strips->count = residents->table->view->live;
    strips->strip_height = ldexpf(1, scale);
    strips->bin_width = ldexpf(1, scale + POP_BIN_SCALE);
    sorted->scale = scale;
    return true;
}

static bool refuse_first_stray(const pop_residents *residents, const pop_point *point) {
    while (pop_residents_may_stand(residents, point->x, point->y))
        point++;
    return pop_residents_refuse_place(residents, point->node, point->x, point->y);
}

bool pop_sorted_rebuild(const pop_residents *residents, pop_sorted *sorted, int scale) {
    pop_sim *sim = residents->sim;
    const pop__view *view = residents->table->view;
    uint32_t count = view->live, workers = pop_sim_workers(sim, count);
    pop_table_bring_home(sim, residents->table,
                         1u << residents->x.index | 1u << residents->y.index);
    for (uint32_t lane = 0; lane < POP_MAX_LANES; lane++)
        sorted->seen[lane] = 0;
    if (!reserve(residents, sorted, scale, workers))
        return false;
    copying job = {.residents = residents, .sorted = sorted};
    pop_parallel_for(count < view->rows ? 1 : workers, view->rows, GRAIN, gather_points, &job);
    if (job.strays)
        return refuse_first_stray(residents, sorted->sort.points.data);
    pop_cells cells = {pop_ruler_with_side(sorted->strips.bin_width),
                       pop_ruler_with_side(sorted->strips.strip_height),
                       {0, residents->across.side, 0, residents->down.side}};
    /* Strips finer than an even spread calls for may hold everybody in one corner of the world. */
    if (count && scale < pop_residents_even_scale(residents))
        cells.box = pop_box_around(sorted->sort.points.data, count);
    pop_cell_sort_run(&sorted->sort, count, cells, workers);
    pop_parallel_for(workers, count, GRAIN, unpack_points, &job);
    for (uint32_t place = count; place < count + POP_GROUP_SIZE; place++) {
        ((float *)sorted->strips.x)[place] = NAN;
        ((uint32_t *)sorted->strips.slots)[place] = 0;
    }
    list_strips(&sorted->strips);
    sorted->seen[residents->x.index] = sorted->seen[residents->y.index] = pop_sim_mark_time(sim);
    return true;
}

#define WIDEN(stored, wide)                            \
    for (uint32_t place = first; place < end; place++) \
    ((wide *)to)[place] = (wide)((const stored *)from)[slots[place]]

static void widen_lanes(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const copying *job = context;
    const pop_table *table = job->residents->table;
    const uint32_t *slots = job->sorted->strips.slots;
    for (uint32_t rest = job->lanes; rest; rest &= rest - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(rest);
        const void *from = table->view->lanes[lane];
        void *to = job->sorted->strips.lanes[lane];
        switch (table->part->lanes[lane].type) {
        case POP_U8:
            WIDEN(uint8_t, int32_t);
            break;
        case POP_U16:
            WIDEN(uint16_t, int32_t);
            break;
        case POP_I8:
            WIDEN(int8_t, int32_t);
            break;
        case POP_I16:
            WIDEN(int16_t, int32_t);
            break;
        case POP_I64:
            WIDEN(int64_t, int64_t);
            break;
        default:
            WIDEN(uint32_t, uint32_t);
        }
    }
}

static bool is_blank(const pop_table *table, uint32_t lane) {
    const char *values = table->view->lanes[lane];
    size_t bytes = (size_t)table->view->rows * table->lanes[lane].width;
    return !bytes || (!values[0] && memcmp(values, values + 1, bytes - 1) == 0);
}

bool pop_sorted_copy_lanes(const pop_residents *residents, pop_sorted *sorted) {
    pop_sim *sim = residents->sim;
    copying job = {.residents = residents, .sorted = sorted};
    for (uint32_t lane = 0; lane < residents->table->lane_count; lane++) {
        if (lane == residents->x.index || lane == residents->y.index ||
            is_copied(residents, sorted, lane))
            continue;
        if (!reserve_lane(residents, sorted, lane))
            return false;
        pop_table_bring_home(sim, residents->table, 1u << lane);
        /* A lane that is still all zero, as one for drawing is until then, matches a new copy. */
        if ((sorted->written >> lane & 1) || !is_blank(residents->table, lane))
            job.lanes |= 1u << lane;
        sorted->written |= job.lanes;
        sorted->seen[lane] = pop_sim_mark_time(sim);
    }
    uint32_t count = sorted->strips.count;
    pop_parallel_for(pop_sim_workers(sim, 0.7 * count * __builtin_popcount(job.lanes)), count,
                     GRAIN, widen_lanes, &job);
    return !pop_failed(sim);
}
