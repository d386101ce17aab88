/* What the engine hands to a kernel, laid out alike on the host and on a device. Models never name
 * these types: the declaration macros and the accessors do. */
#ifndef POPULACE_KERNEL_FRAME_H
#define POPULACE_KERNEL_FRAME_H

#include <populace/kernel/cells.h>
#include <populace/kernel/draw.h>

enum {
    POP_MAX_LANES = 32,        /**< in one population, graph or list */
    POP_MAX_ROWS = 0x7FFFFFFF, /**< agents in one population, or edges in one graph */
    POP_SUM_PARTS = 32,   /**< a block is summed in this many interleaved parts, then by halves */
    POP_BLOCK_ROWS = 1024 /**< rows that are skipped, stamped and scheduled together */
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
    pop_address ids;                   /* likewise */
    pop_address stamps;                /* per block: when each lane changed, then its rows */
    pop_address spans[2];              /* by side; the same array twice if undirected */
    pop_address neighbors, halves;
    uint32_t rows, live;
    uint32_t stamps_per_block;
    uint32_t nodes;      /* the part that a graph joins */
    uint32_t span_count; /* on each side; those of slots with no agent are empty */
    uint32_t readable;   /* a bit for each lane that is at home, while `alive` is 0 */
    uint32_t ready;      /* a list may grow to this length as it is: the rows hold initial values */
    uint32_t writable;   /* a bit for each lane that serial code may set just now */
    uint32_t away;       /* a bit for each lane whose array is out of date (store/table.h) */
    uint32_t rows_away; /* whether `alive` and the other identities are, which implies every lane */
} pop__view;

typedef struct {
    pop_address views; /* indexed by part */
    pop_address params, globals;
    uint64_t tick;
    pop_extent extent;
    uint32_t writable, ticket; /* on a device: the lanes that may change, and for faults */
    pop_address journal; /* there too: if not 0, the turns report their events and store nothing */
    uint32_t first_row, unused;
    pop_words keys[POP_MAX_DRAWS], lead_keys[POP_MAX_DRAWS];
} pop_frame;

/** A table parameter. Its cells follow the parameters in the same block of memory. */
typedef struct {
    uint32_t first_cell, rows, columns;
} pop_matrix;

/* The bits of one lane in the cells around one, by direction (rings.h). */
typedef struct {
    uint32_t toward[8];
} pop__ring;

/* The turn that a vector loop is at. All zero in any other turn. */
typedef struct {
    uint32_t table; /* its part, plus 1 */
    uint32_t slot;
    uint8_t situation;         /* of a cell (rings.h) */
    const pop_address *before; /* a copy of the view's, which no store in the loop can alias */
    const pop__ring *rings;    /* of a cell, by lane */
} pop__sweep;

/** All that a kernel's accessors need. */
typedef struct {
    POP_GLOBAL uint8_t *heap;
    POP_GLOBAL const pop__view *views;
    POP_GLOBAL const float *cells;
    pop_extent extent;
    pop__sweep sweep;
} pop__scope;

POP_INLINE POP_GLOBAL void *pop__at(POP_UNUSED POP_GLOBAL uint8_t *heap, pop_address address) {
#ifdef POP_HOST
    return address;
#else
    return heap + address;
#endif
}

POP_INLINE pop__scope pop__scope_of(POP_GLOBAL uint8_t *heap, const pop_frame *frame) {
    pop__scope scope = {heap,
                        (POP_GLOBAL const pop__view *)pop__at(heap, frame->views),
                        (POP_GLOBAL const float *)pop__at(heap, frame->params),
                        frame->extent,
                        {0, 0, 0, 0, 0}};
    return scope;
}

/* Whether a PLACE lane may hold `value`: one of `count` rows, or POP_NONE. */
POP_INLINE bool pop__is_place(uint32_t value, uint32_t count) {
    return value + 1 <= count;
}

/* A device cannot stop for a fault, so it leaves this record, at a fixed address. Both fields hold
 * the complement of a lowest number, which makes zero mean none. */
enum { POP_FAULT_RECORD = 64, POP_FAULT_KINDS = POP_FAULT_LANE + POP_MAX_LANES };
typedef struct {
    uint32_t first_ticket;
    uint32_t first_rows[POP_FAULT_KINDS];
} pop_fault_record;

/** A model's kernel is known to a device by its name after this. */
#define POP_ENTRY_PREFIX "pop_kernel_"

#ifndef POP_HOST
POP_INLINE void pop_record_fault(__global uint8_t *heap, uint32_t ticket, uint32_t fault,
                                 uint32_t row) {
    __global pop_fault_record *record = (__global pop_fault_record *)(heap + POP_FAULT_RECORD);
    if (atomic_max(&record->first_ticket, ~ticket) <= ~ticket)
        atomic_max(&record->first_rows[fault], ~row);
}
#endif

#endif
