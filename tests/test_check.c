/* Each check is proved by a model that breaks it. */
#include "support/testing.h"

#include <populace/check.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MODELS POP_SOURCE_DIR "/tests/models/broken/"

typedef struct {
    size_t count;
    struct {
        char id[32], message[4096];
        pop_verdict verdict;
    } results[32];
} report;

static report heard;

static void take_down(void *context, const pop_check_result *result) {
    report *into = context;
    snprintf(into->results[into->count].id, sizeof into->results->id, "%s", result->id);
    snprintf(into->results[into->count].message, sizeof into->results->message, "%s",
             result->message);
    into->results[into->count++].verdict = result->verdict;
}

static pop_check_options options_for(const char *only) {
    pop_check_options options = pop_check_options_default();
    heard.count = 0;
    options.only = only;
    options.seconds_per_run = 0;
    options.report = take_down;
    options.context = &heard;
    return options;
}

static uint32_t check(const char *name, pop_check_options options) {
    pop_error error;
    uint32_t failures;
    expect_ok(pop_check(name, &options, &failures, &error), &error);
    return failures;
}

static const char *expect_result(const char *id, pop_verdict verdict, const char *part) {
    size_t i = 0;
    while (i < heard.count && strcmp(heard.results[i].id, id) != 0)
        i++;
    if (i == heard.count)
        fail_msg("%s was not reported", id);
    if (heard.results[i].verdict != verdict)
        fail_msg("%s %s: %s", id, pop_verdict_name(heard.results[i].verdict),
                 heard.results[i].message);
    expect_contains(heard.results[i].message, part);
    return heard.results[i].message;
}

/* The checks that it needs run too, so a count of one shows that those passed. */
static const char *expect_alone(const char *model, const char *id, pop_verdict verdict,
                                const char *part) {
    char path[4096];
    snprintf(path, sizeof path, MODELS "%s.c", model);
    uint32_t failures = check(path, options_for(id));
    if (heard.count == 1 && heard.results[0].verdict == POP_SKIPPED &&
        (strstr(heard.results[0].message, "is not installed") ||
         strstr(heard.results[0].message, "cannot be built with sanitizers"))) {
        print_message("skipped: %s\n", heard.results[0].message);
        skip();
    }
    const char *message = expect_result(id, verdict, part);
    assert_int_equal(heard.count, 1);
    assert_int_equal(failures, verdict == POP_FAILED);
    return message;
}

static void expect_no_failure(void) {
    for (size_t i = 0; i < heard.count; i++)
        if (heard.results[i].verdict == POP_FAILED)
            fail_msg("%s: %s", heard.results[i].id, heard.results[i].message);
}

TEST(a_sound_file_passes_every_check_in_order) {
    check(MODELS "sound.c", options_for(NULL));
    expect_no_failure();
    assert_null(pop_check_id(heard.count));
    for (size_t i = 0; i < heard.count; i++)
        assert_string_equal(heard.results[i].id, pop_check_id(i));
    expect_result("threads", POP_PASSED, "larger population");
    expect_result("libm", POP_PASSED, "");
}

TEST(shipped_models_pass) {
    for (size_t i = 0; pop_shipped_id(i); i++) {
        pop_check_options options = options_for(NULL);
        options.steps = 48;
        /* Its 50,000 would take longer than all the other models together. */
        static const pop_setting fewer_boids = {"num_agents", "5003"};
        options.run.settings = &fewer_boids;
        options.run.setting_count = strcmp(pop_shipped_id(i), "boids") == 0;
        check(pop_shipped_id(i), options);
        expect_no_failure();
        expect_result("seeds", POP_PASSED, "");
    }
}

TEST(a_bad_definition_skips_the_rest) {
    assert_int_equal(check(MODELS "default_out_of_range.c", options_for(NULL)), 1);
    expect_result("definition", POP_FAILED, "days");
    for (size_t i = 1; pop_check_id(i); i++)
        expect_result(pop_check_id(i), POP_SKIPPED, "\"definition\" must pass first");
}

TEST(a_lane_that_wraps_is_a_run_time_error) {
    expect_contains(expect_alone("lane_wraps", "run", POP_FAILED, "lane age would wrap"),
                    "tick 255");
}

TEST(the_caller_outlives_a_crash) {
    expect_alone("crashes", "run", POP_FAILED, "crashed at tick 3: Aborted");
    expect_alone("exits", "run", POP_FAILED, "ended the process at tick 0\nno data file");
    expect_alone("crashes_on_load", "definition", POP_FAILED, "crashed while it was compiled");
}

TEST(a_hang_times_out) {
    pop_error error;
    pop_model *model;
    uint32_t failures;
    expect_ok(pop_model_open(MODELS "hangs.c", NULL, &model, &error), &error);
    pop_check_options options = options_for("threads");
    options.timeout_seconds = 1;
    expect_ok(pop_check_model(model, &options, &failures, &error), &error);
    expect_result("run", POP_FAILED, "no progress for 1 s at tick 2");
    expect_result("threads", POP_SKIPPED, "\"run\" must pass first");
    pop_model_close(model);
}

TEST(declarations_are_held_to) {
    expect_alone("action_fails", "actions", POP_FAILED, "with the action last");
    expect_alone("edit_fails", "edits", POP_FAILED, "--set stride=0@1");
    expect_alone("edit_does_nothing", "edits", POP_NOTED, "stride: declared live");
    expect_alone("statistic_unfilled", "statistics", POP_FAILED, "tick 4: POP_STATS did not fill");
    expect_alone("statistic_missing", "statistics", POP_NOTED, "ratio was NaN");
    expect_alone("fails_late", "scenario", POP_FAILED, "--act stamp@37");
}

TEST(undeclared_state_is_found) {
    expect_alone("reads_process_id", "repeat", POP_FAILED, "first differs at tick 6 ");
    expect_alone("static_state", "reset", POP_FAILED, "first differs at tick 1 ");
    expect_alone("static_state", "copy", POP_FAILED, "first differs at tick 151 ");
}

TEST(a_race_is_found_though_the_default_population_is_small) {
    expect_alone("shared_counter", "threads", POP_FAILED, "first differs at tick 1 with 7 threads");
}

TEST(observers_must_not_change_the_run) {
    expect_alone("reads_sample", "sampling", POP_FAILED, "first differs at tick 2 ");
    expect_alone("reads_view", "views", POP_FAILED, "first differs at tick 1 ");
}

TEST(a_hidden_condition_is_found) {
    expect_alone("hidden_condition", "skipping", POP_FAILED, "first differs at tick 3 ");
}

TEST(seeds_must_differ_where_there_is_chance) {
    expect_alone("ignores_draws", "seeds", POP_FAILED, "seeds give the same run");
    expect_alone("draws_nothing", "seeds", POP_NOTED, "no draws");
    expect_alone("draws_for_show", "seeds", POP_NOTED, "only VIEW lanes");
}

TEST(instruction_sets_must_agree) {
    if (pop_isa_best() == POP_ISA_BASELINE)
        skip();
    expect_alone("tests_processor", "isas", POP_FAILED, "first differs at tick 1 for baseline");
}

/* On Arm both evaluate arguments from the left. */
TEST(compilers_must_agree) {
#ifndef __x86_64__
    skip();
#endif
    expect_alone("two_draws", "compilers", POP_FAILED, "first differs at tick 1 ");
}

TEST(sanitizers_name_the_line) {
    expect_contains(
        expect_alone("reads_past_array", "sanitizers", POP_FAILED, "heap-buffer-overflow"),
        "reads_past_array.c:8");
    expect_contains(expect_alone("overflows", "sanitizers", POP_FAILED, "signed integer overflow"),
                    "overflows.c:5");
}

TEST(memory_from_libc_is_no_fault) {
    expect_alone("frees_libc_memory", "sanitizers", POP_PASSED, "nothing");
}

TEST(inexact_calls_are_named) {
    assert_null(strstr(expect_alone("calls_libm", "libm", POP_FAILED, "calls expf,"), "fmodf"));
    expect_alone("calls_rand", "libm", POP_FAILED, "calls rand,");
}

TEST(scalar_kernels_are_named_by_each_compiler) {
    static const char *const compilers[] = {"gcc", "clang"};
    for (size_t i = 0; i < 2; i++) {
        pop_check_options options = options_for("vectors");
        options.model.compiler = compilers[i];
        uint32_t failures;
        if (pop_check(MODELS "scalar_kernel.c", &options, &failures, NULL) == POP_EIO)
            skip();
        assert_null(strstr(expect_result("vectors", POP_NOTED, "\ncollatz, line 4: "), "advance"));
        assert_null(strstr(heard.results[0].message, "gives no reason"));
        assert_int_equal(failures, 0);
    }
}

TEST(a_slow_model_gets_shorter_runs_after_the_first) {
    pop_check_options options = options_for("run,copy,resume");
    options.steps = 100;
    options.seconds_per_run = 1e-9;
    uint32_t failures;
    assert_int_equal(pop_check("virus_network", &options, &failures, NULL), POP_OK);
    expect_result("run", POP_PASSED, "100 ticks");
    expect_result("copy", POP_PASSED, "at tick 8 ");
    expect_result("resume", POP_PASSED, "at tick 8 ");
}

TEST(a_missing_compiler_skips_what_needs_it) {
    const char *found = getenv("PATH");
    char *path = strdup(found ? found : "");
    pop_check_options options = options_for("compilers,sanitizers,libm,vectors");
    options.steps = 4;
    options.model.compiler = "cc";
    setenv("PATH", "/nowhere", 1);
    uint32_t failures = 1;
    pop_status status = pop_check("virus_network", &options, &failures, NULL);
    setenv("PATH", path, 1);
    free(path);
    assert_int_equal(status, POP_OK);
    assert_int_equal(failures, 0);
    expect_result("compilers", POP_SKIPPED, "gcc is not installed");
    expect_result("sanitizers", POP_SKIPPED, "cannot find the C compiler");
    expect_result("libm", POP_SKIPPED, "cannot find the C compiler");
    expect_result("vectors", POP_SKIPPED, "cannot find the C compiler");
}

/* The caller has run threads of its own, which a forked child must not wait for. */
TEST(a_bare_descriptor_is_checked_on_a_given_network) {
    pop_error error;
    pop_model *shipped, *bare;
    pop_sim *sim;
    expect_ok(pop_model_open("virus_network", NULL, &shipped, &error), &error);
    expect_ok(pop_model_from_def(pop_model_describe(shipped), POP_ISA_BEST, &bare, &error), &error);
    expect_ok(
        pop_sim_create(bare, &(pop_options){.threads = 3, .eager_threads = true}, &sim, &error),
        &error);
    uint32_t sources[] = {0, 1, 2, 3}, targets[] = {1, 2, 3, 4}, failures;
    pop_network line = {.node_count = 5, .edge_count = 4, .sources = sources, .targets = targets};
    pop_check_options options = options_for(NULL);
    options.run.network = &line;
    expect_ok(pop_check_model(bare, &options, &failures, &error), &error);
    expect_no_failure();
    expect_result("isas", POP_PASSED, "baseline");
    expect_result("sanitizers", POP_SKIPPED, "no source");
    options = options_for("threads");
    options.steps = 8;
    expect_ok(pop_check_model(bare, &options, &failures, &error), &error);
    expect_result("threads", POP_PASSED, "");
    pop_sim_free(sim);
    pop_model_close(bare);
    pop_model_close(shipped);
}

static void expect_refused(const char *name, pop_check_options options, pop_status status,
                           const char *part) {
    pop_error error;
    uint32_t failures;
    assert_int_equal(pop_check(name, &options, &failures, &error), status);
    expect_contains(error.message, part);
    assert_int_equal(heard.count, 0);
}

TEST(wrong_requests_are_errors_and_not_failed_checks) {
    expect_refused("virus_netwerk", options_for(NULL), POP_EINPUT, "\"virus_network\"?");
    expect_refused("absent.c", options_for(NULL), POP_EINPUT, "absent.c");
    expect_refused("virus_network", options_for("run,thread"), POP_EINPUT, "\"threads\"?");
    pop_check_options options = options_for("run");
    options.steps = 0;
    expect_refused("virus_network", options, POP_EINPUT, "steps");
    options = options_for("definition,run");
    options.run.settings = &(pop_setting){"recovery_chance", "7"};
    options.run.setting_count = 1;
    expect_refused("virus_network", options, POP_EINPUT, "from 0 to 1");
    options = options_for(NULL);
    options.stop = &(sig_atomic_t){1};
    expect_refused("virus_network", options, POP_ESTOPPED, "stopped");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_file_passes_every_check_in_order),
        cmocka_unit_test(shipped_models_pass),
        cmocka_unit_test(a_bad_definition_skips_the_rest),
        cmocka_unit_test(a_lane_that_wraps_is_a_run_time_error),
        cmocka_unit_test(the_caller_outlives_a_crash),
        cmocka_unit_test(a_hang_times_out),
        cmocka_unit_test(declarations_are_held_to),
        cmocka_unit_test(undeclared_state_is_found),
        cmocka_unit_test(a_race_is_found_though_the_default_population_is_small),
        cmocka_unit_test(observers_must_not_change_the_run),
        cmocka_unit_test(a_hidden_condition_is_found),
        cmocka_unit_test(seeds_must_differ_where_there_is_chance),
        cmocka_unit_test(instruction_sets_must_agree),
        cmocka_unit_test(compilers_must_agree),
        cmocka_unit_test(sanitizers_name_the_line),
        cmocka_unit_test(memory_from_libc_is_no_fault),
        cmocka_unit_test(inexact_calls_are_named),
        cmocka_unit_test(scalar_kernels_are_named_by_each_compiler),
        cmocka_unit_test(a_slow_model_gets_shorter_runs_after_the_first),
        cmocka_unit_test(a_missing_compiler_skips_what_needs_it),
        cmocka_unit_test(a_bare_descriptor_is_checked_on_a_given_network),
        cmocka_unit_test(wrong_requests_are_errors_and_not_failed_checks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
