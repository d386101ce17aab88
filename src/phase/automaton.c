#include "phase/automaton.h"

#include "store/lanes.h"
#include "store/memo.h"
#include "store/phase_times.h"
#include "store/random.h"

static const pop_memo_kind automata = POP_MEMO_KIND(pop_automaton, keeper);

static bool expect_usable(pop_sim *sim, pop_lane lane, int32_t counted, pop_neighborhood shape,
                          uint32_t radius) {
    return pop_grid_expect_neighborhood(sim, lane.part, shape, radius) &&
           (lane.type == POP_U8 ||
            pop_sim_fail(sim, POP_EMODEL,
                         "a rule cannot run on %s_%s; make it a lane of POP_STATES",
                         pop_sim_part(sim, lane.part)->id, pop_sim_lane_def(sim, lane)->id)) &&
           pop_sim_expect_no_borrows(sim, "pop_grid_apply") &&
           pop_lane_expect_matchable(sim, lane, counted);
}

static void start(pop_automaton *self, pop_sim *sim, pop_rule rule,
                  const pop_sum_request *request) {
    pop_lane lane = request->lane;
    const pop_table *grid = pop_sim_table(sim, lane.part);
    uint64_t offsets = pop_near_count(grid->part->form, request->shape, request->radius);
    self->sim = sim;
    self->loops = POP_CHOOSE_VARIANT(pop_bit_loops, sim->isa);
    self->request = *request;
    self->request.type = offsets <= UINT8_MAX ? POP_U8 : offsets <= UINT16_MAX ? POP_U16 : POP_U32;
    self->table.states = lane.state_count ? lane.state_count : UINT8_MAX + 1;
    self->table.counts = offsets < UINT32_MAX ? (uint32_t)offsets + 1 : UINT32_MAX;
    self->purpose =
        pop_hash_name(pop_sim_lane_def(sim, lane)->id,
                      pop_hash_name(pop_sim_part(sim, rule.part)->id, sim->name_hashes[lane.part]));
    self->seen = self->tabulated = 0;
    pop_sim_reserve(sim, &self->marks, pop_table_blocks(grid));
    pop_sim_reserve(sim, &self->listed, pop_table_blocks(grid) * sizeof(uint32_t));
}

/* Globals carry no stamp, so a model that has any is asked every time. */
static void refresh_table(pop_automaton *self, pop_rule rule) {
    pop_sim *sim = self->sim;
    if (self->tabulated && sim->params_stamp <= self->tabulated && !sim->def->global_count &&
        !sim->options.plain)
        return;
    if (pop_rule_tabulate(sim, rule, &self->table, &self->fates)) {
        if (!sim->device)
            pop_lane_bring_home(sim, self->request.lane);
        self->seen = 0;
    }
    self->tabulated = pop_sim_mark_time(sim);
}

void pop_grid_apply(pop_sim *sim, pop_rule rule, pop_lane lane, int32_t counted,
                    pop_neighborhood shape, uint32_t radius) {
    POP_TIME_PHASE(sim, "grid_apply");
    if (!expect_usable(sim, lane, counted, shape, radius))
        return;
    pop_automaton *self =
        pop_sim_memo(sim, &automata, pop_lane_key(lane) * POP_MAX_PARTS + rule.part);
    if (!self)
        return;
    pop_sum_request request = {
        .lane = lane, .counting = true, .value = counted, .shape = shape, .radius = radius};
    bool same = pop_sum_requests_equal(&request, &self->request);
    if (sim->device)
        pop_lane_expect_allowed(sim, lane);
    else if (!same || sim->observing || !pop_automaton_holds_lane(self, sim, lane))
        pop_lane_expect_writable(sim, lane);
    if (!same)
        start(self, sim, rule, &request);
    refresh_table(self, rule);
    if (pop_failed(sim))
        return;
    uint64_t use = pop_sim_count_use(sim, rule.part), key[2];
    if (!self->table.certain) {
        pop_sim_derive_key(sim, self->purpose, use, key);
        self->table.key = pop_words_from(key[0]);
        self->table.lead_key = pop_words_from(key[1]);
    }
    if (sim->device)
        pop_automaton_run_on_device(self);
    else if (radius != 1 || sim->options.plain)
        pop_automaton_run_general(self);
    else if (self->table.certain && self->table.states == 2)
        pop_automaton_run_bits(self);
    else
        pop_automaton_run_bytes(self);
}

static void take_in_changes(pop_automaton *self, uint32_t tile_blocks) {
    pop_sim *sim = self->sim;
    pop_lane lane = self->request.lane;
    if (!self->bits.now && !pop_bit_grid_init(sim, lane.part, &self->planes, &self->bits))
        return;
    self->bits.shape = self->request.shape;
    uint32_t *blocks;
    uint32_t count = pop_table_changed_blocks(sim, pop_sim_table(sim, lane.part), 1u << lane.index,
                                              self->seen, &blocks);
    pop_bit_grid_pack(sim, &self->bits, lane, self->request.value, blocks, count);
    for (uint32_t i = 0; i < count; i++)
        ((uint8_t *)self->marks.data)[blocks[i] / tile_blocks] = POP_TILE_STIRS;
}

void pop_automaton_sweep(pop_automaton *self, uint32_t tile_blocks, double tile_nanoseconds,
                         pop_task *task) {
    pop_sim *sim = self->sim;
    pop_lane lane = self->request.lane;
    if (!pop_automaton_holds_lane(self, sim, lane))
        take_in_changes(self, tile_blocks);
    if (pop_failed(sim))
        return;
    pop_bit_grid_wrap(&self->bits);
    pop_tiling tiling = pop_grid_tiling(sim, lane.part, tile_blocks * POP_BLOCK_ROWS, 1);
    uint32_t count = pop_tiling_list(tiling, self->marks.data, self->listed.data);
    /* A thread keeps its tiles in its cache from tick to tick, so it pays for itself sooner. */
    uint32_t workers = pop_sim_workers(sim, 3 * tile_nanoseconds * count);
    pop_parallel_for(workers, count, 1 + count / (16 * workers), task, self);
    uint64_t *made = self->bits.next;
    self->bits.next = self->bits.now;
    self->bits.now = made;
}
