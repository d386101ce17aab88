/* Cohorts: each operation's law against its members' coins, merging, limits and the ways out. */
#include "support/dice.h"
#include "support/laws.h"
#include "support/sims.h"

#include <populace/export.h>
#include <populace/model.h>
#include <populace/view.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

POP_MODEL(pond, "Pond", "Fish by the shoal.", GLOBAL(i64, unused));
POP_STATES(kind, (FRY, "#112233"), (GROWN, "#445566"));
POP_COHORTS(fish, PLAIN(kind, kind), PLAIN(i16, depth), PLAIN(f32, size), PLAIN(i64, tag),
            SCRATCH(f32, chance, .initial = 0.25), SCRATCH(i64, caught));
POP_COHORTS(snail, PLAIN(u8, age));
POP_LIST(notes, PLAIN(f32, chance));

POP_KERNEL(grow, fish, WHERE(me.count > 2)) {
    me.kind = GROWN;
}

POP_STEP {
    pop_run(sim, grow);
}

POP_STATS(SCALAR(fry, "Fry")) {
    out->fry = (double)pop_cohorts_count(sim, fish_kind, FRY);
}

static pop_sim *open_pond(uint32_t threads) {
    return sim_open(&pop_model_export, (pop_options){.seed = 5, .threads = threads}, "");
}

static uint32_t add_fish(pop_sim *sim, int64_t count, int64_t depth, float chance) {
    uint32_t row = pop_cohorts_add(sim, fish, count);
    pop_set(sim, fish_depth, row, depth);
    pop_set_real(sim, fish_chance, row, chance);
    return row;
}

typedef enum { THIN, THIN_ALIKE, SPLIT, DRAW, OPERATIONS } operation;

/* Three rows, of which the last two have one state. */
enum { ROWS = 3, MEMBERS = 7, OUTCOMES = 4 * 4 * 4 };
static const int row_of_member[MEMBERS] = {0, 0, 0, 1, 1, 2, 2}, sizes[ROWS] = {3, 2, 2};
static const float row_chances[ROWS] = {0.3f, 0.6f, 0.6f};

static void enumerate_coins(operation what, double *chances) {
    for (int coins = 0; coins < 1 << MEMBERS; coins++) {
        double chance = 1;
        int outcome = 0;
        for (int member = 0; member < MEMBERS; member++) {
            double p = what == THIN_ALIKE ? 0.45 : (double)row_chances[row_of_member[member]];
            chance *= coins >> member & 1 ? p : 1 - p;
            outcome += (coins >> member & 1) << 2 * row_of_member[member];
        }
        chances[outcome] += chance;
    }
}

static int chosen_once(pop_sim *sim, operation what, float bias) {
    for (int row = 0; row < ROWS; row++)
        add_fish(sim, sizes[row], row > 0, row_chances[row] + bias);
    pop_cohort_chances chances = what == THIN_ALIKE ? pop_same_chance(fish, 0.45 + (double)bias)
                                                    : pop_chances_in(fish_chance);
    int64_t total = what == SPLIT  ? pop_cohorts_split(sim, "it", chances, fish_kind, GROWN)
                    : what == DRAW ? pop_cohorts_draw_into(sim, "it", chances, fish_caught)
                                   : MEMBERS - pop_cohorts_thin(sim, "it", chances);
    assert_int_equal(pop_sim_population(sim), what < SPLIT ? total : MEMBERS);
    assert_int_equal(pop_cohorts_count(sim, fish_kind, GROWN), what == SPLIT ? total : 0);
    int outcome = 0;
    for (uint32_t row = 0, added = ROWS; row < ROWS; row++) {
        int64_t chosen = pop_get(sim, what == DRAW ? fish_caught : fish_count, row);
        if (what == SPLIT && (chosen = sizes[row] - chosen)) {
            assert_int_equal(pop_get(sim, fish_count, added), chosen);
            assert_int_equal(pop_get(sim, fish_depth, added++), row > 0);
        }
        outcome += (int)chosen << 2 * row;
        total -= chosen;
    }
    assert_int_equal(total, 0);
    pop_cohorts_thin(sim, "clear", pop_same_chance(fish, 0));
    pop_cohorts_merge(sim, fish);
    return outcome;
}

TEST(each_operation_has_the_law_of_its_members_coins_and_a_biased_one_has_not) {
    pop_sim *sim = open_pond(1);
    for (operation what = THIN; what < OPERATIONS; what++) {
        double chances[OUTCOMES] = {0};
        uint64_t fair[OUTCOMES] = {0}, biased[OUTCOMES] = {0}, shared[OUTCOMES] = {0};
        enumerate_coins(what, chances);
        for (int i = 0; i < 30000; i++) {
            int outcome = chosen_once(sim, what, 0);
            fair[outcome]++;
            /* As if the two rows of one state shared a draw. */
            shared[outcome % 16 + outcome / 4 % 4 * 16]++;
            biased[chosen_once(sim, what, 0.02f)]++;
            sim_step(sim, i % 2);
        }
        expect_law("chosen members", fair, chances, OUTCOMES);
        assert_true(law_misfit(biased, chances, OUTCOMES) > 8);
        assert_true(law_misfit(shared, chances, OUTCOMES) > 8);
    }
    sim_close(sim);
}

TEST(a_state_keeps_its_draw_whatever_the_other_rows_and_threads) {
    enum { STATES = 5000 };
    pop_sim *some = open_pond(1), *more = open_pond(3);
    for (int i = 0; i < STATES; i++) {
        add_fish(some, 1 + i % 200, i, 0.3f);
        add_fish(more, 9, -1 - i, 0.5f);
        add_fish(more, 1 + (STATES - 1 - i) % 200, STATES - 1 - i, 0.3f);
    }
    pop_cohorts_draw(more, "another", pop_same_chance(fish, 0.5));
    pop_cohorts_thin(some, "survive", pop_chances_in(fish_chance));
    pop_cohorts_thin(more, "survive", pop_chances_in(fish_chance));
    for (uint32_t i = 0; i < STATES; i++)
        assert_int_equal(pop_get(some, fish_count, i),
                         pop_get(more, fish_count, 2 * (STATES - i) - 1));
    sim_close(some);
    sim_close(more);
}

/* Each lane's values rise, so the states rise with their numbers. */
enum { STATES = 2 * 3 * 4 * 3 };
static const int64_t depths[] = {-300, 0, 7}, tags[] = {INT64_MIN, -1, INT64_MAX};
static const float fish_sizes[] = {-2.5f, -1, 0, 3};

static void add_in_state(pop_sim *sim, uint32_t state, int64_t count, dice *random) {
    uint32_t row = add_fish(sim, count, depths[state / 12 % 3], (float)dice_uniform(random));
    float size = fish_sizes[state / 3 % 4];
    pop_set(sim, fish_kind, row, state / 36);
    pop_set_real(sim, fish_size, row, size == 0 && dice_chance(random, 0.5) ? -0.0f : size);
    pop_set(sim, fish_tag, row, tags[state % 3]);
}

TEST(a_merge_leaves_one_row_for_each_state_with_members_in_order) {
    dice random = {3};
    pop_sim *sim = open_pond(1);
    for (uint32_t rows = 0; rows < 4000; rows += 1 + rows / 3) {
        int64_t expected[STATES] = {0};
        sim_reset(sim, 1);
        for (uint32_t i = 0; i < rows; i++) {
            uint32_t state = dice_below(&random, STATES);
            int64_t count = dice_below(&random, 3) * ((1LL << 40) + 1);
            expected[state] += count;
            add_in_state(sim, state, count, &random);
        }
        pop_cohorts_merge(sim, fish);
        uint32_t row = 0;
        for (uint32_t state = 0; state < STATES; row += expected[state++] != 0) {
            if (!expected[state])
                continue;
            assert_int_equal(pop_get(sim, fish_count, row), expected[state]);
            assert_int_equal(pop_get(sim, fish_kind, row), state / 36);
            assert_int_equal(pop_get(sim, fish_depth, row), depths[state / 12 % 3]);
            assert_true(pop_get_real(sim, fish_size, row) == fish_sizes[state / 3 % 4]);
            assert_int_equal(pop_get(sim, fish_tag, row), tags[state % 3]);
            assert_true(pop_get_real(sim, fish_chance, row) == 0.25f);
        }
        assert_int_equal(pop_cohorts_rows(sim, fish), row);
    }
    sim_close(sim);
}

TEST(kernels_see_counts_change_and_means_weigh_members) {
    pop_sim *sim = open_pond(1);
    assert_true(isnan(pop_cohorts_mean(sim, fish_depth)));
    add_fish(sim, 2, 10, 0);
    add_fish(sim, 2, 10, 0);
    add_fish(sim, 1, -5, 0);
    sim_step(sim, 2);
    assert_int_equal(pop_cohorts_count(sim, fish_kind, GROWN), 0);
    pop_cohorts_merge(sim, fish);
    sim_step(sim, 1);
    assert_int_equal(pop_cohorts_count(sim, fish_kind, GROWN), 4);
    assert_true(pop_cohorts_mean(sim, fish_depth) == 7);
    sim_close(sim);
}

TEST(a_count_past_2_to_53_comes_out_exactly_or_not_at_all) {
    const int64_t many = (1LL << 53) + 1;
    pop_sim *sim = open_pond(1);
    pop_error error;
    add_fish(sim, many, -4, 0.5f);
    pop_cohorts_add(sim, snail, 2);
    assert_int_equal(pop_cohorts_total(sim, fish), many);

    pop_sim *copy = sim_copy(sim);
    assert_int_equal(pop_sim_population(copy), many + 2);
    assert_int_equal(sim_hash(copy), sim_hash(sim));
    sim_reset(copy, 5);
    add_fish(copy, many - 1, -4, 0.5f);
    pop_cohorts_add(copy, snail, 2);
    assert_int_not_equal(sim_hash(copy), sim_hash(sim));
    pop_sim_free(copy);

    char *text;
    size_t length;
    FILE *file = open_memstream(&text, &length);
    expect_ok(pop_agents_write(file, sim, &error), &error);
    fclose(file);
    assert_string_equal(text, "population,id,count,kind,depth,size,tag,age\n"
                              "fish,0,9007199254740993,FRY,-4,0,0,\nsnail,0,2,,,,,0\n");
    free(text);

    pop_snapshot *snapshot;
    expect_ok(pop_snapshot_create(sim, &snapshot, &error), &error);
    expect_ok(pop_snapshot_refresh(snapshot, NULL, &error), &error);
    const pop_cohort_layer *layer = snapshot->cohort_layers;
    assert_int_equal(snapshot->cohort_layer_count, 2);
    assert_int_equal(layer->rows, 1);
    assert_int_equal(*(const int64_t *)layer->values[POP_COUNT_LANE], many);
    assert_int_equal(*(const int16_t *)layer->values[fish_depth.index], -4);
    assert_string_equal(layer->palette.swatches[layer->colors[0]].name, "FRY");
    pop_snapshot_free(snapshot);

    double fry;
    pop_sim_stats(sim, &fry, NULL);
    expect_broken(sim, "would round 9007199254740993 members of fish");
    sim_close(sim);
}

TEST(overflow_and_misuse_are_errors) {
    pop_sim *sim = open_pond(1);
    const pop_cohort_chances half = pop_same_chance(fish, 0.5);
    pop_cohorts_add(sim, fish, INT64_MAX);
    pop_cohorts_split(sim, "sex", half, fish_depth, 0);
    pop_cohorts_merge(sim, fish);
    assert_int_equal(pop_get(sim, fish_count, 0), INT64_MAX);
    pop_cohorts_add(sim, snail, 1);
    expect_broken(sim, "snail would overflow");
    pop_cohorts_add_broods(sim, fish, 1LL << 61, 8);
    expect_broken(sim, "fish would overflow");
    pop_cohorts_add(sim, fish, -1);
    expect_broken(sim, "negative");
    pop_set(sim, fish_count, add_fish(sim, 1, 0, 0), 5);
    expect_broken(sim, "fish_count is changed only by");
    pop_cohorts_split(sim, "it", half, fish_count, 1);
    expect_broken(sim, "fish_count is changed only by");
    add_fish(sim, 1, 0, 1.5f);
    pop_cohorts_thin(sim, "it", pop_chances_in(fish_chance));
    expect_broken(sim, "chance 1.5");
    pop_cohorts_thin(sim, "it", pop_chances_in(fish_depth));
    expect_broken(sim, "declare it f32");
    pop_cohorts_thin(sim, "it", pop_chances_in(notes_chance));
    expect_broken(sim, "notes is not declared with POP_COHORTS");
    pop_cohorts_split(sim, "it", half, snail_age, 1);
    expect_broken(sim, "not a lane of fish");
    pop_cohorts_split(sim, "it", half, fish_kind, 2);
    expect_broken(sim, "cannot hold 2");
    pop_cohorts_draw_into(sim, "it", half, fish_tag);
    expect_broken(sim, "declare it SCRATCH");
    pop_count(sim, fish_kind, FRY);
    expect_broken(sim, "use pop_cohorts_count");
    pop_sum(sim, fish_depth);
    expect_broken(sim, "use pop_cohorts_count");
    sim_close(sim);
}

TEST(a_kernel_on_cohorts_cannot_draw) {
    const pop_part *parts[POP_MAX_PARTS];
    memcpy((void *)parts, (const void *)pop_model_export.parts, sizeof parts);
    pop_part drawing = *parts[grow.part];
    drawing.kernel.draws = (const char *[]){"luck"};
    drawing.kernel.draw_count = 1;
    parts[grow.part] = &drawing;
    pop_model_def def = pop_model_export;
    def.parts = parts;
    pop_model *model;
    pop_error error;
    assert_int_equal(pop_model_from_def(&def, POP_ISA_BEST, &model, &error), POP_EINPUT);
    expect_contains(error.message, "once for a whole cohort");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_operation_has_the_law_of_its_members_coins_and_a_biased_one_has_not),
        cmocka_unit_test(a_state_keeps_its_draw_whatever_the_other_rows_and_threads),
        cmocka_unit_test(a_merge_leaves_one_row_for_each_state_with_members_in_order),
        cmocka_unit_test(kernels_see_counts_change_and_means_weigh_members),
        cmocka_unit_test(a_count_past_2_to_53_comes_out_exactly_or_not_at_all),
        cmocka_unit_test(overflow_and_misuse_are_errors),
        cmocka_unit_test(a_kernel_on_cohorts_cannot_draw)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
