/* The arrays of a population, a graph's edges or a list, and the record of what changed in them.
 *
 * Rows are grouped in blocks. Every write stamps its block and lane with the simulation's clock,
 * and adding or removing a row stamps the block's last entry. Whatever derives from a lane (counts,
 * a dual lane's copy, a kernel's idle blocks) keeps the time when it last looked, and redoes only
 * the blocks with a later stamp.
 *
 * A primitive may hold a lane in a form or a place of its own, such as bit planes, for as long as
 * nothing else looks. The lane is then away, and its array is out of date: code that reads or
 * writes an array directly brings the lane home first. */
#ifndef POP_STORE_TABLE_H
#define POP_STORE_TABLE_H

#include "store/state.h"

/** The engine's own columns. Each exists from when it is first needed. */
typedef enum {
    POP_IDS,      /**< uint64_t */
    POP_KEYS,     /**< uint64_t */
    POP_ALIVE,    /**< uint8_t */
    POP_ORDER,    /**< uint32_t: the living slots, then the free ones from the newest */
    POP_RANKS,    /**< uint32_t: where each slot stands in the order */
    POP_CHILDREN, /**< uint32_t: how many each agent has had */
    POP_PLACES,   /**< two uint32_t: where an edge's halves stand in the graph's rows */
    POP_EXTRA_COUNT
} pop_extra;

typedef struct {
    pop_buffer buffer;
    uint32_t width; /**< bytes for a row, or 0 if the column does not exist */
} pop_column;

enum { POP_SPARE_BYTES = 8 };

/** What holds a lane that is away. It lies in a memo. */
typedef struct pop_keeper {
    /** Makes the lane's array current and stamps the blocks that changed. NULL if it is current. */
    void (*bring_home)(pop_sim *sim, struct pop_keeper *keeper, pop_lane lane);
    /** pop_count, where the lane is. May be NULL. */
    uint32_t (*count)(pop_sim *sim, struct pop_keeper *keeper, pop_lane lane, int64_t value);
    /** Whether serial code may get, set, add or retire this row while the lane stays away. May be
     * NULL. */
    bool (*admit)(struct pop_keeper *keeper, uint32_t row, bool for_writing);
} pop_keeper;

/** What holds a population's identities after births or deaths elsewhere. They come home with the
 *  first lane that does, or by pop_table_recall_rows. */
typedef struct pop_row_keeper {
    void (*bring_home)(struct pop_row_keeper *keeper);
} pop_row_keeper;

/** What serial code has read around cells of a grid. */
typedef struct {
    uint32_t lanes;  /**< a bit for each */
    uint32_t radius; /**< the widest */
} pop_searches;

static inline void pop_searches_add(pop_searches *all, uint32_t lanes, uint32_t radius) {
    all->lanes |= lanes;
    all->radius = radius > all->radius ? radius : all->radius;
}

typedef struct pop_table {
    const pop_part *part;
    pop__view *view;
    uint32_t lane_count; /**< with the working lanes, which the part's own count leaves out */
    uint32_t capacity;
    uint32_t dual_lanes, view_lanes, end_lanes; /* a bit for each lane */
    uint32_t lanes_of_width[4];                 /**< likewise, for 1, 2, 4 and 8 bytes */
    uint32_t touched_lanes;                     /**< see pop_table_touch */
    uint32_t borrowed, borrowed_for_writing;
    uint64_t graphs;     /**< a bit for each part that is a graph on this population */
    uint64_t next_id;    /**< once there are ids */
    bool referred_to;    /**< by any REF lane */
    bool is_place;       /**< named by any PLACE lane */
    bool unordered;      /**< see pop_table_order */
    int64_t members;     /**< of cohorts: the sum of their counts */
    uint64_t duals_seen; /**< when the dual lanes were last copied */
    pop_column extras[POP_EXTRA_COUNT];
    pop_column lanes[POP_MAX_LANES], before[POP_MAX_LANES];
    int64_t initial_bits[POP_MAX_LANES];
    uint8_t refers[POP_MAX_LANES]; /**< of a REF lane, its population's part plus 1 */
    pop_keeper *keepers[POP_MAX_LANES];
    pop_row_keeper *row_keeper;
    pop_buffer stamps;
    uint32_t hinted[POP_PREFETCH_LEAD], hints; /**< a ring of the slots given to pop_prefetch */
    pop_searches searches;                     /**< since a loop of turns last looked */
} pop_table;

static inline pop_table *pop_sim_table(const pop_sim *sim, uint32_t part) {
    return &sim->tables[part];
}

static inline void *pop_table_extra(const pop_table *table, pop_extra extra) {
    return table->extras[extra].buffer.data;
}

static inline void pop_table_recall_rows(const pop_table *table) {
    if (__builtin_expect(table->view->rows_away, 0)) {
        table->view->rows_away = false;
        table->row_keeper->bring_home(table->row_keeper);
    }
}

void pop_table_reorder(const pop_table *table);

/** POP_ORDER, or NULL, with it and POP_RANKS made current. A bulk birth or death puts the living in
 *  order of slot, but keeps only the free slots written until someone asks. Ask before starting
 *  threads. */
static inline uint32_t *pop_table_order(const pop_table *table) {
    pop_table_recall_rows(table);
    if (__builtin_expect(table->unordered, 0))
        pop_table_reorder(table);
    return pop_table_extra(table, POP_ORDER);
}

/** The slot of the `nth` living row. */
static inline uint32_t pop_table_living(const pop_table *table, uint32_t nth) {
    const uint32_t *order = pop_table_order(table);
    return order ? order[nth] : nth;
}

static inline uint64_t pop_table_id(const pop_table *table, uint32_t row) {
    pop_table_recall_rows(table);
    const uint64_t *ids = pop_table_extra(table, POP_IDS);
    return ids ? ids[row] : row;
}

/** Whether the agent that started in `slot` lives. */
static inline bool pop_table_has_first_holder(const pop_table *table, uint32_t slot) {
    pop_table_recall_rows(table);
    return pop__holds(table->view, slot) && pop_table_id(table, slot) == slot;
}

static inline uint32_t pop_table_blocks(const pop_table *table) {
    return (table->view->rows + POP_BLOCK_ROWS - 1) / POP_BLOCK_ROWS;
}

static inline uint32_t pop_table_block_rows(const pop_table *table, uint32_t block) {
    uint32_t rest = table->view->rows - block * POP_BLOCK_ROWS;
    return rest < POP_BLOCK_ROWS ? rest : POP_BLOCK_ROWS;
}

static inline const uint8_t *pop_table_block_alive(const pop_table *table, uint32_t block) {
    const uint8_t *alive = table->view->alive;
    return alive ? alive + (size_t)block * POP_BLOCK_ROWS : NULL;
}

static inline void *pop_table_at(const pop_table *table, uint32_t lane, size_t row) {
    return (char *)table->view->lanes[lane] + row * table->lanes[lane].width;
}

/** A block's stamps: one for each lane, then one for its rows. */
static inline uint64_t *pop_table_stamps(const pop_table *table, uint32_t block) {
    return (uint64_t *)table->stamps.data + (size_t)block * (table->lane_count + 1);
}

static inline void pop_table_stamp_row(const pop_sim *sim, const pop_table *table, uint32_t row) {
    pop_table_stamps(table, row / POP_BLOCK_ROWS)[table->lane_count] = sim->head.clock;
}

/** `count` is at least 1. */
static inline void pop_table_stamp_rows(const pop_sim *sim, const pop_table *table, uint32_t first,
                                        uint32_t count) {
    uint32_t block = first / POP_BLOCK_ROWS;
    do
        pop_table_stamps(table, block)[table->lane_count] = sim->head.clock;
    while (block++ != (first + count - 1) / POP_BLOCK_ROWS);
}

/** pop_parallel_touch on these lanes and the small ones of the state, once for each. */
void pop_table_touch(const pop_sim *sim, pop_table *table, uint32_t lanes);

/** From now on `keeper` has the lane's current values. */
void pop_table_send_away(pop_sim *sim, pop_table *table, uint32_t lane, pop_keeper *keeper);

static inline bool pop_table_is_kept_by(const pop_table *table, uint32_t lane,
                                        const pop_keeper *keeper) {
    return (table->view->away >> lane & 1) && table->keepers[lane] == keeper;
}

void pop_table_recall(pop_sim *sim, const pop_table *table, uint32_t lanes);

static inline void pop_table_bring_home(pop_sim *sim, const pop_table *table, uint32_t lanes) {
    if (table->view->away & lanes)
        pop_table_recall(sim, table, lanes);
}

void pop_sim_bring_home(pop_sim *sim);

/** Stamps every block; `entry` is a lane, or lane_count for the rows themselves. */
void pop_table_stamp_all(const pop_sim *sim, const pop_table *table, uint32_t entry);

/** Lists the blocks in which rows came or went, or one of `lanes` changed, after the time `since`.
 *  It brings those lanes home. The list is good until the next call, and empty if memory is short.
 */
uint32_t pop_table_changed_blocks(pop_sim *sim, const pop_table *table, uint32_t lanes,
                                  uint64_t since, uint32_t **blocks);

/** Gives one row its lanes' initial values. */
static inline void pop_table_start_row(const pop_sim *sim, const pop_table *table, uint32_t row) {
    void *const *arrays = table->view->lanes;
#pragma GCC unroll 4
    for (uint32_t order = 0; order < 4; order++)
        for (uint32_t lanes = table->lanes_of_width[order]; lanes; lanes &= lanes - 1)
            pop__store(arrays[__builtin_ctz(lanes)], 1u << order, row,
                       table->initial_bits[__builtin_ctz(lanes)]);
    pop_table_stamp_row(sim, table, row);
}

/** The same from `first_lane` on, for rows just added to a graph or a list. Their arrays have
 *  POP_SPARE_BYTES to spare, so each store may spill into the next rows, and none asks for a width.
 */
static inline void pop_table_start_last_rows(const pop_sim *sim, const pop_table *table,
                                             uint32_t first, uint32_t count, uint32_t first_lane) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a value's low bytes come first");
    for (uint32_t lane = first_lane, lanes = table->lane_count; lane < lanes; lane++) {
        char *at = pop_table_at(table, lane, first);
        const int64_t bits = table->initial_bits[lane];
        for (uint32_t i = 0, width = table->lanes[lane].width; i < count; i++, at += width)
            __builtin_memcpy(at, &bits, POP_SPARE_BYTES);
    }
    pop_table_stamp_rows(sim, table, first, count);
}

/** Copies one lane's value between rows, without stamping. */
static inline void pop_table_move_value(const pop_table *table, uint32_t lane, uint32_t from,
                                        uint32_t to) {
    char *values = table->view->lanes[lane];
    switch (table->lanes[lane].width) {
    case 1:
        values[to] = values[from];
        break;
    case 2:
        __builtin_memmove(values + 2 * (size_t)to, values + 2 * (size_t)from, 2);
        break;
    case 4:
        __builtin_memmove(values + 4 * (size_t)to, values + 4 * (size_t)from, 4);
        break;
    default:
        __builtin_memmove(values + 8 * (size_t)to, values + 8 * (size_t)from, 8);
    }
}

void pop_table_init(pop_sim *sim, uint32_t part);
void pop_table_free(pop_sim *sim, pop_table *table);
bool pop_table_copy(pop_sim *sim, pop_table *to, const pop_table *from);

/** The bytes that a row takes, over all columns. */
size_t pop_table_row_bytes(const pop_table *table);

/** Makes room for `rows`, with some to spare if the table is growing row by row. */
bool pop_table_reserve(pop_sim *sim, pop_table *table, uint64_t rows);

/** Replaces the contents with `rows` rows of initial values, and drops the extra columns. */
bool pop_table_restart(pop_sim *sim, pop_table *table, uint64_t rows);

/** Adds a column of zeroes, if it is not there. */
bool pop_table_add_extra(pop_sim *sim, pop_table *table, pop_extra extra);

/** Sets `count` rows of a lane from `first` on, without stamping them. */
void pop_table_fill(const pop_table *table, uint32_t lane, uint32_t first, uint32_t count,
                    int64_t bits);

static inline uint32_t pop_table_allowed_lanes(const pop_sim *sim, const pop_table *table) {
    return sim->observing ? table->view_lanes : ~table->end_lanes;
}

/** What inlined calls may do follows from those, from what is away, and from failure. */
void pop_table_update_access(const pop_sim *sim, const pop_table *table);

/** pop_table_may_edit, leaving the lanes where they are. */
bool pop_table_expect_editable(pop_sim *sim, const pop_table *table);
bool pop_table_prepare_edit(pop_sim *sim, const pop_table *table);

/** Before one row of an existing block is read or written: brings home those of `lanes` whose
 *  keepers do not admit it. */
void pop_table_reach_row(pop_sim *sim, const pop_table *table, uint32_t lanes, uint32_t row,
                         bool for_writing);

static inline bool pop_table_is_editable(const pop_sim *sim, const pop_table *table) {
    return POP__USUALLY(!(sim->head.status | sim->observing | table->borrowed | table->view->away));
}

/** Whether rows may be added or removed just now, which brings every lane home. If not, the
 * simulation has failed. */
static inline bool pop_table_may_edit(pop_sim *sim, const pop_table *table) {
    return pop_table_is_editable(sim, table) || pop_table_prepare_edit(sim, table);
}

bool pop_table_refuse_row(pop_sim *sim, const pop_table *table, uint32_t row);

/** Whether `row` exists and is alive. If not, the simulation has failed. */
static inline bool pop_table_expect_row(pop_sim *sim, const pop_table *table, uint32_t row) {
    pop_table_recall_rows(table);
    return pop__surely_holds(table->view, row) || pop_table_refuse_row(sim, table, row);
}

/** The same for two rows, with one test if the table has never lost any. */
static inline bool pop_table_expect_rows(pop_sim *sim, const pop_table *table, uint32_t a,
                                         uint32_t b) {
    const pop__view *view = table->view;
    return (POP__USUALLY(!view->alive) && POP__USUALLY((a > b ? a : b) < view->rows)) ||
           (pop_table_expect_row(sim, table, a) && pop_table_expect_row(sim, table, b));
}

#endif
