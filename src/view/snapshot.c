#include "view/places.h"

#include "base/error.h"
#include "engine/model.h"
#include "view/ramp.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_CELL_COLOR 0x20242CFFu
#define DEFAULT_EDGE_COLOR 0xC8C8C8B0u

/** What one layer points into. */
typedef struct {
    pop_buffer swatches, colors;
    pop_buffer columns[2]; /**< x and y, or sources and targets, or all the lanes of cohorts */
    const void *lanes[POP_MAX_LANES];
    uint32_t color_lane; /**< or POP_NONE */
    bool copied;
} storage;

typedef struct {
    pop_snapshot shown; /* first, so that the public pointer is also this one */
    pop_sim *sim;
    pop_heap heap;
    bool holds_colors;
    pop_ramp_ends fixed_colors;
    pop_agent_layer agent_layers[POP_MAX_PARTS];
    pop_edge_layer edge_layers[POP_MAX_PARTS];
    pop_grid_layer grid_layers[POP_MAX_PARTS];
    pop_cohort_layer cohort_layers[POP_MAX_PARTS];
    storage stored[POP_MAX_PARTS]; /**< by part */
} owner;

static uint32_t choose_color_lane(const pop_part *part) {
    uint32_t first = POP_NONE;
    for (uint32_t i = 0; i < part->lane_count; i++) {
        if (part->lanes[i].state_count && part->lanes[i].kind == POP_VIEW)
            return i;
        if (part->lanes[i].state_count && first == POP_NONE)
            first = i;
    }
    return first;
}

/* Populations and cohorts without states take these in turn. After the first, they are from Okabe
 * and Ito's colours, which colour-blind people can tell apart. */
static uint32_t fallback_color(pop_sim *sim, uint32_t part) {
    static const uint32_t colors[] = {0x4C9BF5FFu, 0xE69F00FFu, 0x009E73FFu,
                                      0xF0E442FFu, 0xCC79A7FFu, 0xD55E00FFu};
    size_t turn = 0;
    for (uint32_t i = 0; i < part; i++) {
        const pop_part *earlier = pop_sim_part(sim, i);
        turn += (earlier->kind == POP_POPULATION_PART || earlier->kind == POP_COHORTS_PART) &&
                choose_color_lane(earlier) == POP_NONE;
    }
    return colors[turn % (sizeof colors / sizeof *colors)];
}

static pop_status make_palette(owner *self, uint32_t index, uint32_t fallback, pop_palette *palette,
                               pop_error *error) {
    const pop_part *part = pop_sim_part(self->sim, index);
    storage *stored = &self->stored[index];
    stored->color_lane = choose_color_lane(part);
    const pop_lane_def *lane =
        stored->color_lane == POP_NONE ? NULL : &part->lanes[stored->color_lane];
    uint32_t count = lane ? lane->state_count : 1;
    pop_status status =
        pop_buffer_reserve(&self->heap, &stored->swatches, count * sizeof(pop_swatch), error);
    if (status)
        return status;
    pop_swatch *swatches = stored->swatches.data;
    swatches[0] = (pop_swatch){part->id, fallback};
    for (uint32_t i = 0; lane && i < count; i++) {
        swatches[i].name = lane->states[i].name;
        pop_color_parse(lane->states[i].color, &swatches[i].rgba);
    }
    *palette = (pop_palette){lane ? lane->id : NULL, swatches, count, .numeric = false};
    return POP_OK;
}

static bool is_position(const pop_part *part, const pop_lane_def *lane) {
    return part->kind == POP_POPULATION_PART && (!strcmp(lane->id, "x") || !strcmp(lane->id, "y"));
}

/* The lane of plain numbers that colours a grid or a population, or POP_NONE. */
static uint32_t choose_ramp_lane(const pop_part *part) {
    uint32_t states = choose_color_lane(part);
    if (states != POP_NONE && part->lanes[states].kind == POP_VIEW)
        return POP_NONE;
    for (uint32_t i = 0; i < part->lane_count; i++)
        if (part->lanes[i].kind == POP_VIEW && !is_position(part, &part->lanes[i]))
            return i;
    return states == POP_NONE && part->kind == POP_GRID_PART && part->lane_count ? 0 : POP_NONE;
}

static pop_status make_ramp_or_palette(owner *self, uint32_t index, pop_ramp_use use,
                                       uint32_t fallback, pop_palette *palette, pop_error *error) {
    const pop_part *part = pop_sim_part(self->sim, index);
    storage *stored = &self->stored[index];
    if ((stored->color_lane = choose_ramp_lane(part)) == POP_NONE)
        return make_palette(self, index, fallback, palette, error);
    pop_status status = pop_buffer_reserve(&self->heap, &stored->swatches,
                                           POP_RAMP_STEPS * sizeof(pop_swatch), error);
    if (!status)
        pop_ramp_fill(stored->swatches.data, use);
    *palette = (pop_palette){part->lanes[stored->color_lane].id, stored->swatches.data,
                             POP_RAMP_STEPS, .numeric = true};
    return status;
}

static pop_status add_grid_layer(owner *self, uint32_t part, pop_error *error) {
    const pop_part *grid = pop_sim_part(self->sim, part);
    uint32_t nth = self->shown.grid_layer_count++;
    pop_grid_layer *layer = &self->grid_layers[nth];
    *layer = (pop_grid_layer){.id = grid->id, .part = part, .form = grid->form};
    self->shown.y_down = true;
    return make_ramp_or_palette(self, part, nth ? POP_RAMP_OVERLAY : POP_RAMP_GROUND,
                                DEFAULT_CELL_COLOR, &layer->palette, error);
}

static pop_status add_cohort_layer(owner *self, uint32_t part, pop_error *error) {
    const pop_part *cohorts = pop_sim_part(self->sim, part);
    pop_cohort_layer *layer = &self->cohort_layers[self->shown.cohort_layer_count++];
    *layer = (pop_cohort_layer){.id = cohorts->id,
                                .part = part,
                                .lane_count = cohorts->lane_count,
                                .lanes = cohorts->lanes,
                                .values = self->stored[part].lanes};
    return make_palette(self, part, fallback_color(self->sim, part), &layer->palette, error);
}

static pop_status add_layers(owner *self, pop_error *error) {
    pop_sim *sim = self->sim;
    pop_status status = POP_OK;
    uint32_t layer_of[POP_MAX_PARTS] = {0};
    for (uint32_t part = 0; part < sim->part_count && !status; part++) {
        if (pop_sim_part(sim, part)->kind != POP_POPULATION_PART)
            continue;
        layer_of[part] = self->shown.agent_layer_count++;
        pop_agent_layer *layer = &self->agent_layers[layer_of[part]];
        pop_places places = pop_places_of(self->sim, part);
        *layer = (pop_agent_layer){.id = pop_sim_part(sim, part)->id,
                                   .part = part,
                                   .spatial = places.kind == POP_FIXED_PLACES,
                                   .on_cells = places.cell_lane != POP_NONE};
        status = make_ramp_or_palette(self, part, POP_RAMP_DOTS, fallback_color(sim, part),
                                      &layer->palette, error);
    }
    for (uint32_t part = 0; part < sim->part_count && !status; part++) {
        const pop_part *graph = pop_sim_part(sim, part);
        if (graph->kind != POP_GRAPH_PART)
            continue;
        pop_edge_layer *layer = &self->edge_layers[self->shown.edge_layer_count++];
        *layer =
            (pop_edge_layer){.id = graph->id, .part = part, .agent_layer = layer_of[graph->owner]};
        status = make_palette(self, part, DEFAULT_EDGE_COLOR, &layer->palette, error);
    }
    for (uint32_t part = 0; part < sim->part_count && !status; part++)
        if (pop_sim_part(sim, part)->kind == POP_GRID_PART)
            status = add_grid_layer(self, part, error);
        else if (pop_sim_part(sim, part)->kind == POP_COHORTS_PART)
            status = add_cohort_layer(self, part, error);
    return status;
}

pop_status pop_snapshot_create(pop_sim *sim, pop_snapshot **snapshot, pop_error *error) {
    *snapshot = NULL;
    owner *self = calloc(1, sizeof *self);
    if (!self)
        return pop_error_no_memory(error);
    self->sim = sim;
    self->shown.agent_layers = self->agent_layers;
    self->shown.edge_layers = self->edge_layers;
    self->shown.grid_layers = self->grid_layers;
    self->shown.cohort_layers = self->cohort_layers;
    self->shown.width = sim->world_width;
    self->shown.height = pop_places_world_height(sim);
    self->shown.y_down = pop_model_part(sim->model, POP_PLANE_PART, 0) != POP_NONE;
    pop_status status = add_layers(self, error);
    if (status)
        pop_snapshot_free(&self->shown);
    else
        *snapshot = &self->shown;
    return status;
}

void pop_snapshot_free(pop_snapshot *snapshot) {
    owner *self = (owner *)snapshot;
    for (uint32_t part = 0; self && part < POP_MAX_PARTS; part++) {
        pop_buffer_free(&self->heap, &self->stored[part].swatches);
        pop_buffer_free(&self->heap, &self->stored[part].colors);
        pop_buffer_free(&self->heap, &self->stored[part].columns[0]);
        pop_buffer_free(&self->heap, &self->stored[part].columns[1]);
    }
    free(self);
}

static void shade_rows(owner *self, uint32_t part, pop_palette *ramp) {
    storage *stored = &self->stored[part];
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
static pop_status copy_colors(owner *self, uint32_t part, pop_palette *palette, pop_error *error) {
    const pop__view *view = pop__view_of(self->sim, part);
    storage *stored = &self->stored[part];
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
static pop_status start_copy(owner *self, uint32_t part, pop_palette *palette, pop_error *error) {
    size_t rows = pop__view_of(self->sim, part)->rows;
    pop_status status = copy_colors(self, part, palette, error);
    for (int i = 0; i < 2 && !status; i++)
        status = pop_buffer_reserve(&self->heap, &self->stored[part].columns[i], 4 * rows, error);
    return status;
}

/* A node's population is declared before its visitors', so it is already copied. Visitors stand
 * around their node, within a share of the mean spacing, so that they hide neither it nor each
 * other. */
static void stand_at_nodes(owner *self, const pop_agent_layer *layer) {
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

static pop_status copy_agents(owner *self, pop_agent_layer *layer, const pop_layout *layout,
                              pop_error *error) {
    layer->slots = layer->living = 0;
    pop_status status = start_copy(self, layer->part, &layer->palette, error);
    if (status)
        return status;
    const storage *stored = &self->stored[layer->part];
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

static pop_status copy_edges(owner *self, pop_edge_layer *layer, pop_error *error) {
    storage *stored = &self->stored[layer->part];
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

void pop_snapshot_hold_colors(pop_snapshot *snapshot, double low, double high) {
    owner *self = (owner *)snapshot;
    self->holds_colors = true;
    self->fixed_colors = (pop_ramp_ends){low, high};
}

static pop_status copy_cells(owner *self, pop_grid_layer *layer, pop_error *error) {
    const storage *stored = &self->stored[layer->part];
    pop_status status = copy_colors(self, layer->part, &layer->palette, error);
    if (status)
        return status;
    layer->columns = self->sim->head.extent.width;
    layer->rows = self->sim->head.extent.height;
    layer->colors = stored->colors.data;
    return POP_OK;
}

static pop_status copy_cohorts(owner *self, pop_cohort_layer *layer, pop_error *error) {
    const pop__view *view = pop__view_of(self->sim, layer->part);
    storage *stored = &self->stored[layer->part];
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
    owner *self = (owner *)snapshot;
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
