/* A rule's answers for every state and count, and the running of them on a block of cells. */
#ifndef POP_PHASE_RULE_TABLE_H
#define POP_PHASE_RULE_TABLE_H

#include "store/table.h"

enum { POP_PAGE = 16 }; /* the entries that one byte shuffle looks up */

/** The table in bytes. A cell's entry is first[state] + min(count, last[state]), since a state's
 *  fate seldom changes with every count. */
typedef struct {
    uint8_t first[256], last[256];
    uint8_t then[256], otherwise[256];
    uint8_t high[256], low[256];       /**< the first 16 bits of the chance */
    uint32_t state_pages, entry_pages; /**< 0 if the table does not fit */
} pop_byte_table;

typedef struct {
    /** By state, then count. A fate that is certain has the same state twice. */
    const pop_fate *fates;
    uint32_t states, counts;
    bool certain; /**< whether every fate is */
    pop_byte_table bytes;
    pop_words key, lead_key; /**< of the present draw */
} pop_rule_table;

/** Fills a table whose size is set, keeping its fates in `storage`. Returns whether any differs
 * from what was there. A state that the lane cannot hold, or a chance that is NaN, fails the run.
 */
bool pop_rule_tabulate(pop_sim *sim, pop_rule rule, pop_rule_table *table, pop_buffer *storage);

static inline uint8_t pop_rule_settle(const pop_rule_table *table, pop_fate fate, uint32_t cell,
                                      int32_t lead) {
    pop_ledger ledger = {0};
    pop_draw draw = {table->key, table->lead_key, {cell, 0}, lead, 1, POP__DRAW_LED, &ledger};
    return (uint8_t)pop_fate_settle(fate, draw);
}

typedef struct {
    bool changed;
    bool chancy; /**< some cell was left to chance */
} pop_rule_outcome;

/** Gives a block's cells their fates in place, and stamps it if any changed. `counts`, of `type`,
 *  start at the block. `bits`, if not NULL, gets the cells that end up `counted`. */
pop_rule_outcome pop_rule_run_block(const pop_sim *sim, const pop_rule_table *table, pop_lane lane,
                                    uint32_t block, const void *counts, pop_type type,
                                    uint8_t counted, uint64_t *bits);

typedef struct {
    /** The same for a whole block with counts in bytes. NULL where there is no byte shuffle. */
    pop_rule_outcome (*run)(const pop_rule_table *table, uint32_t first, uint8_t *states,
                            const uint8_t *counts, uint8_t counted, uint64_t *bits);
} pop_rule_loops;

POP_DECLARE_VARIANTS(pop_rule_loops, pop_rule_loops);

#endif
