/* The empty places stand in a pool. A mover takes the place at a uniform position in it and leaves
 * its old one there, so at every turn the pool is exactly the places that are empty. */
#include "phase/crowd.h"
#include "phase/order.h"
#include "phase/pick.h"
#include "phase/ranks.h"
#include "phase/selection.h"
#include "phase/tenancy.h"
#include "store/memo.h"
#include "store/phase_times.h"

#include <string.h>

typedef struct {
    pop_buffer pool, listed, order;
    pop_buffer occupied; /**< a byte for each place */
} scratch;

typedef struct {
    pop_sim *sim;
    scratch *work;
    const pop_table *places;
    uint32_t carried; /**< a bit for each lane of the places */
    uint32_t empty_count, mover_count;
    const pop_lane *place; /**< NULL if the movers are states of their places */
    pop_tenancy *tenancy;  /**< likewise */
} relocation;

static scratch *scratch_of(pop_sim *sim) {
    static const pop_memo_kind kind = {sizeof(scratch), sizeof(scratch) / sizeof(pop_buffer)};
    return pop_sim_memo(sim, &kind, 0);
}

/* NULL once the simulation has failed. */
static const pop_table *places_of(pop_sim *sim, pop_lane place) {
    const uint32_t part = place.place;
    if (!part)
        pop_sim_fail(sim, POP_EMODEL, "%s_%s holds no place; declare it with PLACE",
                     POP_LANE_NAME(sim, place));
    if (pop_failed(sim) || !pop_lane_expect_writable(sim, place))
        return NULL;
    pop_table_bring_home(sim, pop_sim_table(sim, part - 1), ~0u);
    return pop_sim_table(sim, part - 1);
}

/* Marks the places that the user gave some of the agents, and leaves the others nowhere. NULL if
 * none can have been given, or on failure. */
static const uint8_t *mark_given_places(pop_sim *sim, pop_lane place, scratch *work) {
    const pop_table *agents = pop_sim_table(sim, place.part), *places = places_of(sim, place);
    if (!sim->restore_given || !pop_sim_reserve(sim, &work->occupied, places->view->rows + 1))
        return NULL;
    for (uint32_t i = 0; i < agents->view->live; i++)
        pop__write(sim, place, pop_table_living(agents, i), POP_NONE);
    pop_sim_keep_given(sim);
    uint8_t *taken = memset(work->occupied.data, 0, places->view->rows);
    for (uint32_t i = 0; i < agents->view->live && !pop_failed(sim); i++) {
        int64_t given = pop_get(sim, place, pop_table_living(agents, i));
        if (given < places->view->rows && taken[given]++)
            pop_sim_fail(sim, POP_EINPUT,
                         "%s_%s is given the place %u twice, but the model wants one to a place",
                         POP_LANE_NAME(sim, place), (uint32_t)given);
    }
    return pop_failed(sim) ? NULL : taken;
}

void pop_place_apart(pop_sim *sim, pop_lane place, pop_stream *stream) {
    scratch *work = scratch_of(sim);
    const pop_table *agents = pop_sim_table(sim, place.part), *places = places_of(sim, place);
    uint32_t count = agents->view->live;
    if (places && count > places->view->live)
        pop_sim_fail(sim, POP_EINPUT,
                     "%u of %s do not fit in the %u places of %s, one to a place; choose fewer "
                     "agents or more places",
                     count, agents->part->id, places->view->live, places->part->id);
    if (!places || pop_failed(sim) ||
        !pop_sim_reserve(sim, &work->pool, count * sizeof(uint32_t)) ||
        !pop_deal_cards(sim, places->view->live, count, work->pool.data, stream))
        return;
    const uint8_t *taken = mark_given_places(sim, place, work);
    const uint32_t *card = work->pool.data;
    for (uint32_t i = 0; i < count && !pop_failed(sim); i++) {
        uint32_t slot = pop_table_living(agents, i);
        if (taken && pop_get(sim, place, slot) != POP_NONE)
            continue;
        /* There is a card to spare for each agent whose place was given. */
        while (taken && taken[pop_table_living(places, *card)])
            card++;
        pop__write(sim, place, slot, pop_table_living(places, *card++));
    }
    pop_sim_keep_given(sim);
}

static bool expect_of_places(const relocation *job, pop_lane lane) {
    return pop_sim_table(job->sim, lane.part) == job->places ||
           pop_sim_fail(job->sim, POP_EMODEL, "%s_%s is not a lane of the places, %s",
                        POP_LANE_NAME(job->sim, lane), job->places->part->id);
}

static bool carry(relocation *job, const pop_lane *lanes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (expect_of_places(job, lanes[i]) && pop_lane_expect_writable(job->sim, lanes[i]))
            job->carried |= 1u << lanes[i].index;
    return !pop_failed(job->sim);
}

/* Moves go in batches, a stage at a time, so that their cache misses overlap. */
enum { BATCH = POP__TURN_BATCH };

typedef struct {
    uint32_t from[BATCH], to[BATCH], count;
} moves;

static void swap_carried(const relocation *job, uint32_t lane, const moves *made) {
    void *values = job->places->view->lanes[lane];
    uint32_t size = job->places->lanes[lane].width;
    for (uint32_t i = 0; i < made->count; i++) {
        __builtin_prefetch((char *)values + (size_t)made->to[i] * size, 1);
        if (made->from[i] != POP_NONE)
            __builtin_prefetch((char *)values + (size_t)made->from[i] * size, 1);
    }
    for (uint32_t i = 0; i < made->count; i++) {
        uint32_t from = made->from[i], to = made->to[i];
        if (from == POP_NONE)
            continue;
        int64_t bits = pop__rank((pop__numbers){.values = values, .size = size}, from);
        pop_table_move_value(job->places, lane, to, from);
        pop__store(values, size, to, bits);
        pop_table_stamps(job->places, from / POP_BLOCK_ROWS)[lane] = job->sim->head.clock;
        pop_table_stamps(job->places, to / POP_BLOCK_ROWS)[lane] = job->sim->head.clock;
    }
}

static uint32_t *pool_entry(const relocation *job, uint64_t bits) {
    pop_draw choice = {
        .agent = pop_words_from(bits), .mode = POP__DRAW_READY, .ledger = &job->sim->ledger};
    return (uint32_t *)job->work->pool.data + pop_below(choice, job->empty_count);
}

static uint32_t move_batch(relocation *job, const uint32_t *movers, const uint64_t *choices,
                           uint32_t count) {
    const uint32_t *pool = job->work->pool.data;
    const uint32_t *homes =
        job->place ? job->sim->head.views[job->place->part].lanes[job->place->index] : NULL;
    moves made;
    for (uint32_t i = 0; i < count; i++) {
        made.from[i] = homes ? homes[movers[i]] : movers[i];
        __builtin_prefetch(pool_entry(job, choices[i]));
    }
    for (made.count = 0; made.count < count && job->empty_count; made.count++) {
        uint32_t from = made.from[made.count], *entry = pool_entry(job, choices[made.count]);
        made.to[made.count] = *entry;
        if (homes)
            pop__write(job->sim, *job->place, movers[made.count], *entry);
        bool vacates = !homes || pop_tenancy_leave(job->tenancy, from);
        *entry = vacates ? from : pool[--job->empty_count];
    }
    if (homes)
        pop_tenancy_follow(job->tenancy, made.from, made.to, made.count);
    for (uint32_t rest = job->carried; rest; rest &= rest - 1)
        swap_carried(job, (uint32_t)__builtin_ctz(rest), &made);
    return made.count;
}

/* The movers are listed, as rows of `movers`, and the pool is filled. */
static uint32_t take_turns(relocation *job, const pop_table *movers, pop_stream *stream) {
    pop_sim *sim = job->sim;
    pop_words order_key = pop_bits(pop_next(stream));
    pop_words choice_key = pop_bits(pop_next(stream));
    uint32_t count = job->mover_count, moved = 0;
    if (pop_failed(sim) || !count || !job->empty_count)
        return 0;
    const uint64_t *order =
        pop_order_rows(sim, movers, order_key, job->work->listed.data, count, &job->work->order);
    uint32_t rows[BATCH];
    uint64_t choices[BATCH];
    const pop_order_loops *loops = POP_CHOOSE_VARIANT(pop_order_loops, sim->isa);
    while (order && moved < count && job->empty_count) {
        uint32_t now = count - moved < BATCH ? count - moved : BATCH;
        loops->draw(&choice_key, 1, movers->view->keys, order + moved, now, rows, &choices);
        moved += move_batch(job, rows, choices, now);
    }
    return moved;
}

static uint32_t list_by_place(const relocation *job, pop_lane who, int64_t value) {
    pop_sim *sim = job->sim;
    if (!expect_of_places(job, who) || !pop_lane_expect_matchable(sim, who, value))
        return 0;
    const pop_selection *marked = pop_select(sim, who, POP_SELECT_EQUAL, value, POP_GROUND_ROLE);
    if (!marked || !marked->total)
        return 0;
    pop_roll *roll =
        pop_roll_open(sim, pop_standing_on(pop_all_at(*job->place), who, value), 0, NULL);
    if (!roll ||
        !pop_sim_reserve(sim, &job->work->listed,
                         ((size_t)roll->chosen->total + POP_LISTED_ROWS) * sizeof(uint32_t)))
        return 0;
    uint32_t places[POP_LISTED_ROWS], count = 0;
    for (uint32_t nth = 0; nth < roll->chosen->busy_count; nth++) {
        pop_batch batch = {places, (uint32_t *)job->work->listed.data + count, 0};
        pop_roll_read(roll, nth, &batch);
        count += batch.count;
    }
    return count;
}

uint32_t pop_move_to_empty(pop_sim *sim, pop_lane place, pop_lane who, int64_t value,
                           const pop_lane *carried, uint32_t carried_count, pop_stream *stream) {
    POP_TIME_PHASE(sim, "move_to_empty");
    const pop_table *agents = pop_sim_table(sim, place.part);
    relocation job = {.sim = sim, .work = scratch_of(sim), .place = &place};
    job.places = places_of(sim, place);
    if (!job.places || !carry(&job, carried, carried_count) ||
        !(job.tenancy = pop_tenancy_of(sim, place)))
        return 0;
    job.mover_count = who.part == place.part ? pop_list_matches(sim, who, value, &job.work->listed)
                                             : list_by_place(&job, who, value);
    if (job.mover_count)
        job.empty_count = pop_tenancy_list_empty(sim, job.tenancy, job.places, &job.work->pool);
    const uint32_t moved = take_turns(&job, agents, stream);
    /* Among places of the agents' own kind, carrying may have changed the PLACE lane too. */
    if (job.places != agents)
        pop_tenancy_keep(sim, job.tenancy);
    return moved;
}

uint32_t pop_move_state_to_empty(pop_sim *sim, pop_lane state, int64_t empty, pop_lane who,
                                 int64_t value, const pop_lane *carried, uint32_t carried_count,
                                 pop_stream *stream) {
    POP_TIME_PHASE(sim, "move_state_to_empty");
    relocation job = {
        .sim = sim, .work = scratch_of(sim), .places = pop_sim_table(sim, state.part)};
    if (!carry(&job, &state, 1) || !carry(&job, carried, carried_count) ||
        !expect_of_places(&job, who))
        return 0;
    job.empty_count = pop_list_matches(sim, state, empty, &job.work->pool);
    uint32_t marked = pop_list_matches(sim, who, value, &job.work->listed);
    uint32_t *listed = job.work->listed.data;
    for (uint32_t i = 0; i < marked; i++) {
        listed[job.mover_count] = listed[i];
        job.mover_count += pop__rank(pop_lane_numbers(sim, state), listed[i]) != empty;
    }
    return take_turns(&job, job.places, stream);
}
