/* A block's rows go through the kernel's vector loop, or are listed and taken singly. The results
 * are the same. Which is quicker depends on how many take part and on what the compiler made of the
 * kernel, so now and then both are timed. */
#include "phase/pass.h"

#include "base/parallel.h"

#include <string.h>

enum {
    THIN = 48,         /* with fewer rows than this, leading bits are made for those alone */
    THIN_KEYED = 256,  /* the same where keys are stored, and a row's bits cost four times more */
    MOST_GROUPS = 8,   /* more states than this are not worth a scan each */
    TIMING_GAP = 16384 /* blocks */
};

typedef struct {
    _Alignas(64) uint16_t leads[POP_MAX_DRAWS][POP_BLOCK_ROWS];
    _Alignas(64) uint8_t active[POP_BLOCK_ROWS], flags[POP_BLOCK_ROWS];
    uint64_t bits[POP_BLOCK_WORDS];
    uint32_t offsets[POP_BLOCK_ROWS + POP_LIST_SLACK];
} workspace;

static void stage_all(const pop_pass *pass, const pop_block *block, workspace *work) {
    const pop_row_loops *loops = pass->sim->loops;
    for (uint32_t draw = 0; draw < pass->kernel->draw_count; draw++) {
        if (pass->table->view->keys)
            loops->leads_of(pass->frame.lead_keys[draw], block->keys, block->count,
                            work->leads[draw]);
        else
            loops->leads_from(pass->frame.lead_keys[draw], block->first, block->count,
                              work->leads[draw]);
    }
}

static void stage_listed(const pop_pass *pass, const pop_block *block, workspace *work,
                         uint32_t count) {
    uint64_t keys[THIN_KEYED];
    uint16_t leads[THIN_KEYED];
    uint32_t padded = (count + 15) / 16 * 16;
    memset(keys + padded - 16, 0, 16 * sizeof *keys);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = block->key_base + block->keys[work->offsets[i]];
    for (uint32_t draw = 0; draw < pass->kernel->draw_count; draw++) {
        pass->sim->loops->leads_of(pass->frame.lead_keys[draw], keys, padded, leads);
        for (uint32_t i = 0; i < count; i++)
            work->leads[draw][work->offsets[i]] = leads[i];
    }
}

/* Rows in the same state take the same branches, so listing them together saves mispredictions. */
static void list_by_state(const pop_pass *pass, const pop_block *block, workspace *work) {
    const pop_row_loops *loops = pass->sim->loops;
    const pop_lane_def *lanes = pass->table->part->lanes;
    uint32_t lane = 0, listed = 0;
    while (lane < pass->table->lane_count &&
           (!lanes[lane].state_count || lanes[lane].kind == POP_VIEW))
        lane++;
    if (lane == pass->table->lane_count || lanes[lane].state_count > MOST_GROUPS) {
        loops->list(work->bits, 0, work->offsets);
        return;
    }
    for (uint32_t state = 0; state < lanes[lane].state_count; state++) {
        loops->match(pop_table_at(pass->table, lane, block->first), 1, state, block->count,
                     work->flags);
        if (loops->pack(work->flags, work->active, block->count, work->bits))
            listed += loops->list(work->bits, 0, work->offsets + listed);
    }
}

static pop_outcome run_singly(const pop_pass *pass, const pop_block *block, workspace *work,
                              uint32_t count) {
    if (count <= THIN)
        pass->sim->loops->list(work->bits, 0, work->offsets);
    else
        list_by_state(pass, block, work);
    if (count <= (pass->table->view->keys ? THIN_KEYED : THIN))
        stage_listed(pass, block, work, count);
    else
        stage_all(pass, block, work);
    return pass->kernel->run_rows(&pass->frame, block, work->offsets, count);
}

static pop_outcome run_vector_loop(const pop_pass *pass, const pop_block *block, workspace *work) {
    const pop_row_loops *loops = pass->sim->loops;
    stage_all(pass, block, work);
    uint32_t changed = pass->kernel->around.centers ? pop_pass_run_strips(pass, block)
                                                    : pass->kernel->run_block(&pass->frame, block);
    pop_outcome outcome = {0};
    if (loops->pack(block->unsettled, NULL, block->count, work->bits))
        outcome = pass->kernel->run_rows(&pass->frame, block, work->offsets,
                                         loops->list(work->bits, 0, work->offsets));
    outcome.changed |= changed;
    return outcome;
}

/* In pairs, at ever longer gaps. */
static bool is_timed(uint64_t nth) {
    uint64_t pair = nth / 2;
    return pair < 4 || (pair & (pair - 1)) == 0 || pair % (TIMING_GAP / 2) == 0;
}

/* A slow reading may be an interruption, so it is believed only slowly. */
static void note_cost(double *cost, double reading) {
    *cost = *cost > 0 && reading > 1.25 * *cost ? 1.25 * *cost : reading;
}

static pop_outcome run_timed(const pop_pass *pass, const pop_block *block, workspace *work,
                             uint32_t count) {
    pop_pass_memo *memo = pass->memo;
    bool vector = memo->full_blocks % 2;
    double start = pop_seconds();
    pop_outcome outcome =
        vector ? run_vector_loop(pass, block, work) : run_singly(pass, block, work, count);
    note_cost(vector ? &memo->vector_row_seconds : &memo->single_row_seconds,
              (pop_seconds() - start) / (vector ? block->count : count));
    return outcome;
}

pop_outcome pop_pass_run_block(const pop_pass *pass, uint32_t index, uint32_t worker) {
    workspace work;
    const uint64_t *keys = pass->table->view->keys;
    uint32_t first = index * POP_BLOCK_ROWS;
    pop_block block = {.first = first,
                       .count = pop_table_block_rows(pass->table, index),
                       .active = work.active,
                       .leads = work.leads[0],
                       .keys = keys ? keys + first : pass->sim->counting_up,
                       .key_base = keys ? 0 : first,
                       .unsettled = work.flags,
                       .journal = pass->journals ? pass->journals + worker : NULL};
    if (pass->kernel->select)
        pass->kernel->select(&pass->frame, first, block.count, work.active);
    else
        memset(work.active, 1, POP_BLOCK_ROWS);
    uint32_t count = pass->sim->loops->pack(work.active, pop_table_block_alive(pass->table, index),
                                            block.count, work.bits);
    uint8_t *busy = (uint8_t *)pass->memo->busy.data + index;
    if (*busy != (count != 0))
        *busy = count != 0;
    if (!count)
        return (pop_outcome){0};
    if (count <= THIN || pass->sim->options.plain)
        return run_singly(pass, &block, &work, count);
    if (worker == 0 && is_timed(++pass->memo->full_blocks))
        return run_timed(pass, &block, &work, count);
    return count >= pass->vector_from * block.count ? run_vector_loop(pass, &block, &work)
                                                    : run_singly(pass, &block, &work, count);
}
