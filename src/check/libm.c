/* Calls into the system's libraries whose results differ from one system to the next. They are
 * found among the undefined symbols of the built model. */
#include "check/checks.h"

#include "base/error.h"
#include "io/build.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* IEEE 754 fixes every bit of these. */
static const char exact[] = " ceil copysign fabs fdim floor fma fmax fmin fmod frexp ilogb ldexp "
                            "llrint llround logb lrint lround modf nan nearbyint nextafter "
                            "remainder remquo rint round roundeven scalbn sqrt trunc ";

static const char generators[] = " arc4random arc4random_uniform drand48 erand48 getrandom lrand48 "
                                 "mrand48 rand rand_r random srand srand48 srandom ";

static bool is_listed(const char *list, const char *name, size_t length) {
    char word[64];
    snprintf(word, sizeof word, " %.*s ", (int)length, name);
    return strstr(list, word);
}

static bool is_inexact_maths(void *libm, const char *name) {
    size_t length = strlen(name);
    void *function = dlsym(libm, name);
    Dl_info home;
    return function && dladdr(function, &home) && strstr(home.dli_fname, "/libm.") &&
           !is_listed(exact, name, length) &&
           !(strchr("fl", name[length - 1]) && is_listed(exact, name, length - 1));
}

static void list_calls(const char *image, void *libm, pop_error *maths, pop_error *chance) {
    const ElfW(Ehdr) *header = (const void *)image;
    const ElfW(Shdr) *sections = (const void *)(image + header->e_shoff);
    for (const ElfW(Shdr) *table = sections; table < sections + header->e_shnum; table++) {
        const ElfW(Sym) *symbols = (const void *)(image + table->sh_offset);
        for (size_t i = 1; table->sh_type == SHT_DYNSYM && i < table->sh_size / sizeof *symbols;
             i++) {
            const char *name = image + sections[table->sh_link].sh_offset + symbols[i].st_name;
            if (symbols[i].st_shndx != SHN_UNDEF || !*name)
                continue;
            pop_error *list = is_listed(generators, name, strlen(name)) ? chance
                              : is_inexact_maths(libm, name)            ? maths
                                                                        : NULL;
            if (list)
                pop_error_append(list, "%s%s", list->message[0] ? ", " : "", name);
        }
    }
}

static const char *map_file(const char *path) {
    struct stat facts;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NULL;
    void *image = fstat(file, &facts) == 0
                      ? mmap(NULL, (size_t)facts.st_size, PROT_READ, MAP_PRIVATE, file, 0)
                      : MAP_FAILED;
    close(file);
    return image == MAP_FAILED ? NULL : image;
}

void pop_check_libm(const pop_trial *trial, pop_finding *finding) {
    pop_recipe recipe = pop_recipe_of(trial->model, trial->options.model);
    pop_build build;
    pop_error cause = {.message = "the built model or libm cannot be read"}, maths = {0};
    pop_error chance = {0};
    pop_finding_doing(finding, "while it was built");
    const char *image = pop_build_make(&recipe, &build, &cause) ? NULL : map_file(build.library);
    pop_build_release(&build);
    void *libm = dlopen("libm.so.6", RTLD_NOW);
    if (!image || !libm) {
        pop_finding_set(finding, POP_SKIPPED, "%s", cause.message);
        return;
    }
    list_calls(image, libm, &maths, &chance);
    if (maths.message[0])
        pop_finding_set(finding, POP_FAILED,
                        "it calls %s%s%s, whose results differ between systems\nUse pop_exp, "
                        "pop_log, pop_pow, pop_sin, pop_cos or pop_tanh in place of libm.",
                        maths.message, chance.message[0] ? ", " : "", chance.message);
    else if (chance.message[0])
        pop_finding_set(finding, POP_FAILED,
                        "it calls %s, which the seed does not fix\nUse DRAWS in a kernel, and "
                        "pop_stream_named in serial code.",
                        chance.message);
    else
        pop_finding_set(finding, POP_PASSED, "it calls no maths that differs between systems");
}
