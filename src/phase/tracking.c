/* After a pick the lane is lent to a watcher, which lets serial code through to single rows and
 * notes the blocks that change. Any other use brings the lane home, and the next pick reads the
 * stamps.
 */
#include "phase/tracking.h"

#include "store/memo.h"

/* A watched lane is slower to use, so a small one is not watched, nor one that is used much. */
enum { NOTES = 64, MOST_VISITS = 256, WATCHED_FROM_BLOCKS = 8 };

typedef struct {
    pop_keeper keeper;
    uint32_t visits;       /**< since the last pick */
    uint64_t written;      /**< how many notes */
    uint32_t notes[NOTES]; /**< a ring of the latest blocks */
} watcher;

static const pop_memo_kind watchers = {sizeof(watcher), 0},
                           tracks = POP_MEMO_KIND(pop_track, chosen);

static bool admit(pop_keeper *keeper, uint32_t row, bool for_writing) {
    watcher *watch = (watcher *)keeper;
    if (for_writing)
        watch->notes[watch->written++ % NOTES] = row / POP_BLOCK_ROWS;
    return ++watch->visits <= MOST_VISITS;
}

static void redo_block(pop_track *track, uint32_t block) {
    uint32_t *tree = track->tree.data, gain = pop_selection_redo(track->chosen, block);
    track->total += gain;
    for (uint32_t at = block + 1; gain && at <= track->blocks; at += at & -at)
        tree[at] += gain;
}

static bool start_over(pop_sim *sim, pop_track *track, pop_lane lane, int64_t value) {
    track->chosen = pop_select(sim, lane, POP_SELECT_EQUAL, value, 0);
    uint32_t blocks = track->blocks = pop_table_blocks(pop_sim_table(sim, lane.part));
    if (!track->chosen || !pop_sim_reserve(sim, &track->tree, (blocks + 1) * sizeof(uint32_t)))
        return false;
    uint32_t *sums = track->tree.data;
    for (uint32_t at = 1; at <= blocks; at++)
        sums[at] = sums[at - 1] + ((const uint16_t *)track->chosen->counts.data)[at - 1];
    for (uint32_t at = blocks; at; at--)
        sums[at] -= sums[at & (at - 1)];
    track->total = track->chosen->total;
    return true;
}

const pop_track *pop_track_matches(pop_sim *sim, pop_lane lane, int64_t value) {
    pop_table *table = pop_sim_table(sim, lane.part);
    watcher *watch = pop_sim_memo(sim, &watchers, pop_lane_key(lane));
    pop_track *track = pop_sim_memo(sim, &tracks, pop_selection_subject(lane, value));
    if (pop_failed(sim))
        return NULL;
    /* What happened while nobody watched counts as more notes than the ring holds. */
    if (!pop_table_is_kept_by(table, lane.index, &watch->keeper))
        watch->written += NOTES + 1;
    if (watch->written - track->notes_read <= NOTES && track->chosen->value == value) {
        for (uint64_t note = track->notes_read; note < watch->written; note++)
            redo_block(track, watch->notes[note % NOTES]);
    } else if (!start_over(sim, track, lane, value)) {
        return NULL;
    }
    track->notes_read = watch->written;
    watch->visits = 0;
    watch->keeper.admit = admit;
    if (track->blocks >= WATCHED_FROM_BLOCKS && !table->borrowed && !sim->options.plain)
        pop_table_send_away(sim, table, lane.index, &watch->keeper);
    return track;
}

uint32_t pop_track_row(const pop_track *track, uint32_t nth) {
    const uint32_t *tree = track->tree.data;
    uint32_t block = 0;
    for (uint32_t stride = 1u << (31 - __builtin_clz(track->blocks)); stride; stride /= 2) {
        uint32_t passed = block + stride <= track->blocks ? tree[block + stride] : UINT32_MAX;
        uint32_t passes = -(uint32_t)(passed <= nth);
        block += stride & passes;
        nth -= passed & passes;
    }
    const uint64_t *words = track->chosen->bits.data;
    size_t word = (size_t)block * POP_BLOCK_WORDS;
    for (; nth >= (uint32_t)__builtin_popcountll(words[word]); word++)
        nth -= (uint32_t)__builtin_popcountll(words[word]);
    uint64_t rest = words[word];
    for (; nth; nth--)
        rest &= rest - 1;
    return (uint32_t)word * 64 + (uint32_t)__builtin_ctzll(rest);
}
