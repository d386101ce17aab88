/* pop_snapshot_refresh: the simulation's present state into a snapshot's layers. */
#include "view/snapshot.h"

#include "view/places.h"

#include <math.h>
#include <string.h>

static void shade_rows(pop_snapshot_owner *self, uint32_t part, pop_palette *ramp) {
    pop_layer_storage *stored = &self->stored[part];
    pop_lane lane = pop_lane_handle(self->sim->def, part, stored->color_lane);
    pop_ramp_ends ends = self->fixed_colors;
    if (!(ends.low < ends.high))
        ends = self->holds_colors && stored->copied
                   ? pop_ramp_widen((pop_ramp_ends){ramp->low, ramp->high},
                                    pop_ramp_measure(self->sim, lane))
                   : pop_ramp_measure(self->sim, lane);
    pop_ramp_shade(self->sim, lane, ends, stored->colors.data);
    ramp->low = ends.low;
    ramp->high = ends.high;
    stored->copied = true;
}

/* Without a lane the colours stay 0. */
static pop_status copy_colors(pop_snapshot_owner *self, uint32_t part, pop_palette *palette,
                              pop_error *error) {
    const pop__view *view = pop__view_of(self->sim, part);
    pop_layer_storage *stored = &self->stored[part];
    pop_status status = pop_buffer_reserve(&self->heap, &stored->colors, view->rows, error);
    if (status || !view->rows || stored->color_lane == POP_NONE)
        return status;
    if (palette->numeric)
        shade_rows(self, part, palette);
    else
        memcpy(stored->colors.data, view->lanes[stored->color_lane], view->rows);
    return POP_OK;
}

/* Makes room for a table's rows, and copies their colours. */
static pop_status start_copy(pop_snapshot_owner *self, uint32_t part, pop_palette *palette,
                             pop_error *error) {
    size_t rows = pop__view_of(self->sim, part)->rows;
    pop_status status = copy_colors(self, part, palette, error);
    for (int i = 0; i < 2 && !status; i++)
        status = pop_buffer_reserve(&self->heap, &self->stored[part].columns[i], 4 * rows, error);
    return status;
}

/* A node's population is declared before its visitors', so it is already copied. Visitors stand
 * around their node, within a share of the mean spacing, so that they hide neither it nor each
 * other. */
static void stand_at_nodes(pop_snapshot_owner *self, const pop_agent_layer *layer) {
    pop_places places = pop_places_of(self->sim, layer->part);
    uint32_t lane = pop_places_node_lane(&places);
    const pop_agent_layer *nodes = self->agent_layers;
    while (lane != POP_NONE && nodes < layer &&
           nodes->part + 1 != places.table->part->lanes[lane].place)
        nodes++;
    if (lane == POP_NONE || nodes == layer)
        return;
    float *x = self->stored[layer->part].columns[0].data,
          *y = self->stored[layer->part].columns[1].data;
    float share = 0.2f / sqrtf((float)nodes->living + 1);
    for (uint32_t slot = 0; slot < layer->slots; slot++) {
        uint32_t node = *(const uint32_t *)pop_table_at(places.table, lane, slot);
        x[slot] = node < nodes->slots ? nodes->x[node] + share * (x[slot] - places.width / 2) : NAN;
        y[slot] =
            node < nodes->slots ? nodes->y[node] + share * (y[slot] - places.height / 2) : NAN;
    }
}

static pop_status copy_agents(pop_snapshot_owner *self, pop_agent_layer *layer,
                              const pop_layout *layout, pop_error *error) {
    layer->slots = layer->living = 0;
    pop_status status = start_copy(self, layer->part, &layer->palette, error);
    if (status)
        return status;
    const pop_layer_storage *stored = &self->stored[layer->part];
    pop_places places = pop_places_of(self->sim, layer->part);
    float *x = stored->columns[0].data, *y = stored->columns[1].data;
    layer->slots = places.table->view->rows;
    layer->living = places.table->view->live;
    bool as_stored = layer->slots && layer->slots == layer->living && !places.scattered &&
                     places.cell_lane == POP_NONE;
    if (as_stored) {
        memcpy(x, places.table->view->lanes[places.x.index], layer->slots * sizeof *x);
        memcpy(y, places.table->view->lanes[places.y.index], layer->slots * sizeof *y);
    }
    for (uint32_t slot = 0; !as_stored && slot < layer->slots; slot++) {
        const pop_node *kept =
            places.kind == POP_NO_PLACES ? pop_layout_node(layout, &places, slot) : NULL;
        if (kept) {
            x[slot] = kept->x;
            y[slot] = kept->y;
        } else {
            pop_places_read(&places, slot, &x[slot], &y[slot]);
        }
    }
    layer->x = x;
    layer->y = y;
    stand_at_nodes(self, layer);
    layer->colors = stored->colors.data;
    return POP_OK;
}

static pop_status copy_edges(pop_snapshot_owner *self, pop_edge_layer *layer, pop_error *error) {
    pop_layer_storage *stored = &self->stored[layer->part];
    pop_graph graph = {layer->part};
    uint64_t version = pop_sim_graph_version(self->sim, graph);
    if (stored->copied && version == layer->version)
        return POP_OK;
    pop_status status = start_copy(self, layer->part, &layer->palette, error);
    if (status)
        return status;
    const pop_edges *edges = pop_sim_edges(self->sim, graph);
    layer->count = pop_edges_count(edges);
    for (uint32_t side = 0; side < 2 && layer->count; side++)
        memcpy(stored->columns[side].data, pop_edges_ends(edges, side), (size_t)4 * layer->count);
    layer->sources = stored->columns[POP__SOURCE].data;
    layer->targets = stored->columns[POP__TARGET].data;
    layer->colors = stored->colors.data;
    layer->directed = edges->directed;
    layer->version = version;
    stored->copied = true;
    return POP_OK;
}

static pop_status copy_cells(pop_snapshot_owner *self, pop_grid_layer *layer, pop_error *error) {
    const pop_layer_storage *stored = &self->stored[layer->part];
    pop_status status = copy_colors(self, layer->part, &layer->palette, error);
    if (status)
        return status;
    layer->columns = self->sim->head.extent.width;
    layer->rows = self->sim->head.extent.height;
    layer->colors = stored->colors.data;
    return POP_OK;
}

static pop_status copy_cohorts(pop_snapshot_owner *self, pop_cohort_layer *layer,
                               pop_error *error) {
    const pop__view *view = pop__view_of(self->sim, layer->part);
    pop_layer_storage *stored = &self->stored[layer->part];
    size_t stride = sizeof(int64_t) * view->rows;
    layer->rows = 0;
    pop_status status = start_copy(self, layer->part, &layer->palette, error);
    if (status || !view->rows ||
        (status = pop_buffer_reserve(&self->heap, &stored->columns[0], stride * layer->lane_count,
                                     error)))
        return status;
    for (uint32_t lane = 0; lane < layer->lane_count; lane++)
        stored->lanes[lane] =
            memcpy((char *)stored->columns[0].data + lane * stride, view->lanes[lane],
                   (size_t)view->rows * pop_type_size(layer->lanes[lane].type));
    layer->rows = view->rows;
    layer->colors = stored->colors.data;
    return POP_OK;
}

pop_status pop_snapshot_refresh(pop_snapshot *snapshot, const pop_layout *layout,
                                pop_error *error) {
    pop_snapshot_owner *self = (pop_snapshot_owner *)snapshot;
    pop_status status = pop_sim_prepare_view(self->sim, error);
    if (status)
        return status;
    snapshot->tick = pop_tick(self->sim);
    pop_sim_bring_home(self->sim);
    for (uint32_t i = 0; i < snapshot->agent_layer_count && !status; i++)
        status = copy_agents(self, &self->agent_layers[i], layout, error);
    for (uint32_t i = 0; i < snapshot->edge_layer_count && !status; i++)
        status = copy_edges(self, &self->edge_layers[i], error);
    for (uint32_t i = 0; i < snapshot->grid_layer_count && !status; i++)
        status = copy_cells(self, &self->grid_layers[i], error);
    for (uint32_t i = 0; i < snapshot->cohort_layer_count && !status; i++)
        status = copy_cohorts(self, &self->cohort_layers[i], error);
    /* Old edges may name slots that a half-made copy lacks. */
    for (uint32_t i = 0; i < snapshot->edge_layer_count && status; i++) {
        self->edge_layers[i].count = 0;
        self->stored[self->edge_layers[i].part].copied = false;
    }
    return status;
}
