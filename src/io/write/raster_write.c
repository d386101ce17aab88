#include "io/read/raster.h"

#include "base/error.h"
#include "base/text.h"
#include "io/files/output.h"
#include "io/files/parallel_rows.h"
#include "io/write/csv_fields.h"
#include "store/lanes.h"

#include <math.h>
#include <stdlib.h>

static bool is_called(const pop_part *grid, const pop_lane_def *lane, const char *name) {
    size_t length = strlen(grid->id);
    return strcmp(name, lane->id) == 0 ||
           (strncmp(name, grid->id, length) == 0 && name[length] == '.' &&
            strcmp(name + length + 1, lane->id) == 0);
}

pop_status pop_model_find_grid_lane(const pop_model *model, const char *name, pop_lane *lane,
                                    pop_error *error) {
    const pop_model_def *def = pop_model_describe(model);
    const char *names[POP_MAX_PARTS * POP_MAX_LANES];
    size_t count = 0, found = 0;
    for (uint32_t nth = 0, part; (part = pop_model_part(model, POP_GRID_PART, nth)) != POP_NONE;
         nth++)
        for (uint32_t i = 0; i < def->parts[part]->lane_count; i++) {
            const pop_lane_def *each = &def->parts[part]->lanes[i];
            bool wanted = name ? is_called(def->parts[part], each, name)
                               : !found && each->state_count && each->kind != POP_VIEW;
            if (wanted || !count)
                *lane = pop_model_lane(model, part, i);
            found += wanted;
            names[count++] = each->id;
        }
    if (!count)
        return pop_error_set(error, POP_EINPUT, "%s has no grid for a raster", def->id);
    if (found == 1 || !name)
        return POP_OK;
    if (found)
        return pop_error_set(error, POP_EINPUT, "several grids of %s have a lane %s; write GRID.%s",
                             def->id, name, name);
    pop_error_set(error, POP_EINPUT, "no grid of %s has a lane \"%s\"", def->id, name);
    pop_error_suggest(error, name, names, count);
    return POP_EINPUT;
}

static bool lacks_data(const pop_map *map, uint32_t cell, double value) {
    return (map->is_nodata && map->is_nodata[cell]) || isinf(value);
}

static double free_nodata(const pop_sim *sim, pop_lane lane, pop_map *map) {
    double nodata = map->has_nodata || map->is_nodata ? map->nodata : -9999, least = -9999;
    bool taken = false;
    for (uint32_t cell = 0; cell < map->columns * map->rows; cell++) {
        double value = pop_lane_read(sim, lane, cell);
        bool missing = lacks_data(map, cell, value);
        map->has_nodata |= missing;
        taken |= !missing && (float)value == (float)nodata;
        least = missing || value > least ? least : value;
    }
    map->has_nodata |= taken;
    return taken ? floor(10 * least - 9) : nodata;
}

static void write_header(FILE *file, const pop_map *map) {
    const char *point = map->centered ? "center" : "corner";
    fprintf(file, "ncols %u\nnrows %u\nxll%s %s\nyll%s %s\n", map->columns, map->rows, point,
            pop_number_format(map->x, false).text, point, pop_number_format(map->y, false).text);
    if (map->cell_width == map->cell_height)
        fprintf(file, "cellsize %s\n", pop_number_format(map->cell_width, false).text);
    else
        fprintf(file, "dx %s\ndy %s\n", pop_number_format(map->cell_width, false).text,
                pop_number_format(map->cell_height, false).text);
}

typedef struct {
    const pop_sim *sim;
    pop_lane lane;
    const pop_map *map;
    const char *gap;
} raster;

static void write_cells(const void *context, FILE *file, uint32_t first, uint32_t end) {
    const raster from = *(const raster *)context;
    const void *values = from.sim->head.views[from.lane.part].lanes[from.lane.index];
    pop_fields fields;
    pop_fields_start(&fields, file);
    for (uint32_t cell = first, column = first % from.map->columns; cell < end; cell++) {
        const double value = pop_lane_read(from.sim, from.lane, cell);
        if (lacks_data(from.map, cell, value))
            pop_fields_word(&fields, from.gap);
        else if (from.lane.type == POP_F32)
            pop_fields_real(&fields, value, true);
        else
            pop_fields_whole(&fields, pop__load(values, from.lane.type, cell));
        column = column + 1 < from.map->columns ? column + 1 : 0;
        pop_fields_end_with(&fields, column ? ' ' : '\n');
    }
    pop_fields_flush(&fields);
}

pop_status pop_raster_write(FILE *file, pop_sim *sim, pop_lane lane, pop_error *error) {
    if (lane.part >= sim->part_count || pop_sim_part(sim, lane.part)->kind != POP_GRID_PART)
        return pop_error_set(error, POP_EINPUT, "only a lane of a grid makes a raster");
    if (pop_sim_lane_def(sim, lane)->kind == POP_VIEW)
        pop_sim_prepare_view(sim, NULL);
    pop_lane_bring_home(sim, lane);
    if (pop_failed(sim))
        return pop_sim_status(sim, error);
    pop_map map = pop_grid_map(sim);
    double nodata = free_nodata(sim, lane, &map);
    const pop_number_text gap =
        isnan(nodata) ? (pop_number_text){"nan"} : pop_number_format(nodata, false);
    write_header(file, &map);
    if (map.has_nodata)
        fprintf(file, "NODATA_value %s\n", gap.text);
    return pop_parallel_rows(file, pop_sim_threads(sim), map.columns * map.rows, write_cells,
                             &(raster){sim, lane, &map, gap.text})
               ? POP_OK
               : pop_error_no_memory(error);
}

pop_status pop_raster_write_projection(const char *path, const pop_sim *sim, pop_error *error) {
    const char *projection = pop_grid_map(sim).projection;
    char *beside = projection ? pop_projection_path(path, ".prj") : NULL;
    if (!beside)
        return projection ? pop_error_no_memory(error) : POP_OK;
    pop_output output;
    pop_status status =
        strcmp(beside, path) == 0
            ? pop_error_set(error, POP_EINPUT,
                            "%s is the name of the projection's file; end the raster's in .asc",
                            path)
            : pop_output_open(beside, &output, error);
    if (!status) {
        fputs(projection, output.file);
        status = pop_output_commit(&output, error);
    }
    free(beside);
    return status;
}
