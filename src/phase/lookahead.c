#include "phase/lookahead.h"

#include "base/warm.h"
#include "phase/best_cell.h"

/* Less than this stays in the second-level cache. */
enum { FETCHED_FROM_BYTES = 1 << 20 };

/* A wider search takes longer than its misses. */
enum { WIDEST_RADIUS = 15 };

static size_t bytes_of_agents(const pop_sim *sim, const pop_table *table) {
    size_t bytes = table->view->rows * pop_table_row_bytes(table);
    for (uint64_t graphs = table->graphs; graphs; graphs &= graphs - 1)
        bytes += table->view->rows * sizeof(pop__span) +
                 2 * sizeof(uint32_t) * pop__view_of(sim, (uint32_t)__builtin_ctzll(graphs))->rows;
    return bytes;
}

static void find_grid(pop_lookahead *ahead) {
    const pop_part *part = ahead->agents->part;
    for (uint32_t lane = part->lane_count; lane--;) {
        const pop_lane_def *def = &part->lanes[lane];
        pop_table *places = def->place ? pop_sim_table(ahead->sim, def->place - 1) : NULL;
        if (!places && def->type != POP_F32)
            ahead->radius_lanes |= 1u << lane;
        if (places && places->part->kind == POP_GRID_PART &&
            places->view->rows > POP_CACHED_CELLS) {
            ahead->grid = places;
            ahead->place = lane;
        }
    }
}

pop_lookahead pop_lookahead_start(const pop_sim *sim, const pop_table *agents) {
    pop_lookahead ahead = {.sim = sim,
                           .agents = agents,
                           .fetches_agents = bytes_of_agents(sim, agents) > FETCHED_FROM_BYTES};
    find_grid(&ahead);
    if (ahead.grid)
        ahead.grid->searches = (pop_searches){0};
    return ahead;
}

/* Inlined by force: gcc drops a call that only prefetches. */
POP_INLINE void fetch_column(const void *values, size_t width, const uint32_t *rows,
                             uint32_t count) {
    for (size_t i = 0; values && i < count; i++)
        __builtin_prefetch((const char *)values + rows[i] * width);
}

POP_INLINE void fetch_lanes(const pop_table *table, const uint32_t *rows, uint32_t count) {
    for (uint32_t lane = 0; lane < table->lane_count; lane++)
        if (!(table->view_lanes >> lane & 1))
            fetch_column(table->view->lanes[lane], table->lanes[lane].width, rows, count);
    fetch_column(table->view->alive, 1, rows, count);
}

POP_INLINE void fetch_agents(const pop_sim *sim, const pop_table *table, const uint64_t *ordered,
                             uint32_t count) {
    uint32_t rows[POP__TURN_BATCH];
    for (uint32_t i = 0; i < count; i++)
        rows[i] = (uint32_t)ordered[i];
    fetch_lanes(table, rows, count);
    fetch_column(table->view->ids, sizeof(uint64_t), rows, count);
    fetch_column(table->view->keys, sizeof(uint64_t), rows, count);
    for (uint64_t graphs = table->graphs; graphs; graphs &= graphs - 1)
        fetch_column(pop__view_of(sim, (uint32_t)__builtin_ctzll(graphs))->spans[POP__SOURCE],
                     sizeof(pop__span), rows, count);
}

/* The spans of these rows were fetched with the batch before. */
POP_INLINE void fetch_neighbors(const pop_sim *sim, const pop_table *table, const uint32_t *slots,
                                uint32_t count) {
    for (uint64_t graphs = table->graphs; graphs; graphs &= graphs - 1) {
        const pop__view *graph = pop__view_of(sim, (uint32_t)__builtin_ctzll(graphs));
        const pop__span *spans = graph->spans[POP__SOURCE];
        if (!graph->rows)
            continue;
        const uint32_t *neighbors = graph->neighbors, *halves = graph->halves;
#pragma GCC unroll 4
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t start = spans[slots[i]].start, length = spans[slots[i]].count;
            __builtin_prefetch(neighbors + start);
            __builtin_prefetch(neighbors + start + length - (length != 0));
            if (halves)
                __builtin_prefetch(halves + start);
        }
    }
}

/* A draw that last chose among all slots, or all but one, will pick an agent again. */
POP_INLINE void fetch_picked(const pop_table *agents, const uint64_t *bits, uint32_t bound,
                             uint32_t count) {
    if (bound > agents->view->rows || bound + 1 < agents->view->rows)
        return;
    uint32_t rows[POP__TURN_BATCH];
    for (uint32_t i = 0; i < count; i++)
        rows[i] = pop__scale(bits[i], bound);
    fetch_lanes(agents, rows, count);
}

/* Returns the searches since the last call. */
static pop_searches take_in_searches(pop_lookahead *ahead) {
    const pop_searches latest = ahead->grid->searches;
    ahead->grid->searches = (pop_searches){0};
    pop_searches_add(&ahead->searched, latest.lanes, latest.radius);
    return latest;
}

void pop_lookahead_batch(pop_lookahead *ahead, const pop__turn_batch *batch, uint32_t draw_count,
                         uint32_t count, const uint64_t *ordered, uint32_t more) {
    const pop_table *agents = ahead->agents;
    if (ahead->grid)
        take_in_searches(ahead);
    if (!ahead->fetches_agents)
        return;
    fetch_neighbors(ahead->sim, agents, batch->slots, count);
    for (uint32_t draw = 0; draw < draw_count; draw++)
        fetch_picked(agents, batch->bits[draw], batch->bounds[draw], count);
    if (!pop_lookahead_wants_turns(ahead))
        fetch_agents(ahead->sim, agents, ordered, more);
}

void pop_lookahead_agents(const pop_lookahead *ahead, const uint32_t *slots, uint32_t count) {
    if (ahead->fetches_agents)
        fetch_lanes(ahead->agents, slots, count);
}

static uint64_t value_of(const pop_table *agents, uint32_t lane, uint32_t slot) {
    return (uint64_t)pop__load(agents->view->lanes[lane], agents->part->lanes[lane].type, slot);
}

/* A search reads a whole vector of each row. What lies across a torus's edge is left out. */
POP_INLINE void fetch_square(const pop_lookahead *ahead, uint32_t cell, uint32_t radius) {
    const pop_extent extent = ahead->sim->head.extent;
    const uint32_t y = (uint32_t)pop__cell_y(extent, cell), x = cell - y * extent.width;
    const uint32_t half = radius > POP_WINDOW_CELLS / 2 ? radius : POP_WINDOW_CELLS / 2;
    const uint32_t left = x > half ? x - half : 0, top = y > radius ? y - radius : 0;
    const uint32_t right = x + half < extent.width ? x + half : extent.width - 1;
    const uint32_t bottom = y + radius < extent.height ? y + radius : extent.height - 1;
    for (uint32_t lanes = ahead->searched.lanes; lanes; lanes &= lanes - 1) {
        const uint32_t lane = (uint32_t)__builtin_ctz(lanes);
        const size_t size = ahead->grid->lanes[lane].width, length = (right - left) * size;
        const char *values = ahead->grid->view->lanes[lane];
        for (size_t row = top; row <= bottom; row++) {
            const char *first = values + (row * extent.width + left) * size;
            for (size_t at = 0; at < length; at += POP_CACHE_LINE)
                __builtin_prefetch(first + at);
            __builtin_prefetch(first + length);
        }
    }
}

void pop_lookahead_turn(pop_lookahead *ahead, const uint64_t *ordered) {
    const pop_table *agents = ahead->agents;
    const uint32_t last = (uint32_t)ordered[-1],
                   coming = (uint32_t)ordered[POP_LOOKAHEAD_TURNS / 2];
    /* What was fetched a batch ago would by now have been pushed out by cells. */
    fetch_agents(ahead->sim, agents, ordered + POP_LOOKAHEAD_TURNS, 1);
    const pop_searches latest = take_in_searches(ahead);
    for (uint32_t lanes = latest.lanes ? ahead->radius_lanes : 0; lanes; lanes &= lanes - 1)
        if (value_of(agents, (uint32_t)__builtin_ctz(lanes), last) != latest.radius)
            ahead->radius_lanes ^= lanes & -lanes;
    const uint64_t cell = value_of(agents, ahead->place, coming);
    const uint64_t radius =
        ahead->radius_lanes ? value_of(agents, (uint32_t)__builtin_ctz(ahead->radius_lanes), coming)
                            : ahead->searched.radius;
    if (cell < ahead->grid->view->rows && radius <= WIDEST_RADIUS)
        fetch_square(ahead, (uint32_t)cell, (uint32_t)radius);
}
