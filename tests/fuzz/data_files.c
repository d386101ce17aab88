/* A libFuzzer target for timed contacts, rasters, patterns and series. The first byte chooses. */
#include <populace/contacts.h>
#include <populace/raster.h>

#include "io/read/series.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void require(bool holds) {
    if (!holds)
        abort();
}

static void read_contacts(const char *path, const char *columns) {
    const pop_contacts_options options = {columns, 7, .until = 700, .has_from = true,
                                          .has_until = true};
    pop_contacts *contacts;
    pop_status status = pop_contacts_read(path, &options, &contacts, NULL);
    require(status == POP_OK || status == POP_EINPUT);
    if (status)
        return;
    const pop_network *network = contacts->network;
    const pop_timeline *timeline = network->timeline;
    for (size_t i = 0; i < timeline->count; i++) {
        uint32_t edge = timeline->edges[i], tick = timeline->ticks[i];
        require(edge < network->edge_count && network->sources[edge] < network->targets[edge] &&
                network->targets[edge] < network->node_count && tick < timeline->tick_count);
        require(timeline->weights[i] >= 0 && timeline->weights[i] <= 1);
        require(!i || timeline->ticks[i - 1] < tick ||
                (timeline->ticks[i - 1] == tick && timeline->edges[i - 1] < edge));
    }
    pop_contacts_free(contacts);
}

static void read_raster(const char *path) {
    pop_raster *raster;
    pop_status status = pop_raster_read(path, &raster, NULL);
    require(status == POP_OK || status == POP_EINPUT);
    if (status)
        return;
    const pop_map *map = &raster->map;
    uint32_t last = map->columns * map->rows - 1;
    require(map->columns && map->rows && !isinf(pop_raster_value(raster, last)));
    uint32_t cell = pop_map_cell(map, pop_map_x(map, last), pop_map_y(map, last));
    require(cell <= last || cell == POP_NONE);
    pop_raster_free(raster);
}

static void read_series(const char *path) {
    pop_series series;
    pop_status status = pop_series_open(&series, path, NULL, NULL);
    require(status == POP_OK ? series.row_count > 0 : status == POP_EINPUT);
    double *values = calloc(series.row_count + 1, sizeof *values);
    for (size_t column = 0; values && !status && column < series.column_count; column++)
        require(pop_series_values(&series, column, values, NULL) != POP_ENOMEM);
    free(values);
    pop_series_close(&series);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const char *const choices[] = {NULL, "3,1,2", "t,a,2,4"};
    /* A start spares the fuzzer the search for each format's keywords. */
    static const char *const starts[] = {"",
                                         "x = 9, y = 9\n",
                                         "ncols 2 nrows 2 xllcorner 0 yllcorner 0 cellsize 1\n",
                                         "",
                                         "date,a\n2024-01-01",
                                         "start,i,j,end\n",
                                         "",
                                         "",
                                         ""};
    if (!size)
        return 0;
    size_t kind = bytes[0] % (sizeof starts / sizeof *starts);
    int file = memfd_create("data", 0);
    require(dprintf(file, "%s", starts[kind]) >= 0 &&
            write(file, bytes + 1, size - 1) == (ssize_t)size - 1);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    if (kind < 3)
        read_raster(path);
    else if (kind < 5)
        read_series(path);
    else
        read_contacts(path, choices[kind % 3]);
    close(file);
    return 0;
}
