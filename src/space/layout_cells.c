#include "space/layout.h"

#include "base/parallel.h"

#include <math.h>

static void sort_into_cells(pop_forces *forces) {
    const pop_node *nodes = forces->nodes.data;
    pop_point *points = forces->sort.points.data;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < forces->slots; slot++) {
        points[count] = (pop_point){nodes[slot].x, nodes[slot].y, slot};
        count += !isnan(nodes[slot].x);
    }
    pop_cells cells = {forces->cells, forces->cells, {0, forces->width, 0, forces->height}};
    pop_cell_sort_with_starts(&forces->sort, count, cells, forces->cell_starts.data);
}

/* Returns whether the bodies spread more along y than along x. */
static bool measure(pop_group *group, const pop_body *bodies) {
    /* Offsets from one body keep their precision far from the origin. */
    float x = 0, y = 0, degree = 0, count = (float)group->count;
    for (uint32_t i = 0; i < group->count; i++) {
        x += bodies[i].x - bodies[0].x;
        y += bodies[i].y - bodies[0].y;
        degree += bodies[i].degree;
    }
    x = bodies[0].x + x / count;
    y = bodies[0].y + y / count;
    float furthest = 0, lean = 0;
    for (uint32_t i = 0; i < group->count; i++) {
        float dx = bodies[i].x - x, dy = bodies[i].y - y, squared = dx * dx + dy * dy;
        furthest = squared > furthest ? squared : furthest;
        lean += dy * dy - dx * dx;
    }
    group->x = x;
    group->y = y;
    group->degree = degree / count;
    group->radius = sqrtf(furthest);
    return lean > 0;
}

/* Moves the bodies below the group's mean to the front, and returns their number. */
static uint32_t partition(const pop_group *group, pop_body *bodies, bool along_y) {
    uint32_t below = 0;
    float mean = along_y ? group->y : group->x;
    for (uint32_t i = 0, count = group->count; i < count; i++) {
        pop_body body = bodies[i];
        bodies[i] = bodies[below];
        bodies[below] = body;
        below += (along_y ? body.y : body.x) < mean;
    }
    return below;
}

static void build_tree(pop_group *group, pop_body *bodies, uint32_t first, uint32_t count) {
    *group = (pop_group){.first = first, .count = count, .size = 1};
    bool along_y = count && measure(group, bodies + first);
    if (count <= POP_LEAF_BODIES)
        return;
    /* A least share for each side bounds the depth, even if every body is at one point. */
    uint32_t split = partition(group, bodies + first, along_y), least = count / 4;
    split = split < least ? least : split > count - least ? count - least : split;
    build_tree(group + 1, bodies, first, split);
    group->size += group[1].size;
    build_tree(group + group->size, bodies, first + split, count - split);
    group->size += group[group->size].size;
}

static void build_trees(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const pop_forces *forces = context;
    const uint32_t *starts = forces->cell_starts.data;
    const pop_point *points = forces->sort.points.data;
    const pop_node *nodes = forces->nodes.data;
    pop_body *bodies = forces->bodies.data;
    float per_spacing = 1 / forces->spacing;
    for (uint32_t i = starts[first], last = starts[end]; i < last; i++)
        bodies[i] = (pop_body){points[i].x * per_spacing, points[i].y * per_spacing,
                               nodes[points[i].node].degree, points[i].node};
    for (uint32_t cell = first; cell < end; cell++)
        build_tree(pop_forces_tree(forces, cell), bodies, starts[cell],
                   starts[cell + 1] - starts[cell]);
}

void pop_forces_sort(pop_forces *forces, uint32_t workers) {
    uint32_t cells = forces->columns * forces->rows;
    sort_into_cells(forces);
    pop_parallel_for(workers, cells, cells / (32 * workers) + 1, build_trees, forces);
}
