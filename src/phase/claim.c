/* pop_claim. Each place's claimants are chained from the table, and its members from the first of
 * those. Both chains are put in order of priority and paired off. Members at places without a
 * claimant are passed over at the cost of a bit. A link is a slot, or in piles a rank, plus 1, and
 * 0 ends a chain. */
#include "base/sort.h"
#include "phase/crowd_device.h"
#include "phase/crowd_piles.h"
#include "phase/crowd_shared.h"
#include "store/memo.h"
#include "store/phase_times.h"

#include <stdatomic.h>

enum { SHORT_CHAIN = 256 };

typedef struct {
    const pop_roll *roll;
    const pop_piles *piles; /**< or NULL */
    pop_words key;
    uint32_t *next; /**< by link */
    pop_lane result;
} side;

typedef struct {
    side claimants, members;
    uint32_t *heads;        /**< by place */
    uint64_t *claimed;      /**< a bit for each place */
    uint32_t *member_heads; /**< by the link of a place's first claimant */
    /** Chains that are not short wait until there is this room: two words for each agent. */
    uint64_t *room;
    _Atomic size_t room_used;
    _Atomic bool waiting;
} claim;

static uint32_t slot_of(const side *of, uint32_t link) {
    return of->piles ? ((const uint32_t *)of->piles->slots.data)[link - 1] : link - 1;
}

static void chain_claimants(void *context, pop_batch batch, POP_UNUSED uint32_t owner) {
    const claim job = *(const claim *)context;
    for (uint32_t i = 0; i < batch.count; i++) {
        pop_batch_prefetch(batch, i, job.heads);
        uint32_t place = batch.places[i], link = batch.slots[i] + 1;
        job.claimants.next[link] = job.heads[place];
        job.heads[place] = link;
        job.member_heads[link] = 0;
        job.claimed[place / 64] |= (uint64_t)1 << place % 64;
    }
}

static void chain_members(void *context, pop_batch batch, POP_UNUSED uint32_t owner) {
    const claim job = *(const claim *)context;
    uint32_t claimants[POP_BLOCK_ROWS];
    for (uint32_t i = 0; i < batch.count; i++)
        claimants[i] = job.heads[batch.places[i]];
    for (uint32_t i = 0; i < batch.count; i++) {
        uint32_t *head = &job.member_heads[claimants[i]], link = batch.slots[i] + 1;
        job.members.next[link] = *head;
        *head = link;
    }
}

static uint32_t chain_length(const side *of, uint32_t link, uint32_t most) {
    uint32_t length = 0;
    for (; link && length < most; link = of->next[link])
        length++;
    return length;
}

/* Lists links, in the low halves, by priority. `line` has room for twice as many. */
static void line_up(const side *of, uint32_t link, uint32_t count, uint64_t *line) {
    line[0] = link;
    if (count == 1)
        return;
    for (uint32_t i = 0; i < count; i++, link = of->next[link])
        line[i] = (uint64_t)pop_priority(of->key, pop_agent_key(of->roll->table, slot_of(of, link)))
                      << 32 |
                  link;
    pop_sort_words(line, line + count, count);
}

static inline void record(const side *of, uint32_t slot, uint32_t partner) {
    void *values = of->roll->table->view->lanes[of->result.index];
    if (of->result.type == POP_U8)
        ((uint8_t *)values)[slot] = 1;
    else
        ((uint32_t *)values)[slot] = partner;
}

static inline void join(const claim *job, uint32_t claimant_link, uint32_t member_link) {
    const uint32_t claimant = slot_of(&job->claimants, claimant_link);
    const uint32_t member = slot_of(&job->members, member_link);
    record(&job->claimants, claimant, member);
    record(&job->members, member, claimant);
}

static bool settle(claim *job, uint32_t claimant, uint32_t member) {
    const uint32_t most = job->room ? UINT32_MAX : SHORT_CHAIN;
    const uint32_t claimants = chain_length(&job->claimants, claimant, most);
    const uint32_t members = chain_length(&job->members, member, most);
    if (claimants == most || members == most) {
        atomic_store_explicit(&job->waiting, true, memory_order_relaxed);
        return false;
    }
    uint64_t few[3 * SHORT_CHAIN], *line = few;
    if (job->room)
        line = job->room + atomic_fetch_add(&job->room_used, 2 * ((size_t)claimants + members));
    line_up(&job->claimants, claimant, claimants, line);
    line_up(&job->members, member, members, line + claimants);
    for (uint32_t i = 0; i < claimants && i < members; i++)
        join(job, (uint32_t)line[i], (uint32_t)line[claimants + i]);
    return true;
}

/* A place is settled at the turn of the member who heads its chain. Finding those first lets their
 * cache misses overlap. */
static void pair_off(void *context, pop_batch batch, POP_UNUSED uint32_t owner) {
    claim *job = context;
    uint32_t claimants[POP_BLOCK_ROWS], members[POP_BLOCK_ROWS], count = 0;
    for (uint32_t i = 0; i < batch.count; i++)
        claimants[i] = job->heads[batch.places[i]];
    for (uint32_t i = 0; i < batch.count; i++) {
        uint32_t claimant = claimants[count] = claimants[i];
        members[count] = batch.slots[i] + 1;
        __builtin_prefetch(&job->claimants.next[claimant]);
        count += job->member_heads[claimant] == members[count];
    }
    for (uint32_t i = 0; i < count && i < batch.count; i++)
        if (settle(job, claimants[i], members[i]))
            job->member_heads[claimants[i]] = 0;
}

static void chain_claimant_piles(void *context, uint32_t first, uint32_t end,
                                 POP_UNUSED uint32_t worker) {
    claim *job = context;
    for (uint32_t pile = first; pile < end; pile++) {
        pop_pile_warm_places(job->claimants.piles, pile, job->heads);
        pop_pile_visit(job->claimants.piles, pile, chain_claimants, job);
    }
}

static void pair_off_piles(void *context, uint32_t first, uint32_t end,
                           POP_UNUSED uint32_t worker) {
    claim *job = context;
    const pop_piles *claimants = job->claimants.piles, *members = job->members.piles;
    for (uint32_t pile = first; pile < end; pile++) {
        pop_pile_warm_places(members, pile, job->heads);
        pop_pile_warm_ranks(claimants, pile, job->member_heads);
        pop_pile_warm_ranks(claimants, pile, job->claimants.next);
        pop_pile_warm_ranks(claimants, pile, claimants->slots.data);
        pop_pile_warm_ranks(members, pile, members->slots.data);
        if (!job->room)
            pop_pile_visit(members, pile, chain_members, job);
        pop_pile_visit(members, pile, pair_off, job);
    }
}

/* The first time, when there is no room, it also chains them. */
static void pair_off_members(claim *job) {
    if (job->members.piles) {
        pop_piles_run(job->members.piles, pair_off_piles, job);
        return;
    }
    if (!job->room)
        pop_roll_visit(job->members.roll, chain_members, job);
    pop_roll_visit(job->members.roll, pair_off, job);
}

static void pair_off_throngs(pop_sim *sim, claim *job) {
    static const pop_memo_kind kind = {sizeof(pop_buffer), 1};
    pop_buffer *room = pop_sim_memo(sim, &kind, 0);
    size_t agents = (size_t)job->claimants.roll->total + job->members.roll->total;
    if (!room || !pop_sim_reserve(sim, room, 2 * agents * sizeof *job->room))
        return;
    job->room = room->data;
    pair_off_members(job);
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
    job->claimants.piles = pop_roll_wants_piles(claimants) ? pop_roll_deal(claimants, 0) : NULL;
    if (pop_failed(sim))
        return;
    if (job->claimants.piles)
        pop_piles_run(job->claimants.piles, chain_claimant_piles, job);
    else
        pop_roll_visit(claimants, chain_claimants, job);
    const pop_roll *members = job->members.roll = pop_roll_take(sim, crowds[1], 1, job->claimed);
    job->members.next = members ? pop_crowd_scratch_rows(members, scratch, 2) : NULL;
    job->members.piles = members && job->claimants.piles ? pop_roll_deal(members, 1) : NULL;
    if (job->members.next && !pop_failed(sim)) {
        pair_off_members(job);
        if (job->waiting)
            pair_off_throngs(sim, job);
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
