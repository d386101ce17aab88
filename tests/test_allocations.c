/* The system refuses each allocation in turn, in the library and in those that it calls. The answer
 * must be POP_ENOMEM or the right result, with nothing leaked and no file damaged.
 *
 * With --thorough the long jobs pass over no allocation, and models also run at their own sizes.
 * If absolute paths of model files follow it, those alone are tried. */
#include "driver/opencl.h"
#include "support/allocation_trials.h"
#include "support/keepsakes.h"
#include "support/sample_files.h"
#include "support/sims.h"

#include "base/cache.h"

#include <populace/arrays.h>
#include <populace/chart.h>
#include <populace/export.h>
#include <populace/film.h>
#include <populace/log.h>
#include <populace/raster.h>
#include <populace/scenario.h>

#include <glob.h>
#include <zlib.h>

static pop_model *keepsake;
static char **model_files;

static pop_status tell_state(pop_sim *sim, pop_error *error) {
    double columns[256];
    uint64_t hash = 0;
    pop_status status = pop_sim_stats(sim, columns, error);
    if (!THEN(pop_sim_hash(sim, &hash, error)))
        pop_stats_write_row(told, pop_sim_model(sim), hash, columns);
    return status;
}

/* ---- Models ---- */

typedef struct {
    const char *name;
    pop_model *model; /**< NULL to open it in the trial */
    pop_setting settings[8];
    size_t setting_count;
} life;

static pop_status live_a_life(const void *given, pop_error *error) {
    const life *plan = given;
    pop_options options = {
        .threads = 1, .settings = plan->settings, .setting_count = plan->setting_count};
    pop_model *opened = NULL;
    pop_sim *sim = NULL, *copy = NULL;
    pop_snapshot *snapshot = NULL;
    pop_status status = plan->model ? POP_OK : pop_model_open(plan->name, NULL, &opened, error);
    const pop_model *model = opened ? opened : plan->model;
    THEN(pop_sim_create(model, &options, &sim, error));
    THEN(pop_sim_step(sim, 3, error));
    THEN(tell_state(sim, error));
    THEN(pop_sim_copy(sim, &copy, error));
    for (uint32_t i = 0; !status && pop_model_part(model, POP_ACTION_PART, i) != POP_NONE; i++)
        status = pop_sim_act(copy, i, error);
    THEN(pop_sim_step(copy, 2, error));
    THEN(pop_snapshot_create(copy, &snapshot, error));
    THEN(pop_snapshot_refresh(snapshot, NULL, error));
    THEN(tell_state(copy, error));
    THEN(pop_sim_reset(sim, 2, error));
    THEN(tell_state(sim, error));
    pop_snapshot_free(snapshot);
    pop_sim_free(copy);
    pop_sim_free(sim);
    pop_model_close(opened);
    return status;
}

static void try_life(const life *plan) {
    expect_clean_failures((allocation_job){.name = plan->name, .run = live_a_life, .given = plan});
}

/* Also with every other value of each switch and choice. */
static void try_lives(const pop_model *model, life plan) {
    try_life(&plan);
    const pop_model_def *def = pop_model_describe(model);
    pop_setting *varied = &plan.settings[plan.setting_count++];
    for (const pop_param_def *param = def->params; param < def->params + def->param_count; param++)
        for (int value = 0;
             (param->kind == POP_BOOL || param->kind == POP_CHOICE) && value <= param->max;
             value++) {
            *varied = (pop_setting){param->id, param->kind == POP_CHOICE ? param->choices[value]
                                               : value                   ? "true"
                                                                         : "false"};
            if (value != param->initial)
                try_life(&plan);
        }
}

static life shrunk(const pop_model *model, life plan) {
    static const pop_setting small[] = {{"num_agents", "70"},    {"grid_width", "20"},
                                        {"grid_height", "20"},   {"world_width", "120"},
                                        {"world_height", "120"}, {"initial_adults", "20"}};
    for (size_t i = 0; i < LENGTH_OF(small); i++)
        if (!pop_model_find_param(model, small[i].id, &(uint32_t){0}, NULL))
            plan.settings[plan.setting_count++] = small[i];
    return plan;
}

static void try_model(const char *name, bool is_shipped) {
    pop_model *model = model_shipped(name, POP_ISA_BEST);
    life plan = {.name = name, .model = is_shipped ? NULL : model};
    if (thorough)
        try_lives(model, plan);
    if (is_shipped)
        try_lives(model, shrunk(model, plan));
    pop_model_close(model);
}

TEST(every_model_is_built_stepped_and_copied) {
    for (size_t i = 0; !*model_files && pop_shipped_id(i); i++)
        try_model(pop_shipped_id(i), true);
    for (char **file = model_files; *file; file++)
        try_model(*file, false);
}

TEST(large_lanes_are_mapped) {
    life plan = {"predator_prey", NULL, {{"initial_sheep", "262000"}, {"grid_width", "600"}}, 2};
    expect_clean_failures(
        (allocation_job){.name = "mapped", .run = live_a_life, .given = &plan, .stride = 7});
}

/* ---- A device, whose driver is the stand-in of tests/driver ---- */

static pop_status step_on_device(const void *given, pop_error *error) {
    const life *plan = given;
    pop_options options = {.threads = 1,
                           .settings = plan->settings,
                           .setting_count = plan->setting_count,
                           .device = POP_DEVICE_GPU};
    pop_sim *sim = NULL;
    pop_status status = pop_sim_create(plan->model, &options, &sim, error);
    THEN(pop_sim_step(sim, 1, error));
    THEN(tell_state(sim, error));
    pop_sim_free(sim);
    return status;
}

static void forget_programs(void) {
    pop_scratch_remove("cache");
}

static void try_on_device(const char *name, allocation_job job) {
    pop_model *model = model_shipped(name, POP_ISA_BEST);
    life plan = shrunk(model, (life){.model = model});
    job.name = name;
    job.run = step_on_device;
    job.given = &plan;
    long launches = driver_launches;
    expect_clean_failures(job);
    assert_true(driver_launches > launches);
    pop_model_close(model);
}

TEST(models_run_on_a_device) {
    try_on_device("game_of_life", (allocation_job){.before = forget_programs});
    static const char *const names[] = {"sir",          "ants",          "boids",
                                        "contact_seir", "virus_network", "predator_prey"};
    for (size_t i = 0; i < LENGTH_OF(names); i++)
        try_on_device(names[i], (allocation_job){.stride = 3});
}

TEST(a_run_may_fill_the_largest_buffer_and_no_more) {
    life plan = {.model = model_shipped("sir", POP_ISA_BEST),
                 .settings = {{"grid_width", "1900"}},
                 .setting_count = 1};
    pop_error error;
    expect_ok(step_on_device(&plan, &error), &error);
    plan.settings[0].value = "2100";
    assert_int_equal(step_on_device(&plan, &error), POP_ENOMEM);
    expect_contains(error.message, "on \"Strict\", which gives a run at most 0.00391 GiB");
    pop_model_close(plan.model);
}

TEST(a_long_run_does_not_fill_the_queue) {
    pop_model *model = model_shipped("game_of_life", POP_ISA_BEST);
    pop_sim *sim = sim_build(model, (pop_options){.device = POP_DEVICE_GPU}, "grid_height=8");
    sim_step(sim, 20000);
    sim_close(sim);
}

/* ---- Readers, through scenarios ---- */

static pop_status tell_tables(pop_sim *sim, pop_error *error) {
    pop_graph graph = {pop_model_part(pop_sim_model(sim), POP_GRAPH_PART, 0)};
    pop_status status = pop_agents_write(told, sim, error);
    if (graph.part != POP_NONE)
        THEN(pop_graph_write(told, sim, graph, POP_GRAPHML, error));
    return THEN(tell_state(sim, error));
}

/* Keys and values in turn. */
typedef const char *const entries[13];

static pop_status run_scenario(const void *given, pop_error *error) {
    pop_scenario *scenario = NULL;
    pop_sim *sim = NULL;
    pop_plan plan = {.until = KEEPSAKE_TICK + 1};
    pop_status status = pop_scenario_create(&scenario, error);
    for (const char *const *entry = given; *entry; entry += 2)
        THEN(pop_scenario_add(scenario, entry[0], entry[1], error));
    THEN(pop_scenario_bind(scenario, keepsake, error));
    THEN(pop_scenario_read(scenario, error));
    if (!THEN(pop_scenario_build(scenario, &(pop_options){.threads = 1}, &sim, error))) {
        fputs(pop_scenario_report(scenario), told);
        pop_scenario_fill_plan(scenario, &plan);
        fputs(pop_grid_map(sim).projection ? pop_grid_map(sim).projection : "", told);
    }
    THEN(pop_sim_run(sim, &plan, NULL, error));
    THEN(tell_tables(sim, error));
    pop_sim_free(sim);
    pop_scenario_free(scenario);
    return status;
}

static void write_samples(void) {
    static const char *const files[][2] = {
        {"plain.txt", "1 2\n2 3\n3 4\n4 5\n5 6\n6 7\n7 1\n2 1\n3 3\n"},
        {"named.csv",
         "source;target;weight\n\"A a\";b;0,5\nb;c;1\nc;d;1\nd;e;1\ne;f;1\nf;g;1\nc;b;0\n"},
        {"people.csv", "id,group,age\nb,x,1\nc,y,2\nd,x,3\ne,x,4\nf,y,5\ng,y,6\nh,y,7\nA a,x,8\n"},
        {"dicts.txt", "a b {'weight': 0.5}\nc d {'weight': 1}\ne f {}\nf g {}\n"},
        {"net.graphml",
         "<?xml version='1.0'?><graphml xmlns='http://graphml.graphdrawing.org/xmlns'>"
         "<key id='g' for='node' attr.name='group' attr.type='string'><default>x</default></key>"
         "<key id='w' for='edge' attr.name='weight' attr.type='double'/>"
         "<graph edgedefault='undirected'><node id='a'><data key='g'>y</data></node><node id='b'/>"
         "<node id='c'/><node id='d'/><node id='e'/><node id='f'/><node id='g'/>"
         "<edge source='a' target='b'><data key='w'>0.25</data></edge></graph></graphml>"},
        {"net.gml",
         "graph [ node [ id 1 label \"a\" group \"x\" ] node [ id 2 label \"b\" ]\n"
         "node [ id 3 label \"c\" ] node [ id 4 label \"d\" ] node [ id 5 label \"e\" ]\n"
         "node [ id 6 label \"f\" ] edge [ source 1 target 2 weight 0.5 ] ]\n"},
        {"net.net", "*Vertices 7\n1 \"a\"\n2 \"b\"\n*Edges\n1 2 0.5\n3 4 1\n"},
        {"net.mtx", "%%MatrixMarket matrix coordinate real symmetric\n7 7 2\n2 1 0.5\n4 3 1\n"},
        {"contacts.txt", "t i j\n20 a b\n40 a b\n40 c d\n100 e f\n160 f g\n"},
        {"land.asc",
         "ncols 7\nnrows 5\nxllcorner 1\nyllcorner 2\ncellsize 10\nNODATA_value -9\n"
         "1 2 3 4 5 6 7\n1 2 -9 4 5 6 7\n1 2 3 4 5 6 7\n1 2 3 4 5 6 7\n1 2 3 4 5 6 7\n"},
        {"land.prj", "LOCAL_CS[]"},
        {"land.csv", "1,2,3,4,5,6,7\n1,2,3,4,5,6,7\n1,2,3,4,5,6,7\n1,2,3,4,5,6,7\n1,2,3,4,5,6,7\n"},
        {"glider.rle", "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"},
        {"mixing.csv", "0.5,0.25\n"},
        {"beta.csv", "date,beta\n2024-03-01,0.1\n2024-03-03,0.9\n"}};
    for (size_t i = 0; i < LENGTH_OF(files); i++)
        sample_write(files[i][0], files[i][1]);
    static const uint16_t wide[] = u"\uFEFFsource,target\nå,b\nc,d\ne,f\nf,g\n";
    sample_write_bytes("wide.csv", wide, sizeof wide - sizeof *wide);
    gzFile packed = gzopen("plain.gz", "w");
    gzputs(packed, files[0][1]);
    assert_int_equal(gzclose(packed), Z_OK);
}

static void try_scenario(const entries words) {
    expect_clean_failures((allocation_job){.name = words[1], .run = run_scenario, .given = words});
}

TEST(networks_are_read) {
    const char *const files[] = {"plain.txt",   "plain.gz", "wide.csv", "dicts.txt",
                                 "net.graphml", "net.gml",  "net.net",  "net.mtx"};
    for (size_t i = 0; i < LENGTH_OF(files); i++)
        try_scenario((entries){"network", files[i]});
    try_scenario((entries){"network", "named.csv", "repeats", "mean", "agent-table", "people.csv"});
}

TEST(other_data_is_read) {
    try_scenario((entries){"agent-table", "people.csv", "lane", "first=age"});
    try_scenario((entries){"contacts", "contacts.txt", "contacts-tick", "1m"});
    try_scenario((entries){"raster", "water=land.asc", "nodata", "water=0"});
    try_scenario((entries){"raster", "water=land.csv"});
    try_scenario((entries){"pattern", "glider.rle"});
    try_scenario((entries){"table", "mixing=mixing.csv", "series", "beta=beta.csv", "act",
                           "stir@ill > 2", "set", "directed=true@3", "stop", "tick > 6"});
}

/* ---- Writers ---- */

static size_t count_files(void) {
    glob_t found;
    glob("*", GLOB_PERIOD, NULL, &found);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static const char *const output = "./frame-000000.png";
static size_t file_count;

static void write_earlier_file(void) {
    sample_write(output, "earlier");
    file_count = count_files();
}

static bool file_is_new_or_untouched(pop_status status) {
    return (strcmp(tell_file(output), "earlier") == 0) == (status != POP_OK) &&
           count_files() == file_count;
}

typedef struct {
    const char *name;
    pop_status (*write)(pop_sim *sim, pop_error *error);
    bool to_file;
    pop_options options;
} writing;

static pop_status run_and_write(const void *given, pop_error *error) {
    const writing *job = given;
    pop_sim *sim = NULL;
    pop_status status = pop_sim_create(keepsake, &job->options, &sim, error);
    THEN(keepsake_run(sim, KEEPSAKE_TICK, error));
    THEN(job->write(sim, error));
    pop_sim_free(sim);
    return status;
}

static pop_status write_exports(pop_sim *sim, pop_error *error) {
    pop_lane water;
    pop_trace trace;
    pop_pinned pinned = {0};
    pop_chart *chart = NULL;
    pop_log_writer *writer = NULL;
    pop_log_store *store = NULL;
    pop_status status = pop_model_find_grid_lane(keepsake, "water", &water, error);
    THEN(pop_rows_write_header(told, keepsake, (pop_rows_form){true, true}, error));
    THEN(pop_rows_write(told, sim, (pop_rows_form){true, true}, error));
    THEN(pop_graph_write(told, sim, ties, POP_EDGE_CSV, error));
    THEN(pop_raster_write(told, sim, water, error));
    THEN(pop_history_write(told, sim, &(uint64_t){0}, error));
    THEN(pop_trace_start(told, sim, "Ann", &trace, error));
    THEN(pop_trace_write(told, sim, &trace, error));
    THEN(pop_sim_pin_lane(sim, water, &pinned, error));
    THEN(pop_sim_unshare(sim, error));
    THEN(pop_sim_write_lane(sim, water, pinned.values, pinned.count, error));
    if (!THEN(pop_log_writer_start(told, keepsake, &writer, error)))
        pop_sim_listen(sim, pop_log_write, writer);
    THEN(pop_sim_step(sim, 1, error));
    if (!THEN(pop_log_store_create(&store, error)))
        pop_sim_listen(sim, pop_log_keep, store);
    if (!THEN(pop_sim_step(sim, 1, error)))
        fprintf(told, "%zu",
                pop_log_store_rows(store, pop_model_part(keepsake, POP_LOG_PART, 0)).count);
    if (!THEN(pop_chart_create(keepsake, &chart, error))) {
        pop_chart_add(chart, 0, (double[]){1, 2, 3});
        pop_chart_write_svg(chart, told);
    }
    pop_chart_free(chart);
    pop_log_store_free(store);
    free(writer);
    pop_unpin(pinned.pin);
    return status;
}

static pop_status write_network(pop_sim *sim POP_UNUSED, pop_error *error) {
    pop_network *network = NULL;
    uint32_t components;
    pop_status status =
        pop_network_from_listed(keepsake_options(keepsake, GIVEN).network, &network, error);
    if (!THEN(pop_network_components(network, &components, error)))
        fprintf(told, "%u", components);
    THEN(pop_network_write(network, output, error));
    pop_network_free(network);
    return status;
}

static const pop_picture_options small_picture = {200, 120, true};

static pop_status write_picture(pop_sim *sim, pop_error *error) {
    return pop_sim_write_picture(sim, output, &small_picture, error);
}

static pop_status write_film(pop_sim *sim, pop_error *error) {
    pop_film *film = NULL;
    pop_film_options options = pop_film_options_default();
    options.picture = small_picture;
    pop_status status = pop_film_create(sim, ".", &options, &film, error);
    THEN(pop_film_add_frame(film, error));
    pop_film_free(film);
    return status;
}

static pop_status write_checkpoint(pop_sim *sim, pop_error *error) {
    return pop_sim_save(sim, output, error);
}

static pop_status resume_from_bytes(pop_sim *sim, pop_error *error) {
    void *bytes = NULL;
    size_t size;
    pop_checkpoint *checkpoint = NULL;
    pop_sim *resumed = NULL;
    pop_status status = pop_sim_save_bytes(sim, &bytes, &size, error);
    if (!status)
        fwrite(bytes, 1, size, told);
    THEN(pop_checkpoint_from_bytes(bytes, size, &checkpoint, error));
    THEN(pop_sim_resume(keepsake, checkpoint, &(pop_options){.threads = 1}, &resumed, error));
    THEN(keepsake_run(resumed, KEEPSAKE_TICK + 2, error));
    THEN(tell_tables(resumed, error));
    pop_sim_free(resumed);
    pop_checkpoint_free(checkpoint);
    pop_checkpoint_bytes_free(bytes);
    return status;
}

static void try_writing(writing job, keepsake_kind kind) {
    job.options = keepsake_options(keepsake, kind);
    expect_clean_failures((allocation_job){.name = job.name,
                                           .run = run_and_write,
                                           .given = &job,
                                           .before = job.to_file ? write_earlier_file : NULL,
                                           .after = job.to_file ? file_is_new_or_untouched : NULL});
}

/* Enough that the texts in memory have to grow. */
static pop_status write_much(pop_sim *sim, pop_error *error) {
    pop_status status = pop_agents_write(told, sim, error);
    return THEN(resume_from_bytes(sim, error));
}

TEST(results_are_exported) {
    writing much = {
        "much",
        write_much,
        false,
        {.threads = 1, .settings = &(pop_setting){"num_agents", "600"}, .setting_count = 1}};
    expect_clean_failures(
        (allocation_job){.name = much.name, .run = run_and_write, .given = &much});
    try_writing((writing){.name = "exports", .write = write_exports}, GIVEN);
    try_writing((writing){.name = "network", .write = write_network, .to_file = true}, GIVEN);
}

TEST(pictures_are_drawn) {
    try_writing((writing){.name = "picture", .write = write_picture, .to_file = true}, GIVEN);
    try_writing((writing){.name = "film", .write = write_film, .to_file = true}, GIVEN);
}

static pop_status draw_a_layout(const void *given, pop_error *error) {
    pop_sim *sim = NULL;
    pop_options options = {
        .threads = 1, .settings = &(pop_setting){"num_agents", "12"}, .setting_count = 1};
    pop_status status = pop_sim_create(given, &options, &sim, error);
    THEN(pop_sim_write_png(sim, told, &small_picture, error));
    pop_sim_free(sim);
    return status;
}

TEST(a_network_is_laid_out) {
    pop_model *model = model_shipped("virus_network", POP_ISA_BEST);
    expect_clean_failures((allocation_job){.name = "layout", .run = draw_a_layout, .given = model});
    pop_model_close(model);
}

TEST(checkpoints_are_saved_and_resumed) {
    try_writing((writing){.name = "save", .write = write_checkpoint, .to_file = true}, GIVEN);
    for (keepsake_kind kind = 0; kind < KEEPSAKE_KINDS; kind++)
        try_writing((writing){.name = "resume", .write = resume_from_bytes}, kind);
    try_scenario((entries){"resume", POP_SOURCE_DIR "/tests/fixtures/keepsake-v1-b.pop", "set",
                           "directed=false"});
}

static int set_up(void **state) {
    keepsake = model_from(&pop_model_export, POP_ISA_BEST);
    int failed = sample_folder_enter(state);
    if (failed)
        return failed;
    write_samples();
    char folder[PATH_MAX], cache[PATH_MAX + 8];
    snprintf(cache, sizeof cache, "%s/cache", getcwd(folder, sizeof folder));
    return setenv("XDG_CACHE_HOME", cache, true);
}

static int tear_down(void **state) {
    pop_model_close(keepsake);
    forget_programs();
    return sample_folder_leave(state);
}

int main(int argc, char **argv) {
    start_trials(argc, argv);
    model_files = argv + 1 + thorough;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(every_model_is_built_stepped_and_copied, end_trials),
        cmocka_unit_test_teardown(large_lanes_are_mapped, end_trials),
        cmocka_unit_test_teardown(models_run_on_a_device, end_trials),
        cmocka_unit_test(a_run_may_fill_the_largest_buffer_and_no_more),
        cmocka_unit_test(a_long_run_does_not_fill_the_queue),
        cmocka_unit_test_teardown(networks_are_read, end_trials),
        cmocka_unit_test_teardown(other_data_is_read, end_trials),
        cmocka_unit_test_teardown(results_are_exported, end_trials),
        cmocka_unit_test_teardown(pictures_are_drawn, end_trials),
        cmocka_unit_test_teardown(a_network_is_laid_out, end_trials),
        cmocka_unit_test_teardown(checkpoints_are_saved_and_resumed, end_trials)};
    if (*model_files)
        cmocka_set_test_filter("every_model_*");
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
