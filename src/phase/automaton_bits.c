/* Rules of two states and no chance, which never touch the lane's bytes until something looks. */
#include "phase/automaton.h"

#include "store/lanes.h"

enum { TILE_BLOCKS = 8, TILE_NANOSECONDS = 100 };

typedef struct {
    uint16_t set;
    bool counted; /**< whether `set` is current */
    bool ahead;   /**< of the lane's bytes */
} summary;

static pop_automaton *owner_of(pop_keeper *keeper) {
    return (pop_automaton *)((char *)keeper - offsetof(pop_automaton, keeper));
}

static uint32_t tile_end(const pop_automaton *self, uint32_t tile) {
    uint32_t end = (tile + 1) * TILE_BLOCKS;
    return end < self->bits.blocks ? end : self->bits.blocks;
}

static uint32_t tile_count(uint32_t blocks) {
    return (blocks - 1) / TILE_BLOCKS + 1;
}

static void count_tile(const pop_automaton *self, uint64_t *plane, uint32_t tile) {
    summary *known = (summary *)self->summaries.data + tile;
    known->set = (uint16_t)self->loops->count_set(&self->bits, plane, tile * TILE_BLOCKS,
                                                  tile_end(self, tile));
    known->counted = true;
}

static void step_tiles(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const pop_automaton *self = context;
    uint8_t *marks = self->marks.data;
    for (uint32_t i = first; i < end; i++) {
        uint32_t tile = ((const uint32_t *)self->listed.data)[i];
        bool changed = self->loops->step(&self->bits, &self->bit_rule, tile * TILE_BLOCKS,
                                         tile_end(self, tile));
        summary *known = (summary *)self->summaries.data + tile;
        /* Notes are written only if they change, since other threads' share their cache line. */
        if (known->counted || (changed && !known->ahead))
            *known = (summary){.ahead = known->ahead || changed};
        /* Whoever counted at the last tick will count again, and now the tile is in the cache. */
        if (self->was_counted)
            count_tile(self, self->bits.next, tile);
        if (marks[tile] != (changed ? POP_TILE_STIRS : 0))
            marks[tile] = changed ? POP_TILE_STIRS : 0;
    }
}

static void unpack_tiles(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const pop_automaton *self = context;
    summary *known = self->summaries.data;
    _Alignas(64) uint8_t states[POP_BLOCK_ROWS];
    for (uint32_t tile = first; tile < end; known[tile++].ahead = false)
        for (uint32_t block = tile * TILE_BLOCKS; known[tile].ahead && block < tile_end(self, tile);
             block++) {
            self->loops->unpack(&self->bits, block, !self->request.value, states);
            pop_lane_replace_block(self->sim, self->request.lane, block, states);
        }
}

static void count_tiles(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const pop_automaton *self = context;
    const summary *known = self->summaries.data;
    for (uint32_t tile = first; tile < end; tile++)
        if (!known[tile].counted)
            count_tile(self, self->bits.now, tile);
}

static void bring_home(pop_sim *sim, pop_keeper *keeper, POP_UNUSED pop_lane lane) {
    pop_automaton *self = owner_of(keeper);
    uint32_t tiles = tile_count(self->bits.blocks), ahead = 0;
    for (uint32_t tile = 0; tile < tiles; tile++)
        ahead += ((const summary *)self->summaries.data)[tile].ahead;
    pop_parallel_for(pop_sim_workers(sim, 3.0 * TILE_NANOSECONDS * ahead), tiles, 16, unpack_tiles,
                     self);
    self->seen = pop_sim_mark_time(sim);
}

static uint32_t count(pop_sim *sim, pop_keeper *keeper, POP_UNUSED pop_lane lane, int64_t value) {
    pop_automaton *self = owner_of(keeper);
    const summary *known = self->summaries.data;
    uint32_t tiles = tile_count(self->bits.blocks), stale = 0, set = 0;
    for (uint32_t tile = 0; tile < tiles; tile++)
        stale += !known[tile].counted;
    if (stale)
        pop_parallel_for(pop_sim_workers(sim, 0.3 * TILE_NANOSECONDS * stale), tiles, 64,
                         count_tiles, self);
    self->was_counted = true;
    for (uint32_t tile = 0; tile < tiles; tile++)
        set += known[tile].set;
    return value == self->request.value ? set : self->bits.cells - set;
}

/* A set bit is the counted state, which may be either. */
static void translate_rule(pop_automaton *self) {
    const pop_rule_table *table = &self->table;
    for (uint32_t state = 0; state < 2; state++)
        for (uint32_t near = 0; near < table->counts; near++)
            self->bit_rule.next[state == self->request.value][near] =
                table->fates[state * table->counts + near].then == self->request.value ? UINT64_MAX
                                                                                       : 0;
}

void pop_automaton_run_bits(pop_automaton *self) {
    pop_sim *sim = self->sim;
    pop_lane lane = self->request.lane;
    pop_table *grid = pop_sim_table(sim, lane.part);
    if (!self->seen)
        translate_rule(self);
    if (!pop_sim_reserve(sim, &self->summaries,
                         tile_count(pop_table_blocks(grid)) * sizeof(summary)))
        return;
    pop_automaton_sweep(self, TILE_BLOCKS, TILE_NANOSECONDS, step_tiles);
    self->was_counted = false;
    if (pop_failed(sim) || pop_automaton_holds_lane(self, sim, lane))
        return;
    self->seen = pop_sim_mark_time(sim);
    self->keeper = (pop_keeper){.bring_home = bring_home, .count = count};
    pop_table_send_away(sim, grid, lane.index, &self->keeper);
}
