/* A given raster's place on the earth. */
#include "io/checkpoint/checkpoint.h"

#include "store/random.h"

#include <math.h>

/** The array "held/map". */
typedef struct {
    uint64_t columns, rows, centered, has_nodata;
    double x, y, cell_width, cell_height, nodata;
} numbers;

enum { NUMBER_COUNT = sizeof(numbers) / 8 };

static numbers numbers_of(const pop_map *map) {
    return (numbers){map->columns,    map->rows,        map->centered,
                     map->has_nodata, map->x,           map->y,
                     map->cell_width, map->cell_height, map->has_nodata ? map->nodata : 0};
}

uint64_t pop_map_fingerprint(const pop_map *map) {
    numbers facts = numbers_of(map);
    uint64_t sum = pop_hash_name(map->projection ? map->projection : "", 0);
    sum = pop_hash_array(map->is_nodata, (size_t)map->columns * map->rows, sum);
    return pop_hash_array(&facts, sizeof facts, sum);
}

void pop_save_map(pop_archive_writer *writer, const pop_map *map) {
    numbers facts = numbers_of(map);
    pop_archive_put(writer, (pop_array){&facts, 8, NUMBER_COUNT, NULL}, "held/map");
    if (map->is_nodata)
        pop_archive_put(writer, (pop_array){map->is_nodata, 1, facts.columns * facts.rows, NULL},
                        "held/map/nodata");
    if (map->projection)
        pop_archive_put_texts(writer, &map->projection, 1, "text/projection");
}

bool pop_checkpoint_give_map(const pop_checkpoint *checkpoint, pop_map *map) {
    const pop_held *held = pop_checkpoint_held(checkpoint, 8, "held/map");
    const numbers *facts = pop_held_values(held, NUMBER_COUNT);
    if (!facts)
        return !held;
    if (facts->columns - 1 >= POP_MAX_ROWS || facts->rows - 1 >= POP_MAX_ROWS)
        return false;
    const pop_held *nodata = pop_checkpoint_held(checkpoint, 1, "held/map/nodata");
    char **projection = pop_held_texts(pop_checkpoint_held(checkpoint, 1, "text/projection"));
    *map = (pop_map){.columns = (uint32_t)facts->columns,
                     .rows = (uint32_t)facts->rows,
                     .x = facts->x,
                     .y = facts->y,
                     .cell_width = facts->cell_width,
                     .cell_height = facts->cell_height,
                     .centered = facts->centered,
                     .has_nodata = facts->has_nodata,
                     .nodata = facts->nodata,
                     .is_nodata = pop_held_truths(nodata, facts->columns * facts->rows),
                     .projection = projection ? projection[0] : NULL};
    return !nodata == !map->is_nodata && isfinite(map->x + map->y) && map->cell_width > 0 &&
           map->cell_height > 0;
}
