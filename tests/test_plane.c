/* Pair kernels and queries against a scan of all pairs, and the plane's edges. */
#include "support/dice.h"
#include "support/laws.h"
#include "support/sims.h"

#include <populace/model.h>
#include <populace/view.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

POP_MODEL(pond, "Pond", "Frogs and flies.", AGENTS(frog, 3), SIZE(fly, flies, "Flies", 0),
          WORLD(100, 100), REAL(radius, "Radius", 10, -1, 1e30), INT(fault, "Fault", 0, 0, 9));
POP_PLANE(POP_TORUS);
/* One set of kernels serves every form, since here they read it when they run. */
#define pop__plane_form pop__part_0.form
POP_POPULATION(frog, PLAIN(f32, x), PLAIN(f32, y), PLAIN(u32, met), PLAIN(i64, marks),
               PLAIN(f32, pull), PLAIN(u8, asleep), PLAIN(i16, weight));
POP_POPULATION(fly, PLAIN(i8, weight), PLAIN(f32, y), PLAIN(f32, x));
POP_POPULATION(ghost, VIEW(f32, x), VIEW(f32, y));

POP_PAIR_KERNEL(greet, frog, frog, p->radius, SUMS(pull)) {
    me.met++;
    me.marks += (int64_t)(other_slot + 1) * (other_slot + 1) * other.weight;
    sum->pull += dx - 2 * dy;
}
POP_AFTER_PAIRS(greet) {
    me.pull = sum->pull;
}

POP_PAIR_KERNEL(hunt, frog, fly, p->radius, AMONG(other.weight < 0), WHERE(!me.asleep)) {
    me.met++;
    me.marks += (int64_t)(other_slot + 1) * (other_slot + 1) * other.weight;
    me.pull += dx - 2 * dy;
}

POP_PAIR_KERNEL(croak, frog, frog, p->radius, DRAWS(heard)) {
    if (pop_chance(draw.heard, 0.25f) && other_slot < 60)
        me.marks |= (int64_t)1 << other_slot;
}

POP_PAIR_KERNEL(blunder, frog, frog, p->radius, DRAWS(coin)) {
    int32_t fault = slot >= 2 ? p->fault : 0;
    me.asleep += fault == 1 ? 200 : 0;
    me.x = fault == 2 ? POP_NAN : me.x;
    if (pop_chance(draw.coin, 1) && fault == 3)
        me.met = pop_chance(draw.coin, 0.5f);
}

POP_KERNEL(hop, frog) {
    pop_move(-1e-6f, 0);
}

POP_KERNEL(leap, frog) {
    const float x = me.x, y = me.y;
    float vx = 5, vy = -4, heading = 0;
    pop_travel(vx, vy);
    pop_forward(heading, 2);
    me.pull = vx + vy;
    me.weight = (int32_t)(100 * pop_dx(x, me.x) + pop_dy(y, me.y));
}

POP_STEP {}

static pop_sim *open_pond(uint32_t form, pop_options options, pop_isa isa, const char *settings) {
    pop__part_0.form = form;
    return sim_build(model_from(&pop_model_export, isa), options, settings);
}

static pop_sim *open_torus(const char *settings, uint32_t placed, const float *places) {
    pop_sim *sim = open_pond(POP_TORUS, (pop_options){0}, POP_ISA_BEST, settings);
    for (uint32_t slot = 0; slot < placed; slot++) {
        pop_set_real(sim, frog_x, slot, *places++);
        pop_set_real(sim, frog_y, slot, *places++);
    }
    return sim;
}

typedef struct {
    pop_population population;
    pop_lane x, y, weight;
} kind;

#define FROGS ((kind){frog, frog_x, frog_y, frog_weight})
#define FLIES ((kind){fly, fly_x, fly_y, fly_weight})

typedef struct {
    pop_sim *sim;
    uint32_t form;
    float width, height, radius;
} world;

/* Doubles hold the exact difference, and rounding it once gives the float that is promised. */
static float exact_way(double from, double to, double side, bool wraps) {
    double way = to - from;
    float direct = (float)way;
    return (float)(!wraps               ? way
                   : direct >= side / 2 ? way - side
                   : direct < -side / 2 ? way + side
                                        : way);
}

static size_t scan(const world *pond, uint32_t from, kind among, float radius,
                   pop_neighbor *found) {
    size_t count = 0;
    float x = pop_get_real(pond->sim, frog_x, from), y = pop_get_real(pond->sim, frog_y, from);
    for (uint32_t slot = 0; slot < pop_slots(pond->sim, among.population); slot++) {
        if (!pop_alive(pond->sim, among.population, slot) ||
            (among.population.part == frog.part && slot == from))
            continue;
        float dx = exact_way(x, pop_get_real(pond->sim, among.x, slot), pond->width,
                             pond->form & POP_WRAP_X);
        float dy = exact_way(y, pop_get_real(pond->sim, among.y, slot), pond->height,
                             pond->form & POP_WRAP_Y);
        if (dx * dx + dy * dy <= radius * radius)
            found[count++] = (pop_neighbor){from, slot, dx, dy, dx * dx + dy * dy};
    }
    return count;
}

/* Even, on a lattice that ties with the radius, in a clump across a corner, or all at one point. */
static float random_place(dice *rolls, uint32_t spread, float side) {
    float even = side * (float)dice_uniform(rolls);
    return pop_wrap(spread == 0   ? even
                    : spread == 1 ? floorf(even / side * 20)
                    : spread == 2 ? 8 * even / side - 4
                                  : side / 2,
                    side);
}

static void stir(const world *pond, dice *rolls, kind who, uint32_t spread) {
    pop_sim *sim = pond->sim;
    for (uint32_t births = dice_below(rolls, 2) * 20; births; births--)
        pop_spawn(sim, who.population);
    bool deadly = dice_below(rolls, 2), all_move = dice_below(rolls, 2) || !pop_tick(sim);
    for (uint32_t slot = 0; slot < pop_slots(sim, who.population); slot++) {
        if (!pop_alive(sim, who.population, slot))
            continue;
        uint32_t own_spread = dice_below(rolls, 10) ? spread : 0;
        float x = random_place(rolls, own_spread, pond->width),
              y = random_place(rolls, own_spread, pond->height);
        if (all_move) {
            pop_set_real(sim, who.x, slot, x);
            pop_set_real(sim, who.y, slot, y);
        }
        pop_set(sim, who.weight, slot, (int)dice_below(rolls, 9) - 4);
        if (deadly && !dice_below(rolls, 8))
            pop_retire(sim, who.population, slot);
    }
}

enum { MOST = 2000 };
static pop_neighbor expected[MOST], copied[MOST];

static void expect_kernel(const world *pond, pop_kernel kernel, kind among) {
    pop_sim *sim = pond->sim;
    pop_fill(sim, frog_met, 0);
    pop_fill(sim, frog_marks, 0);
    pop_fill(sim, frog_pull, 0);
    pop_run(sim, kernel);
    expect_running(sim);
    for (uint32_t slot = 0; slot < pop_slots(sim, frog); slot++) {
        if (!pop_alive(sim, frog, slot))
            continue;
        int64_t met = 0, marks = 0;
        double pull = 0, size = 0;
        for (size_t i = scan(pond, slot, among, pond->radius, expected); i--;) {
            int64_t weight = pop_get(sim, among.weight, expected[i].slot),
                    mark = expected[i].slot + 1;
            if (kernel.part == hunt.part && (weight >= 0 || pop_get(sim, frog_asleep, slot)))
                continue;
            met++;
            marks += mark * mark * weight;
            pull += expected[i].dx - 2 * expected[i].dy;
            size += fabsf(expected[i].dx - 2 * expected[i].dy);
        }
        assert_int_equal(pop_get(sim, frog_met, slot), met);
        assert_int_equal(pop_get(sim, frog_marks, slot), marks);
        assert_true(fabs(pop_get_real(sim, frog_pull, slot) - pull) <= 1e-4 * size);
    }
}

static int by_slot(const void *a, const void *b) {
    return (int)((const pop_neighbor *)a)->slot - (int)((const pop_neighbor *)b)->slot;
}

static int by_nearness(const void *a, const void *b) {
    float first = ((const pop_neighbor *)a)->squared, second = ((const pop_neighbor *)b)->squared;
    return first < second ? -1 : first > second ? 1 : by_slot(a, b);
}

static void expect_same_set(const pop_neighbor *found, const pop_neighbor *wanted, size_t count) {
    for (size_t i = 0; i < count; i++)
        copied[i] = found[i];
    qsort(copied, count, sizeof *copied, by_slot);
    assert_memory_equal(copied, wanted, count * sizeof *copied);
}

static void expect_queries(const world *pond, kind among) {
    pop_sim *sim = pond->sim;
    bool is_own = among.population.part == frog.part;
    pop_nearby pairs = pop_pairs_within(sim, frog, among.population, pond->radius);
    size_t used = 0;
    for (uint32_t slot = 0; slot < pop_slots(sim, frog); slot++) {
        size_t count =
                   pop_alive(sim, frog, slot) ? scan(pond, slot, among, pond->radius, expected) : 0,
               first = 0;
        while (is_own && first < count && expected[first].slot < slot)
            first++;
        assert_true(used + count - first <= pairs.count);
        if (count > first)
            expect_same_set(pairs.items + used, expected + first, count - first);
        used += count - first;
    }
    assert_int_equal(used, pairs.count);
    for (uint32_t slot = 0; slot < pop_slots(sim, frog); slot += 17) {
        if (!pop_alive(sim, frog, slot))
            continue;
        float x = pop_get_real(sim, frog_x, slot), y = pop_get_real(sim, frog_y, slot);
        size_t count = scan(pond, slot, among, pond->radius, expected);
        assert_int_equal(pop_near_point(sim, x, y, among.population, pond->radius).count,
                         count + is_own);
        pop_nearby near = pop_near_agent(sim, frog, slot, among.population, pond->radius);
        assert_int_equal(near.count, count);
        expect_same_set(near.items, expected, count);
        count = scan(pond, slot, among, INFINITY, expected);
        qsort(expected, count, sizeof *expected, by_nearness);
        near = pop_nearest_to_agent(sim, frog, slot, among.population, slot % 40);
        assert_int_equal(near.count, slot % 40 < count ? slot % 40 : count);
        if (near.count)
            assert_memory_equal(near.items, expected, near.count * sizeof *expected);
    }
    expect_running(sim);
}

static uint64_t try_world(uint64_t seed, pop_options options, pop_isa isa) {
    static const float sides[] = {1, 20, 105, 1000.5f, 1e7f},
                       radii[] = {0, 0.05f, 1, 5, 10, 60, 1e30f};
    dice rolls = {seed};
    world pond = {.form = seed % 4};
    pond.width = sides[dice_below(&rolls, 5)];
    pond.height = sides[dice_below(&rolls, 5)];
    char text[200];
    snprintf(text, sizeof text, "num_agents=%u flies=%u world_width=%.9g world_height=%.9g",
             seed % 29 ? 1 + (uint32_t)(seed * 37 % 250) : 1300, dice_below(&rolls, 200),
             (double)pond.width, (double)pond.height);
    pond.sim = open_pond(pond.form, options, isa, text);
    for (uint32_t slot = 0; slot < pop_size(pond.sim, frog); slot += 3)
        pop_set(pond.sim, frog_asleep, slot, 1);
    for (uint32_t round = 0; round < (seed % 29 ? 3 : 1); round++) {
        pond.radius = round == 1 ? pond.radius : radii[dice_below(&rolls, 7)];
        snprintf(text, sizeof text, "%g", (double)pond.radius * (pond.radius > 1e9f ? 0.5 : 1));
        sim_set(pond.sim, "radius", text);
        uint32_t spread = dice_below(&rolls, 4);
        stir(&pond, &rolls, FROGS, spread);
        stir(&pond, &rolls, FLIES, spread);
        expect_kernel(&pond, hunt, FLIES);
        expect_kernel(&pond, greet, FROGS);
        if (options.threads == 1) {
            expect_queries(&pond, FLIES);
            expect_queries(&pond, FROGS);
        }
        sim_step(pond.sim, 1);
    }
    uint64_t hash = sim_hash(pond.sim);
    sim_close(pond.sim);
    return hash;
}

TEST(random_worlds_match_a_scan_of_all_pairs) {
    for (uint64_t seed = 0; seed < 120; seed++) {
        uint64_t hash = try_world(seed, (pop_options){.threads = 1}, POP_ISA_BEST);
        pop_options other = {.threads = 3, .plain = seed / 4 % 2};
        assert_int_equal(try_world(seed, other, POP_ISA_BASELINE + seed % pop_isa_best()), hash);
    }
}

static void expect_met(pop_sim *sim, const char *radius, size_t count) {
    sim_set(sim, "radius", radius);
    pop_fill(sim, frog_met, 0);
    pop_run(sim, greet);
    assert_int_equal(pop_get(sim, frog_met, 0), count);
    assert_int_equal(pop_near_agent(sim, frog, 0, frog, strtof(radius, NULL)).count, count);
}

TEST(a_radius_past_half_the_torus_meets_each_once) {
    pop_sim *sim = open_torus("", 3, (float[]){10, 10, 60, 10, 60, 60});
    expect_met(sim, "60", 1);
    assert_true(pop_get_real(sim, frog_pull, 0) == -50);
    expect_met(sim, "100", 2);
    sim_close(sim);
}

TEST(a_radius_need_not_divide_the_width) {
    pop_sim *sim = open_torus("num_agents=2 world_width=105", 2, (float[]){99, 5, 2, 5});
    expect_met(sim, "10", 1);
    assert_true(pop_get_real(sim, frog_pull, 0) == 8 && pop_get_real(sim, frog_pull, 1) == -8);
    sim_close(sim);
    sim = open_torus("world_width=1 world_height=1", 3, (float[]){0.99f, 0, 0.02f, 0, 0.05f, 0});
    expect_met(sim, "0.05", 1);
    sim_close(sim);
}

TEST(neighbors_do_not_depend_on_the_bins) {
    float places[600], dx[300], dy[300];
    dice rolls = {5};
    for (int i = 0; i < 600; i++)
        places[i] = (float)dice_below(&rolls, 800) / 8;
    pop_sim *sim = open_torus("num_agents=300", 300, places);
    size_t pairs = pop_pairs_within(sim, frog, frog, 10).count;
    pop_run(sim, greet);
    double met = pop_sum(sim, frog_met);
    assert_true(pairs > 1000 && met == 2 * (double)pairs);
    for (int i = 0; i < 300; i++) {
        dx[i] = 37.625f;
        dy[i] = -211.5f;
    }
    pop_move_agents(sim, frog, NULL, dx, dy, 300);
    assert_true(pop_get_real(sim, frog_y, 0) == fmodf(places[1] + 88.5f, 100));
    pop_run(sim, greet);
    assert_true(pop_sum(sim, frog_met) == 2 * met);
    assert_int_equal(pop_pairs_within(sim, frog, frog, 10).count, pairs);
    sim_close(sim);
}

TEST(every_move_lands_inside) {
    pop_sim *sim = open_torus("", 0, NULL);
    pop_run(sim, hop);
    assert_true(pop_get_real(sim, frog_x, 0) == 0);
    expect_met(sim, "0", 2);
    sim_close(sim);
    dice rolls = {1};
    for (uint32_t i = 0; i < 300000; i++) {
        float side = i % 2 ? 100 : (float)pow(1e7, dice_uniform(&rolls));
        float x = i % 3 ? side * (float)((int)dice_below(&rolls, 9) - 4) : 0;
        x += (float)ldexp(dice_uniform(&rolls) - 0.5, (int)(i % 160) - 40);
        const float places[] = {pop_wrap(x, side), pop_reflect(x, side), pop_confine(x, side)};
        double rest = fmod((double)x, side), folded = fabs(remainder(x, 2.0 * side));
        const double errors[] = {remainder(places[0] - rest, side), places[1] - folded,
                                 places[2] - fmin(fmax(x, 0), side)};
        for (int k = 0; k < 3; k++)
            assert_true(places[k] >= 0 && places[k] < side &&
                        fabs(errors[k]) <= 3e-7 * (side + fabsf(x)));
    }
}

TEST(displacement_heading_bounce_and_cone) {
    const pop_axis ring = {100, true, false}, line = {100, false, false},
                   mirror = {100, false, true};
    assert_true(pop_displacement(ring, 99, 1) == 2 && pop_displacement(ring, 1, 99) == -2);
    assert_true(pop_displacement(line, 99, 1) == -98);
    assert_true(pop_bounces(mirror, -1) && pop_bounces(mirror, 101) && !pop_bounces(mirror, 201));
    assert_false(pop_bounces(mirror, 99) || pop_bounces(mirror, -101) || pop_bounces(line, 101));
    float x = 98, y = 1;
    assert_true(pop__travel(mirror, &x, 5) == -5 && x == 97);
    float heading = pop__forward(mirror, mirror, &x, &y, pop_heading(4, -3), 5);
    assert_true(fabsf(x - 99) < 1e-4f && fabsf(y - 2) < 1e-4f &&
                fabsf(heading - atan2f(3, -4)) < 1e-5f);
    assert_true(pop_heading(1, -1e-9f) < 2 * POP_PI && pop_heading(0, -1) > POP_PI);
    for (int degrees = -179; degrees < 180; degrees += 2)
        for (int wide = 0; wide <= 400; wide += 40) {
            float angle = 1 + (float)degrees * POP_PI / 180;
            assert_int_equal(pop_in_cone(3 * cosf(1), 3 * sinf(1), (float)wide * POP_PI / 180,
                                         7 * cosf(angle), 7 * sinf(angle)),
                             2 * abs(degrees) < wide);
        }
}

TEST(a_kernel_moves_and_measures_by_the_edges_of_each_axis) {
    pop_sim *sim = open_pond(POP_WRAP_X | POP_REFLECT_Y, (pop_options){0}, POP_ISA_BEST, "");
    pop_set_real(sim, frog_x, 0, 98);
    pop_set_real(sim, frog_y, 0, 1);
    pop_run(sim, leap);
    assert_true(pop_get_real(sim, frog_x, 0) == 5 && pop_get_real(sim, frog_y, 0) == 3);
    assert_true(pop_get_real(sim, frog_pull, 0) == 5 + 4);
    assert_int_equal(pop_get(sim, frog_weight, 0), 702);
    sim_close(sim);
}

TEST(each_pair_has_a_draw_of_its_own_that_others_do_not_shift) {
    uint64_t hits = 0, agreements = 0, trials = 0;
    pop_sim *sim = open_torus("num_agents=60", 0, NULL);
    for (uint64_t seed = 0; seed < 20; seed++) {
        sim_reset(sim, seed);
        pop_sim *changed = sim_copy(sim);
        pop_retire(changed, frog, 0);
        pop_set_real(changed, frog_y, 7, 99);
        pop_run(sim, croak);
        pop_run(changed, croak);
        for (uint32_t a = 2; a < 60; a++) {
            int64_t heard = pop_get(sim, frog_marks, a);
            assert_int_equal(pop_get(changed, frog_marks, a), heard & ~1);
            for (uint32_t b = 1; b < a; b++, trials++) {
                hits += heard >> b & 1;
                agreements += (heard >> b & 1) == (pop_get(sim, frog_marks, b) >> a & 1);
            }
        }
        pop_sim_free(changed);
    }
    expect_share("heard", hits, trials, 0.25);
    expect_share("both ways alike", agreements, trials, 0.625);
    sim_close(sim);
}

TEST(mistakes_name_the_agent_and_the_tick) {
    static const char *const faults[][2] = {{"1", "frog 2: lane asleep would wrap"},
                                            {"2", "frog 2: lane x became NaN"},
                                            {"3", "frog 2: a named draw was used twice"}};
    pop_sim *sim = open_torus("num_agents=40", 0, NULL);
    for (size_t i = 0; i < LENGTH_OF(faults); i++) {
        sim_set(sim, "fault", faults[i][0]);
        pop_run(sim, blunder);
        expect_broken(sim, faults[i][1]);
    }
    sim_step(sim, 4);
    pop_set_real(sim, frog_x, 9, 100);
    pop_run(sim, greet);
    expect_broken(sim, "at tick 4: frog 9 is at (100, 0), outside the world");
    pop_set_real(sim, frog_y, 5, -INFINITY);
    pop_near_point(sim, 1, 1, frog, 1);
    expect_broken(sim, "frog 5 is at (0, -inf)");
    pop_move_agents(sim, frog, (uint32_t[]){3}, (float[]){NAN}, (float[]){1}, 1);
    expect_broken(sim, "at tick 0: frog 3 is at (");
    pop_nearest_to_point(sim, NAN, 1, frog, 1);
    expect_broken(sim, "the point (nan, 1) is outside");
    pop_near_point(sim, 1, 1, frog, NAN);
    expect_broken(sim, "must be 0 or more");
    sim_set(sim, "radius", "-1");
    pop_run(sim, greet);
    expect_broken(sim, "the radius of kernel greet is -1");
    pop_near_point(sim, 1, 1, ghost, 1);
    expect_broken(sim, "ghost is not on the plane");
    pop_near_agent(sim, frog, 40, frog, 1);
    expect_broken(sim, "frog has no row 40");
    sim_close(sim);
    pop_model *model;
    pop_error error;
    pop__part_0.form = POP_WRAP_Y | POP_REFLECT_Y;
    assert_int_equal(pop_model_from_def(&pop_model_export, POP_ISA_BEST, &model, &error),
                     POP_EINPUT);
    expect_contains(error.message, "one kind of edge for each axis");
}

/* Work that grew with the square of the frogs would take hundreds of times the even world's. */
TEST(clumps_lines_and_voids_cost_what_their_pairs_do) {
    enum { COUNT = 40000 };
    static const float shapes[][3] = {
        {400, 400, 400}, {1e7f, 400, 400}, {1e7f, 1e7f, 1e7f}, {1e7f, 0, 40000}, {1e7f, 40000, 0}};
    clock_t even = 0;
    for (size_t i = 0; i < LENGTH_OF(shapes); i++) {
        char settings[100];
        snprintf(settings, sizeof settings,
                 "num_agents=%d radius=2 world_width=%.0f world_height=%.0f", COUNT,
                 (double)shapes[i][0], (double)shapes[i][0]);
        pop_sim *sim = open_torus(settings, 0, NULL);
        dice rolls = {i};
        for (uint32_t slot = 0; slot < COUNT; slot++) {
            pop_set_real(sim, frog_x, slot, shapes[i][1] * (float)(0.999 * dice_uniform(&rolls)));
            pop_set_real(sim, frog_y, slot, shapes[i][2] * (float)(0.999 * dice_uniform(&rolls)));
        }
        clock_t start = clock();
        pop_run(sim, greet);
        assert_true(pop_sum(sim, frog_met) ==
                    2 * (double)pop_pairs_within(sim, frog, frog, 2).count);
        for (uint32_t slot = 0; slot < COUNT; slot += 4)
            assert_int_equal(pop_nearest_to_agent(sim, frog, slot, frog, 3).count, 3);
        even = i ? even : clock() - start;
        assert_true(clock() - start <= 20 * even + CLOCKS_PER_SEC / 20);
        assert_true(pop_sim_heap_bytes(sim) < (size_t)400 * COUNT);
        sim_close(sim);
    }
}

TEST(the_nearest_in_a_far_clump_costs_less_than_a_scan) {
    enum { FLIES_IN_CLUMP = 20000, ASKERS = 200 };
    pop_sim *sim = open_torus("num_agents=1 flies=20000", 0, NULL);
    dice rolls = {7};
    for (uint32_t slot = 0; slot < FLIES_IN_CLUMP; slot++) {
        pop_set_real(sim, fly_x, slot, 50 + (float)dice_uniform(&rolls));
        pop_set_real(sim, fly_y, slot, 50 + (float)dice_uniform(&rolls));
    }
    pop_nearest_to_point(sim, 0, 0, fly, 1);
    clock_t searching = 0, scanning = 0;
    for (int i = 0; i < ASKERS; i++) {
        float x = 99 * (float)dice_uniform(&rolls), y = 99 * (float)dice_uniform(&rolls);
        clock_t start = clock();
        pop_nearby all = pop_near_point(sim, x, y, fly, 100);
        pop_neighbor best = all.items[0];
        for (size_t other = 1; other < all.count; other++)
            best = by_nearness(&all.items[other], &best) < 0 ? all.items[other] : best;
        clock_t middle = clock();
        pop_nearby nearest = pop_nearest_to_point(sim, x, y, fly, 1);
        searching += clock() - middle;
        scanning += middle - start;
        assert_int_equal(nearest.count, 1);
        assert_memory_equal(nearest.items, &best, sizeof best);
    }
    assert_true(searching <= scanning);
    sim_close(sim);
}

TEST(populations_without_states_differ_in_colour) {
    pop_sim *sim = open_torus("", 0, NULL);
    pop_snapshot *snapshot;
    assert_int_equal(pop_snapshot_create(sim, &snapshot, NULL), POP_OK);
    assert_int_equal(snapshot->agent_layers[0].palette.swatches[0].rgba, 0x4C9BF5FF);
    assert_int_equal(snapshot->agent_layers[1].palette.swatches[0].rgba, 0xE69F00FF);
    assert_int_equal(snapshot->agent_layers[2].palette.swatches[0].rgba, 0x009E73FF);
    pop_snapshot_free(snapshot);
    sim_close(sim);
}

TEST(others_see_a_lane_leave_zero_and_return_to_it) {
    pop_sim *sim = open_torus("num_agents=3", 3, (float[]){1, 1, 2, 2, 3, 3});
    const world pond = {sim, POP_TORUS, 100, 100, 10};
    for (int round = 0; round < 4; round++) {
        pop_set(sim, frog_weight, 2, round % 2 ? 256 : 0);
        expect_kernel(&pond, greet, FROGS);
    }
    sim_close(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_worlds_match_a_scan_of_all_pairs),
        cmocka_unit_test(a_radius_past_half_the_torus_meets_each_once),
        cmocka_unit_test(a_radius_need_not_divide_the_width),
        cmocka_unit_test(neighbors_do_not_depend_on_the_bins),
        cmocka_unit_test(others_see_a_lane_leave_zero_and_return_to_it),
        cmocka_unit_test(every_move_lands_inside),
        cmocka_unit_test(displacement_heading_bounce_and_cone),
        cmocka_unit_test(a_kernel_moves_and_measures_by_the_edges_of_each_axis),
        cmocka_unit_test(each_pair_has_a_draw_of_its_own_that_others_do_not_shift),
        cmocka_unit_test(the_nearest_in_a_far_clump_costs_less_than_a_scan),
        cmocka_unit_test(populations_without_states_differ_in_colour),
        cmocka_unit_test(mistakes_name_the_agent_and_the_tick),
        cmocka_unit_test(clumps_lines_and_voids_cost_what_their_pairs_do)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
