#include <populace/export.h>

#include "base/error.h"
#include "io/files/parallel_rows.h"
#include "io/write/csv_fields.h"
#include "store/lanes.h"

#include <populace/host/grid.h>

#include <stdlib.h>
#include <string.h>

typedef struct {
    FILE *file;
    pop_sim *sim;
    bool ticks;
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
    fprintf(out->file, "%s%s%s", out->ticks ? "tick," : "",
            out->population_count > 1 ? "population," : "", out->cells ? "x,y" : "id");
    for (uint32_t column = 0; column < out->column_count; column++) {
        const char *id = out->columns[column];
        bool taken =
            strcmp(id, "population") == 0 || (out->ticks && strcmp(id, "tick") == 0) ||
            (out->cells ? strcmp(id, "x") == 0 || strcmp(id, "y") == 0 : strcmp(id, "id") == 0);
        fprintf(out->file, ",%s%s", taken ? "lane." : "", id);
        if (out->positioned[column])
            fprintf(out->file, ",%s.x,%s.y", id, id);
    }
    fputc('\n', out->file);
}

static void put_cell(const writer *out, pop_fields *fields, uint32_t cell) {
    pop_fields_whole(fields, pop_grid_x(out->sim, cell));
    pop_fields_whole(fields, pop_grid_y(out->sim, cell));
}

/** A table's lane in one column. */
typedef struct {
    const pop_lane_def *def; /**< NULL if it has none */
    pop_lane lane, axes[2];
    pop_value_form form;
    bool has_position;
} source;

static void put_position(const writer *out, pop_fields *fields, const source *from, uint32_t slot) {
    uint32_t place =
        from->def && from->has_position ? (uint32_t)pop_get(out->sim, from->lane, slot) : POP_NONE;
    if (place == POP_NONE || !pop_alive(out->sim, (pop_population){from->def->place - 1}, place)) {
        pop_fields_word(fields, "");
        pop_fields_word(fields, "");
    } else if (part_of(out, from->def->place - 1)->kind == POP_GRID_PART) {
        put_cell(out, fields, place);
    } else {
        for (uint32_t axis = 0; axis < 2; axis++)
            pop_fields_value(fields, out->sim, from->axes[axis], POP_AS_REAL, place);
    }
}

/** One table's rows. */
typedef struct {
    const writer *out;
    pop_population population;
    const uint32_t *slots; /**< NULL if they count up from 0 */
    const source *sources; /**< for each column */
    bool named;
} table_rows;

static void put_agent(const table_rows *rows, pop_fields *fields, uint32_t slot) {
    const writer *out = rows->out;
    const uint64_t id = pop_table_id(pop_sim_table(out->sim, rows->population.part), slot);
    if (out->ticks)
        pop_fields_whole(fields, (int64_t)pop_tick(out->sim));
    if (out->population_count > 1)
        pop_fields_word(fields, part_of(out, rows->population.part)->id);
    if (out->cells)
        put_cell(out, fields, slot);
    else if (rows->named)
        pop_fields_text(fields, pop_agent_id_text(out->sim, rows->population, id));
    else
        pop_fields_whole(fields, (int64_t)id);
    for (uint32_t column = 0; column < out->column_count; column++) {
        const source *from = &rows->sources[column];
        if (from->def)
            pop_fields_value(fields, out->sim, from->lane, from->form, slot);
        else
            pop_fields_word(fields, "");
        if (out->positioned[column])
            put_position(out, fields, from, slot);
    }
    pop_fields_end_row(fields);
}

/* Every lane is at home, so reading changes nothing that threads share. */
static void write_agents(const void *context, FILE *file, uint32_t first, uint32_t end) {
    enum { AHEAD = 16 };
    const table_rows *rows = context;
    const pop_table *table = pop_sim_table(rows->out->sim, rows->population.part);
    pop_fields fields;
    pop_fields_start(&fields, file);
    for (uint32_t i = first; i < end; i++) {
        for (uint32_t lane = 0; rows->slots && i + AHEAD < end && lane < table->lane_count; lane++)
            __builtin_prefetch(pop_table_at(table, lane, rows->slots[i + AHEAD]));
        put_agent(rows, &fields, rows->slots ? rows->slots[i] : i);
    }
    pop_fields_flush(&fields);
}

static bool write_population(const writer *out, pop_population population) {
    const pop_part *part = part_of(out, population.part);
    const pop__view *view = pop_sim_table(out->sim, population.part)->view;
    uint32_t *slots = view->alive ? calloc((size_t)view->live + 1, sizeof *slots) : NULL;
    source *sources = calloc((size_t)out->column_count + 1, sizeof *sources);
    bool allocated = (slots || !view->alive) && sources;
    if (allocated) {
        for (uint32_t lane = 0; lane < part->lane_count; lane++) {
            if (part->lanes[lane].scratch)
                continue;
            source *from = &sources[find_column(out, part->lanes[lane].id)];
            from->def = &part->lanes[lane];
            from->lane = pop_model_lane(out->model, population.part, lane);
            from->form = pop_value_form_of(out->sim, from->lane);
            from->has_position = has_position(out, from->def, from->axes);
        }
        if (slots)
            pop_sim_slots_by_id(out->sim, population, slots);
        table_rows rows = {out, population, slots, sources,
                           pop_sim_agents_named(out->sim, population)};
        allocated = pop_parallel_rows(out->file, pop_sim_threads(out->sim), view->live,
                                      write_agents, &rows);
    }
    free(sources);
    free(slots);
    return allocated;
}

static void add_tables(writer *out, pop_part_kind kind) {
    for (uint32_t nth = 0, part; (part = pop_model_part(out->model, kind, nth)) != POP_NONE; nth++)
        out->populations[out->population_count++] = part;
}

/* Writes the header if there is no simulation, and otherwise its rows. */
static pop_status write_part(writer out, pop_rows_form form, pop_error *error) {
    out.ticks = form.ticks;
    out.cells = form.cells || !pop_model_has_agents(out.model);
    add_tables(&out, out.cells ? POP_GRID_PART : POP_POPULATION_PART);
    if (!out.cells)
        add_tables(&out, POP_COHORTS_PART);
    if (!out.population_count)
        return pop_error_set(
            error, POP_EINPUT, "%s has no %s to write", pop_model_describe(out.model)->id,
            form.cells ? "grid, so it has no cells" : "population, so it has no agents");
    bool allocated = choose_columns(&out);
    if (allocated && !out.sim)
        write_header(&out);
    for (uint32_t i = 0; out.sim && i < out.population_count && allocated; i++)
        allocated = write_population(&out, (pop_population){out.populations[i]});
    free((void *)out.columns);
    free(out.positioned);
    return allocated ? POP_OK : pop_error_no_memory(error);
}

pop_status pop_rows_write_header(FILE *file, const pop_model *model, pop_rows_form form,
                                 pop_error *error) {
    return write_part((writer){.file = file, .model = model}, form, error);
}

pop_status pop_rows_write(FILE *file, pop_sim *sim, pop_rows_form form, pop_error *error) {
    pop_sim_prepare_view(sim, NULL);
    pop_sim_bring_home(sim);
    pop_status status = pop_sim_status(sim, error);
    return status ? status
                  : write_part((writer){.file = file, .sim = sim, .model = pop_sim_model(sim)},
                               form, error);
}

pop_status pop_agents_write(FILE *file, pop_sim *sim, pop_error *error) {
    pop_status status = pop_rows_write_header(file, pop_sim_model(sim), (pop_rows_form){0}, error);
    return status ? status : pop_rows_write(file, sim, (pop_rows_form){0}, error);
}
