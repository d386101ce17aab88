/* Which kernels the compiler left scalar. Line numbers cannot tell the loops of one macro apart, so
 * each compiler is asked for the form of its remarks that names the function. */
#include "check/checks.h"

#include "base/error.h"
#include "io/load/build.h"

#include <stdio.h>
#include <string.h>

#define GCC_REMARKS "-fno-ipa-icf -fdump-tree-vect-optimized-missed=stderr"
/* clang files its reasons about a loop with a pragma under a pass with no name. */
#define CLANG_REMARKS                                          \
    "-fsave-optimization-record -foptimization-record-file=- " \
    "-foptimization-record-passes=loop-vectorize|transform-warning|^$"

typedef struct {
    bool scalar, has_switch;
    char reason[200];
} remarks;

static const char *after(const char *text, const char *mark) {
    const char *found = strstr(text, mark);
    return found ? found + strlen(mark) + strspn(found + strlen(mark), " ") : NULL;
}

static void keep_reason(remarks *found, const char *reason) {
    reason += *reason == '\'';
    int length = (int)strcspn(reason, ":'");
    length -= length && reason[length - 1] == '.';
    snprintf(found->reason, sizeof found->reason, "%.*s", length, reason);
}

static bool names_loop(const char *function, const char *kernel, const char *suffix) {
    return strncmp(function, kernel, strlen(kernel)) == 0 &&
           strncmp(function + strlen(kernel), suffix, strlen(suffix)) == 0;
}

/* gcc heads each function's remarks, and gives reasons and then a verdict for each loop, and ends
 * with the function's code. clang writes a record for each remark, which has its name, then its
 * function, and its reason last; that of a failure says nothing.
 * gcc also refuses a pair kernel's outer loop, so there a function passes if any loop does. */
static remarks read_remarks(const char *log, const pop_part *kernel) {
    bool pairs = kernel->kernel.pairs;
    /* gcc files the loops that lay out an AROUND at the kernel's line, and its rows' elsewhere. */
    bool stages_patches = kernel->kernel.around.lanes != 0;
    char own_line[16];
    snprintf(own_line, sizeof own_line, ":%d:1:", kernel->line);
    remarks found = {0};
    bool within = false, is_failure = false, reason_is_next = false;
    for (char line[512]; *log; log += strcspn(log, "\n"), log += *log != '\0') {
        snprintf(line, sizeof line, "%.*s", (int)strcspn(log, "\n"), log);
        const char *text;
        if ((text = after(line, ";; Function ")) || (text = after(line, "Function: "))) {
            if (found.scalar)
                break;
            within = names_loop(text, kernel->id, pairs ? "__pairs_" : "__block");
            found.scalar = within && is_failure;
        } else if ((text = after(line, "Name: "))) {
            is_failure = strcmp(text, "FailedRequestedVectorization") == 0;
        } else if (within && (strstr(line, "  switch (") || strstr(line, "contains a switch"))) {
            found.has_switch = true;
        } else if (within && !is_failure &&
                   (text = after(line, reason_is_next ? "String: " : "not vectorized: "))) {
            keep_reason(&found, text);
        } else if (within && pairs && strstr(line, "loop vectorized")) {
            within = found.scalar = false;
        } else if (within) {
            found.scalar |= strstr(line, "couldn't vectorize loop") &&
                            !(stages_patches && strstr(line, own_line));
        }
        reason_is_next = strstr(line, "'loop not vectorized: '");
    }
    return found;
}

static void report(const pop_model *model, const char *log, pop_finding *finding) {
    pop_error list = {0};
    uint32_t count = 0, scalar = 0;
    for (uint32_t part; (part = pop_model_part(model, POP_KERNEL_PART, count)) != POP_NONE;
         count++) {
        const pop_part *kernel = pop_model_describe(model)->parts[part];
        remarks found = read_remarks(log, kernel);
        scalar += found.scalar;
        if (found.scalar)
            pop_error_append(&list, "\n%s, line %d: %s", kernel->id, kernel->line,
                             found.has_switch  ? "it has a switch, or tests that became one"
                             : found.reason[0] ? found.reason
                                               : "the compiler gives no reason");
    }
    if (scalar)
        pop_finding_set(
            finding, POP_NOTED,
            "%u of %u kernels not vectorised, and so slower%s\n"
            "A switch or a loop stops it, and so may pop_of, pop_lookup or a walk on a "
            "graph.\nSuch a kernel is taken row by row, and may have nothing to mend.\n"
            "Use if and else for a switch, and guard what few turns reach with pop_rarely.",
            scalar, count, list.message);
    else if (strstr(log, "__block") || strstr(log, "__pairs_"))
        pop_finding_set(finding, POP_PASSED, "every kernel is vectorised");
    else
        pop_finding_set(finding, POP_SKIPPED, "this compiler does not say what it vectorised");
}

void pop_check_vectors(const pop_trial *trial, pop_finding *finding) {
    if (pop_model_part(trial->model, POP_KERNEL_PART, 0) == POP_NONE) {
        pop_finding_set(finding, POP_SKIPPED, "it has no kernels");
        return;
    }
    pop_recipe recipe = pop_recipe_of(trial->model, trial->options.model);
    recipe.gcc_flags = GCC_REMARKS;
    recipe.clang_flags = CLANG_REMARKS;
    recipe.afresh = true;
    pop_build build;
    pop_error cause;
    pop_finding_doing(finding, "while it was built");
    pop_finding_compiling(finding);
    if (pop_build_make(&recipe, &build, &cause))
        pop_finding_skip(finding, &cause);
    else
        report(trial->model, build.log, finding);
    pop_build_release(&build);
}
