/* Compiling, caching and loading a model's file. */
#include "support/sample_files.h"
#include "support/testing.h"

#include "base/cache.h"
#include "io/load/compiler.h"

#include <populace/populace.h>

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const char flu[] = "#include <populace/model.h>\n"
                          "\n"
                          "POP_MODEL(flu, \"Flu\", \"A test.\", AGENTS(person, 300),\n"
                          "          CHANCE(gamma, \"Recovery\", 0.1));\n"
                          "POP_STATES(health, (SICK, \"#E43748\"), (WELL, \"#808080\"));\n"
                          "POP_POPULATION(person, PLAIN(health, state),\n"
                          "               PLAIN(f32, load));\n"
                          "POP_KERNEL(progress, person, DRAWS(recover)) {\n"
                          "    me.load = me.load * 0.5f;\n"
                          "    if (pop_chance(draw.recover, p->gamma))\n"
                          "        me.state = WELL;\n"
                          "}\n"
                          "POP_STEP {\n"
                          "    pop_run(sim, progress);\n"
                          "}\n";

/* Its title comes from a header or a definition, and so shows which build was loaded. */
static const char titled[] = "#include <math.h>\n"
                             "#include <populace/model.h>\n"
                             "#ifndef TITLE\n"
                             "#include \"my $title #1.h\"\n"
                             "#endif\n"
                             "POP_MODEL(titled, TITLE, \"A test.\", GLOBAL(f64, x));\n"
                             "POP_STEP { g->x = cbrt(g->x + 1); }\n";

static void set_path(const char *variable, const char *name) {
    char here[PATH_MAX], path[2 * PATH_MAX];
    assert_non_null(getcwd(here, sizeof here));
    snprintf(path, sizeof path, "%s/%s", here, name);
    setenv(variable, path, 1);
}

static int enter(void **state) {
    int failure = sample_folder_enter(state);
    set_path("XDG_CACHE_HOME", "the cache");
    return failure;
}

static size_t count_files(const char *pattern) {
    glob_t found;
    size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

static void expect_title(const char *path, const char *compiler, const char *title) {
    pop_error error;
    pop_model *model;
    expect_ok(pop_model_open(path, &(pop_model_options){.compiler = compiler}, &model, &error),
              &error);
    assert_string_equal(pop_model_describe(model)->title, title);
    pop_model_close(model);
}

static const char *refusal(const char *path, const char *compiler, pop_status status) {
    static pop_error error;
    pop_model *model;
    assert_int_equal(
        pop_model_open(path, &(pop_model_options){.compiler = compiler}, &model, &error), status);
    assert_null(model);
    return error.message;
}

static void write_changed(const char *path, const char *from, const char *to) {
    char text[2 * sizeof flu];
    const char *at = strstr(flu, from);
    assert_non_null(at);
    snprintf(text, sizeof text, "%.*s%s%s", (int)(at - flu), flu, to, at + strlen(from));
    sample_write(path, text);
}

static uint64_t hash_after_steps(const char *name, char **source) {
    pop_error error;
    pop_model *model;
    pop_sim *sim;
    pop_options options = pop_options_default();
    uint64_t hash;
    expect_ok(pop_model_open(name, NULL, &model, &error), &error);
    expect_ok(pop_sim_create(model, &options, &sim, &error), &error);
    expect_ok(pop_sim_step(sim, 50, &error), &error);
    expect_ok(pop_sim_hash(sim, &hash, &error), &error);
    *source = strdup(pop_model_source(model));
    pop_sim_free(sim);
    pop_model_close(model);
    return hash;
}

TEST(a_shipped_model_s_file_gives_the_built_in_result) {
    char *built_in, *loaded;
    assert_int_equal(hash_after_steps("virus_network", &built_in),
                     hash_after_steps(POP_SOURCE_DIR "/models/virus_network.c", &loaded));
    assert_string_equal(built_in, loaded);
    free(built_in);
    free(loaded);
}

/* A compiler that leaves a mark each time that it runs. */
static void write_counting_compiler(const char *more) {
    char text[256];
    snprintf(text, sizeof text, "#!/bin/sh\n: > ran\nexec cc %s \"$@\"\n", more);
    sample_write("my cc", text);
    assert_int_equal(chmod("my cc", 0700), 0);
}

static bool compiler_ran(void) {
    return unlink("ran") == 0;
}

TEST(the_compiler_runs_only_when_something_changed) {
    write_counting_compiler("");
    assert_int_equal(mkdir("my models", 0700), 0);
    sample_write("my models/a.c", titled);
    sample_write("my models/my $title #1.h", "#include \"../inner.h\"\n");
    static const struct {
        const char *title;
        bool compiles;
    } edits[] = {{"One", true}, {"One", false}, {"Two", true}, {"One", false}};
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
        char header[64];
        snprintf(header, sizeof header, "#define TITLE \"%s\"\n", edits[i].title);
        sample_write("inner.h", header);
        expect_title("my models/a.c", "./my cc", edits[i].title);
        assert_int_equal(compiler_ran(), edits[i].compiles);
    }
    write_counting_compiler("-DTITLE='\"Upgraded\"'");
    expect_title("my models/a.c", "./my cc", "Upgraded");
    sample_write("my models/a.c", flu);
    expect_title("my models/a.c", "./my cc", "Flu");
    assert_int_equal(count_files("the cache/populace/*build*"), 0);
}

TEST(a_header_edited_during_the_build_is_not_cached_under_its_new_text) {
    sample_write("a.c", titled);
    sample_write("my $title #1.h", "#define TITLE \"Old\"\n");
    sample_write("my cc", "#!/bin/sh\ncc \"$@\" || exit\n[ \"$1\" = --version ] ||\n"
                          "echo '#define TITLE \"New\"' > 'my $title #1.h'\n");
    assert_int_equal(chmod("my cc", 0700), 0);
    expect_title("a.c", "./my cc", "Old");
    expect_title("a.c", "./my cc", "New");
}

TEST(cc_may_hold_arguments) {
    sample_write("a.c", titled);
    setenv("CC", " cc  -DTITLE=\"Given\"", 1);
    expect_title("a.c", NULL, "Given");
    setenv("CC", "no-such-cc -O1", 1);
    expect_contains(refusal("a.c", NULL, POP_EIO), "cannot find the C compiler \"no-such-cc -O1\"");
    unsetenv("CC");
    expect_contains(refusal("a.c", "cc --no-such-flag", POP_EIO), "no-such-flag");
}

TEST(names_and_files_as_people_make_them) {
    static const char name[] = "-o \"x\" \\ $(y); caf\xc3\xa9.c";
    char text[2 * sizeof flu] = "\xef\xbb\xbf", *end = text + 3;
    for (const char *c = flu; *c; c++)
        end += sprintf(end, *c == '\n' ? "\r%c" : "%c", *c);
    sample_write(name, text);
    expect_title(name, NULL, "Flu");
    write_changed(name, "WELL;", "WEL;");
    expect_contains(refusal(name, NULL, POP_EINPUT), "-o \"x\" \\ $(y); caf\xc3\xa9.c:11:");
}

TEST(the_cache_is_private_or_not_used) {
    struct stat folder;
    sample_write("flu.c", flu);
    expect_title("flu.c", NULL, "Flu");
    assert_int_equal(stat("the cache/populace", &folder), 0);
    assert_int_equal(folder.st_mode & 0777, 0700);

    write_counting_compiler("");
    assert_int_equal(mkdir("temporary", 0700), 0);
    set_path("TMPDIR", "temporary");
    assert_int_equal(chmod("the cache/populace", 0777), 0);
    expect_title("flu.c", "./my cc", "Flu");
    assert_int_equal(count_files("the cache/populace/*.so"), 1);
    set_path("XDG_CACHE_HOME", "flu.c/not a folder");
    expect_title("flu.c", "./my cc", "Flu");
    assert_int_equal(count_files("temporary/*"), 0);
    unsetenv("TMPDIR");
}

TEST(a_damaged_library_is_built_again) {
    sample_write("flu.c", flu);
    expect_title("flu.c", NULL, "Flu");
    glob_t found;
    assert_int_equal(glob("the cache/populace/*.so", 0, NULL, &found), 0);
    sample_write(found.gl_pathv[0], "");
    globfree(&found);
    expect_title("flu.c", NULL, "Flu");
}

static void make_aged(const char *path, off_t size, time_t age) {
    int file = open(path, size ? O_WRONLY | O_CREAT : O_RDONLY, 0600);
    struct timespec then[2] = {{time(NULL) - age, 0}, {time(NULL) - age, 0}};
    assert_true(file >= 0 && (!size || ftruncate(file, size) == 0) && futimens(file, then) == 0);
    close(file);
}

TEST(old_files_and_killed_builds_are_cleared_away) {
    pop_folder cache;
    assert_true(pop_cache_find(&cache));
    make_aged("the cache/populace/older.so", (off_t)POP_CACHE_BYTES / 4 * 3, 2000);
    make_aged("the cache/populace/newer.so", (off_t)POP_CACHE_BYTES / 4 * 3, 1000);
    assert_int_equal(mkdir("the cache/populace/populace-build-killed", 0700), 0);
    assert_int_equal(mkdir("the cache/populace/populace-build-active", 0700), 0);
    sample_write("the cache/populace/populace-build-killed/model.so", "half");
    make_aged("the cache/populace/populace-build-killed", 0, 86400);
    sample_write("flu.c", flu);
    expect_title("flu.c", NULL, "Flu");
    assert_int_equal(count_files("the cache/populace/older.so"), 0);
    assert_int_equal(count_files("the cache/populace/newer.so"), 1);
    assert_int_equal(count_files("the cache/populace/*killed"), 0);
    assert_int_equal(count_files("the cache/populace/*active"), 1);
}

TEST(processes_may_build_one_model_at_once) {
    enum { PROCESSES = 4 };
    sample_write("flu.c", flu);
    for (int i = 0; i < PROCESSES; i++) {
        pop_model *model;
        if (fork() == 0)
            _exit((int)pop_model_open("flu.c", NULL, &model, NULL));
    }
    for (int i = 0, status; i < PROCESSES; i++) {
        assert_true(wait(&status) > 0);
        assert_int_equal(status, 0);
    }
    assert_int_equal(count_files("the cache/populace/*"), 2);
}

static void expect_mistakes_explained(const char *compiler) {
    static const struct {
        const char *from, *to, *place, *says;
    } mistakes[] = {
        {"me.state", "me.stat", "flu.c:11:", "did you mean 'state'"},
        {"draw.recover", "draw.recovr", "flu.c:10:", "did you mean 'recover'"},
        {"p->gamma", "p->gama", "flu.c:10:", "did you mean 'gamma'"},
        {"CHANCE", "CHANSE", "flu.c:4:", "did you mean \"CHANCE\""},
        {"PLAIN(f32", "PLAINE(f32", "flu.c:7:", "did you mean \"PLAIN\""},
        {"DRAWS", "DRAW", "flu.c:8:", "did you mean \"DRAWS\""},
        {"f32", "float", "flu.c:6:", "a lane's type is u8"},
        {"progress, person", "progress, persn", "flu.c:8:", "did you mean 'person'"},
        {"0.5f", "0.3", "flu.c:9:", "write 0.3f"},
        {"me.load * 0.5f", "pop_of(person_load, 0)", "flu.c:9:", "declare person_load DUAL"},
        {"me.load * 0.5f", "0; int me = 1", "flu.c:9:", "give a variable another name"},
        {"me.load * 0.5f", "pop_who(person, slot)", "flu.c:9:", "a REF lane takes"},
        {"me.load * 0.5f", "pop_who(person, (POP_REF(wolf))0)", "flu.c:9:", "a REF lane takes"},
        {"0.5f;", "0.5f", "flu.c:9:", "expected ';'"},
        {"POP_MODEL(flu, \"Flu\", \"A test.\", AGENTS(person, 300),\n ", "//\n//",
         "flu.c:", "POP_MODEL(id"},
        {"#include <populace/model.h>", "", "flu.c:1:", "#include <populace/model.h>"},
        {"\n\n", "\n#include \"absent.h\"\n", "flu.c:2:", "absent.h"}};
    char path[PATH_MAX];
    if (!pop_program_find(compiler, path))
        skip();
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        write_changed("flu.c", mistakes[i].from, mistakes[i].to);
        const char *message = refusal("flu.c", compiler, POP_EINPUT);
        expect_contains(message, mistakes[i].says);
        if (strstr(message, mistakes[i].place) != message || strstr(message, "__") ||
            strlen(message) > 400)
            fail_msg("not a short message about %s: %s", mistakes[i].place, message);
    }
}

TEST(mistakes_are_explained_under_gcc) {
    expect_mistakes_explained("gcc");
}

TEST(mistakes_are_explained_under_clang) {
    expect_mistakes_explained("clang");
}

TEST(files_that_are_no_model_are_refused) {
    expect_contains(refusal("absent.c", NULL, POP_EINPUT), "absent.c");
    sample_write("empty.c", "");
    expect_contains(refusal("empty.c", NULL, POP_EINPUT), "empty.c: there is no POP_MODEL");
    expect_contains(refusal("empty", NULL, POP_EINPUT), "did you mean \"empty.c\"");
    expect_contains(refusal("flu.cpp", NULL, POP_EINPUT), "ends in .c");
    write_changed("flu.c", "pop_run(sim, progress);", "void helper(void); helper();");
    expect_contains(refusal("flu.c", NULL, POP_EINPUT), "helper is declared but never defined");
    write_changed("flu.c", "\n\n", "\n#undef POP_ABI_VERSION\n#define POP_ABI_VERSION 999\n");
    expect_contains(refusal("flu.c", NULL, POP_EINPUT), "999");
}

/* As a language binding does it: the library's symbols are private to whoever loaded it. */
TEST(a_host_may_load_the_shared_library_itself) {
    sample_write("flu.c", flu);
    sample_write("host.c", "#include <dlfcn.h>\n"
                           "int main(int argc, char **argv) {\n"
                           "    void *engine = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL), *model;\n"
                           "    int (*open)(const char *, void *, void **, void *) =\n"
                           "        engine ? dlsym(engine, \"pop_model_open\") : 0;\n"
                           "    return open ? open(\"flu.c\", 0, &model, 0) : 9;\n"
                           "}\n");
#ifdef POP_SHARED_LIBRARY
    const char *const lines[] = {"cc host.c -o host -ldl", "./host"};
    for (size_t i = 0; i < 2; i++) {
        pop_command command = {0};
        pop_error error;
        char *output;
        bool succeeded;
        pop_command_add_words(&command, lines[i]);
        if (i == 1)
            pop_command_add(&command, "%s", POP_SHARED_LIBRARY);
        expect_ok(pop_command_run(&command, &output, &succeeded, &error), &error);
        assert_true(succeeded);
        free(output);
    }
#else
    skip();
#endif
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter, sample_folder_leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_shipped_model_s_file_gives_the_built_in_result),
        IN_FOLDER(the_compiler_runs_only_when_something_changed),
        IN_FOLDER(a_header_edited_during_the_build_is_not_cached_under_its_new_text),
        IN_FOLDER(cc_may_hold_arguments),
        IN_FOLDER(names_and_files_as_people_make_them),
        IN_FOLDER(the_cache_is_private_or_not_used),
        IN_FOLDER(a_damaged_library_is_built_again),
        IN_FOLDER(old_files_and_killed_builds_are_cleared_away),
        IN_FOLDER(processes_may_build_one_model_at_once),
        IN_FOLDER(mistakes_are_explained_under_gcc),
        IN_FOLDER(mistakes_are_explained_under_clang),
        IN_FOLDER(files_that_are_no_model_are_refused),
        IN_FOLDER(a_host_may_load_the_shared_library_itself)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
