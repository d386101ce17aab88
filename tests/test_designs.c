/* A study's specification, its points and its seeds. */
#include "support/sample_files.h"
#include "support/studies.h"

#include <populace/model.h>
#include <populace/study.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

POP_MODEL(dials, "Dials", "Things to vary.", AGENTS(cell, 1), REAL(a, "A", 0.5, -1e6, 1e6),
          REAL(rate, "Rate", 0.25, 0, 1, .step = 0.25), INT(n, "N", 2, -1000000000, 1000000000),
          INT(few, "Few", 1, 1, 3), BOOL(open, "Open", true),
          CHOICE(shape, "Shape", 0, ("Round", "Square, flat")),
          TABLE(mixing, "Mixing", 1, 2, 0, 9, (1, 2)));
POP_POPULATION(cell, PLAIN(u8, unused_lane));
POP_STEP {}
POP_ACTION(kick, "Kick") {}
POP_STATS(SCALAR(height, "Height")) {
    out->height = p->a;
}

static pop_model *model;

static void expect_points_of(pop_study *study, const char *wanted) {
    const pop_study_outline *outline = pop_study_describe(study);
    pop_study *again = study_again(study);
    char found[4096] = "", *end = found;
    for (uint64_t i = 0; i < outline->point_count; i++) {
        double values[POP_MAX_FACTORS], same[POP_MAX_FACTORS];
        pop_level_text room;
        assert_int_equal(pop_study_point(study, i, values), pop_study_point(again, i, same));
        assert_memory_equal(values, same, outline->factor_count * sizeof(double));
        for (uint32_t f = 0; f < outline->factor_count; f++)
            end += sprintf(end, "%s%s",
                           f   ? "/"
                           : i ? " "
                               : "",
                           pop_study_level(study, f, values[f], &room));
    }
    assert_string_equal(found, wanted);
    pop_study_free(again);
    pop_study_free(study);
}

static void expect_points(const char *yaml, const char *wanted) {
    expect_points_of(study_from(model, "%s", yaml), wanted);
}

static void refused(const char *yaml, const char *words) {
    expect_study_refused(model, yaml, words);
}

TEST(a_range_keeps_its_end_and_its_decimals) {
    expect_points("vary: {a: '0.2:0.3:0.025'}", "0.2 0.225 0.25 0.275 0.3");
    expect_points("vary: {a: '-0.3:0.1:0.1'}", "-0.3 -0.2 -0.1 0 0.1");
    expect_points("vary: {a: '0:1:0.3'}", "0 0.3 0.6 0.9");
    expect_points("vary: {a: '1:0:-0.5'}", "1 0.5 0");
    expect_points("vary: {a: '1e-9:3e-9:1e-9'}", "1e-09 2e-09 3e-09");
    expect_points("vary: {a: {from: 7, to: 7, step: 1}}", "7");
    refused("vary: {a: '0.2:0.3:0'}", "a step of 0 does not lead a from 0.2 to 0.3");
    refused("vary: {a: '0:0.1:1'}", "FROM:TO:STEP");
    refused("vary: {a: '1:0:0.5'}", "does not lead");
}

TEST(every_range_of_thousandths_has_the_levels_that_whole_numbers_give) {
    for (int from = -70; from < 1000; from += 97)
        for (int step = 1; step < 120; step += 17) {
            pop_study *study =
                study_from(model, "vary: {a: '%de-3:%de-3:%de-3'}", from, from + 29 * step, step);
            assert_int_equal(pop_study_describe(study)->point_count, 30);
            for (int i = 0; i < 30; i++) {
                double value;
                pop_study_point(study, i, &value);
                assert_true(value == (from + i * step) / 1000.0);
            }
            pop_study_free(study);
        }
}

TEST(levels_of_every_form) {
    expect_points("vary: {a: 'log:0.001:10:5'}", "0.001 0.01 0.1 1 10");
    expect_points("vary: {a: {from: 1, to: 2, count: 3, scale: log}}", "1 1.4142135 2");
    expect_points("vary: {a: 'lin:-0.3:0.1:5'}", "-0.3 -0.2 -0.1 0 0.1");
    expect_points("vary: {n: 'log:1:4:9'}", "1 2 3 4");
    expect_points("vary: {a: [0.30, 1e3, '5:6:1']}", "0.3 1000 5 6");
    expect_points("vary: {n: '1, 4:6 ,1e3'}", "1 4 5 6 1000");
    expect_points("vary: {few: all}", "1 2 3");
    expect_points("vary: {rate: all}", "0 0.25 0.5 0.75 1");
    expect_points("vary: {open: all, shape: [1, round]}",
                  "false/Square, flat false/Round true/Square, flat true/Round");
    expect_points("vary: {mixing: ['3, 4.0', 1 2]}", "3 4 1 2");
    expect_points("vary: {action.kick: 'never,0:100:50'}", "never 0 50 100");
}

TEST(designs_combine_levels) {
    expect_points("vary: {n: '1,2', few: '1:3'}", "1/1 1/2 1/3 2/1 2/2 2/3");
    expect_points("design: zip\nvary: {a: 9, n: '1,5', few: '2:3'}", "9/1/2 9/5/3");
    expect_points("design: one_at_a_time\nset: {n: 5}\nvary: {n: '4:6', a: '1,2', few: '1,3'}",
                  "5/0.5/1 4/0.5/1 6/0.5/1 5/1/1 5/2/1 5/0.5/3");
    expect_points("set: {a: 3}\nblocks:\n- vary: {n: &both [7, 8]}\n"
                  "- vary: {a: *both, action.kick: 4}",
                  "7/3/never 8/3/never 2/7/4 2/8/4");
}

TEST(a_vast_design_is_never_written_out) {
    pop_study *study = study_from(model, "vary: {n: '1:1e9', a: '0:999.99:0.01'}");
    double values[2];
    assert_int_equal(pop_study_describe(study)->point_count, 100000000000000);
    pop_study_point(study, 12345678954321, values);
    assert_true(values[0] == 123456790 && values[1] == 543.21);
    pop_study_free(study);
    refused("reps: 100\nvary: {n: '1:1e9', a: '0:999.99:0.01'}", "more than 10^15 runs");
    refused("vary: {n: '0,1:1e9'}", "at most 4000000 values");
}

TEST(a_latin_hypercube_fills_each_stratum_once_and_its_axes_are_unrelated) {
    for (int count = 1; count <= 1024; count = count * 3 + 1) {
        pop_study *study = study_from(model,
                                      "design: latin-hypercube\nsamples: %d\n"
                                      "vary: {rate: all, a: 'log:1:1e6', n: '1:%d'}",
                                      count, count);
        int hits[3][1024] = {0};
        double product = 0;
        for (int i = 0; i < count; i++) {
            double values[3];
            pop_study_point(study, i, values);
            double shares[] = {values[0], log10(values[1]) / 6, (values[2] - 0.5) / count};
            for (int axis = 0; axis < 3; axis++)
                assert_int_equal(hits[axis][(int)(shares[axis] * count)]++, 0);
            product += 12 * (shares[0] - 0.5) * (shares[1] - 0.5) / count;
        }
        assert_true(fabs(product) < 4 / sqrt(count));
        pop_study_free(study);
    }
}

TEST(random_points_are_uniform_and_more_of_them_change_none) {
    static const char yaml[] = "design: random\nsamples: %d\nvary: {a: '2:4', n: 'log:1:3'}";
    pop_study *few = study_from(model, yaml, 10), *many = study_from(model, yaml, 4000);
    pop_moments a = {0};
    int ones = 0, threes = 0;
    for (int i = 0; i < 4000; i++) {
        double values[2], same[2];
        pop_study_point(many, i, values);
        pop_study_point(few, i % 10, same);
        assert_int_equal(values[0] == same[0] && values[1] == same[1], i < 10);
        pop_moments_add(&a, values[0]);
        ones += values[1] == 1;
        threes += values[1] == 3;
    }
    assert_float_equal(a.mean, 3, 0.04);
    assert_float_equal(pop_moments_deviation(&a), 0.57735, 0.02);
    assert_float_equal(ones / 4000.0, 0.5, 0.03);
    assert_float_equal(threes / 4000.0, 0.2075, 0.03);
    pop_study_free(few);
    pop_study_free(many);
}

/* Stored studies depend on these. */
TEST(drawn_points_and_keys_are_the_same_in_every_release) {
    expect_points("design: latin-hypercube\nsamples: 3\nvary: {a: 'log:1:100'}",
                  "42.167683 12.603039 2.521385");
    expect_points("design: random\nsamples: 2\nvary: {a: '0:1'}", "0.4374696 0.6507129");
    pop_study *study = study_from(model, "vary: {a: 0.1, action.kick: 3}");
    assert_int_equal(pop_study_point_key(study, (double[]){0.1, 3}), 0x220CAD78AD485E94u);
    pop_study_free(study);
}

TEST(a_seed_depends_on_the_replicate_and_at_most_on_the_points_values) {
    pop_study *common = study_from(model, "seed: 42\nvary: {a: '1,2'}");
    pop_study *own = study_from(model, "seed: 42\nseeds: independent\nvary: {a: '1,2'}");
    pop_study *grown =
        study_from(model, "seed: 42\nseeds: independent\nvary: {n: '1,2', a: '0,2.0,1'}");
    for (uint64_t r = 0; r < 100; r++) {
        uint64_t seed = pop_study_seed(own, (double[]){2}, r);
        assert_int_equal(pop_study_seed(common, (double[]){1}, r), pop_replicate_seed(42, r));
        assert_int_equal(pop_study_seed(common, (double[]){2}, r), pop_replicate_seed(42, r));
        assert_int_equal(pop_study_seed(grown, (double[]){2, 2}, r), seed);
        assert_true(seed < 1e15);
        for (uint64_t other = 0; other < 100; other++) {
            assert_int_not_equal(pop_study_seed(own, (double[]){1}, other), seed);
            assert_int_equal(pop_study_seed(own, (double[]){2}, other) == seed, other == r);
        }
    }
    pop_study_free(common);
    pop_study_free(own);
    pop_study_free(grown);
}

TEST(a_baseline_keeps_the_values_that_it_does_not_name) {
    static const char yaml[] = "vary: {a: '1,2', action.kick: '5,never'}\n%s";
    pop_study *first = study_from(model, yaml, "");
    pop_study *named = study_from(model, yaml, "baseline: {action.kick: never}");
    pop_study *again = study_again(named);
    double baseline[2];
    pop_study_baseline(first, (double[]){2, INFINITY}, baseline);
    assert_true(baseline[0] == 1 && baseline[1] == 5);
    pop_study_baseline(again, (double[]){2, 5}, baseline);
    assert_true(baseline[0] == 2 && isinf(baseline[1]));
    pop_study_free(first);
    pop_study_free(named);
    pop_study_free(again);
    refused("vary: {a: '1:5:2'}\nbaseline: {a: 2}", "no point has the baseline's a of 2");
    refused("vary: {a: 1}\nbaseline: {n: 2}", "n, which is not varied");
}

TEST(a_table_of_points_is_read_as_people_save_it) {
    static const char *const tables[] = {
        "a,open,action.kick\n0.5,true,never\n1.25,false,3\n",
        "\xEF\xBB\xBFMy design\r\n\r\nA;Open;Action.Kick\r\n0,5;TRUE;Never\r\n;;\r\n1,25;0;3\r\n",
        "\"\",\"a\",\"open\",\"action.kick\"\n\"1\",0.5,TRUE,never\n\"2\",1.25,FALSE,3\n"};
    for (size_t i = 0; i < LENGTH_OF(tables); i++) {
        sample_write("points.csv", tables[i]);
        expect_points("points: points.csv", "0.5/true/never 1.25/false/3");
    }
    static const char *const faults[][2] = {
        {"a,rte\n1,1\n", "points.csv:1: dials has no parameter \"rte\"; did you mean \"rate\"?"},
        {"a,rate\n1,1\n1,2\n", "points.csv:3: rate must be a number from 0 to 1"},
        {"a,rate\n1,\n", "points.csv:2: rate has no value"},
        {"a,rate\n1,0,5\n", "expected 2 cells"},
        {"a,A\n1,1\n", "two columns"},
        {"a\trate\n1,234\t1\n", "thousands"},
        {"a\n", "no points"}};
    for (size_t i = 0; i < LENGTH_OF(faults); i++) {
        sample_write("points.csv", faults[i][0]);
        refused("points: points.csv", faults[i][1]);
    }
}

TEST(a_mistake_is_refused_with_its_line_and_the_nearest_name) {
    static const char *const faults[][2] = {
        {"steps: 5\nrepz: 3", "study.yaml:2: a study has no key \"repz\"; did you mean \"reps\"?"},
        {"vary:\n  a: 1\n  raet: 1", "study.yaml:3: dials has no parameter \"raet\"; did you mean"},
        {"vary:\n  rate:\n  - 1\n  - 2", "study.yaml:4: rate must be a number from 0 to 1"},
        {"set:\n  a: 1\n  rate: 7", "study.yaml:3: rate must be"},
        {"steps: 1\nact: [kik@3]", "study.yaml:2: dials has no action \"kik\""},
        {"steps: 1\nstop: hight > 1", "study.yaml:2: dials has no statistic \"hight\""},
        {"design: factorail", "did you mean \"factorial\"?"},
        {"reps: 1\nreps: 2", "study.yaml:2: reps is given twice"},
        {"reps: 0", "reps must be a whole number from 1"},
        {"vary: {kick: 3}", "vary its tick as action.kick"},
        {"vary: {action.kick: 101}", "from 0 to 100"},
        {"act: kick@1\nvary: {action.kick: 1}", "both varied and scheduled"},
        {"network: x.csv\nvary: {num_agents: 3}", "num_agents cannot vary"},
        {"vary: {a: '0:1'}", "needs a step"},
        {"vary: {a: 'log:0:1:3'}", "above 0"},
        {"vary: {n: '1:3:0.5'}", "whole number"},
        {"vary: {open: '0:1'}", "a list or all"},
        {"vary: {a: []}", "no levels"},
        {"vary: {a: '1,'}", "not \"\""},
        {"vary: [a]", "a mapping"},
        {"design: zip\nvary: {a: '1,2', n: '1:3'}", "n has 3 levels"},
        {"samples: 5\nvary: {a: 1}", "samples needs the design"},
        {"design: random\nvary: {a: 1}", "number of samples"},
        {"vary: {a: 1}\nblocks: [{}]", "cannot stand beside blocks"},
        {"blocks: [{reps: 2}]", "blocks has no key \"reps\""},
        {"version: 2", "later Populace"},
        {"steps: 1\n\tseed: 2", "study.yaml:2: this is not YAML"},
        {"steps: 1\n---\nsteps: 2", "one study"},
        {"", "lines like"},
        {"a: &x [*x]", "*x needs a whole &x"},
        {"a: [[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]", "nested more than 16"}};
    for (size_t i = 0; i < LENGTH_OF(faults); i++)
        refused(faults[i][0], faults[i][1]);
}

TEST(aliases_and_files_have_limits) {
    enum { SIZE = 5 << 20 };
    char *yaml = calloc(SIZE + 1, 1), *end = yaml + sprintf(yaml, "k0: &k0 [1]\n");
    for (int i = 1; i < 14; i++)
        end += sprintf(end, "k%d: &k%d [*k%d,*k%d,*k%d,*k%d]\n", i, i, i - 1, i - 1, i - 1, i - 1);
    refused(yaml, "with its aliases written out");
    refused(memset(yaml, '#', SIZE), "over 4 MB");
    free(yaml);
}

static void add_options(pop_spec *spec, const char *const *words) {
    pop_error error;
    for (; *words; words += 2)
        expect_ok(pop_spec_add(spec, words[0], words[1], &error), &error);
}

TEST(yaml_options_and_json_make_one_plan) {
    pop_error error;
    pop_spec *options, *json;
    pop_study *studies[3] = {study_from(
        model, "seed: 18446744073709551615\nset: {mixing: [[3, 4]], n: 7@2}\nact: {kick: 2}\n"
               "vary: {a: [0.1, 0.20]}\ntime_limit: 0.1\nmeasures: {top: height.max}")};
    expect_ok(pop_spec_create(&options, &error), &error);
    add_options(options, (const char *[]){"seed", "18446744073709551615", "set", "mixing=3,4",
                                          "set", "n=7@2", "act", "kick@2", "vary", "a=.1,.2",
                                          "time-limit", "0.1", "measure", "top=height.max", NULL});
    assert_int_equal(pop_spec_add(options, "vary", "a=1", &error), POP_EINPUT);
    expect_ok(
        pop_spec_parse("{\"seed\": \"18446744073709551615\", \"steps\": null, \"set\": "
                       "{\"mixing\": [3, 4], \"n\": \"7@2\"}, \"act\": [\"kick@2\"], \"vary\": "
                       "{\"a\": [0.1, 0.2]}, \"time-limit\": 0.1, \"measures\": "
                       "[{\"top\": \"height.max\"}]}",
                       &json, &error),
        &error);
    studies[1] = study_from_spec(model, options);
    studies[2] = study_from_spec(model, json);
    for (int i = 2; i >= 0; i--) {
        assert_string_equal(pop_study_json(studies[i]), pop_study_json(studies[0]));
        expect_points_of(studies[i], "0.1 0.2");
    }
}

TEST(no_key_of_a_study_is_also_a_scenarios) {
    for (size_t i = 0; pop_spec_key_at(i); i++)
        for (size_t j = 0; pop_scenario_key_at(j); j++)
            assert_string_not_equal(pop_spec_key_at(i)->name, pop_scenario_key_at(j)->name);
}

TEST(paths_start_at_their_file_and_options_win) {
    pop_error error;
    pop_spec *spec;
    mkdir("inner", 0700);
    sample_write("inner/cells.csv", "5,6\n");
    sample_write("inner/s.yaml", "model: m.c\ntable: {mixing: cells.csv}\nreps: 2\nset: {few: 2}\n"
                                 "design: one-at-a-time\nvary: {a: 1, mixing: 1 1, few: 1}");
    expect_ok(pop_spec_read("inner/s.yaml", &spec, &error), &error);
    assert_int_equal(pop_spec_model(spec)[0], '/');
    expect_contains(pop_spec_model(spec), "/inner/m.c");
    add_options(spec, (const char *[]){"reps", "3", "vary", "a=8", "set", "few=3", NULL});
    pop_study *study = study_from_spec(model, spec);
    assert_int_equal(pop_study_describe(study)->run_count, 12);
    expect_points_of(study, "0.5/5 6/3 8/5 6/3 0.5/1 1/3 0.5/5 6/1");
}

TEST(a_plan_may_grow_but_not_change) {
    static const char *const cases[][2] = {
        {"reps: 2\nvary: {a: '1.0,2'}\nsteps: 100", "same"},
        {"reps: 3\nvary: {a: '1,2'}", "extended"},
        {"reps: 2\nvary: {a: '1,2'}\ntime-limit: 5", "extended"},
        {"reps: 2\nvary: {n: '1,2', a: '3:0:-0.5'}", "extended"},
        {"reps: 2\nblocks: [{vary: {action.kick: 1}}, {vary: {a: '2,1'}}]", "extended"},
        {"reps: 1\nvary: {a: '1,2'}", "reps was 2, and is now 1"},
        {"reps: 2\nvary: {a: '1,3'}", "lost the point a=2"},
        {"reps: 2\nvary: {a: '1,2', n: 5}", "lost the point"},
        {"reps: 2\nvary: {a: '1,2'}\nsteps: 7", "steps was 100, and is now 7"},
        {"reps: 2\nvary: {a: '1,2'}\nset: n=1", "scenario was []"},
        {"reps: 2\nvary: {a: '1,2'}\nseeds: independent", "seeds was"},
        {"reps: 2\nvary: {a: '1,2'}\nmeasures: height.max", "measures was"},
        {"reps: 2\nvary: {a: '1,2'}\nsearch: {minimize: height.max}", "it was a sweep"}};
    pop_study *earlier = study_from(model, "reps: 2\nvary: {a: '1,2'}");
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        pop_study *study = study_from(model, "%s", cases[i][0]);
        pop_error error;
        bool extended;
        pop_status status = pop_study_continues(study, pop_study_json(earlier), &extended, &error);
        expect_contains(status ? error.message : extended ? "extended" : "same", cases[i][1]);
        pop_study_free(study);
    }
    pop_study_free(earlier);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_range_keeps_its_end_and_its_decimals),
        cmocka_unit_test(every_range_of_thousandths_has_the_levels_that_whole_numbers_give),
        cmocka_unit_test(levels_of_every_form),
        cmocka_unit_test(designs_combine_levels),
        cmocka_unit_test(a_vast_design_is_never_written_out),
        cmocka_unit_test(a_latin_hypercube_fills_each_stratum_once_and_its_axes_are_unrelated),
        cmocka_unit_test(random_points_are_uniform_and_more_of_them_change_none),
        cmocka_unit_test(drawn_points_and_keys_are_the_same_in_every_release),
        cmocka_unit_test(a_seed_depends_on_the_replicate_and_at_most_on_the_points_values),
        cmocka_unit_test(a_baseline_keeps_the_values_that_it_does_not_name),
        cmocka_unit_test(a_table_of_points_is_read_as_people_save_it),
        cmocka_unit_test(a_mistake_is_refused_with_its_line_and_the_nearest_name),
        cmocka_unit_test(aliases_and_files_have_limits),
        cmocka_unit_test(yaml_options_and_json_make_one_plan),
        cmocka_unit_test(no_key_of_a_study_is_also_a_scenarios),
        cmocka_unit_test(paths_start_at_their_file_and_options_win),
        cmocka_unit_test(a_plan_may_grow_but_not_change),
    };
    model = model_from(&pop_model_export, POP_ISA_BEST);
    int failures = cmocka_run_group_tests(tests, sample_folder_enter, sample_folder_leave);
    pop_model_close(model);
    return failures;
}
