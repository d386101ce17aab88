/* Each person has a list of ties, and a queue in order of last service finds who retires. */
#include "baseline.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/queue.h>

enum { MOST_MEMBERS = 8, REPEAT = 3 }; /* the other kinds of tie count their incumbent ends */

const char model_columns[] = "newcomer_newcomer_links,newcomer_incumbent_links,"
                             "incumbent_incumbent_links,previous_collaborator_links,"
                             "giant_component_share,mean_component_size";

typedef struct person {
    uint32_t born, last, place; /* place is in `living` */
    uint32_t tie_count, tie_room;
    uint64_t visit;
    struct tie {
        struct person *with;
        uint32_t kind;
    } * ties;
    TAILQ_ENTRY(person) queued;
} person;

static TAILQ_HEAD(, person) queue = TAILQ_HEAD_INITIALIZER(queue);
static person **living, **scratch;
static uint32_t living_count, living_room, team_size, max_downtime, ties_of_kind[REPEAT + 1];
static uint64_t visit;
static double incumbent_chance, collaborator_chance;

static person *create(uint32_t tick) {
    if (living_count == living_room) {
        living_room = 2 * living_room + 16;
        living = resized(living, living_room, sizeof(person *));
        scratch = resized(scratch, living_room, sizeof(person *));
    }
    person *one = resized(NULL, 0, sizeof *one);
    *one = (person){.born = tick, .last = tick ? tick : 1, .place = living_count};
    living[living_count++] = one;
    TAILQ_INSERT_TAIL(&queue, one, queued);
    return one;
}

static struct tie *find_tie(const person *from, const person *to) {
    for (uint32_t i = 0; i < from->tie_count; i++)
        if (from->ties[i].with == to)
            return &from->ties[i];
    return NULL;
}

/** A tie is kept, and counted, at both of its ends. */
static void tie_one_end(person *from, person *to, uint32_t kind_if_new) {
    struct tie *tie = find_tie(from, to);
    if (tie) {
        ties_of_kind[tie->kind]--;
        tie->kind = REPEAT;
    } else {
        if (from->tie_count == from->tie_room) {
            from->tie_room = 2 * from->tie_room + MOST_MEMBERS;
            from->ties = resized(from->ties, from->tie_room, sizeof *tie);
        }
        tie = &from->ties[from->tie_count++];
        *tie = (struct tie){to, kind_if_new};
    }
    ties_of_kind[tie->kind]++;
}

static void link_team(person **team, uint32_t size, uint32_t tick) {
    for (uint32_t a = 0; a < size; a++)
        for (uint32_t b = 0; b < size; b++)
            if (a != b)
                tie_one_end(team[a], team[b], (team[a]->born < tick) + (team[b]->born < tick));
}

static void retire(person *one) {
    for (uint32_t i = 0; i < one->tie_count; i++) {
        person *other = one->ties[i].with;
        struct tie *back = find_tie(other, one);
        *back = other->ties[--other->tie_count];
        ties_of_kind[one->ties[i].kind] -= 2;
    }
    living[one->place] = living[--living_count];
    living[one->place]->place = one->place;
    TAILQ_REMOVE(&queue, one, queued);
    free(one->ties);
    free(one);
}

/** Appends to `scratch` those tied to `one` whom this visit has not met. */
static uint32_t meet_ties(const person *one, uint32_t met) {
    for (uint32_t i = 0; i < one->tie_count; i++)
        if (one->ties[i].with->visit != visit) {
            one->ties[i].with->visit = visit;
            scratch[met++] = one->ties[i].with;
        }
    return met;
}

static person *pick_incumbent(person **team, uint32_t size) {
    visit++;
    for (uint32_t i = 0; i < size; i++)
        team[i]->visit = visit;
    uint32_t collaborators = 0;
    if (uniform(&serial_stream) < collaborator_chance)
        for (uint32_t i = 0; i < size; i++)
            collaborators = meet_ties(team[i], collaborators);
    if (collaborators > 0)
        return scratch[below(collaborators)];
    for (;;) {
        person *one = living[below(living_count)];
        if (one->visit != visit)
            return one;
    }
}

void model_build(void) {
    team_size = (uint32_t)setting("team_size", 4);
    max_downtime = (uint32_t)setting("max_downtime", 40);
    incumbent_chance = setting("p", 0.4);
    collaborator_chance = setting("q", 0.65);
    uint32_t founders = (uint32_t)setting("num_agents", 4);
    while (living_count < founders) {
        person *team[MOST_MEMBERS];
        uint32_t size = 0;
        while (size < team_size && living_count < founders)
            team[size++] = create(0);
        link_team(team, size, 1);
    }
}

void model_step(uint32_t tick_reached) {
    person *team[MOST_MEMBERS];
    uint32_t size = 0;
    for (; size < team_size; size++) {
        if (uniform(&serial_stream) >= incumbent_chance || living_count == size) {
            team[size] = create(tick_reached);
            continue;
        }
        person *one = team[size] = pick_incumbent(team, size);
        one->last = tick_reached;
        TAILQ_REMOVE(&queue, one, queued);
        TAILQ_INSERT_TAIL(&queue, one, queued);
    }
    link_team(team, size, tick_reached);
    for (person *one = TAILQ_FIRST(&queue); one && tick_reached - one->last > max_downtime;) {
        person *next = TAILQ_NEXT(one, queued);
        retire(one);
        one = next;
    }
}

void model_print_statistics(void) {
    uint32_t components = 0, largest = 0;
    visit++;
    for (uint32_t i = 0; i < living_count; i++) {
        if (living[i]->visit == visit)
            continue;
        living[i]->visit = visit;
        scratch[0] = living[i];
        uint32_t met = 1;
        for (uint32_t at = 0; at < met; at++)
            met = meet_ties(scratch[at], met);
        components++;
        largest = met > largest ? met : largest;
    }
    for (int kind = 0; kind <= REPEAT; kind++)
        printf(",%u", ties_of_kind[kind] / 2);
    printf(",%.17g,%.17g", (double)largest / living_count, (double)living_count / components);
}
