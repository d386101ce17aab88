#include "app/readout.h"

#include "app/frame.h"
#include "io/write/agent_fields.h"
#include "store/table.h"
#include "view/grid_shape.h"

#include <stdlib.h>

enum { MOST_COHORT_ROWS = 500 };

static json_t *text_json(pop_value_text text) {
    return pop_json_text(text.words ? text.words : text.number.text);
}

static json_t *value_of(pop_sim *sim, uint32_t part, uint32_t lane, uint32_t row) {
    return text_json(pop_row_text(sim, pop_model_lane(sim->model, part, lane), row));
}

/* `qualified` puts the table's id before each lane's. */
static json_t *add_lanes(json_t *lanes, pop_sim *sim, uint32_t part, uint32_t row, bool qualified) {
    const pop_part *table = pop_sim_part(sim, part);
    for (uint32_t i = 0; i < table->lane_count; i++) {
        json_t *id = json_sprintf("%s%s%s", qualified ? table->id : "", qualified ? "." : "",
                                  table->lanes[i].id);
        lanes = pop_json_append(
            lanes, json_pack("{so so}", "id", id, "value", value_of(sim, part, i, row)));
    }
    return lanes;
}

static json_t *selected(const char *kind, const char *layer, json_t *id, bool alive, double x,
                        double y, json_t *lanes) {
    return json_pack("{ss ss so sb so so so}", "kind", kind, "layer", layer, "id", id, "alive",
                     alive, "x", pop_json_number(x), "y", pop_json_number(y), "lanes", lanes);
}

static json_t *read_agent(pop_sim *sim, const pop_snapshot *snapshot, const pop_selection *agent) {
    const pop_agent_layer *layer = snapshot->agent_layers;
    while (layer->part != agent->part)
        layer++;
    if (agent->row == POP_NONE)
        return selected("agent", layer->id, json_null(), false, NAN, NAN, json_array());
    const pop_table *table = pop_sim_table(sim, agent->part);
    json_t *id = text_json(pop_agent_id_text(sim, (pop_population){agent->part}, agent->id));
    if (!pop__holds(table->view, agent->row) || pop_table_id(table, agent->row) != agent->id)
        return selected("agent", layer->id, id, false, NAN, NAN, json_array());
    return selected("agent", layer->id, id, true, layer->x[agent->row], layer->y[agent->row],
                    add_lanes(json_array(), sim, agent->part, agent->row, false));
}

static json_t *read_cell(pop_sim *sim, const pop_snapshot *snapshot, uint32_t cell) {
    const pop_grid_layer *grid = snapshot->grid_layers;
    json_t *lanes = json_array();
    for (uint32_t i = 0; i < snapshot->grid_layer_count; i++)
        lanes = add_lanes(lanes, sim, grid[i].part, cell, i > 0);
    int32_t x = (int32_t)(cell % grid->columns), y = (int32_t)(cell / grid->columns);
    pop_grid_size size = pop_grid_size_of(grid->form, grid->columns, grid->rows);
    pop_grid_size middle = pop_grid_middle(grid->form, x, y);
    return selected("cell", grid->id, json_sprintf("%d, %d", x, y), true,
                    middle.across / size.across * snapshot->width,
                    middle.down / size.down * snapshot->height, lanes);
}

/* By insertion into a short list, which most rows of a long table never enter. */
static uint32_t find_largest(const pop_cohort_layer *layer, uint32_t *largest) {
    const int64_t *counts = layer->values[POP_COUNT_LANE];
    uint32_t found = 0;
    for (uint32_t row = 0; row < layer->rows; row++) {
        uint32_t at = found;
        for (; at && counts[largest[at - 1]] < counts[row]; at--)
            largest[at] = largest[at - 1];
        largest[at] = row;
        found += found < MOST_COHORT_ROWS;
    }
    return found;
}

static json_t *read_cohorts(pop_sim *sim, const pop_cohort_layer *layer) {
    json_t *lanes = json_array(), *rows = json_array();
    for (uint32_t lane = 0; lane < layer->lane_count; lane++)
        if (!layer->lanes[lane].scratch)
            lanes = pop_json_append(lanes, json_string(layer->lanes[lane].id));
    uint32_t largest[MOST_COHORT_ROWS + 1], count = find_largest(layer, largest);
    for (uint32_t i = 0; i < count; i++) {
        json_t *values = json_array();
        for (uint32_t lane = 0; lane < layer->lane_count; lane++)
            if (!layer->lanes[lane].scratch)
                values = pop_json_append(values, value_of(sim, layer->part, lane, largest[i]));
        rows = pop_json_append(
            rows, json_pack("{si so}", "color", layer->colors[largest[i]], "values", values));
    }
    return json_pack("{ss ss so so sI so}", "kind", "cohorts", "id", layer->id, "palette",
                     pop_palette_json(&layer->palette), "lanes", lanes, "total",
                     (json_int_t)layer->rows, "rows", rows);
}

json_t *pop_readout_make(pop_sim *sim, const pop_snapshot *snapshot,
                         const pop_selection *selection) {
    json_t *cohorts = json_array();
    for (uint32_t i = 0; i < snapshot->cohort_layer_count; i++)
        cohorts = pop_json_append(cohorts, read_cohorts(sim, &snapshot->cohort_layers[i]));
    return json_pack("{so so}", "cohorts", cohorts, "selection",
                     selection->kind == POP_SELECTS_AGENT ? read_agent(sim, snapshot, selection)
                     : selection->kind == POP_SELECTS_CELL
                         ? read_cell(sim, snapshot, selection->row)
                         : json_null());
}
