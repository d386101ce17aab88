/* Thinning, splitting and drawing: each starts with one binomial for each row. */
#include "base/parallel.h"
#include "phase/binomial.h"
#include "phase/births_shared.h"
#include "phase/cohorts.h"
#include "store/memo.h"
#include "store/phase_times.h"
#include "store/random.h"

#include <string.h>

typedef struct {
    pop_buffer chosen; /**< int64_t for each row */
    pop_buffer rows;   /**< uint32_t: those left to chance */
    pop_buffer keys;   /**< uint64_t for each of those */
    pop_buffer taken;  /**< a hash set of the keys, as uint32_t places in that list plus 1 */
} workspace;

static const pop_memo_kind workspaces = {sizeof(workspace), 4};

typedef struct {
    pop_table *table;
    const pop_binomial_loops *loops;
    const float *chances; /**< or NULL */
    double chance;
    uint64_t key[2];
    int64_t *chosen, total;
    uint32_t *rows, row_count;
    uint64_t *keys;
} choice;

static inline double chance_of(const choice *job, uint32_t row) {
    return job->chances ? (double)job->chances[row] : job->chance;
}

/* Settles the rows whose outcome is certain, and lists the rest. */
static bool list_uncertain(pop_sim *sim, choice *job, const char *name) {
    const choice in = *job;
    const int64_t *counts = pop_cohort_counts(in.table);
    uint32_t listed = 0, rows = in.table->view->rows;
    memset(in.chosen, 0, rows * sizeof *in.chosen);
    for (uint32_t row = 0; row < rows; row++) {
        double chance = chance_of(&in, row);
        if (chance > 0 && chance < 1) {
            in.rows[listed] = row;
            listed += counts[row] != 0;
        } else if (chance == 1) {
            in.chosen[row] = counts[row];
        } else if (chance != 0) {
            return pop_sim_fail(sim, POP_EMODEL,
                                "\"%s\" gives a row of %s the chance %g, which is not from 0 to 1",
                                name, in.table->part->id, chance);
        }
    }
    job->row_count = listed;
    return true;
}

/* Until a merge two rows may have one state. They must not share a draw, so the nth takes the nth
 * key that derives from the first's, whose result is still unused and counts them. */
static bool tell_twins_apart(pop_sim *sim, const choice *job, workspace *work) {
    size_t places = (size_t)8 << (31 - __builtin_clz(job->row_count));
    if (!pop_sim_reserve(sim, &work->taken, places * sizeof(uint32_t)))
        return false;
    uint32_t *taken = memset(work->taken.data, 0, places * sizeof(uint32_t));
    for (uint32_t i = 0; i < job->row_count; i++) {
        uint64_t key = job->keys[i];
        size_t place = key & (places - 1);
        while (taken[place] && job->keys[taken[place] - 1] != key)
            place = (place + 1) & (places - 1);
        if (taken[place])
            job->keys[i] =
                pop_derive_agent_key(key, (uint64_t)++job->chosen[job->rows[taken[place] - 1]]);
        else
            taken[place] = i + 1;
    }
    return true;
}

static bool make_keys(pop_sim *sim, const choice *job, workspace *work) {
    pop_cohort_states states;
    if (!pop_cohort_pack(sim, job->table, &states))
        return false;
    const uint32_t *rows = job->rows, count = job->row_count;
    uint64_t *keys = memset(job->keys, 0, count * sizeof *keys);
    for (size_t word = 0; word < states.words; word++)
        for (uint32_t i = 0; i < count; i++)
            keys[i] =
                pop_derive_agent_key(keys[i] ^ states.packed[word * states.rows + rows[i]], 0);
    uint32_t rising = 1;
    while (rising < count && pop_cohort_precedes(states, rows[rising - 1], rows[rising]))
        rising++;
    return rising == count || tell_twins_apart(sim, job, work);
}

static void draw_rows(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const choice *job = context;
    pop_binomials batch = {0};
    for (; first < end; first += batch.count) {
        const uint32_t *rows = job->rows + first;
        batch.count = end - first < POP_BINOMIAL_BATCH ? end - first : POP_BINOMIAL_BATCH;
        for (uint32_t i = 0; i < batch.count; i++) {
            batch.keys[i] = job->keys[first + i];
            batch.trials[i] = pop_cohort_counts(job->table)[rows[i]];
            batch.chances[i] = chance_of(job, rows[i]);
        }
        job->loops->draw(job->key, &batch);
        for (uint32_t i = 0; i < batch.count; i++)
            job->chosen[rows[i]] = batch.successes[i];
    }
}

/* Fills `table`, `chosen` and `total`. If it is false, the simulation has failed. */
static bool choose(pop_sim *sim, const char *name, pop_cohort_chances chances, choice *job) {
    pop_table *table = pop_cohort_table(sim, chances.lane.part);
    workspace *work = pop_sim_memo(sim, &workspaces, 0);
    if (!table || !work || !pop_sim_reserve(sim, &work->chosen, 8 * (size_t)table->capacity) ||
        !pop_sim_reserve(sim, &work->rows, 4 * (size_t)table->capacity) ||
        !pop_sim_reserve(sim, &work->keys, 8 * (size_t)table->capacity))
        return false;
    if (chances.by_row && chances.lane.type != POP_F32) {
        pop_sim_fail(sim, POP_EMODEL, "%s_%s cannot hold chances: declare it f32", table->part->id,
                     pop_sim_lane_def(sim, chances.lane)->id);
        return false;
    }
    *job = (choice){.table = table,
                    .loops = POP_CHOOSE_VARIANT(pop_binomial_loops, sim->isa),
                    .chances = chances.by_row ? table->view->lanes[chances.lane.index] : NULL,
                    .chance = chances.chance,
                    .chosen = work->chosen.data,
                    .rows = work->rows.data,
                    .keys = work->keys.data};
    pop_stream *stream = pop_stream_named(sim, name);
    for (int word = 0; word < 2; word++)
        job->key[word] =
            pop_words_joined(pop_bits(pop_next(stream))) ^ sim->name_hashes[chances.lane.part];
    if (pop_failed(sim) || !list_uncertain(sim, job, name) ||
        (job->row_count && !make_keys(sim, job, work)))
        return false;
    pop_parallel_for(pop_sim_workers(sim, 15.0 * job->row_count), job->row_count, 1024, draw_rows,
                     job);
    int64_t total = 0;
    for (uint32_t row = 0; row < table->view->rows; row++)
        total += job->chosen[row];
    job->total = total;
    return true;
}

static void keep_chosen(pop_sim *sim, const choice *job, uint32_t lane) {
    memcpy(job->table->view->lanes[lane], job->chosen, job->table->view->rows * sizeof(int64_t));
    pop_table_stamp_all(sim, job->table, lane);
}

static bool expect_own_lane(pop_sim *sim, const choice *job, pop_lane lane) {
    return pop_sim_table(sim, lane.part) == job->table
               ? pop_lane_expect_writable(sim, lane)
               : pop_sim_fail(sim, POP_EMODEL, "%s_%s is not a lane of %s",
                              POP_LANE_NAME(sim, lane), job->table->part->id);
}

int64_t pop_cohorts_thin(pop_sim *sim, const char *name, pop_cohort_chances chances) {
    POP_TIME_PHASE(sim, "cohorts_thin");
    choice job;
    if (!choose(sim, name, chances, &job) || !pop_table_may_edit(sim, job.table))
        return 0;
    int64_t removed = job.table->members - job.total;
    job.table->members = job.total;
    keep_chosen(sim, &job, POP_COUNT_LANE);
    return removed;
}

int64_t pop_cohorts_split(pop_sim *sim, const char *name, pop_cohort_chances chances, pop_lane lane,
                          double value) {
    POP_TIME_PHASE(sim, "cohorts_split");
    choice job;
    int64_t bits;
    if (!choose(sim, name, chances, &job) || !pop_table_may_edit(sim, job.table) ||
        !expect_own_lane(sim, &job, lane) || !pop_lane_expect_value(sim, lane, value, &bits))
        return 0;
    pop_table *table = job.table;
    for (uint32_t row = 0, rows = table->view->rows; row < rows; row++) {
        if (!job.chosen[row])
            continue;
        uint32_t added = pop_list_push(sim, (pop_list){lane.part});
        if (added == POP_NONE)
            return 0;
        for (uint32_t each = 0; each < table->lane_count; each++)
            pop_table_move_value(table, each, row, added);
        pop__write(sim, lane, added, bits);
        pop_cohort_counts(table)[added] = job.chosen[row];
        pop_cohort_counts(table)[row] -= job.chosen[row];
    }
    pop_table_stamp_all(sim, table, POP_COUNT_LANE);
    return job.total;
}

int64_t pop_cohorts_draw(pop_sim *sim, const char *name, pop_cohort_chances chances) {
    POP_TIME_PHASE(sim, "cohorts_draw");
    choice job;
    return choose(sim, name, chances, &job) ? job.total : 0;
}

int64_t pop_cohorts_draw_into(pop_sim *sim, const char *name, pop_cohort_chances chances,
                              pop_lane chosen) {
    POP_TIME_PHASE(sim, "cohorts_draw_into");
    choice job;
    if (!choose(sim, name, chances, &job) || !expect_own_lane(sim, &job, chosen))
        return 0;
    if (chosen.type != POP_I64 || (pop_cohort_state_lanes(job.table) >> chosen.index & 1))
        return pop_sim_fail(sim, POP_EMODEL, "to draw into %s_%s, declare it SCRATCH and i64",
                            job.table->part->id, pop_sim_lane_def(sim, chosen)->id);
    keep_chosen(sim, &job, chosen.index);
    return job.total;
}

int64_t pop_binomial64(pop_draw draw, int64_t trials, double chance) {
    pop_words bits = pop_bits(draw);
    bool valid = trials >= 0 && chance >= 0 && chance <= 1;
    pop_draw_fault(draw, !valid, POP_FAULT_ARGUMENT);
    if (!valid)
        return 0;
    const uint64_t key[2] = {bits.low, bits.high};
    pop_binomials batch = {
        .keys = {pop_words_joined(bits)}, .trials = {trials}, .chances = {chance}, .count = 1};
    pop_binomial_loops_baseline.draw(key, &batch);
    return batch.successes[0];
}
