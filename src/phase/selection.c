#include "phase/selection.h"

#include "base/parallel.h"
#include "store/memo.h"

static const pop_memo_kind selections = POP_MEMO_KIND(pop_selection, sim);

static uint32_t select_block(const pop_selection *kept, uint32_t block, uint64_t *bits) {
    const pop_sim *sim = kept->sim;
    if (kept->test == POP_SELECT_EQUAL)
        return pop_lane_match_block(sim, kept->lane, kept->value, block, bits);
    uint32_t living = pop_table_living_bits(sim, pop_sim_table(sim, kept->lane.part), block, bits);
    if (kept->test == POP_SELECT_ALL || !living)
        return living;
    uint64_t equal[POP_BLOCK_WORDS];
    living -= pop_lane_match_block(sim, kept->lane, kept->value, block, equal);
    for (uint32_t word = 0; word < POP_BLOCK_WORDS; word++)
        bits[word] &= ~equal[word];
    return living;
}

uint32_t pop_selection_redo(const pop_selection *kept, uint32_t block) {
    uint16_t *count = (uint16_t *)kept->counts.data + block, before = *count;
    *count = (uint16_t)select_block(kept, block,
                                    (uint64_t *)kept->bits.data + (size_t)block * POP_BLOCK_WORDS);
    return (uint32_t)(*count - before);
}

static void select_blocks(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const pop_selection *kept = context;
    for (uint32_t i = first; i < end; i++)
        pop_selection_redo(kept, kept->changed[i]);
}

const pop_selection *pop_select(pop_sim *sim, pop_lane lane, pop_select_test test, int64_t value,
                                uint32_t role) {
    const pop_table *table = pop_sim_table(sim, lane.part);
    uint64_t subject = test == POP_SELECT_ALL ? lane.part : pop_selection_subject(lane, value);
    pop_selection *kept = pop_sim_memo(sim, &selections, subject << 4 | role << 2 | test);
    uint32_t blocks = pop_table_blocks(table), *changed;
    size_t room = table->capacity / POP_BLOCK_ROWS + 1;
    if (pop_failed(sim) || !pop_sim_reserve(sim, &kept->bits, room * POP_BLOCK_ROWS / 8) ||
        !pop_sim_reserve(sim, &kept->counts, room * sizeof(uint16_t)) ||
        !pop_sim_reserve(sim, &kept->busy, room * sizeof(pop_selected_block)))
        return NULL;
    pop_lane_bring_home(sim, lane);
    uint32_t count = pop_table_changed_blocks(
        sim, table, test == POP_SELECT_ALL ? 0 : 1u << lane.index,
        sim->options.plain || kept->value != value ? 0 : kept->seen, &changed);
    *kept = (pop_selection){kept->bits, kept->counts,           kept->busy, sim, lane, test,
                            value,      pop_sim_mark_time(sim), changed,    0,   0};
    pop_parallel_for(pop_sim_workers(sim, 40.0 * count), count, 128, select_blocks, kept);
    for (uint32_t block = 0; block < blocks; block++) {
        uint32_t selected = ((const uint16_t *)kept->counts.data)[block];
        ((pop_selected_block *)kept->busy.data)[kept->busy_count] =
            (pop_selected_block){block, kept->total};
        kept->busy_count += selected != 0;
        kept->total += selected;
    }
    return pop_failed(sim) ? NULL : kept;
}

void pop_fill_living(pop_sim *sim, pop_lane lane, int64_t bits) {
    const pop_table *table = pop_sim_table(sim, lane.part);
    const pop_selection *living = pop_select(sim, lane, POP_SELECT_ALL, 0, 0);
    for (uint32_t nth = 0; living && nth < living->busy_count; nth++) {
        uint32_t block = pop_selection_block(living, nth).block;
        pop_table_fill(table, lane.index, block * POP_BLOCK_ROWS,
                       pop_table_block_rows(table, block), bits);
        pop_table_stamps(table, block)[lane.index] = sim->head.clock;
    }
}
