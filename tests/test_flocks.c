/* The models boids and flocking, against plain loops over all pairs. */
#include "../bench/baseline/boids.h"
#include "support/laws.h"
#include "support/sims.h"

#include <populace/check.h>

#include <stdio.h>
#include <string.h>

enum { MOST = 1500 };

static pop_sim *open_model(const char *id, const char *settings) {
    return sim_build(model_shipped(id, POP_ISA_BEST), (pop_options){.seed = 3}, settings);
}

static pop_sim *open_boids(uint32_t count, boid_rules rules) {
    char settings[400];
    snprintf(settings, sizeof settings,
             "num_agents=%u world_width=%g world_height=%g visual_range=%g protected_range=%g "
             "separation=%g alignment=%g cohesion=%g max_speed=%g min_speed=%g",
             count, rules.width, rules.height, rules.visual_range, rules.protected_range,
             rules.separation, rules.alignment, rules.cohesion, rules.max_speed, rules.min_speed);
    return open_model("boids", settings);
}

static const char *const boid_lanes[] = {"boid", "x", "y", "vx", "vy"}, *const bird_lanes[] = {
                                                                            "bird", "x", "y",
                                                                            "ahead_x", "ahead_y"};

static void read_flock(pop_sim *sim, const char *const *lanes, boid *flock) {
    for (uint32_t i = 0; i < pop_sim_population(sim); i++) {
        float values[4];
        for (int k = 0; k < 4; k++)
            values[k] =
                pop_get_real(sim, model_lane(pop_sim_model(sim), lanes[0], lanes[k + 1]), i);
        flock[i] = (boid){values[0], values[1], values[2], values[3]};
    }
}

static void put_boid(pop_sim *sim, uint32_t slot, boid one) {
    const double values[] = {one.x, one.y, one.vx, one.vy};
    for (int k = 0; k < 4; k++)
        pop_set_real(sim, model_lane(pop_sim_model(sim), "boid", boid_lanes[k + 1]), slot,
                     (float)values[k]);
}

static void step_plainly(const boid_rules *rules, boid *flock, uint32_t count) {
    static boid old[MOST];
    memcpy(old, flock, count * sizeof *flock);
    for (uint32_t i = 0; i < count; i++) {
        boid_sums sums = {0};
        for (uint32_t j = 0; j < count; j++)
            if (j != i)
                boid_see(rules, old[i], old[j], &sums);
        flock[i] = boid_fly(rules, old[i], sums);
    }
}

/* A float cannot hold a place past 128 to within 1e-5, so the worlds are no larger. */
static void expect_close(boid found, boid expected, double width, double height) {
    assert_true(fabs(found.vx - expected.vx) <= 1e-5 && fabs(found.vy - expected.vy) <= 1e-5);
    assert_true(fabs(shortest(found.x - expected.x, width)) <= 1e-5);
    assert_true(fabs(shortest(found.y - expected.y, height)) <= 1e-5);
}

TEST(a_step_of_boids_is_the_plain_loop) {
    static const boid_rules cases[] = {{110, 90, 20, 8, 0.05, 0.05, 0.0005, 15, 3},
                                       {60, 100, 50, 8, 0.05, 0.05, 0.0005, 15, 3},
                                       {100, 100, 2, 8, 0.5, 0.5, 0.01, 15, 3},
                                       {100, 100, 10, 2, 0.05, 0.05, 0.0005, 4, 6}};
    static boid expected[MOST], found[MOST];
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        pop_sim *sim = open_boids(601, cases[i]);
        sim_step(sim, 3);
        put_boid(sim, 0, (boid){5, 5, 1, 2});
        put_boid(sim, 1, (boid){5, 5, -3, 1});
        read_flock(sim, boid_lanes, expected);
        step_plainly(&cases[i], expected, 601);
        sim_step(sim, 1);
        read_flock(sim, boid_lanes, found);
        for (uint32_t slot = 0; slot < 601; slot++)
            expect_close(found[slot], expected[slot], cases[i].width, cases[i].height);
        sim_close(sim);
    }
}

TEST(boids_follow_the_law_of_the_plain_loop) {
    enum { COUNT = 80 };
    const boid_rules rules = {150, 100, 30, 8, 0.05, 0.1, 0.002, 15, 3};
    pop_sim *sim = open_boids(COUNT, rules);
    sample ours[3][2] = {0}, plain[3][2] = {0};
    for (uint64_t seed = 0, stream = 99; seed < 150; seed++) {
        boid flock[COUNT];
        for (uint32_t i = 0; i < COUNT; i++)
            flock[i] = boid_at_random(&rules, &stream);
        sim_reset(sim, seed);
        for (int stage = 0; stage < 3; stage++) {
            double columns[4], speed = 0, vx = 0, vy = 0;
            for (int tick = 0; tick < 15; tick++)
                step_plainly(&rules, flock, COUNT);
            for (uint32_t i = 0; i < COUNT; i++) {
                speed += hypot(flock[i].vx, flock[i].vy);
                vx += flock[i].vx;
                vy += flock[i].vy;
            }
            sample_add(&plain[stage][0], speed / COUNT);
            sample_add(&plain[stage][1], hypot(vx, vy) / COUNT);
            sim_step(sim, 15);
            sim_stats(sim, columns);
            sample_add(&ours[stage][0], columns[0]);
            sample_add(&ours[stage][1], columns[3]);
        }
    }
    for (int stage = 0; stage < 3; stage++) {
        expect_same_mean("average speed", &ours[stage][0], &plain[stage][0]);
        expect_same_mean("average velocity", &ours[stage][1], &plain[stage][1]);
    }
    sim_close(sim);
}

TEST(boids_at_rest_octants_and_fresh_headings) {
    static const double headings[][3] = {{1, 1, 0},  {1, 2, 1},   {0, 1, 1},   {-1, 2, 2},
                                         {-1, 0, 3}, {-1, -1, 4}, {-1, -2, 5}, {0, -1, 6},
                                         {2, -1, 7}, {0, 0, 0}};
    pop_sim *sim = open_model("boids", "num_agents=10");
    for (uint32_t i = 0; i < 10; i++)
        put_boid(sim, i, (boid){100.0 * i, 5, headings[i][0], headings[i][1]});
    assert_int_equal(pop_sim_prepare_view(sim, NULL), POP_OK);
    pop_sim *turned = sim_copy(sim);
    boid flock[10];
    sim_act(turned, "randomise_headings");
    read_flock(turned, boid_lanes, flock);
    for (uint32_t i = 0; i < 10; i++) {
        assert_int_equal(pop_get(sim, model_lane(pop_sim_model(sim), "boid", "heading"), i),
                         headings[i][2]);
        double speed = i < 9 ? hypot(headings[i][0], headings[i][1]) : 9;
        assert_true(fabs(hypot(flock[i].vx, flock[i].vy) - speed) < 1e-5 &&
                    flock[i].vx != headings[i][0]);
    }
    sim_step(sim, 1);
    read_flock(sim, boid_lanes, flock);
    assert_true(flock[9].vx == 3 && flock[9].vy == 0 && flock[9].x == 903);
    pop_sim_free(turned);
    sim_close(sim);
}

TEST(a_step_of_flocking_is_the_plain_loop) {
    static boid old[500], found[500];
    pop_sim *sim = open_model("flocking", "");
    sim_step(sim, 10);
    read_flock(sim, bird_lanes, old);
    sim_step(sim, 1);
    read_flock(sim, bird_lanes, found);
    double all_neighbors = 0, columns[2];
    for (uint32_t i = 0; i < 500; i++) {
        double x = 0, y = 0, neighbors = 0;
        for (uint32_t j = 0; j < 500; j++) {
            double dx = shortest(old[j].x - old[i].x, 100), dy = shortest(old[j].y - old[i].y, 100);
            if (j == i || hypot(dx, dy) > 10)
                continue;
            neighbors++;
            x += 0.03 * dx - (hypot(dx, dy) < 2 ? 0.015 * dx : 0) + 0.05 * old[j].vx;
            y += 0.03 * dy - (hypot(dx, dy) < 2 ? 0.015 * dy : 0) + 0.05 * old[j].vy;
        }
        double angle =
            atan2(old[i].vy + y / fmax(neighbors, 1), old[i].vx + x / fmax(neighbors, 1));
        expect_close(found[i],
                     (boid){old[i].x + cos(angle), old[i].y + sin(angle), cos(angle), sin(angle)},
                     100, 100);
        all_neighbors += neighbors;
    }
    sim_stats(sim, columns);
    assert_true(columns[1] == all_neighbors / 500);
    sim_close(sim);
}

/* The means and deviations are of 100 runs of Modelly's flocking playbook at its small size. */
TEST(flocking_polarises_as_the_playbook_does) {
    const sample final = {100, 0.1128749, 99 * 0.054104908 * 0.054104908};
    const sample mean = {100, 0.072915346, 99 * 0.034996148 * 0.034996148};
    sample our_final = {0}, our_mean = {0};
    pop_sim *sim = open_model("flocking", "");
    for (uint64_t seed = 0; seed < 200; seed++) {
        double columns[2], total = 0;
        sim_reset(sim, seed);
        for (int tick = 0; tick < 50; tick++) {
            sim_step(sim, 1);
            sim_stats(sim, columns);
            total += columns[0];
        }
        sample_add(&our_final, columns[0]);
        sample_add(&our_mean, total / 50);
    }
    expect_same_mean("final polarisation", &our_final, &final);
    expect_same_mean("mean polarisation", &our_mean, &mean);
    sim_close(sim);
}

static void keep_message(void *context, const pop_check_result *result) {
    snprintf(context, 1000, "%s", result->message);
}

static void expect_vectors(const char *model, const char *compiler, const char *words) {
    char message[1000] = "";
    pop_check_options options = pop_check_options_default();
    options.only = "vectors";
    options.model.compiler = compiler;
    options.report = keep_message;
    options.context = message;
    uint32_t failures;
    pop_error error;
    expect_ok(pop_check(model, &options, &failures, &error), &error);
    expect_contains(message, words);
}

TEST(both_compilers_vectorise_pair_kernels_and_say_when_they_cannot) {
    static const char *const compilers[] = {"gcc", "clang"};
    for (size_t i = 0; i < LENGTH_OF(compilers); i++) {
        expect_vectors("boids", compilers[i], "every kernel is vectorised");
        expect_vectors("flocking", compilers[i], "every kernel is vectorised");
        expect_vectors(POP_SOURCE_DIR "/templates/plane.c", compilers[i],
                       "every kernel is vectorised");
        expect_vectors(POP_SOURCE_DIR "/tests/models/scalar_pairs.c", compilers[i],
                       "\nhalve, line 8");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_of_boids_is_the_plain_loop),
        cmocka_unit_test(boids_follow_the_law_of_the_plain_loop),
        cmocka_unit_test(boids_at_rest_octants_and_fresh_headings),
        cmocka_unit_test(a_step_of_flocking_is_the_plain_loop),
        cmocka_unit_test(flocking_polarises_as_the_playbook_does),
        cmocka_unit_test(both_compilers_vectorise_pair_kernels_and_say_when_they_cannot)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
