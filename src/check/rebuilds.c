/* The scenario on other builds of the same model. */
#include "check/checks.h"

#include "base/error.h"
#include "check/imports.h"
#include "engine/model.h"
#include "io/load/build.h"
#include "io/load/compiler.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A model that does not compile fails the check, and a compiler that does not work skips it. */
static bool rebuild(const pop_recipe *recipe, int dlopen_flags, const char *variation,
                    pop_model **model, pop_finding *finding) {
    pop_error cause;
    pop_finding_doing(finding, "while it was built %s", variation);
    pop_finding_compiling(finding);
    pop_status status = pop_model_load(recipe, dlopen_flags, model, &cause);
    if (status == POP_ENOMEM)
        return pop_finding_give_up(finding, &cause);
    return !status || pop_finding_set(finding, status == POP_EINPUT ? POP_FAILED : POP_SKIPPED,
                                      "it cannot be built %s: %s", variation, cause.message);
}

static bool open_for(const pop_trial *trial, pop_isa isa, const char *variation, pop_model **model,
                     pop_finding *finding) {
    const pop_model *own = trial->model;
    pop_model_options options = {isa, trial->options.model.compiler};
    if (own->library) {
        pop_recipe recipe = pop_recipe_of(own, options);
        return rebuild(&recipe, RTLD_LOCAL, variation, model, finding);
    }
    pop_error cause;
    pop_status status = own->source ? pop_model_open(own->def.id, &options, model, &cause)
                                    : pop_model_from_def(&own->def, isa, model, &cause);
    return !status || pop_finding_give_up(finding, &cause);
}

void pop_check_isas(const pop_trial *trial, pop_finding *finding) {
    pop_error tried = {0};
    for (pop_isa isa = POP_ISA_BASELINE; isa <= pop_isa_best(); isa++) {
        char variation[64];
        snprintf(variation, sizeof variation, "for %s", pop_isa_name(isa));
        pop_model *model;
        pop_trial_run run = {trial, finding, .expected = trial->hashes, .variation = variation,
                             .advice = "Look for code that tests the processor, or a float that "
                                       "does not fit the integer it is converted to."};
        if (!open_for(trial, isa, variation, &model, finding) ||
            !pop_trial_whole(&run, model, NULL))
            return;
        pop_error_append(&tried, "%s%s", tried.message[0] ? ", " : "", pop_isa_name(isa));
    }
    pop_finding_set(finding, POP_PASSED, "the same on %s", tried.message);
}

void pop_check_compilers(const pop_trial *trial, pop_finding *finding) {
    static const char *const compilers[] = {"gcc", "clang"};
    static const char *const variations[] = {"with gcc", "with clang"};
    char path[PATH_MAX];
    for (size_t i = 0; i < 2; i++)
        if (!pop_program_find(compilers[i], path)) {
            pop_finding_set(finding, POP_SKIPPED, "%s is not installed", compilers[i]);
            return;
        }
    for (size_t i = 0; i < 2; i++) {
        pop_recipe recipe = pop_recipe_of(
            trial->model, (pop_model_options){trial->options.model.isa, compilers[i]});
        pop_model *model;
        pop_trial_run run = {trial, finding, .expected = trial->hashes, .variation = variations[i],
                             .advice = "Compilers evaluate arguments in different orders. Give "
                                       "each pop_next a statement of its own."};
        if (!rebuild(&recipe, RTLD_LOCAL, variations[i], &model, finding) ||
            !pop_trial_whole(&run, model, NULL))
            return;
    }
    pop_finding_set(finding, POP_PASSED, "gcc and clang agree");
}

#define SANITIZE                                                \
    "-O1 -g -fno-omit-frame-pointer -fno-sanitize-recover=all " \
    "-fsanitize=address,undefined,float-cast-overflow "

/* The runtime arrives with the model, long after the process began, so it takes its options from
 * there. RTLD_DEEPBIND then gives the model the runtime's malloc. */
static const char runtime_options[] =
    "__attribute__((visibility(\"default\"))) const char *__asan_default_options(void) {"
    "return \"verify_asan_link_order=0:detect_leaks=0:print_legend=0\"; }";

/* clang keeps its runtime where the loader does not look. */
static char *path_to_runtime(const char *compiler) {
    bool is_clang;
    char *folder, *argument = NULL;
    if (pop_compiler_is_clang(compiler, &is_clang, NULL) || !is_clang ||
        pop_compiler_ask(compiler, "-print-runtime-dir", &folder, NULL))
        return NULL;
    int length = asprintf(&argument, "-Wl,-rpath,%.*s", (int)strcspn(folder, "\n"), folder);
    free(folder);
    return length < 0 ? NULL : argument;
}

/* libc keeps its own malloc, so a model that trades memory with it must keep that too. */
static void note_trade(void *trades, const char *name) {
    static const char traders[] = " __asprintf_chk __getdelim __vasprintf_chk asprintf getcwd "
                                  "getdelim getline open_memstream realpath scandir vasprintf ";
    *(bool *)trades |= pop_import_is_listed(traders, name, strlen(name));
}

static bool build_sanitized(const pop_trial *trial, pop_model **model, pop_finding *finding) {
    static const char variation[] = "with sanitizers";
    pop_recipe recipe = pop_recipe_of(trial->model, trial->options.model);
    if (dlsym(RTLD_DEFAULT, "__asan_init")) {
        /* This program has a runtime already, and there may be only one. */
        recipe.gcc_flags = SANITIZE "-nodefaultlibs";
        recipe.clang_flags = SANITIZE;
        return rebuild(&recipe, RTLD_LOCAL, variation, model, finding);
    }
    bool trades = false;
    if (!pop_imports_visit(trial, note_trade, &trades, finding))
        return false;
    char *argument = path_to_runtime(recipe.options.compiler);
    recipe.gcc_flags = SANITIZE;
    recipe.clang_flags = SANITIZE "-shared-libsan";
    recipe.last_argument = argument;
    recipe.prelude = runtime_options;
    finding->crash_skips = true;
    bool built = rebuild(&recipe, trades ? RTLD_LOCAL : RTLD_DEEPBIND, variation, model, finding);
    finding->crash_skips = false;
    free(argument);
    return built;
}

void pop_check_sanitizers(const pop_trial *trial, pop_finding *finding) {
    pop_model *model;
    pop_trial_run run = {trial, finding, .observe = pop_trial_sample};
    if (!build_sanitized(trial, &model, finding))
        return;
    if (pop_trial_whole(&run, model, NULL))
        pop_finding_set(finding, POP_PASSED, "AddressSanitizer and UBSan found nothing");
}
