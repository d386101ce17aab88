/* team_assembly against a plain loop with a generator of its own, and its exact rules. */
#include "support/dice.h"
#include "support/laws.h"
#include "support/sims.h"

#include <stdio.h>
#include <string.h>

enum { NEWCOMERS, MIXED, INCUMBENTS, REPEAT, GIANT_SHARE, MEAN_SIZE, LIVING, MEASURES };
enum { MOST_PEOPLE = 400, REPLICATES = 300, LOOKS = 4 };

typedef struct {
    uint32_t people, size, downtime;
    double p, q;
} scenario;

/* Nobody takes over a retired person's place here. */
typedef struct {
    scenario is;
    dice random;
    uint32_t tick, count, born[MOST_PEOPLE], last[MOST_PEOPLE];
    bool retired[MOST_PEOPLE];
    uint8_t ties[MOST_PEOPLE][MOST_PEOPLE]; /* one more than the kind */
} plain_teams;

static void plain_start(plain_teams *teams, scenario is, uint64_t seed) {
    memset(teams, 0, sizeof *teams);
    teams->is = is;
    teams->random.state = seed;
    teams->count = is.people;
    for (uint32_t a = 0; a < is.people; a++)
        for (uint32_t b = 0; b < is.people; b++)
            teams->ties[a][b] = a != b && a / is.size == b / is.size ? 1 + INCUMBENTS : 0;
}

/* Among the living off the team; with a `team`, only those tied to it. */
static uint32_t plain_pick(plain_teams *teams, const uint32_t *team, uint32_t size) {
    uint32_t candidates[MOST_PEOPLE], count = 0;
    for (uint32_t who = 0; who < teams->count; who++) {
        bool tied = !team;
        for (uint32_t i = 0; i < size; i++)
            tied |= teams->ties[team[i]][who] != 0;
        if (tied && !teams->retired[who] && teams->last[who] != teams->tick)
            candidates[count++] = who;
    }
    return count ? candidates[dice_below(&teams->random, count)] : POP_NONE;
}

static void plain_step(plain_teams *teams) {
    uint32_t team[8], now = ++teams->tick;
    for (uint32_t i = 0; i < teams->is.size; i++) {
        uint32_t who = POP_NONE;
        if (dice_chance(&teams->random, teams->is.p)) {
            who = dice_chance(&teams->random, teams->is.q) ? plain_pick(teams, team, i) : POP_NONE;
            who = who == POP_NONE ? plain_pick(teams, NULL, 0) : who;
        }
        if (who == POP_NONE)
            teams->born[who = teams->count++] = now;
        teams->last[team[i] = who] = now;
    }
    for (uint32_t i = 0; i < teams->is.size; i++)
        for (uint32_t j = 0; j < i; j++) {
            uint32_t a = team[i], b = team[j];
            int veterans = (teams->born[a] != now) + (teams->born[b] != now);
            teams->ties[a][b] = teams->ties[b][a] = 1 + (teams->ties[a][b] ? REPEAT : veterans);
        }
    for (uint32_t who = 0; who < teams->count; who++)
        teams->retired[who] |= now - (teams->last[who] ? teams->last[who] : 1) > teams->is.downtime;
}

static uint32_t visit(const plain_teams *teams, uint32_t who, bool *seen, double *measures) {
    uint32_t size = 1;
    seen[who] = true;
    for (uint32_t other = 0; other < teams->count; other++)
        if (teams->ties[who][other] && !teams->retired[other]) {
            measures[teams->ties[who][other] - 1] += 0.5;
            size += seen[other] ? 0 : visit(teams, other, seen, measures);
        }
    return size;
}

static void plain_measure(const plain_teams *teams, double *measures) {
    bool seen[MOST_PEOPLE] = {false};
    double components = 0, largest = 0;
    for (uint32_t who = 0; who < teams->count; who++)
        if (!seen[who] && !teams->retired[who]) {
            double size = visit(teams, who, seen, measures);
            largest = size > largest ? size : largest;
            measures[LIVING] += size;
            components++;
        }
    measures[GIANT_SHARE] = largest / measures[LIVING];
    measures[MEAN_SIZE] = measures[LIVING] / components;
}

static pop_sim *open_teams(const char *settings) {
    return sim_build(model_shipped("team_assembly", POP_ISA_BEST), (pop_options){0}, settings);
}

static void expect_same_law(scenario is) {
    static plain_teams teams;
    char settings[100];
    snprintf(settings, sizeof settings, "num_agents=%u team_size=%u max_downtime=%u p=%g q=%g",
             is.people, is.size, is.downtime, is.p, is.q);
    pop_sim *sim = open_teams(settings);
    sample ours[LOOKS][MEASURES] = {{{0}}}, plain[LOOKS][MEASURES] = {{{0}}};
    for (uint32_t seed = 0; seed < REPLICATES; seed++) {
        sim_reset(sim, seed);
        plain_start(&teams, is, seed);
        for (uint32_t look = 0; look < LOOKS; look++) {
            double columns[MEASURES], measures[MEASURES] = {0};
            sim_step(sim, 4 * look * look - 2 * look);
            sim_stats(sim, columns);
            columns[LIVING] = (double)pop_sim_population(sim);
            while (teams.tick < pop_tick(sim))
                plain_step(&teams);
            plain_measure(&teams, measures);
            for (uint32_t i = 0; i < MEASURES; i++) {
                sample_add(&ours[look][i], columns[i]);
                sample_add(&plain[look][i], measures[i]);
            }
        }
    }
    for (uint32_t look = 0; look < LOOKS; look++)
        for (uint32_t i = 0; i < MEASURES; i++)
            expect_same_mean(settings, &ours[look][i], &plain[look][i]);
    sim_close(sim);
}

TEST(networks_follow_the_law_of_a_plain_loop) {
    expect_same_law((scenario){4, 4, 40, 0.4, 0.65});
    expect_same_law((scenario){22, 3, 7, 0.7, 0.2});
    expect_same_law((scenario){1, 8, 10, 0.9, 0.9});
    expect_same_law((scenario){41, 5, 9, 1, 0.5});
    expect_same_law((scenario){9, 4, 12, 0, 1});
}

TEST(the_idle_retire_on_their_exact_tick) {
    pop_sim *sim = open_teams("num_agents=10 p=0 max_downtime=7");
    for (uint32_t tick = 1; tick <= 40; tick++) {
        sim_step(sim, 1);
        assert_int_equal(pop_sim_population(sim), tick <= 8 ? 10 + 4 * tick : 4 * 8);
    }
    sim_close(sim);
}

/* Whoever was on a team at tick t is alive exactly while the tick is at most t + max_downtime. */
TEST(a_changed_downtime_governs_the_next_step) {
    static int64_t last_by_id[30000];
    static bool gone[30000];
    pop_sim *sim = open_teams("num_agents=9000 p=0.6");
    pop_population person = {pop_model_part(pop_sim_model(sim), POP_POPULATION_PART, 0)};
    pop_lane last = model_lane(pop_sim_model(sim), "person", "last");
    uint64_t ids = 0;
    for (int64_t tick = 1; tick <= 300; tick++) {
        int64_t downtime = tick % 100 < 60 ? 70 : 7;
        sim_set(sim, "max_downtime", downtime == 70 ? "70" : "7");
        sim_step(sim, 1);
        uint32_t serving = 0, living = 0;
        for (uint32_t slot = 0; slot < pop_slots(sim, person); slot++)
            if (pop_alive(sim, person, slot)) {
                uint64_t id = pop_id(sim, person, slot);
                serving += (last_by_id[id] = pop_get(sim, last, slot)) == tick;
                ids = id >= ids ? id + 1 : ids;
            }
        for (uint64_t id = 0; id < ids; id++)
            living += !(gone[id] |= tick - (last_by_id[id] ? last_by_id[id] : 1) > downtime);
        assert_int_equal(pop_size(sim, person), living);
        assert_int_equal(serving, 4);
    }
    sim_close(sim);
}

TEST(a_newcomer_joins_when_everyone_is_on_the_team) {
    pop_sim *sim = open_teams("num_agents=2 p=1");
    double columns[6];
    sim_step(sim, 1);
    sim_stats(sim, columns);
    assert_memory_equal(columns, ((double[]){1, 4, 0, 1, 1, 4}), sizeof columns);
    sim_step(sim, 50);
    sim_stats(sim, columns);
    assert_memory_equal(columns, ((double[]){0, 0, 0, 6, 1, 4}), sizeof columns);
    sim_close(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(networks_follow_the_law_of_a_plain_loop),
        cmocka_unit_test(the_idle_retire_on_their_exact_tick),
        cmocka_unit_test(a_changed_downtime_governs_the_next_step),
        cmocka_unit_test(a_newcomer_joins_when_everyone_is_on_the_team)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
