#include <populace/export.h>

#include "base/error.h"
#include "io/agent_fields.h"

#include <populace/host/grid.h>

#include <stdlib.h>
#include <string.h>

typedef struct {
    FILE *file;
    pop_sim *sim;
    const pop_model *model;
    uint32_t populations[POP_MAX_PARTS], population_count;
    bool cells;           /**< whether those are grids */
    const char **columns; /**< each lane's id once, in order of first appearance */
    bool *positioned;     /**< whether each is followed by an x and a y */
    uint32_t column_count;
} writer;

static const pop_part *part_of(const writer *out, uint32_t part) {
    return pop_model_describe(out->model)->parts[part];
}

static uint32_t find_column(const writer *out, const char *id) {
    uint32_t column = 0;
    while (column < out->column_count && strcmp(out->columns[column], id) != 0)
        column++;
    return column;
}

static bool find_real_lane(const writer *out, uint32_t part, const char *id, pop_lane *lane) {
    for (uint32_t i = 0; i < part_of(out, part)->lane_count; i++) {
        *lane = pop_model_lane(out->model, part, i);
        if (lane->type == POP_F32 && strcmp(part_of(out, part)->lanes[i].id, id) == 0)
            return true;
    }
    return false;
}

/* Whether a lane holds cells, or agents that have the lanes x and y. */
static bool has_position(const writer *out, const pop_lane_def *def, pop_lane *axes) {
    return def->place && (part_of(out, def->place - 1)->kind == POP_GRID_PART ||
                          (find_real_lane(out, def->place - 1, "x", &axes[0]) &&
                           find_real_lane(out, def->place - 1, "y", &axes[1])));
}

static bool column_has_position(const writer *out, uint32_t column) {
    pop_lane axes[2];
    for (uint32_t i = 0; i < out->population_count; i++) {
        const pop_part *part = part_of(out, out->populations[i]);
        for (const pop_lane_def *def = part->lanes; def < part->lanes + part->lane_count; def++)
            if (strcmp(def->id, out->columns[column]) == 0 && has_position(out, def, axes))
                return true;
    }
    return false;
}

static bool choose_columns(writer *out) {
    size_t lanes = out->column_count = 0;
    for (uint32_t i = 0; i < out->population_count; i++)
        lanes += part_of(out, out->populations[i])->lane_count;
    out->columns = (const char **)calloc(lanes + 1, sizeof(char *));
    out->positioned = calloc(lanes + 1, sizeof(bool));
    if (!out->columns || !out->positioned)
        return false;
    for (uint32_t i = 0; i < out->population_count; i++) {
        const pop_part *part = part_of(out, out->populations[i]);
        for (uint32_t lane = 0; lane < part->lane_count; lane++)
            if (!part->lanes[lane].scratch &&
                find_column(out, part->lanes[lane].id) == out->column_count)
                out->columns[out->column_count++] = part->lanes[lane].id;
    }
    for (uint32_t column = 0; column < out->column_count; column++)
        out->positioned[column] = column_has_position(out, column);
    return true;
}

static void write_header(const writer *out) {
    fprintf(out->file, "%s%s", out->population_count > 1 ? "population," : "",
            out->cells ? "x,y" : "id");
    for (uint32_t column = 0; column < out->column_count; column++) {
        const char *id = out->columns[column];
        bool taken =
            strcmp(id, "population") == 0 ||
            (out->cells ? strcmp(id, "x") == 0 || strcmp(id, "y") == 0 : strcmp(id, "id") == 0);
        fprintf(out->file, ",%s%s", taken ? "lane." : "", id);
        if (out->positioned[column])
            fprintf(out->file, ",%s.x,%s.y", id, id);
    }
    fputc('\n', out->file);
}

/* `def` is NULL if the agent has no such lane. */
static void write_position(const writer *out, const pop_lane_def *def, pop_lane lane,
                           uint32_t slot) {
    pop_lane axes[2] = {{0}};
    uint32_t place =
        def && has_position(out, def, axes) ? (uint32_t)pop_get(out->sim, lane, slot) : POP_NONE;
    if (place == POP_NONE || !pop_alive(out->sim, (pop_population){def->place - 1}, place)) {
        fputs(",,", out->file);
    } else if (part_of(out, def->place - 1)->kind == POP_GRID_PART) {
        fprintf(out->file, ",%d,%d", pop_grid_x(out->sim, place), pop_grid_y(out->sim, place));
    } else {
        for (uint32_t axis = 0; axis < 2; axis++) {
            fputc(',', out->file);
            pop_write_value(out->file, out->sim, axes[axis], place);
        }
    }
}

/* `lanes` has, for each column, the population's lane or one whose part is another's. */
static void write_agent(const writer *out, pop_population population, const pop_lane *lanes,
                        uint32_t slot) {
    const pop_part *part = part_of(out, population.part);
    if (out->population_count > 1)
        fprintf(out->file, "%s,", part->id);
    if (out->cells)
        fprintf(out->file, "%d,%d", pop_grid_x(out->sim, slot), pop_grid_y(out->sim, slot));
    else if (part->kind == POP_COHORTS_PART)
        fprintf(out->file, "%u", slot);
    else
        pop_write_agent_id(out->file, out->sim, population, pop_id(out->sim, population, slot));
    for (const pop_lane *lane = lanes; lane < lanes + out->column_count; lane++) {
        fputc(',', out->file);
        const pop_lane_def *def = lane->part == population.part ? &part->lanes[lane->index] : NULL;
        if (def)
            pop_write_value(out->file, out->sim, *lane, slot);
        if (out->positioned[lane - lanes])
            write_position(out, def, *lane, slot);
    }
    fputc('\n', out->file);
}

static bool write_population(const writer *out, pop_population population) {
    const pop_part *part = part_of(out, population.part);
    uint32_t count =
        out->cells ? (uint32_t)pop_sim_population(out->sim) : pop_size(out->sim, population);
    uint32_t *slots = calloc(out->cells ? 1 : (size_t)count + 1, sizeof *slots);
    pop_lane *lanes = calloc((size_t)out->column_count + 1, sizeof *lanes);
    bool allocated = slots && lanes;
    if (allocated && count) {
        for (uint32_t column = 0; column < out->column_count; column++)
            lanes[column].part = POP_MAX_PARTS;
        for (uint32_t lane = 0; lane < part->lane_count; lane++)
            if (!part->lanes[lane].scratch)
                lanes[find_column(out, part->lanes[lane].id)] =
                    pop_model_lane(out->model, population.part, lane);
        if (!out->cells)
            pop_sim_slots_by_id(out->sim, population, slots);
        for (uint32_t i = 0; i < count && !ferror(out->file); i++)
            write_agent(out, population, lanes, out->cells ? i : slots[i]);
    }
    free(lanes);
    free(slots);
    return allocated;
}

static void add_tables(writer *out, pop_part_kind kind) {
    for (uint32_t nth = 0, part; (part = pop_model_part(out->model, kind, nth)) != POP_NONE; nth++)
        out->populations[out->population_count++] = part;
}

pop_status pop_agents_write(FILE *file, pop_sim *sim, pop_error *error) {
    writer out = {.file = file, .sim = sim, .model = pop_sim_model(sim)};
    out.cells = !pop_model_has_agents(out.model);
    add_tables(&out, out.cells ? POP_GRID_PART : POP_POPULATION_PART);
    add_tables(&out, POP_COHORTS_PART);
    if (!out.population_count)
        return pop_error_set(error, POP_EINPUT,
                             "%s has no population, so it has no agents to write",
                             pop_model_describe(out.model)->id);
    pop_status status = pop_sim_prepare_view(sim, error);
    if (status)
        return status;
    bool allocated = choose_columns(&out);
    if (allocated)
        write_header(&out);
    for (uint32_t i = 0; i < out.population_count && allocated; i++)
        allocated = write_population(&out, (pop_population){out.populations[i]});
    free((void *)out.columns);
    free(out.positioned);
    return allocated ? pop_sim_status(sim, error) : pop_error_no_memory(error);
}
