#include "phase/automaton.h"
#include "phase/on_device.h"
#include "store/memo.h"

#define PROGRAM "phase/automaton_bytes.cl"

typedef struct {
    pop_region fates, entries, counts;
} rule_memo;

static void send_table(pop_automaton *self, rule_memo *memo) {
    pop_sim *sim = self->sim;
    size_t count = (size_t)self->table.states * self->table.counts;
    uint64_t fates = pop_device_reserve(sim, &memo->fates, count * sizeof(pop_fate)),
             entries = pop_device_reserve(sim, &memo->entries, count * sizeof(uint32_t));
    pop_device_upload(sim, fates, self->table.fates, count * sizeof(pop_fate));
    POP_LAUNCH(sim, PROGRAM, "condense_fates", count, fates, count, entries);
    self->seen = pop_sim_mark_time(sim);
}

static void run_adjacent(const pop_automaton *self, const rule_memo *memo,
                         const pop_rule_call *call) {
    pop_sim *sim = self->sim;
    pop_lane lane = self->request.lane;
    pop_lane_flip states = pop_device_flip(sim, lane);
    POP_LAUNCH_WITH(sim, PROGRAM, "apply_rule", (sim->head.views[lane.part].rows - 1) / POP_RUN + 1,
                    *call, memo->fates.address, memo->entries.address, states.from, states.to,
                    (uint64_t)self->request.value);
}

static void run_general(const pop_automaton *self, rule_memo *memo, const pop_rule_call *call) {
    pop_sim *sim = self->sim;
    pop_lane lane = self->request.lane;
    size_t cells = sim->head.views[lane.part].rows, size = pop_type_size(self->request.type);
    uint64_t counts = pop_device_reserve(sim, &memo->counts, (cells + POP_BLOCK_ROWS) * size);
    /* Wider counts, of an earlier radius, may lie past the last cell. */
    pop_device_fill(sim, counts + cells * size, 0, (uint32_t)size, -cells % 4);
    pop_grid_sum_on_device(sim, &self->request, counts, NULL, 0);
    uint64_t states = pop_device_lane(sim, lane, POP_WRITES);
    POP_LAUNCH_WITH(sim, PROGRAM, "apply_rule_to_counts", (cells + 3) / 4, *call,
                    memo->fates.address, memo->entries.address, states, counts, size);
}

void pop_automaton_run_on_device(pop_automaton *self) {
    static const pop_memo_kind kind = {sizeof(rule_memo), 0};
    pop_sim *sim = self->sim;
    const pop_rule_table *table = &self->table;
    bool adjacent = self->request.radius == 1 && !sim->options.plain;
    if (adjacent && table->certain && table->states == 2) {
        pop_automaton_run_bits_on_device(self);
        return;
    }
    rule_memo *memo = pop_sim_memo(sim, &kind, (uintptr_t)self);
    if (!memo)
        return;
    if (!self->seen)
        send_table(self, memo);
    pop_rule_call call = {pop_lattice_of(sim, self->request.lane.part, self->request.shape),
                          table->key, table->lead_key, table->counts};
    if (adjacent)
        run_adjacent(self, memo, &call);
    else
        run_general(self, memo, &call);
}
