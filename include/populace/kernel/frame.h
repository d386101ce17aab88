/* What the engine hands to a kernel, laid out alike on the host and on a device. Models never name
 * these types: the declaration macros and the accessors do. */
#ifndef POPULACE_KERNEL_FRAME_H
#define POPULACE_KERNEL_FRAME_H

#include <populace/kernel/cells.h>
#include <populace/kernel/draw.h>

enum {
    POP_MAX_LANES = 32,        /**< in one population, graph or list */
    POP_MAX_DRAWS = 16,        /**< in one kernel */
    POP_MAX_ROWS = 0x7FFFFFFF, /**< agents in one population, or edges in one graph */
    POP_BLOCK_ROWS = 1024      /**< rows that are skipped, stamped and scheduled together */
};

/** Where one node's neighbours lie in a graph's storage. */
typedef struct {
    uint32_t start, count, capacity;
} pop__span;

/* The two ends of an edge. Half-edge 2e + side is edge e as it stands in the row of that end. */
enum { POP__SOURCE, POP__TARGET };

/** The addresses of a population, a graph or a list. They change when it grows. */
typedef struct {
    pop_address lanes[POP_MAX_LANES];
    pop_address before[POP_MAX_LANES]; /* a dual lane as it was when the pass began */
    pop_address alive;                 /* a byte per row, or 0 while no row was ever retired */
    pop_address keys;                  /* or 0 while every row's key is its index */
    pop_address stamps;                /* per block: when each lane changed, then its rows */
    pop_address spans[2];              /* by side; the same array twice if undirected */
    pop_address neighbors, halves;
    uint32_t rows, live;
    uint32_t stamps_per_block;
    uint32_t writable; /* a bit for each lane that serial code may set just now */
    uint32_t away;     /* a bit for each lane whose array is out of date (store/table.h) */
} pop__view;

typedef struct {
    pop_address views; /* indexed by part */
    pop_address params, globals;
    uint64_t tick;
    pop_extent extent;
    pop_words keys[POP_MAX_DRAWS], lead_keys[POP_MAX_DRAWS];
} pop_frame;

/** A table parameter. Its cells follow the parameters in the same block of memory. */
typedef struct {
    uint32_t first_cell, rows, columns;
} pop_matrix;

/** All that a kernel's accessors need. */
typedef struct {
    POP_GLOBAL uint8_t *heap;
    POP_GLOBAL const pop__view *views;
    POP_GLOBAL const float *cells;
    pop_extent extent;
} pop__scope;

POP_INLINE POP_GLOBAL void *pop__at(POP_UNUSED POP_GLOBAL uint8_t *heap, pop_address address) {
#ifdef POP_HOST
    return address;
#else
    return heap + address;
#endif
}

POP_INLINE pop__scope pop__scope_of(POP_GLOBAL uint8_t *heap, POP_GLOBAL const pop_frame *frame) {
    pop__scope scope = {heap, (POP_GLOBAL const pop__view *)pop__at(heap, frame->views),
                        (POP_GLOBAL const float *)pop__at(heap, frame->params), frame->extent};
    return scope;
}

#endif
