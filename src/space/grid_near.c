/* The distinct cells around one, for serial code. */
#include "space/grid_near.h"

#include "space/grid.h"
#include "store/lanes.h"

/* Cuts a run of offsets from `at` down to those that reach distinct places on one axis. Where it
 * wraps they are the shortest, whose rows of a neighbourhood hold those of the longer ones. */
static pop_reach distinct_offsets(pop_reach all, int32_t at, uint32_t side, bool wraps) {
    pop_reach most = wraps ? (pop_reach){-(int32_t)(side / 2), (int32_t)((side - 1) / 2)}
                           : (pop_reach){-at, (int32_t)side - 1 - at};
    if (wraps)
        return (uint32_t)(all.last - all.first) < side ? all : most;
    return (pop_reach){all.first > most.first ? all.first : most.first,
                       all.last < most.last ? all.last : most.last};
}

/* Counts the cells, or with a `lane` those that hold the value, and writes `capacity` of them from
 * the one numbered `first` on. */
static uint32_t list_cells(const pop_near_search *search, const pop_lane *lane, uint32_t first,
                           uint32_t *cells, uint32_t capacity) {
    const pop_extent extent = search->extent;
    const uint32_t form = search->form, cell = search->cell;
    const int32_t x = pop__cell_x(extent, cell), y = pop__cell_y(extent, cell),
                  reach = search->radius;
    const pop_reach rows =
        distinct_offsets((pop_reach){-reach, reach}, y, extent.height, form & POP_WRAP_Y);
    uint32_t count = 0;
    for (int32_t dy = rows.first; dy <= rows.last; dy++) {
        pop_reach columns = distinct_offsets(pop_near_columns(form, search->shape, reach, y, dy), x,
                                             extent.width, form & POP_WRAP_X);
        for (int32_t dx = columns.first; dx <= columns.last; dx++) {
            const uint32_t other = pop__cell_at(extent, form, x + dx, y + dy);
            const bool counts = (other != cell) & (!lane || pop__load(search->values, lane->type,
                                                                      other) == search->value);
            if (count >= first && count - first < capacity && counts)
                cells[count - first] = other;
            count += counts;
        }
    }
    return count;
}

POP_INLINE bool start_search(pop_sim *sim, uint32_t grid, uint32_t cell, pop_neighborhood shape,
                             uint32_t radius, pop_near_search *search) {
    *search = (pop_near_search){.extent = sim->head.extent,
                                .form = pop_sim_part(sim, grid)->form,
                                .shape = shape,
                                .radius = (int32_t)radius,
                                .cell = cell};
    return pop_grid_expect_neighborhood(sim, grid, shape, radius) &&
           pop_table_expect_row(sim, pop_sim_table(sim, grid), cell);
}

uint32_t pop_grid_near(pop_sim *sim, pop_grid grid, uint32_t cell, pop_neighborhood shape,
                       uint32_t radius, uint32_t *cells, uint32_t capacity) {
    pop_near_search search;
    return start_search(sim, grid.part, cell, shape, radius, &search)
               ? list_cells(&search, NULL, 0, cells, capacity)
               : 0;
}

POP_INLINE bool start_matching(pop_sim *sim, pop_lane lane, int64_t value,
                               pop_near_search *search) {
    if (!pop_lane_expect_matchable(sim, lane, value))
        return false;
    pop_lane_bring_home(sim, lane);
    search->values = sim->head.views[lane.part].lanes[lane.index];
    search->value = value;
    pop_searches_add(&pop_sim_table(sim, lane.part)->searches, 1u << lane.index,
                     (uint32_t)search->radius);
    return true;
}

/* NULL if the search does not fit a window. */
POP_INLINE const pop_near_loops *window_loops(const pop_sim *sim, pop_lane lane,
                                              const pop_near_search *search) {
    const bool fits = pop_type_size(lane.type) == 1 && 2 * search->radius < POP_NEAR_WINDOW &&
                      search->extent.width >= POP_NEAR_WINDOW &&
                      search->extent.height > 2 * (uint32_t)search->radius;
    return fits && !sim->options.plain ? POP_CHOOSE_VARIANT(pop_near_loops, sim->isa) : NULL;
}

uint32_t pop_grid_count_near(pop_sim *sim, pop_lane lane, int64_t value, uint32_t cell,
                             pop_neighborhood shape, uint32_t radius) {
    pop_near_search search;
    if (!start_search(sim, lane.part, cell, shape, radius, &search) ||
        !start_matching(sim, lane, value, &search))
        return 0;
    const pop_near_loops *loops = window_loops(sim, lane, &search);
    return loops ? loops->count(&search) : list_cells(&search, &lane, 0, NULL, 0);
}

uint32_t pop__grid_pick_near(pop_sim *sim, pop_lane lane, int64_t value, uint32_t cell,
                             pop_neighborhood shape, uint32_t radius, pop_words bits) {
    pop_near_search search;
    if (!start_search(sim, lane.part, cell, shape, radius, &search) ||
        !start_matching(sim, lane, value, &search))
        return POP_NONE;
    const pop_draw draw = {.agent = bits, .ledger = &sim->ledger};
    const pop_near_loops *loops = window_loops(sim, lane, &search);
    if (loops)
        return loops->pick(&search, &draw);
    uint32_t count = list_cells(&search, &lane, 0, NULL, 0), picked = POP_NONE;
    if (count)
        list_cells(&search, &lane, pop_below(draw, count), &picked, 1);
    return picked;
}
