#include "io/read/raster.h"

#include "base/error.h"
#include "base/text.h"
#include "io/files/output.h"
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
        least = missing ? least : fmin(least, value);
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
    for (uint32_t cell = 0; cell < map.columns * map.rows && !ferror_unlocked(file); cell++) {
        double value = pop_lane_read(sim, lane, cell);
        const pop_number_text text = lacks_data(&map, cell, value) ? gap
                                     : lane.type == POP_F32
                                         ? pop_number_format(value, true)
                                         : pop_whole_format(pop_get(sim, lane, cell));
        fputs_unlocked(text.text, file);
        putc_unlocked((cell + 1) % map.columns ? ' ' : '\n', file);
    }
    return POP_OK;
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
