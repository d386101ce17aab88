/* A crew, chunks and the reader, as a program that embeds the library uses them. */
#include "support/testing.h"

#include "base/cache.h"
#include "study/series_code.h"

#include <populace/results.h>
#include <populace/study.h>
#include <populace/sweep.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { POINTS = 3, REPLICATES = 9, RUNS = POINTS * REPLICATES, STEPS = 8 };

static const char plan[] =
    "{\"model\": \"sir\", \"set\": [\"grid_width=20\", \"grid_height=20\"], \"steps\": 8, "
    "\"reps\": 9,"
    " \"vary\": {\"infection_rate\": [0.1, 0.4, 0.2]}, \"measures\": [\"infected.final\"]}";
static const double rates[POINTS] = {0.1, 0.4, 0.2};
static const char *const worker[] = {"/proc/self/exe", "worker", NULL};

typedef struct {
    pop_model *model;
    pop_study *study;
    pop_folder folder;
    double infected[RUNS][STEPS + 1]; /**< from a plain loop */
} fixture;

static pop_error error;

static void ok(pop_status status) {
    expect_ok(status, &error);
}

static void run_plainly(fixture *given, int run) {
    static const char *const texts[POINTS] = {"0.1", "0.4", "0.2"};
    pop_setting settings[] = {
        {"grid_width", "20"}, {"grid_height", "20"}, {"infection_rate", texts[run / REPLICATES]}};
    pop_options options = {
        .seed = pop_replicate_seed(1, run % REPLICATES), .settings = settings, .setting_count = 3};
    pop_sim *sim;
    ok(pop_sim_create(given->model, &options, &sim, &error));
    for (int tick = 0; tick <= STEPS; tick++) {
        double columns[3];
        ok(pop_sim_stats(sim, columns, &error));
        given->infected[run][tick] = columns[1];
        ok(pop_sim_step(sim, 1, &error));
    }
    pop_sim_free(sim);
}

static int set_up(void **state) {
    fixture *given = *state = calloc(1, sizeof *given);
    pop_spec *spec;
    ok(pop_model_open("sir", NULL, &given->model, &error));
    ok(pop_spec_parse(plan, &spec, &error));
    ok(pop_study_create(spec, given->model, &given->study, &error));
    ok(pop_scratch_make(NULL, &given->folder, &error));
    pop_spec_free(spec);
    for (int run = 0; run < RUNS; run++)
        run_plainly(given, run);
    return 0;
}

static int tear_down(void **state) {
    fixture *given = *state;
    pop_scratch_remove(given->folder.path);
    pop_study_free(given->study);
    pop_model_close(given->model);
    free(given);
    return 0;
}

TEST(series_keep_every_bit) {
    const double values[] = {0,          -0.0,     1,           NAN,    -1,  0.1,
                             0x1p53 - 1, INFINITY, -0x1p53 + 1, 0x1p53, 300, 7};
    pop_bytes code = {0}, back = {0};
    size_t rows;
    assert_true(pop_series_encode(&code, values, 6, 2));
    ok(pop_series_decode(code.data, code.size, 2, &back, &rows, &error));
    assert_int_equal(rows, 6);
    assert_memory_equal(back.data, values, sizeof values);
    for (size_t size = 0; size < code.size; size++)
        assert_true(pop_series_decode(code.data, size, 2, &back, &rows, NULL) || rows < 6);
    free(code.data);
    free(back.data);
}

static void check_series(const double *expected, const double *series, size_t rows) {
    assert_int_equal(rows, STEPS + 1);
    for (size_t tick = 0; tick < rows; tick++)
        assert_true(series[4 * tick] == (double)tick && series[4 * tick + 2] == expected[tick]);
}

static void check_evaluated(void *context, const pop_evaluated_run *run) {
    const fixture *given = context;
    check_series(given->infected[run->point * REPLICATES + run->replicate], run->series,
                 run->sample_count);
}

static void a_table_is_evaluated_here_and_by_workers(void **state) {
    fixture *given = *state;
    for (int workers = 0; workers < 3; workers += 2) {
        pop_crew *crew;
        pop_crew_options options = {.worker_command = workers ? worker : NULL, .workers = 2};
        ok(pop_crew_create(given->study, &options, &crew, &error));
        double measures[RUNS];
        pop_run_status statuses[2];
        pop_evaluation bad = {(double[]){0.1, 7}, 2, 0, 1, .measures = measures};
        assert_int_equal(pop_crew_evaluate(crew, &bad, &error), POP_EMODEL);
        assert_non_null(strstr(error.message, "infection_rate"));
        bad.statuses = statuses;
        ok(pop_crew_evaluate(crew, &bad, &error));
        assert_true(statuses[0] == POP_RUN_OK && statuses[1] == POP_RUN_FAILED &&
                    isnan(measures[1]));

        pop_evaluation table = {rates,
                                POINTS,
                                0,
                                REPLICATES,
                                measures,
                                .keep_series = true,
                                .each = check_evaluated,
                                .context = given};
        ok(pop_crew_evaluate(crew, &table, &error));
        for (int run = 0; run < RUNS; run++)
            assert_true(measures[run] == given->infected[run][STEPS]);
        pop_crew_free(crew);
    }
}

TEST(a_value_that_is_no_label_is_refused) {
    pop_model *model;
    pop_spec *spec;
    pop_study *study;
    pop_crew *crew;
    ok(pop_model_open("virus_network", NULL, &model, &error));
    ok(pop_spec_parse("{\"vary\": {\"network\": \"all\"}}", &spec, &error));
    ok(pop_study_create(spec, model, &study, &error));
    ok(pop_crew_create(study, &(pop_crew_options){0}, &crew, &error));
    const double values[] = {-1, 0.5, 99, NAN};
    for (int i = 0; i < 4; i++) {
        pop_evaluation table = {.values = values + i, .point_count = 1, .replicates = 1};
        assert_int_equal(pop_crew_evaluate(crew, &table, &error), POP_EINPUT);
        expect_contains(error.message, "network");
    }
    pop_crew_free(crew);
    pop_study_free(study);
    pop_spec_free(spec);
    pop_model_close(model);
}

static void a_worker_that_cannot_start_is_an_error(void **state) {
    const fixture *given = *state;
    pop_crew *crew;
    pop_crew_options options = {.worker_command = (const char *[]){"false", NULL}};
    assert_int_equal(pop_crew_create(given->study, &options, &crew, &error), POP_EIO);
    assert_non_null(strstr(error.message, "status 1"));
    options = (pop_crew_options){.worker_command = worker, .model_text = "not the worker's"};
    assert_int_equal(pop_crew_create(given->study, &options, &crew, &error), POP_EINPUT);
}

static void chunks_are_stored_in_any_order_and_once(void **state) {
    const fixture *given = *state;
    pop_crew *crew, *stranger;
    pop_sweep *sweep;
    ok(pop_crew_create(given->study, &(pop_crew_options){0}, &crew, &error));
    ok(pop_crew_create(given->study, &(pop_crew_options){.model_text = "x"}, &stranger, &error));
    ok(pop_sweep_open(given->study, &(pop_sweep_options){.folder = given->folder.path}, &sweep,
                      &error));
    pop_bytes done[RUNS] = {0};
    size_t count = 0, size, results_size;
    const void *chunk, *results;
    for (; !pop_sweep_take(sweep, 4, &chunk, &size, &error) && size; count++) {
        assert_int_equal(pop_crew_run_chunk(stranger, chunk, size, &results, &results_size, NULL),
                         POP_EINPUT);
        ok(pop_crew_run_chunk(crew, chunk, size, &results, &results_size, &error));
        assert_true(pop_bytes_append(&done[count], results, results_size));
    }
    assert_int_equal(count, 7);
    assert_int_equal(pop_sweep_store(sweep, done->data, done->size - 8, NULL), POP_EINPUT);
    assert_int_equal(pop_sweep_store(sweep, done->data + 1, done->size - 1, NULL), POP_EINPUT);
    for (size_t i = 0; i < 2 * (count - 1); i++)
        ok(pop_sweep_store(sweep, done[count - 1 - i / 2].data, done[count - 1 - i / 2].size,
                           &error));
    assert_int_equal(pop_sweep_measure_progress(sweep).done, RUNS - 4);
    assert_int_equal(pop_sweep_finish(sweep, NULL), POP_EINPUT);
    ok(pop_sweep_run(sweep, crew, &error)); /* the chunk that was lost */
    ok(pop_sweep_finish(sweep, &error));
    assert_int_equal(pop_sweep_measure_progress(sweep).done, RUNS);
    while (count)
        free(done[--count].data);
    pop_sweep_close(sweep);
    pop_crew_free(crew);
    pop_crew_free(stranger);
}

typedef struct {
    const fixture *given;
    int count;
    double seen[RUNS];
} visit;

static void check_run(void *context, const pop_results_run *run) {
    visit *self = context;
    check_series(self->given->infected[run->point.index * REPLICATES + run->replicate], run->series,
                 run->sample_count);
    assert_true(run->point.values[0] == rates[run->point.index]);
    self->seen[self->count++] = run->measures[0];
}

static int descending(const void *a, const void *b) {
    return (int)(*(const double *)b - *(const double *)a);
}

static void check_band(void *context, const pop_band *band) {
    visit *self = context;
    double values[REPLICATES], sum = 0;
    assert_int_equal(band->tick, self->count++);
    for (int i = 0; i < REPLICATES; i++)
        sum += values[i] = self->given->infected[REPLICATES + i][band->tick];
    qsort(values, REPLICATES, sizeof *values, descending);
    assert_float_equal(band->summary.mean, sum / REPLICATES, 1e-4);
    assert_float_equal(band->quantiles[0], 0.6 * values[8] + 0.4 * values[7], 1e-4);
    assert_true(band->quantiles[2] == values[4] && band->quantiles[3] == values[2]);
}

static void the_reader_pages_sorts_and_makes_bands(void **state) {
    const fixture *given = *state;
    pop_crew *crew;
    pop_sweep *sweep;
    pop_results *results;
    pop_results_counts counts;
    ok(pop_crew_create(given->study, &(pop_crew_options){0}, &crew, &error));
    ok(pop_sweep_open(given->study, &(pop_sweep_options){.folder = given->folder.path}, &sweep,
                      &error));
    ok(pop_results_open(given->folder.path, &results, &error));
    ok(pop_results_count(results, &counts, &error));
    assert_true(counts.points == POINTS && counts.total == RUNS && counts.done == 0);
    ok(pop_sweep_run(sweep, crew, &error));
    ok(pop_results_count(results, &counts, &error));
    assert_true(counts.done == RUNS && !counts.finished);
    pop_sweep_close(sweep);

    double finals[RUNS];
    for (int run = 0; run < RUNS; run++)
        finals[run] = given->infected[run][STEPS];
    pop_results_query page = {.skip = 7, .most = 5, .with_series = true};
    for (int sorted = 0; sorted < 2; sorted++) {
        visit runs = {.given = given};
        ok(pop_results_runs(results, &page, check_run, &runs, &error));
        assert_int_equal(runs.count, 5);
        assert_memory_equal(runs.seen, finals + 7, 5 * sizeof *finals);
        qsort(finals, RUNS, sizeof *finals, descending);
        page.order = POP_BY_MEASURE;
        page.descending = true;
    }
    visit bands = {.given = given};
    ok(pop_results_bands(results, 1, 1, check_band, &bands, &error));
    assert_int_equal(bands.count, STEPS + 1);
    pop_results_close(results);
    pop_crew_free(crew);
}

int main(int argc, POP_UNUSED char **argv) {
    if (argc > 1)
        return (int)pop_crew_serve(NULL, NULL, NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(series_keep_every_bit),
        cmocka_unit_test(a_value_that_is_no_label_is_refused),
        cmocka_unit_test_setup_teardown(a_table_is_evaluated_here_and_by_workers, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_worker_that_cannot_start_is_an_error, set_up, tear_down),
        cmocka_unit_test_setup_teardown(chunks_are_stored_in_any_order_and_once, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_reader_pages_sorts_and_makes_bands, set_up, tear_down)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
