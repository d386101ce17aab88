/* The forces of the spring layout, and one iteration under them.
 *
 * Positions are in world units; forces, bodies and groups are in mean spacings.
 *
 * Repulsion is found through a grid of cells at least as wide as the cutoff. A cell with more than
 * POP_LEAF_BODIES nodes is halved again and again into a tree of groups, and a group that looks
 * small from where it is felt pushes as one weighted body. So a clump costs a bounded amount per
 * node, and wherever no cell is crowded the forces are exact.
 *
 * Each node sums its own forces in an order that positions and the graph alone decide, so neither
 * threads nor the width of a vector change a bit. */
#ifndef POP_SPACE_LAYOUT_H
#define POP_SPACE_LAYOUT_H

#include "base/isa.h"
#include "space/cell_sort.h"
#include "space/graph.h"

enum { POP_LEAF_BODIES = 16 };

/** Within this distance the push grows no further. */
#define POP_LAYOUT_CORE 0.15f

/** A slot. Both coordinates are NaN if it is retired. */
typedef struct {
    float x, y, degree;
} pop_node;

/** What a node remembers of the last iteration. A zeroed one starts afresh. */
typedef struct {
    float force_x, force_y, gain;
} pop_motion;

typedef struct {
    float x, y;
} pop_force;

/** A living node, in the order of cells and groups. */
typedef struct {
    float x, y, degree;
    uint32_t slot;
} pop_body;

/** Neighbouring bodies, with their means. A tree is stored parent first. */
typedef struct {
    float x, y, degree, radius;
    uint32_t first, count;
    uint32_t size; /**< the groups in its tree: 1 for a leaf */
} pop_group;

/** Something that pushes: one body, or a group of `weight` bodies. */
typedef struct {
    float x, y, degree, weight;
} pop_pusher;

/** The caller sets the first four lines of fields, and fills `nodes` and `motions`. */
typedef struct {
    const pop_sim *sim;
    const pop_edges *edges;
    pop_springs springs;
    float width, height;

    pop_heap heap;
    pop_buffer nodes, motions, forces; /**< by slot */
    pop_buffer bodies, groups; /**< a node, and a leaf of bodies, may be read past the last */
    pop_buffer cell_starts;    /**< uint32_t: each cell's first body, then the end of the last */
    uint32_t slots, living, columns, rows;
    float spacing;
    pop_ruler cells;
    pop_cell_sort sort;
    uint64_t iteration;
} pop_forces;

static inline pop_group *pop_forces_tree(const pop_forces *forces, uint32_t cell) {
    /* No leaf of a split cell has fewer than 4 bodies, so n bodies make at most 1 + n / 2 groups.
     */
    return (pop_group *)forces->groups.data + cell +
           ((const uint32_t *)forces->cell_starts.data)[cell] / 2;
}

static inline float pop_length_of(float x, float y) {
    return sqrtf(x * x + y * y);
}

/* ---- layout.c ---- */

/** Follows the population's present size, keeping the contents of the slots. */
pop_status pop_forces_fit(pop_forces *forces, pop_error *error);
void pop_forces_free(pop_forces *forces);

/** Works out every force and moves every node. The forces stay in `forces`. */
void pop_forces_iterate(pop_forces *forces);

/** Brings in the few nodes that a contracting graph has left far behind, which no force would. */
void pop_forces_gather_strays(pop_forces *forces);

/** Two uniform numbers in [0, 1), from a stream that nothing else draws on. */
pop_force pop_layout_draw(const pop_sim *sim, uint64_t purpose, uint64_t key);

/* ---- layout_cells.c ---- */

/** Sorts the living nodes into cells, and builds each cell's tree. */
void pop_forces_sort(pop_forces *forces, uint32_t workers);

/* ---- layout_simd.c ---- */

typedef struct {
    /** Sets the forces on the nodes of some cells to their repulsion. */
    void (*push)(const pop_forces *forces, uint32_t first_cell, uint32_t end_cell);
    /** Adds the pull of their edges to the forces on some slots. */
    void (*pull)(const pop_forces *forces, uint32_t first_slot, uint32_t end_slot);
} pop_force_loops;

POP_DECLARE_VARIANTS(pop_force_loops, pop_force_loops);

/* ---- layout_move_simd.c ---- */

typedef struct {
    /** Moves the nodes in some slots by their forces. */
    void (*move)(const pop_forces *forces, uint32_t first_slot, uint32_t end_slot);
} pop_move_loops;

POP_DECLARE_VARIANTS(pop_move_loops, pop_move_loops);

#endif
