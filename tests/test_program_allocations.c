/* The program when memory is short: a user's model, each command, checks and workers. Each must end
 * with its usual result, or with an error that says "memory". */
#include <populace/populace.h>

#include "engine/model.h"
#include "io/load/build.h"
#include "support/program_trials.h"
#include "support/sample_files.h"

#include <inttypes.h>

#define MODEL_TEXT                                                                           \
    "#include <populace/model.h>\n"                                                          \
    "#include \"rate.h\"\n"                                                                  \
    "POP_MODEL(own, \"Own\", \"\", AGENTS(person, 3), REAL(rate, \"Rate\", RATE, 0, 1));\n"  \
    "POP_POPULATION(person, PLAIN(i32, luck), VIEW(f32, glow));\n"                           \
    "POP_KERNEL(toss, person, DRAWS(coin)) { me.luck += pop_chance(draw.coin, p->rate); }\n" \
    "#ifdef POP_HOST\n"                                                                      \
    "POP_STEP { pop_run(sim, toss); }\n"                                                     \
    "POP_ACTION(bless, \"Bless\") { pop_set(sim, person_luck, 0, 7); }\n"                    \
    "POP_STATS(SCALAR(luck, \"Luck\")) { out->luck = pop_get(sim, person_luck, 0); }\n"      \
    "#endif\n"

/* Hundreds of trials cannot each wait for a compiler, so this one hands out an earlier build. */
#define STAND_IN                                                        \
    "#!/bin/sh\n"                                                       \
    "for word; do case $word in -o*) library=${word#-o};; esac; done\n" \
    "[ \"$library\" ] || exit 0\n"                                      \
    "echo \"model: $PWD/rate.h\" > \"${library%/*}/rule\"\n"            \
    "exec ln own.so \"$library\"\n"

#define NETWORK "virus_network --network ties.csv --agent-table people.csv "
#define STUDY "own.c --vary rate=0.2,0.8 --reps 2 --steps 3 --workers 1 "

static int make_inputs(void **state) {
    char cache[PATH_MAX + 16], here[PATH_MAX];
    sample_folder_enter(state);
    snprintf(cache, sizeof cache, "%s/cache", getcwd(here, sizeof here));
    setenv("XDG_CACHE_HOME", cache, 1);
    sample_write("own.c", MODEL_TEXT);
    sample_write("rate.h", "#define RATE 0.5\n");
    pop_build build;
    pop_error error;
    pop_recipe recipe = {.name = "own.c", .folder = here, .text = MODEL_TEXT};
    expect_ok(pop_build_make(&recipe, &build, &error), &error);
    assert_int_equal(link(build.library, "own.so"), 0);
    pop_build_release(&build);
    sample_write("compiler", STAND_IN);
    assert_int_equal(chmod("compiler", 0700), 0);
    setenv("CC", "./compiler", 1);

    sample_write("ties.csv", "source,target,weight\nann,bo,1\nbo,cy,2\n");
    sample_write("people.csv", "id,state\nann,infected\nbo,susceptible\ncy,susceptible\n");
    sample_write("timed.txt", "t i j\n20 1 2\n40 2 3\n");
    sample_write("rates.csv", "tick,rate\n0,0.1\n2,0.9\n");
    sample_write("land.asc", "ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2\n");
    sample_write("runs.csv", "run,luck.final\n1,2\n2,1\n");
    sample_write("fit.yaml", "model: own.c\nsteps: 3\nreps: 1\nvary: {rate: '0:1'}\n"
                             "search: {maximize: luck.final, budget: 2, batch: 2, confirm: 1}\n");
    start_program_trials();
    return 0;
}

/* Studies record this hash, so it must be right too. */
static int print_headers_hash(POP_UNUSED int argc, char **argv) {
    pop_model *model;
    pop_error error;
    pop_status status = pop_model_open(argv[1], NULL, &model, &error);
    if (status)
        fputs(status == POP_ENOMEM ? error.message : "another status", stderr);
    else
        printf("%" PRIx64 "\n", model->headers_hash);
    return status != POP_OK;
}

static void empty_cache(void) {
    pop_scratch_remove("cache");
}

TEST(loading_a_model) {
    expect_clean_ends((program_job){"own.c", print_headers_hash, .before = empty_cache});
    expect_clean_ends((program_job){"own.c", .main = print_headers_hash});
}

TEST(small_commands) {
    static const char *const commands[] = {"list --json", "run own.c --params --json",
                                           "new " OUT "flu"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        expect_clean_ends((program_job){.command = commands[i]});
    expect_clean_ends(
        (program_job){"bench own.c --steps 2 --reps 1 --phases --json", .prints_times = true});
    expect_clean_ends((program_job){.command = "compare own.c runs.csv --steps 3 --runs 2 --json"});
}

TEST(inspecting) {
    static const char *const commands[] = {"inspect ties.csv --agent-table people.csv --json",
                                           "inspect people.csv",
                                           "inspect timed.txt --as contacts",
                                           "inspect land.asc",
                                           "inspect rates.csv --json",
                                           "inspect saved.pop --model own.c"};
    expect_command("run own.c --steps 2 --save saved.pop");
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        expect_clean_ends((program_job){.command = commands[i]});
}

TEST(running) {
    expect_clean_ends((program_job){"run " NETWORK "--steps 2 --stats " OUT "s.csv --agents " OUT
                                    "a.csv --network-out " OUT "n.graphml --svg " OUT
                                    "c.svg --trace ann --chart --json",
                                    .prints_times = true});
}

#define FIRST_PART "run own.c --set rate=0.3 --set rate=0.6@1 --stats " OUT "s.csv "
#define SECOND_PART FIRST_PART "--steps 4 --resume saved.pop --save " OUT "again.pop --trace 0"

static void run_first_part(void) {
    expect_command(FIRST_PART "--steps 2 --save saved.pop");
}

TEST(resuming) {
    expect_clean_ends((program_job){SECOND_PART, .before = run_first_part, .mending = SECOND_PART});
}

TEST(checking) {
    expect_clean_ends((program_job){
        .command = "check own.c --steps 4 --json --only edits,reset,resume,sampling,views,seeds"});
    expect_clean_ends((program_job){.command = "check own.c --steps 4 --only threads"});
    expect_clean_ends((program_job){.command = "check own.c --steps 4 --only isas"});
    expect_clean_ends((program_job){.command = "check own.c --only libm,vectors"});
}

TEST(studying) {
    expect_clean_ends((program_job){"sweep " STUDY "--out " OUT "study",
                                    .mending = "sweep " STUDY "--retry --out " OUT "study"});
    expect_clean_ends((program_job){.command = "search fit.yaml --json --out " OUT "fit"});
    expect_command("sweep " STUDY "--out done");
    expect_clean_ends((program_job){.command = "merge done --out " OUT "all"});
    expect_clean_ends((program_job){.command = "row done 2"});
}

/* On one core, the processes of a command ask for memory in the same order each time. */
static void keep_to_one_core(void) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
}

int main(int argc, char **argv) {
    serve_if_worker(argc, argv);
    thorough = argc > 1 && strcmp(argv[1], "--thorough") == 0;
    if (argc > 2)
        cmocka_set_test_filter(argv[2]);
    keep_to_one_core();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loading_a_model), cmocka_unit_test(small_commands),
        cmocka_unit_test(inspecting),      cmocka_unit_test(running),
        cmocka_unit_test(resuming),        cmocka_unit_test(checking),
        cmocka_unit_test(studying)};
    return cmocka_run_group_tests(tests, make_inputs, sample_folder_leave);
}
