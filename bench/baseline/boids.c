/* Boids are binned in cells at least a visual range wide, and each looks in the cells around it. */
#include "boids.h"

#include <stdio.h>
#include <string.h>

const char model_columns[] =
    "average_speed,average_velocity.x,average_velocity.y,average_velocity.magnitude";

static boid_rules rules;
static boid *flock, *binned;
static uint32_t count, columns, rows, *starts;

void model_build(void) {
    count = (uint32_t)setting("num_agents", 50000);
    rules = (boid_rules){
        setting("world_width", 1000),  setting("world_height", 1000), setting("visual_range", 50),
        setting("protected_range", 8), setting("separation", 0.05),   setting("alignment", 0.05),
        setting("cohesion", 0.0005),   setting("max_speed", 15),      setting("min_speed", 3)};
    columns = (uint32_t)fmax(rules.width / rules.visual_range, 1);
    rows = (uint32_t)fmax(rules.height / rules.visual_range, 1);
    starts = zeroed((size_t)columns * rows + 2, sizeof *starts);
    flock = zeroed(count, sizeof *flock);
    binned = zeroed(count, sizeof *binned);
    for (uint32_t i = 0; i < count; i++)
        flock[i] = boid_at_random(&rules, &serial_stream);
}

static uint32_t cell_of(boid one) {
    return (uint32_t)(one.y / rules.height * rows) % rows * columns +
           (uint32_t)(one.x / rules.width * columns) % columns;
}

static boid fly(uint32_t i) {
    boid_sums sums = {0};
    uint32_t own = cell_of(binned[i]);
    for (uint32_t down = 0; down < 3 && down < rows; down++)
        for (uint32_t across = 0; across < 3 && across < columns; across++) {
            uint32_t cell = (own / columns + rows - 1 + down) % rows * columns +
                            (own % columns + columns - 1 + across) % columns;
            for (uint32_t j = starts[cell]; j < starts[cell + 1]; j++)
                if (j != i)
                    boid_see(&rules, binned[i], binned[j], &sums);
        }
    return boid_fly(&rules, binned[i], sums);
}

void model_step(uint32_t tick_reached) {
    (void)tick_reached;
    memset(starts, 0, ((size_t)columns * rows + 2) * sizeof *starts);
    for (uint32_t i = 0; i < count; i++)
        starts[cell_of(flock[i]) + 2]++;
    for (uint32_t cell = 0; cell < columns * rows; cell++)
        starts[cell + 2] += starts[cell + 1];
    for (uint32_t i = 0; i < count; i++)
        binned[starts[cell_of(flock[i]) + 1]++] = flock[i];
#pragma omp parallel for schedule(dynamic, 64)
    for (uint32_t i = 0; i < count; i++)
        flock[i] = fly(i);
}

void model_print_statistics(void) {
    double speed = 0, vx = 0, vy = 0;
    for (uint32_t i = 0; i < count; i++) {
        speed += hypot(flock[i].vx, flock[i].vy);
        vx += flock[i].vx;
        vy += flock[i].vy;
    }
    printf(",%.9g,%.9g,%.9g,%.9g", speed / count, vx / count, vy / count, hypot(vx, vy) / count);
}
