/* Calls into the system's libraries whose results differ from one system to the next. */
#include "check/checks.h"

#include "base/error.h"
#include "check/imports.h"

#include <dlfcn.h>
#include <string.h>

/* IEEE 754 fixes every bit of these. */
static const char exact[] = " ceil copysign fabs fdim floor fma fmax fmin fmod frexp ilogb ldexp "
                            "llrint llround logb lrint lround modf nan nearbyint nextafter "
                            "remainder remquo rint round roundeven scalbn sqrt trunc ";

static const char generators[] = " arc4random arc4random_uniform drand48 erand48 getrandom lrand48 "
                                 "mrand48 rand rand_r random srand srand48 srandom ";

static bool is_inexact_maths(void *libm, const char *name) {
    size_t length = strlen(name);
    void *function = dlsym(libm, name);
    Dl_info home;
    return function && dladdr(function, &home) && strstr(home.dli_fname, "/libm.") &&
           !pop_import_is_listed(exact, name, length) &&
           !(strchr("fl", name[length - 1]) && pop_import_is_listed(exact, name, length - 1));
}

typedef struct {
    void *libm;
    pop_error maths, chance; /**< their messages list the names */
} calls;

static void sort_call(void *context, const char *name) {
    calls *found = context;
    pop_error *list = pop_import_is_listed(generators, name, strlen(name)) ? &found->chance
                      : is_inexact_maths(found->libm, name)                ? &found->maths
                                                                           : NULL;
    if (list)
        pop_error_append(list, "%s%s", list->message[0] ? ", " : "", name);
}

void pop_check_libm(const pop_trial *trial, pop_finding *finding) {
    calls found = {.libm = dlopen("libm.so.6", RTLD_NOW)};
    if (!pop_imports_visit(trial, sort_call, &found, finding))
        return;
    const char *maths = found.maths.message, *chance = found.chance.message;
    if (maths[0])
        pop_finding_set(finding, POP_FAILED,
                        "it calls %s%s%s, whose results differ between systems\nUse pop_exp, "
                        "pop_log, pop_pow, pop_sin, pop_cos or pop_tanh in place of libm.",
                        maths, chance[0] ? ", " : "", chance);
    else if (chance[0])
        pop_finding_set(finding, POP_FAILED,
                        "it calls %s, which the seed does not fix\nUse DRAWS in a kernel, and "
                        "pop_stream_named in serial code.",
                        chance);
    else
        pop_finding_set(finding, POP_PASSED, "it calls no maths that differs between systems");
}
