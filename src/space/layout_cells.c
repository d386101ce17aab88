#include "space/layout.h"

#include "base/parallel.h"

#include <math.h>
#include <string.h>

static inline uint32_t cell_along(float position, float per_unit, uint32_t cells) {
    uint32_t cell = (uint32_t)(position * per_unit);
    return cell < cells ? cell : cells - 1;
}

static inline uint32_t cell_of(const pop_forces *forces, pop_node node, float per_unit) {
    return cell_along(node.y, per_unit, forces->rows) * forces->columns +
           cell_along(node.x, per_unit, forces->columns);
}

static void sort_into_cells(pop_forces *forces) {
    const pop_node *nodes = forces->nodes.data;
    pop_body *bodies = forces->bodies.data;
    uint32_t *starts = forces->cell_starts.data, cells = forces->columns * forces->rows;
    float per_spacing = 1 / forces->spacing, per_unit = per_spacing / forces->cell_side;
    /* Counted two entries ahead, so that filling the cells leaves each start in its own entry. */
    memset(starts, 0, ((size_t)cells + 2) * sizeof *starts);
    for (uint32_t slot = 0; slot < forces->slots; slot++)
        if (!isnan(nodes[slot].x))
            starts[cell_of(forces, nodes[slot], per_unit) + 2]++;
    for (uint32_t cell = 0; cell < cells; cell++)
        starts[cell + 2] += starts[cell + 1];
    for (uint32_t slot = 0; slot < forces->slots; slot++) {
        pop_node node = nodes[slot];
        if (!isnan(node.x))
            bodies[starts[cell_of(forces, node, per_unit) + 1]++] =
                (pop_body){node.x * per_spacing, node.y * per_spacing, node.degree, slot};
    }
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
    for (uint32_t cell = first; cell < end; cell++)
        build_tree(pop_forces_tree(forces, cell), forces->bodies.data, starts[cell],
                   starts[cell + 1] - starts[cell]);
}

void pop_forces_sort(pop_forces *forces, uint32_t workers) {
    uint32_t cells = forces->columns * forces->rows;
    sort_into_cells(forces);
    pop_parallel_for(workers, cells, cells / (32 * workers) + 1, build_trees, forces);
}
