#include "phase/rule_table.h"

#include "store/lanes.h"

#include <math.h>
#include <string.h>

enum { MOST_FATES = 1 << 24 };

static bool same_fate(pop_fate a, pop_fate b) {
    return a.chance == b.chance && a.then == b.then && a.otherwise == b.otherwise;
}

static pop_fate ask(pop_sim *sim, const pop_part *rule, uint32_t states, int32_t state,
                    int32_t count) {
    pop_call call = {
        .params = sim->params.data, .globals = sim->globals.data, .context = rule->context};
    pop_fate fate = rule->rule(state, count, &call);
    if (isnan(fate.chance))
        pop_sim_fail(sim, POP_EMODEL, "rule %s, state %d with count %d: %s", rule->id, state, count,
                     pop_fault_text(POP_FAULT_CHANCE));
    if (fate.chance <= 0)
        fate = pop_become(fate.otherwise);
    if (fate.chance >= 1 || fate.then == fate.otherwise)
        fate = pop_become(fate.then);
    int32_t checked = (uint32_t)fate.then < states ? fate.otherwise : fate.then;
    if ((uint32_t)checked >= states)
        pop_sim_fail(sim, POP_EMODEL,
                     "rule %s, state %d with count %d: the lane has no state %d; answer from 0 to "
                     "%u for every state and count",
                     rule->id, state, count, checked, states - 1);
    return fate;
}

static void pack_bytes(pop_rule_table *table) {
    pop_byte_table *bytes = &table->bytes;
    uint32_t entries = 0;
    bytes->state_pages = bytes->entry_pages = 0;
    for (uint32_t state = 0; state < table->states; state++) {
        const pop_fate *fates = table->fates + (size_t)state * table->counts;
        uint32_t last = table->counts - 1;
        while (last && same_fate(fates[last], fates[last - 1]))
            last--;
        if (entries + last >= sizeof bytes->then)
            return;
        bytes->first[state] = (uint8_t)entries;
        bytes->last[state] = (uint8_t)last;
        for (const pop_fate *fate = fates; fate <= fates + last; fate++, entries++) {
            uint32_t lead = (uint32_t)(fate->chance * 65536.0f);
            bytes->then[entries] = (uint8_t)fate->then;
            bytes->otherwise[entries] = (uint8_t)fate->otherwise;
            bytes->high[entries] = (uint8_t)(lead >> 8);
            bytes->low[entries] = (uint8_t)lead;
        }
    }
    bytes->state_pages = (table->states - 1) / POP_PAGE + 1;
    bytes->entry_pages = (entries - 1) / POP_PAGE + 1;
}

bool pop_rule_tabulate(pop_sim *sim, pop_rule rule, pop_rule_table *table, pop_buffer *storage) {
    const pop_part *part = pop_sim_part(sim, rule.part);
    uint64_t size = (uint64_t)table->states * table->counts;
    if (size > MOST_FATES)
        return pop_sim_fail(sim, POP_EMODEL,
                            "rule %s has more than %d pairs of a state and a count; use a smaller "
                            "radius, or pop_grid_count_neighbors and a kernel",
                            part->id, MOST_FATES);
    if (!pop_sim_reserve(sim, storage, size * sizeof(pop_fate)))
        return false;
    pop_fate *next = storage->data;
    bool differs = false;
    table->fates = next;
    table->certain = true;
    for (int32_t state = 0; state < (int32_t)table->states; state++)
        for (int32_t count = 0; count < (int32_t)table->counts; count++) {
            pop_fate fate = ask(sim, part, table->states, state, count);
            differs |= !same_fate(*next, fate);
            table->certain &= fate.then == fate.otherwise;
            *next++ = fate;
        }
    if (!pop_failed(sim))
        pack_bytes(table);
    return differs;
}

static pop_rule_outcome run_singly(const pop_sim *sim, const pop_rule_table *table, uint32_t first,
                                   uint32_t cells, uint8_t *states, const void *counts,
                                   pop_type type) {
    _Alignas(64) uint16_t leads[POP_BLOCK_ROWS];
    pop_rule_outcome outcome = {0};
    if (!table->certain)
        sim->loops->leads_from(table->lead_key, first, cells, leads);
    for (uint32_t i = 0; i < cells; i++) {
        pop_fate fate =
            table->fates[(int64_t)states[i] * table->counts + pop__load(counts, type, i)];
        uint8_t next =
            table->certain ? (uint8_t)fate.then : pop_rule_settle(table, fate, first + i, leads[i]);
        outcome.chancy |= fate.then != fate.otherwise;
        outcome.changed |= next != states[i];
        states[i] = next;
    }
    return outcome;
}

/* The grid's last block is filled up with copies of its last cell, which are idle when that is. */
static pop_rule_outcome run_padded(const pop_rule_loops *loops, const pop_rule_table *table,
                                   uint32_t first, uint32_t cells, uint8_t *states,
                                   const uint8_t *counts) {
    _Alignas(64) uint8_t all_states[POP_BLOCK_ROWS], all_counts[POP_BLOCK_ROWS];
    memcpy(memset(all_states, states[cells - 1], POP_BLOCK_ROWS), states, cells);
    memcpy(memset(all_counts, counts[cells - 1], POP_BLOCK_ROWS), counts, cells);
    pop_rule_outcome outcome = loops->run(table, first, all_states, all_counts, 0, NULL);
    memcpy(states, all_states, cells);
    return outcome;
}

pop_rule_outcome pop_rule_run_block(const pop_sim *sim, const pop_rule_table *table, pop_lane lane,
                                    uint32_t block, const void *counts, pop_type type,
                                    uint8_t counted, uint64_t *bits) {
    const pop_rule_loops *loops = POP_CHOOSE_VARIANT(pop_rule_loops, sim->isa);
    const pop_table *grid = pop_sim_table(sim, lane.part);
    uint32_t first = block * POP_BLOCK_ROWS, cells = pop_table_block_rows(grid, block);
    uint8_t *states = pop_table_at(grid, lane.index, first);
    bool shuffles = loops->run && type == POP_U8 && table->bytes.entry_pages && !sim->options.plain;
    pop_rule_outcome outcome;
    if (shuffles && cells == POP_BLOCK_ROWS) {
        outcome = loops->run(table, first, states, counts, counted, bits);
    } else {
        outcome = shuffles ? run_padded(loops, table, first, cells, states, counts)
                           : run_singly(sim, table, first, cells, states, counts, type);
        if (bits)
            pop_lane_match_block(sim, lane, counted, block, bits);
    }
    if (outcome.changed)
        pop_table_stamps(grid, block)[lane.index] = sim->head.clock;
    return outcome;
}
