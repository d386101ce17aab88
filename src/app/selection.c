/* Which agent or cell the user means. */
#include "app/readout.h"

#include "app/channel.h"
#include "io/write/agent_fields.h"
#include "store/table.h"
#include "view/grid_shape.h"

#include <math.h>

static pop_selection pick_agent(pop_sim *sim, const pop_snapshot *snapshot, double x, double y,
                                double radius) {
    pop_selection found = {0};
    double least = radius * radius;
    for (uint32_t i = 0; i < snapshot->agent_layer_count; i++) {
        const pop_agent_layer *layer = &snapshot->agent_layers[i];
        const pop_table *table = pop_sim_table(sim, layer->part);
        pop_table_recall_rows(table);
        for (uint32_t slot = 0; slot < layer->slots; slot++) {
            double dx = layer->x[slot] - x, dy = layer->y[slot] - y, squared = dx * dx + dy * dy;
            /* Of agents at one point, the last is drawn on top. */
            if (squared <= least && pop__holds(table->view, slot)) {
                least = squared;
                found = (pop_selection){POP_SELECTS_AGENT, layer->part, slot,
                                        pop_table_id(table, slot)};
            }
        }
    }
    return found;
}

static pop_selection pick_cell(const pop_snapshot *snapshot, double x, double y) {
    const pop_grid_layer *grid = snapshot->grid_layers;
    if (!snapshot->grid_layer_count || !(x >= 0 && x < snapshot->width) ||
        !(y >= 0 && y < snapshot->height))
        return (pop_selection){0};
    pop_grid_size size = pop_grid_size_of(grid->form, grid->columns, grid->rows);
    uint32_t cell = pop_grid_cell_under(
        grid->form, grid->columns, grid->rows,
        (pop_grid_size){x / snapshot->width * size.across, y / snapshot->height * size.down}, 0);
    return cell == POP_NONE ? (pop_selection){0}
                            : (pop_selection){POP_SELECTS_CELL, grid->part, cell, 0};
}

pop_selection pop_selection_pick(pop_sim *sim, const pop_snapshot *snapshot,
                                 const json_t *command) {
    double x = json_number_value(json_object_get(command, "x"));
    double y = json_number_value(json_object_get(command, "y"));
    pop_selection agent =
        pick_agent(sim, snapshot, x, y, json_number_value(json_object_get(command, "radius")));
    return agent.kind ? agent : pick_cell(snapshot, x, y);
}

pop_selection pop_selection_find(pop_sim *sim, const json_t *command) {
    pop_selection found = {.kind = POP_SELECTS_AGENT, .row = POP_NONE};
    if (pop_model_find_part(sim->model, POP_POPULATION_PART,
                            pop_json_text_at(command, "population"), &found.part, NULL))
        return (pop_selection){0};
    if (!pop_parse_agent_id(sim, (pop_population){found.part}, pop_json_text_at(command, "id"),
                            &found.id))
        return found;
    const pop_table *table = pop_sim_table(sim, found.part);
    pop_table_recall_rows(table);
    for (uint32_t slot = 0; slot < table->view->rows && found.row == POP_NONE; slot++)
        if (pop__holds(table->view, slot) && pop_table_id(table, slot) == found.id)
            found.row = slot;
    return found;
}
