/* pop_claim. Each place's claimants are chained from the table, and its members from the first of
 * those. Both chains are put in order of priority and paired off. Members at places without a
 * claimant are passed over at the cost of a bit. A link is a slot plus 1, and 0 ends a chain. */
#include "phase/crowd.h"
#include "phase/crowd_device.h"
#include "phase/crowd_shared.h"
#include "store/memo.h"
#include "store/phase_times.h"

typedef struct {
    const pop_roll *roll;
    pop_words key;
    uint32_t *next; /**< by link */
    pop_lane result;
} side;

typedef struct {
    side claimants, members;
    uint32_t *heads;        /**< by place */
    uint64_t *claimed;      /**< a bit for each place */
    uint32_t *member_heads; /**< by the link of a place's first claimant */
} claim;

static void chain_claimants(void *context, pop_batch batch, POP_UNUSED uint32_t owner) {
    const claim job = *(const claim *)context;
    for (uint32_t i = 0; i < batch.count; i++) {
        uint32_t place = batch.places[i], link = batch.slots[i] + 1;
        job.claimants.next[link] = job.heads[place];
        job.heads[place] = link;
        job.member_heads[link] = 0;
        job.claimed[place / 64] |= (uint64_t)1 << place % 64;
    }
}

static void chain_members(void *context, pop_batch batch, POP_UNUSED uint32_t owner) {
    const claim job = *(const claim *)context;
    for (uint32_t i = 0; i < batch.count; i++) {
        uint32_t *head = &job.member_heads[job.heads[batch.places[i]]], link = batch.slots[i] + 1;
        job.members.next[link] = *head;
        *head = link;
    }
}

static uint64_t standing(const side *of, uint32_t link) {
    return (uint64_t)pop_priority(of->key, pop_agent_key(of->roll->table, link - 1)) << 32 | link;
}

static uint32_t merge(const side *of, uint32_t a, uint32_t b) {
    uint32_t head, *tail = &head;
    uint64_t low = standing(of, a), high = standing(of, b);
    for (;;) {
        uint64_t least = low < high ? low : high;
        high ^= low ^ least;
        *tail = (uint32_t)least;
        tail = &of->next[(uint32_t)least];
        if (!*tail)
            break;
        low = standing(of, *tail);
    }
    *tail = (uint32_t)high;
    return head;
}

/* A merge sort, in which runs[n] holds 2^n agents if that bit of `count` is set. */
static uint32_t sort_chain(const side *of, uint32_t link) {
    if (!of->next[link])
        return link;
    uint32_t runs[32], count = 0, sorted = 0;
    for (; link; count++) {
        uint32_t run = link, level = 0;
        link = of->next[run];
        of->next[run] = 0;
        for (; count >> level & 1; level++)
            run = merge(of, runs[level], run);
        runs[level] = run;
    }
    for (uint32_t level = 0; count >> level; level++)
        if (count >> level & 1)
            sorted = sorted ? merge(of, runs[level], sorted) : runs[level];
    return sorted;
}

static void record(const side *of, uint32_t link, uint32_t partner) {
    void *values = of->roll->table->view->lanes[of->result.index];
    if (of->result.type == POP_U8)
        ((uint8_t *)values)[link - 1] = 1;
    else
        ((uint32_t *)values)[link - 1] = partner - 1;
}

/* A place is settled when its first member comes up. */
static void pair_off(void *context, pop_batch batch, POP_UNUSED uint32_t owner) {
    const claim *job = context;
    for (uint32_t i = 0; i < batch.count; i++) {
        uint32_t claimant = job->heads[batch.places[i]], member = job->member_heads[claimant];
        if (!member)
            continue;
        job->member_heads[claimant] = 0;
        claimant = sort_chain(&job->claimants, claimant);
        member = sort_chain(&job->members, member);
        for (; claimant && member;
             claimant = job->claimants.next[claimant], member = job->members.next[member]) {
            record(&job->claimants, claimant, member);
            record(&job->members, member, claimant);
        }
    }
}

static void claim_on_host(pop_sim *sim, const pop_crowd *crowds, claim *job) {
    pop_fill_living(sim, job->claimants.result,
                    job->claimants.result.type == POP_U8 ? 0 : POP_NONE);
    pop_fill_living(sim, job->members.result, job->members.result.type == POP_U8 ? 0 : POP_NONE);
    pop_crowd_scratch *scratch = pop_crowd_scratch_for(sim, crowds[0].place);
    const pop_roll *claimants = job->claimants.roll = pop_roll_take(sim, crowds[0], 0, NULL);
    if (!claimants)
        return;
    job->heads = scratch->table.data;
    job->claimed = scratch->bits.data;
    job->claimants.next = pop_crowd_scratch_rows(claimants, scratch, 0);
    job->member_heads = pop_crowd_scratch_rows(claimants, scratch, 1);
    if (pop_failed(sim))
        return;
    pop_roll_visit(claimants, chain_claimants, job);
    const pop_roll *members = job->members.roll = pop_roll_take(sim, crowds[1], 1, job->claimed);
    job->members.next = members ? pop_crowd_scratch_rows(members, scratch, 2) : NULL;
    if (job->members.next) {
        pop_roll_visit(members, chain_members, job);
        pop_roll_visit(members, pair_off, job);
    }
    pop_crowd_scratch_clear(claimants, scratch);
}

void pop_claim(pop_sim *sim, pop_crowd claimants, pop_crowd members, pop_lane served,
               pop_lane taken, pop_stream *stream) {
    POP_TIME_PHASE(sim, "claim");
    const pop_crowd crowds[] = {claimants, members};
    const uint32_t types = 1 << POP_U8 | 1 << POP_U32;
    claim job = {.claimants.result = served, .members.result = taken};
    job.claimants.key = pop_bits(pop_next(stream));
    job.members.key = pop_bits(pop_next(stream));
    if (pop_lane_key(served) == pop_lane_key(taken))
        pop_sim_fail(sim, POP_EMODEL,
                     "pop_claim needs one lane for the served and another for the taken");
    if (!pop_crowds_expect(sim, __func__, crowds, 2) ||
        !pop_crowds_expect_result(sim, __func__, crowds, 2, served, claimants.place.part, types) ||
        !pop_crowds_expect_result(sim, __func__, crowds, 2, taken, members.place.part, types))
        return;
    if (sim->device)
        pop_device_claim(sim, crowds, (const pop_lane[]){served, taken},
                         (const pop_words[]){job.claimants.key, job.members.key});
    else
        claim_on_host(sim, crowds, &job);
}
