/* A graph's rows. They are built again from its edge list, so only those that edits have put in
 * another order are saved. */
#include "io/checkpoint/checkpoint.h"

#include "space/graph.h"

#include <stdlib.h>

enum { DIRECTED, GIVEN, FLAG_COUNT };

/* Rows are numbered by node, with a directed graph's in-rows after its out-rows. */
static pop__span row_at(const pop_edges *edges, uint32_t row) {
    uint32_t nodes = edges->nodes->view->rows;
    return row < nodes ? pop_edges_spans(edges, 0)[row] : pop_edges_spans(edges, 1)[row - nodes];
}

static uint32_t row_count(const pop_edges *edges) {
    return edges->nodes->view->rows << edges->directed;
}

static bool list_reordered(const pop_edges *edges, pop_bytes *rows, pop_bytes *halves) {
    for (uint32_t row = 0; edges->indexed && row < row_count(edges); row++) {
        pop__span span = row_at(edges, row);
        const uint32_t *own = (const uint32_t *)edges->halves.data + span.start;
        bool in_order = true;
        for (uint32_t i = 1; i < span.count; i++)
            in_order &= own[i - 1] < own[i];
        if (!in_order && !(pop_bytes_append(rows, &row, sizeof row) &&
                           pop_bytes_append(halves, own, span.count * sizeof *own)))
            return false;
    }
    return true;
}

void pop_save_graph(pop_archive_writer *writer, const pop_sim *sim, uint32_t part) {
    const pop_edges *edges = &sim->graphs[part];
    const char *id = edges->table->part->id;
    const uint8_t flags[FLAG_COUNT] = {[DIRECTED] = edges->directed, [GIVEN] = edges->given};
    pop_bytes rows = {0}, halves = {0};
    writer->out_of_memory |= !list_reordered(edges, &rows, &halves);
    pop_archive_put(writer, (pop_array){flags, 1, FLAG_COUNT, NULL}, "graph/%s", id);
    pop_archive_put(writer, (pop_array){rows.data, 4, rows.size / 4, NULL}, "rows/%s", id);
    pop_archive_put(writer, (pop_array){halves.data, 4, halves.size / 4, NULL}, "halves/%s", id);
    free(rows.data);
    free(halves.data);
}

static bool ends_are_sound(const pop_edges *edges) {
    const uint32_t *sources = pop_edges_ends(edges, 0), *targets = pop_edges_ends(edges, 1);
    const pop__view *nodes = edges->nodes->view;
    uint32_t count = pop_edges_count(edges), slots = nodes->rows, faults = 0;
    for (uint32_t e = 0; e < count; e++)
        faults |= (sources[e] >= slots) | (targets[e] >= slots) | (sources[e] == targets[e]);
    for (uint32_t e = 0; nodes->live < slots && e < count && !faults; e++)
        faults = !pop__holds(nodes, sources[e]) || !pop__holds(nodes, targets[e]);
    return !faults;
}

/* False unless `order` has each of the row's halves once. */
static bool reorder_row(pop_edges *edges, pop__span span, const uint32_t *order) {
    uint32_t *places = pop_table_extra(edges->table, POP_PLACES);
    uint32_t *neighbors = edges->neighbors.data, *halves = edges->halves.data;
    for (uint32_t i = 0; i < span.count; i++) {
        if (order[i] / 2 >= pop_edges_count(edges) || places[order[i]] - span.start >= span.count)
            return false;
        places[order[i]] = POP_NONE;
    }
    for (uint32_t i = 0; i < span.count; i++) {
        places[order[i]] = span.start + i;
        halves[span.start + i] = order[i];
        neighbors[span.start + i] = pop_edges_ends(edges, ~order[i] & 1)[order[i] / 2];
    }
    return true;
}

static bool reorder_rows(pop_edges *edges, const uint32_t *rows, size_t count,
                         const uint32_t *halves, size_t half_count) {
    for (size_t i = 0; i < count; i++) {
        if (rows[i] >= row_count(edges))
            return false;
        pop__span span = row_at(edges, rows[i]);
        if (!span.count || span.count > half_count || !reorder_row(edges, span, halves))
            return false;
        halves += span.count;
        half_count -= span.count;
    }
    return !half_count;
}

static bool load_rows(pop_loader *loader, pop_edges *edges) {
    pop_sim *sim = loader->sim;
    const char *id = edges->table->part->id;
    const pop_archive_entry *listed = pop_loader_find(loader, "rows/%s", id);
    const pop_archive_entry *orders = pop_loader_find(loader, "halves/%s", id);
    pop_buffer rows = {0}, halves = {0};
    bool loaded = pop_loader_take(loader, listed, 4, id, &rows) &&
                  pop_loader_take(loader, orders, 4, id, &halves) &&
                  (listed->count ? pop_edges_build_index : pop_edges_rebuild)(sim, edges) &&
                  (reorder_rows(edges, rows.data, listed->count, halves.data, orders->count) ||
                   pop_loader_refuse(loader, "the rows of %s do not agree with its edges", id));
    pop_buffer_free(&sim->heap, &rows);
    pop_buffer_free(&sim->heap, &halves);
    return loaded;
}

bool pop_load_graph(pop_loader *loader, uint32_t part) {
    pop_sim *sim = loader->sim;
    pop_edges *edges = &sim->graphs[part];
    const char *id = edges->table->part->id;
    const uint64_t *size = pop_load_size(loader, edges->table);
    uint8_t flags[FLAG_COUNT];
    if (!size ||
        !pop_loader_fill(loader, pop_loader_find(loader, "graph/%s", id), 1, FLAG_COUNT, id, flags))
        return false;
    const pop_network *network = part == sim->given_graph ? sim->options.network : NULL;
    edges->directed = flags[DIRECTED];
    edges->given = flags[GIVEN];
    if (network ? network->node_count > edges->nodes->view->rows : edges->given)
        return pop_loader_refuse(loader, "%s does not agree with the network it was given", id);
    if (!pop_edges_restart(sim, edges, size[POP_SAVED_ROWS]) ||
        !pop_load_lanes(loader, edges->table))
        return false;
    return ends_are_sound(edges)
               ? load_rows(loader, edges)
               : pop_loader_refuse(loader, "an edge of %s does not join two living agents", id);
}
