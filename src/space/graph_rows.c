#include "space/graph.h"

#include <string.h>

static void publish_addresses(pop_edges *edges) {
    pop__view *view = edges->table->view;
    view->spans[POP__SOURCE] = edges->spans[0].data;
    view->spans[POP__TARGET] = edges->spans[edges->directed].data;
    size_t out_bytes = edges->spans[0].bytes, in_bytes = edges->spans[edges->directed].bytes;
    view->span_count =
        (uint32_t)((out_bytes < in_bytes ? out_bytes : in_bytes) / sizeof(pop__span));
    view->neighbors = edges->neighbors.data;
    view->halves = pop_edges_have_state(edges) ? edges->halves.data : NULL;
    size_t bytes = edges->neighbors.bytes;
    if (edges->indexed && edges->halves.bytes < bytes)
        bytes = edges->halves.bytes;
    size_t entries = bytes / sizeof(uint32_t) < UINT32_MAX ? bytes / sizeof(uint32_t) : UINT32_MAX;
    edges->room = entries > POP_ROW_PADDING ? (uint32_t)(entries - POP_ROW_PADDING) : 0;
}

void pop_edges_init(pop_sim *sim, uint32_t part) {
    pop_edges *edges = &sim->graphs[part];
    edges->table = pop_sim_table(sim, part);
    edges->nodes = pop_sim_table(sim, pop_sim_part(sim, part)->owner);
    sim->head.views[part].nodes = pop_sim_part(sim, part)->owner;
}

void pop_edges_free(pop_sim *sim, pop_edges *edges) {
    pop_buffer *buffers[] = {&edges->spans[0], &edges->spans[1], &edges->neighbors,
                             &edges->halves,   &edges->marks,    &edges->scratch};
    for (size_t i = 0; i < sizeof buffers / sizeof(pop_buffer *); i++)
        pop_buffer_free(&sim->heap, buffers[i]);
}

bool pop_edges_copy(pop_sim *sim, pop_edges *to, const pop_edges *from) {
    to->used = from->used;
    to->stale = from->stale;
    memcpy(to->vacant, from->vacant, sizeof to->vacant);
    to->directed = from->directed;
    to->indexed = from->indexed;
    to->given = from->given;
    to->version = from->version;
    bool copied = pop_sim_copy_buffer(sim, &to->spans[0], &from->spans[0]) &&
                  pop_sim_copy_buffer(sim, &to->spans[1], &from->spans[1]) &&
                  pop_sim_copy_buffer(sim, &to->neighbors, &from->neighbors) &&
                  pop_sim_copy_buffer(sim, &to->halves, &from->halves);
    publish_addresses(to);
    return copied;
}

bool pop_edges_fit_nodes(pop_sim *sim, pop_edges *edges) {
    size_t bytes = (size_t)edges->nodes->capacity * sizeof(pop__span);
    bool fits = pop_sim_reserve(sim, &edges->spans[0], bytes) &&
                pop_sim_reserve(sim, &edges->spans[edges->directed], bytes);
    publish_addresses(edges);
    return fits;
}

bool pop_edges_reserve(pop_sim *sim, pop_edges *edges, uint64_t entries) {
    if (entries > UINT32_MAX - POP_ROW_PADDING)
        return pop_sim_fail(sim, POP_ENOMEM, "the rows of %s have outgrown 2^32 entries",
                            edges->table->part->id);
    size_t bytes = (entries + POP_ROW_PADDING) * sizeof(uint32_t);
    bool fits = pop_sim_reserve(sim, &edges->neighbors, bytes) &&
                (!edges->indexed || pop_sim_reserve(sim, &edges->halves, bytes));
    publish_addresses(edges);
    return fits;
}

static void lose_watches(pop_edges *edges) {
    for (pop_watch *watch = edges->watches; watch; watch = watch->next)
        watch->lost = true;
}

static void note_rebuild(pop_edges *edges) {
    edges->version++;
    edges->cuts++;
    lose_watches(edges);
}

/* Rows that were never used are left untouched, so that they take no pages yet. */
static void clear_spans(pop_edges *edges) {
    for (uint32_t side = 0; edges->used && side < 2; side++)
        if (edges->spans[side].bytes)
            memset(edges->spans[side].data, 0, edges->spans[side].bytes);
    edges->used = edges->stale = 0;
    memset(edges->vacant, 0, sizeof edges->vacant);
}

bool pop_edges_restart(pop_sim *sim, pop_edges *edges, uint64_t count) {
    pop_table *table = edges->table;
    clear_spans(edges);
    note_rebuild(edges);
    edges->indexed = pop_edges_have_state(edges);
    if (count <= POP_MAX_ROWS && count > table->capacity) {
        size_t edge_bytes =
            pop_table_row_bytes(table) + (edges->indexed ? 6 : 2) * sizeof(uint32_t);
        if (!pop_sim_admit(sim, (count - table->capacity) * edge_bytes))
            return false;
    }
    return pop_table_restart(sim, table, count) &&
           (!edges->indexed || pop_table_add_extra(sim, table, POP_PLACES)) &&
           pop_edges_fit_nodes(sim, edges) && pop_edges_reserve(sim, edges, 2 * count);
}

static bool sort_halves(pop_sim *sim, pop_edges *edges) {
    uint32_t count = pop_edges_count(edges);
    clear_spans(edges);
    return pop_edges_fit_nodes(sim, edges) && pop_edges_reserve(sim, edges, 2 * (uint64_t)count) &&
           (!count || pop_edges_fill_rows(sim, edges));
}

bool pop_edges_rebuild(pop_sim *sim, pop_edges *edges) {
    note_rebuild(edges);
    return sort_halves(sim, edges);
}

/* A graph with no index has had no edit since its rows were built, so they come out the same. */
bool pop_edges_build_index(pop_sim *sim, pop_edges *edges) {
    if (pop_failed(sim) || !pop_table_add_extra(sim, edges->table, POP_PLACES))
        return false;
    edges->indexed = true;
    return sort_halves(sim, edges);
}

static uint32_t room_for(uint32_t count) {
    return count + (count + 3) / 4;
}

void pop_edges_repack(pop_sim *sim, pop_edges *edges) {
    uint64_t entries = 0;
    uint32_t nodes = edges->nodes->view->rows;
    for (uint32_t side = 0; side <= edges->directed; side++)
        for (uint32_t node = 0; node < nodes; node++)
            entries += room_for(pop_edges_spans(edges, side)[node].count);
    lose_watches(edges);
    pop_buffer old_neighbors = edges->neighbors, old_halves = edges->halves;
    edges->neighbors = edges->halves = (pop_buffer){0};
    if (pop_edges_reserve(sim, edges, entries) && edges->neighbors.data && edges->halves.data) {
        uint32_t *neighbors = edges->neighbors.data, *halves = edges->halves.data;
        uint32_t *places = pop_table_extra(edges->table, POP_PLACES), used = 0;
        for (uint32_t side = 0; side <= edges->directed; side++)
            for (uint32_t node = 0; node < nodes; node++) {
                pop__span *span = &pop_edges_spans(edges, side)[node];
                for (uint32_t i = 0; i < span->count; i++) {
                    neighbors[used + i] = ((uint32_t *)old_neighbors.data)[span->start + i];
                    halves[used + i] = ((uint32_t *)old_halves.data)[span->start + i];
                    places[halves[used + i]] = used + i;
                }
                *span = (pop__span){used, span->count, room_for(span->count)};
                used += span->capacity;
            }
        edges->used = used;
        edges->stale = 0;
        memset(edges->vacant, 0, sizeof edges->vacant);
    }
    pop_buffer_free(&sim->heap, &old_neighbors);
    pop_buffer_free(&sim->heap, &old_halves);
}
