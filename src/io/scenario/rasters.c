/* A scenario's rasters, matrices and patterns, which give lanes of grids their starting values. */
#include "io/scenario/scenario.h"

#include "base/error.h"
#include "base/text.h"
#include "store/lanes.h"
#include "store/memo.h"

#include <populace/raster.h>

#include <math.h>
#include <stdlib.h>

typedef struct {
    pop_lane lane;
    int64_t filling; /**< the bits for a cell with no data */
    pop_raster *raster;
    void *values;
    pop_map map; /**< of this raster and those before it */
} layer;

static const pop_lane_def *def_of(const pop_scenario *scenario, pop_lane lane) {
    return &pop_model_describe(scenario->model)->parts[lane.part]->lanes[lane.index];
}

pop_status pop_scenario_bind_raster(pop_scenario *scenario, pop_scenario_item *item,
                                    pop_error *error) {
    layer *own = item->kept = calloc(1, sizeof *own);
    if (!own)
        return pop_error_no_memory(error);
    if (pop_model_find_grid_lane(scenario->model, item->id, &own->lane, error))
        return POP_EINPUT;
    const pop_lane_def *def = def_of(scenario, own->lane);
    const char *text = item->id ? pop_scenario_value_for(scenario, "nodata", item->id) : NULL;
    double value = def->initial;
    return (!text || pop_scenario_parse_value(def, text, &value)) &&
                   pop_lane_encode(own->lane, value, &own->filling)
               ? POP_OK
               : pop_error_set(error, POP_EINPUT, "--nodata: the lane %s cannot hold \"%s\"",
                               def->id, text);
}

static pop_status fill_lane(const pop_scenario *scenario, const char *path, layer *own,
                            size_t *gaps, pop_error *error) {
    const pop_raster *raster = own->raster;
    size_t count = (size_t)raster->map.columns * raster->map.rows;
    uint32_t size = pop_type_size(own->lane.type);
    if (!(own->values = calloc(count, size)))
        return pop_error_no_memory(error);
    for (size_t cell = 0; cell < count; cell++) {
        double value = pop_raster_value(raster, cell);
        int64_t bits = own->filling;
        *gaps += isnan(value) != 0;
        if (!isnan(value) && (isinf((float)value) || !pop_lane_encode(own->lane, value, &bits)))
            return pop_error_set(
                error, POP_EINPUT,
                "%s: row %zu, column %zu holds %s, which the lane %s cannot; give "
                "it to another lane, or rescale it",
                path, cell / raster->map.columns + 1, cell % raster->map.columns + 1,
                pop_number_format(value, false).text, def_of(scenario, own->lane)->id);
        pop__store(own->values, size, cell, bits);
    }
    return POP_OK;
}

static bool is_placed(const pop_map *map) {
    return map->x != 0 || map->y != 0 || map->cell_width != 1 || map->cell_height != 1 ||
           map->centered || map->projection;
}

/* Their first and last cells agree to a hundredth of a cell. */
static bool line_up(const pop_map *a, const pop_map *b) {
    const uint32_t corners[] = {0, a->columns * a->rows - 1};
    bool same = a->columns == b->columns && a->rows == b->rows;
    for (int i = 0; i < 2 && is_placed(a) && is_placed(b); i++)
        same &= fabs(pop_map_x(a, corners[i]) - pop_map_x(b, corners[i])) < a->cell_width / 100 &&
                fabs(pop_map_y(a, corners[i]) - pop_map_y(b, corners[i])) < a->cell_height / 100;
    return same;
}

static pop_status join_maps(pop_scenario *scenario, const char *path, layer *own, size_t gaps,
                            pop_error *error) {
    const pop_map *added = &own->raster->map,
                  *earlier = scenario->data.map ? scenario->data.map : added;
    if (!line_up(earlier, added))
        return pop_error_set(error, POP_EINPUT,
                             "%s has another size, corner or cell size than the raster before it; "
                             "resample them to one grid",
                             path);
    const pop_map *coded = earlier->has_nodata || !added->has_nodata ? earlier : added;
    own->map = is_placed(earlier) ? *earlier : *added;
    own->map.has_nodata = coded->has_nodata;
    own->map.nodata = coded->has_nodata ? coded->nodata : -9999;
    own->map.projection = earlier->projection ? earlier->projection : added->projection;
    own->map.is_nodata = NULL;
    size_t count = (size_t)added->columns * added->rows;
    if (gaps || earlier->is_nodata) {
        bool *mask = calloc(count, sizeof *mask);
        if (!(own->map.is_nodata = mask))
            return pop_error_no_memory(error);
        for (size_t cell = 0; cell < count; cell++)
            mask[cell] = isnan(own->raster->values[cell]) ||
                         (earlier->is_nodata && earlier->is_nodata[cell]);
    }
    scenario->data.map = &own->map;
    return POP_OK;
}

pop_status pop_scenario_read_raster(pop_scenario *scenario, pop_scenario_item *item,
                                    pop_error *error) {
    layer *own = item->kept;
    const char *id = def_of(scenario, own->lane)->id;
    for (size_t i = 0; i < scenario->given_lane_count; i++)
        if (pop_lane_key(scenario->given_lanes[i].lane) == pop_lane_key(own->lane))
            return pop_error_set(error, POP_EINPUT, "the lane %s is given twice", id);
    size_t gaps = 0;
    pop_status status = pop_raster_read(item->text, &own->raster, error);
    if (status || (status = fill_lane(scenario, item->text, own, &gaps, error)))
        return status;
    pop_raster *raster = own->raster;
    bool is_pattern = raster->format == POP_LIFE_RLE;
    const pop_given_lane given = {own->lane, raster->map.columns * raster->map.rows, own->values,
                                  .pattern_width = is_pattern ? raster->map.columns : 0};
    if ((!is_pattern && (status = join_maps(scenario, item->text, own, gaps, error))) ||
        (status = pop_scenario_add_lane(scenario, given, error)))
        return status;
    free(raster->values);
    raster->values = NULL;
    if (is_pattern)
        return pop_scenario_note(
            scenario, error, "%s: put %u by %u cells in the middle of %s%s%s", item->text,
            raster->map.columns, raster->map.rows, id,
            *raster->rule ? "; the model keeps its own rule, and the file's is " : "",
            raster->rule);
    return pop_scenario_note(scenario, error, "%s: read %u by %u cells into %s; %s with no data",
                             item->text, raster->map.columns, raster->map.rows, id,
                             pop_count_format(gaps, "cell").text);
}

void pop_scenario_release_raster(void *kept) {
    layer *own = kept;
    pop_raster_free(own->raster);
    free(own->values);
    free((void *)own->map.is_nodata);
    free(own);
}
