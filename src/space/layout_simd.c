#include "space/layout.h"

#include <math.h>
#include <populace/kernel/maths.h>
#include <string.h>

/* An uncrowded cell holds about six nodes, which would leave most of a wider vector idle. */
enum { WIDTH = POP_VECTOR_BYTES < 32 ? 4 : 8 };
typedef float reals __attribute__((vector_size(4 * WIDTH)));
typedef int32_t masks __attribute__((vector_size(4 * WIDTH)));
typedef float four_reals __attribute__((vector_size(16)));

enum {
    PUSHERS_PER_CELL = 256, /* after which no further group of that cell is opened */
    MAX_TREE_DEPTH = 80,    /* each level sheds at least a quarter of at most 2^31 bodies */
    MAX_PUSHERS = 9 * (PUSHERS_PER_CELL + POP_LEAF_BODIES + MAX_TREE_DEPTH) + POP_LEAF_BODIES,
    PULL_BATCH = 512
};

/* A group pushes as one if its radius is at most this part of its distance. */
#define SMALL_ANGLE 0.45f
/* Nodes this close have no direction between them, and are nudged apart at random. */
#define COINCIDENT 1e-3f
#define NUDGE 0.5f

static inline reals keep_where(masks mask, reals value) {
    return (reals)(mask & (masks)value);
}

static inline reals at_least(reals value, float low) {
    masks above = value > low;
    return (reals)((above & (masks)value) | (~above & (masks)((reals){0} + low)));
}

static inline reals square_root(reals value) {
    for (int i = 0; i < WIDTH; i++)
        value[i] = sqrtf(value[i]);
    return value;
}

/* Copying a full leaf costs less than mispredicting where this one ends. */
static inline void copy_leaf(const pop_body *bodies, pop_pusher *pushers) {
    _Static_assert(sizeof *bodies == 16 && sizeof *pushers == 16, "they differ in the fourth word");
    typedef uint32_t words __attribute__((vector_size(POP_VECTOR_BYTES)));
    words kept, weights;
    for (int i = 0; i < POP_VECTOR_BYTES / 4; i++) {
        kept[i] = i % 4 == 3 ? 0 : UINT32_MAX;
        weights[i] = i % 4 == 3 ? pop_float_to_bits(1) : 0;
    }
    for (size_t i = 0; i < POP_LEAF_BODIES; i += sizeof(words) / sizeof *bodies) {
        words some;
        memcpy(&some, bodies + i, sizeof some);
        some = (some & kept) | weights;
        memcpy(pushers + i, &some, sizeof some);
    }
}

/* Lists what one cell's tree pushes `leaf` with. */
static uint32_t list_pushers(const pop_forces *forces, const pop_group *leaf, const pop_group *tree,
                             pop_pusher *pushers) {
    uint32_t count = 0;
    for (const pop_group *group = tree, *end = tree + tree->size; group < end;) {
        float dx = group->x - leaf->x, dy = group->y - leaf->y;
        float gap = sqrtf(dx * dx + dy * dy) - leaf->radius;
        bool as_one = count >= PUSHERS_PER_CELL ||
                      (tree->size > 1 && group->radius <= SMALL_ANGLE * gap + COINCIDENT / 2);
        if (gap - group->radius > forces->springs.cutoff) {
            group += group->size;
        } else if (as_one) {
            pushers[count++] = (pop_pusher){group->x, group->y, group->degree, (float)group->count};
            group += group->size;
        } else {
            if (group->size == 1) {
                copy_leaf((const pop_body *)forces->bodies.data + group->first, pushers + count);
                count += group->count;
            }
            group++;
        }
    }
    return count;
}

/* Each lane is one body, and takes the pushers in order. */
static void push_bodies(const pop_forces *forces, const pop_body *bodies, uint32_t count,
                        const pop_pusher *pushers, uint32_t pusher_count) {
    reals x = {0}, y = {0}, degree = {0}, sum_x = {0}, sum_y = {0}, coinciding = {0};
    for (uint32_t i = 0; i < count; i++) {
        x[i] = bodies[i].x;
        y[i] = bodies[i].y;
        degree[i] = bodies[i].degree;
    }
    float reach = forces->springs.cutoff * forces->springs.cutoff;
    for (const pop_pusher *from = pushers; from < pushers + pusher_count; from++) {
        reals dx = x - from->x, dy = y - from->y, squared = dx * dx + dy * dy;
        reals softened = at_least(squared, POP_LAYOUT_CORE * POP_LAYOUT_CORE);
        reals distance = square_root(at_least(squared, COINCIDENT * COINCIDENT));
        reals divisor = softened * distance * at_least(degree + from->degree, 2);
        reals strength = keep_where(squared < reach, from->weight / divisor);
        sum_x += strength * dx;
        sum_y += strength * dy;
        coinciding += keep_where(squared < COINCIDENT * COINCIDENT, (reals){0} + from->weight);
    }
    for (uint32_t i = 0; i < count; i++) {
        float scale = 2 * forces->springs.repulsion;
        pop_force force = {scale * sum_x[i], scale * sum_y[i]};
        if (coinciding[i] > 1) { /* every body coincides with itself */
            pop_force draw = pop_layout_draw(forces->sim, ~forces->iteration, bodies[i].slot);
            force.x += NUDGE * (draw.x - 0.5f);
            force.y += NUDGE * (draw.y - 0.5f);
        }
        ((pop_force *)forces->forces.data)[bodies[i].slot] = force;
    }
}

static void push_leaf(const pop_forces *forces, uint32_t cell, const pop_group *leaf) {
    pop_pusher pushers[MAX_PUSHERS];
    uint32_t row = cell / forces->columns, column = cell % forces->columns, count = 0;
    for (uint32_t y = row - (row > 0); y <= row + 1 && y < forces->rows; y++)
        for (uint32_t x = column - (column > 0); x <= column + 1 && x < forces->columns; x++)
            count += list_pushers(forces, leaf, pop_forces_tree(forces, y * forces->columns + x),
                                  pushers + count);
    const pop_body *bodies = (const pop_body *)forces->bodies.data + leaf->first;
    for (uint32_t done = 0; done < leaf->count; done += WIDTH)
        push_bodies(forces, bodies + done, leaf->count - done < WIDTH ? leaf->count - done : WIDTH,
                    pushers, count);
}

static void push(const pop_forces *forces, uint32_t first_cell, uint32_t end_cell) {
    for (uint32_t cell = first_cell; cell < end_cell; cell++) {
        const pop_group *tree = pop_forces_tree(forces, cell);
        for (const pop_group *group = tree; group < tree + tree->size; group++)
            if (group->size == 1 && group->count)
                push_leaf(forces, cell, group);
    }
}

/** Ends of edges, collected so that their cache misses overlap and their tanh vectorises. */
typedef struct {
    uint32_t count;
    uint32_t slots[PULL_BATCH], others[PULL_BATCH];
} pull_batch;

static inline four_reals read_node(const pop_node *node) {
    four_reals values;
    memcpy(&values, node, sizeof values);
    return values;
}

static void apply_pulls(const pop_forces *forces, pull_batch *batch) {
    const pop_node *nodes = forces->nodes.data;
    four_reals spans[PULL_BATCH]; /* from a node to the other, and the sum of their degrees */
    pop_force pulls[PULL_BATCH];
    uint32_t count = batch->count;
    for (uint32_t i = 0; i < count; i++)
        spans[i] = read_node(&nodes[batch->others[i]]) +
                   read_node(&nodes[batch->slots[i]]) * (four_reals){-1, -1, 1, 0};
    pop_springs springs = forces->springs;
    float per_spacing = 1 / forces->spacing, per_saturation = 1 / springs.saturation;
    for (size_t i = 0; i < count; i++) {
        const float *span = (const float *)spans + 4 * i;
        float distance = pop_length_of(span[0], span[1]);
        float stretch = (distance * per_spacing - springs.length) * per_saturation;
        float strength = 2 * springs.spring * springs.saturation * pop_tanh(stretch) /
                         (span[2] * (distance + 1e-20f));
        pulls[i].x = span[0] * strength;
        pulls[i].y = span[1] * strength;
    }
    pop_force *sums = forces->forces.data;
    for (uint32_t i = 0; i < count; i++) {
        sums[batch->slots[i]].x += pulls[i].x;
        sums[batch->slots[i]].y += pulls[i].y;
    }
    batch->count = 0;
}

static void pull(const pop_forces *forces, uint32_t first_slot, uint32_t end_slot) {
    const uint32_t *neighbors = forces->edges->neighbors.data;
    pull_batch batch;
    batch.count = 0;
    for (uint32_t side = 0; side <= forces->edges->directed; side++) {
        const pop__span *spans = pop_edges_spans(forces->edges, side);
        for (uint32_t slot = first_slot; slot < end_slot; slot++) {
            for (uint32_t i = 0, degree = spans[slot].count; i < degree; i++) {
                uint32_t other = neighbors[spans[slot].start + i];
                __builtin_prefetch((const pop_node *)forces->nodes.data + other);
                batch.slots[batch.count] = slot;
                batch.others[batch.count] = other;
                if (++batch.count == PULL_BATCH)
                    apply_pulls(forces, &batch);
            }
        }
    }
    apply_pulls(forces, &batch);
}

const pop_force_loops POP_VARIANT(pop_force_loops) = {push, pull};
