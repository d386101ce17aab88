#include "view/snapshot.h"

#include "base/error.h"
#include "view/palettes.h"
#include "view/places.h"

#include <stdlib.h>

/* Each of these adds a part's layer, and returns its palette. */

static pop_palette *add_agents(pop_snapshot_owner *self, uint32_t part) {
    const pop_places places = pop_places_of(self->sim, part);
    pop_agent_layer *layer = &self->agent_layers[self->shown.agent_layer_count++];
    *layer = (pop_agent_layer){.id = pop_sim_part(self->sim, part)->id,
                               .part = part,
                               .spatial = places.kind == POP_FIXED_PLACES,
                               .on_cells = places.cell_lane != POP_NONE};
    return &layer->palette;
}

static pop_palette *add_edges(pop_snapshot_owner *self, uint32_t part) {
    const pop_part *graph = pop_sim_part(self->sim, part);
    pop_edge_layer *layer = &self->edge_layers[self->shown.edge_layer_count++];
    *layer = (pop_edge_layer){.id = graph->id, .part = part};
    for (uint32_t earlier = 0; earlier < graph->owner; earlier++)
        layer->agent_layer += pop_sim_part(self->sim, earlier)->kind == POP_POPULATION_PART;
    return &layer->palette;
}

static pop_palette *add_grid(pop_snapshot_owner *self, uint32_t part) {
    const pop_part *grid = pop_sim_part(self->sim, part);
    pop_grid_layer *layer = &self->grid_layers[self->shown.grid_layer_count++];
    *layer = (pop_grid_layer){.id = grid->id, .part = part, .form = grid->form};
    self->shown.y_down = true;
    return &layer->palette;
}

static pop_palette *add_cohorts(pop_snapshot_owner *self, uint32_t part) {
    const pop_part *cohorts = pop_sim_part(self->sim, part);
    pop_cohort_layer *layer = &self->cohort_layers[self->shown.cohort_layer_count++];
    *layer = (pop_cohort_layer){.id = cohorts->id,
                                .part = part,
                                .lane_count = cohorts->lane_count,
                                .lanes = cohorts->lanes,
                                .values = self->stored[part].lanes};
    return &layer->palette;
}

static pop_status add_layer(pop_snapshot_owner *self, uint32_t part, pop_error *error) {
    const pop_part *table = pop_sim_part(self->sim, part);
    pop_palette *palette = table->kind == POP_POPULATION_PART ? add_agents(self, part)
                           : table->kind == POP_GRAPH_PART    ? add_edges(self, part)
                           : table->kind == POP_GRID_PART     ? add_grid(self, part)
                           : table->kind == POP_COHORTS_PART  ? add_cohorts(self, part)
                                                              : NULL;
    if (!palette)
        return POP_OK;
    pop_layer_storage *stored = &self->stored[part];
    stored->color_lane = pop_color_lane(table);
    pop_status status = pop_buffer_reserve(&self->heap, &stored->swatches,
                                           POP_MOST_SWATCHES * sizeof(pop_swatch), error);
    if (!status)
        *palette = pop_palette_of(self->sim, part, stored->swatches.data);
    return status;
}

pop_status pop_snapshot_create(pop_sim *sim, pop_snapshot **snapshot, pop_error *error) {
    *snapshot = NULL;
    pop_snapshot_owner *self = calloc(1, sizeof *self);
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
    pop_status status = POP_OK;
    for (uint32_t part = 0; part < sim->part_count && !status; part++)
        status = add_layer(self, part, error);
    if (status)
        pop_snapshot_free(&self->shown);
    else
        *snapshot = &self->shown;
    return status;
}

void pop_snapshot_free(pop_snapshot *snapshot) {
    pop_snapshot_owner *self = (pop_snapshot_owner *)snapshot;
    for (uint32_t part = 0; self && part < POP_MAX_PARTS; part++) {
        pop_buffer_free(&self->heap, &self->stored[part].swatches);
        pop_buffer_free(&self->heap, &self->stored[part].colors);
        pop_buffer_free(&self->heap, &self->stored[part].columns[0]);
        pop_buffer_free(&self->heap, &self->stored[part].columns[1]);
    }
    free(self);
}

void pop_snapshot_hold_colors(pop_snapshot *snapshot, double low, double high) {
    pop_snapshot_owner *self = (pop_snapshot_owner *)snapshot;
    self->holds_colors = true;
    self->fixed_colors = (pop_ramp_ends){low, high};
}
