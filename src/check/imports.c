#include "check/imports.h"

#include "io/load/build.h"

#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

bool pop_import_is_listed(const char *list, const char *name, size_t length) {
    char word[64];
    snprintf(word, sizeof word, " %.*s ", (int)length, name);
    return strstr(list, word);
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

static void visit_undefined(const char *image, pop_import_visitor *visit, void *context) {
    const ElfW(Ehdr) *header = (const void *)image;
    const ElfW(Shdr) *sections = (const void *)(image + header->e_shoff);
    for (const ElfW(Shdr) *table = sections; table < sections + header->e_shnum; table++) {
        if (table->sh_type != SHT_DYNSYM)
            continue;
        const ElfW(Sym) *symbols = (const void *)(image + table->sh_offset);
        const char *names = image + sections[table->sh_link].sh_offset;
        for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++)
            if (symbols[i].st_shndx == SHN_UNDEF && names[symbols[i].st_name])
                visit(context, names + symbols[i].st_name);
    }
}

bool pop_imports_visit(const pop_trial *trial, pop_import_visitor *visit, void *context,
                       pop_finding *finding) {
    pop_recipe recipe = pop_recipe_of(trial->model, trial->options.model);
    pop_build build;
    pop_error cause = {.message = "the built model cannot be read"};
    pop_finding_doing(finding, "while it was built");
    pop_finding_compiling(finding);
    const char *image = pop_build_make(&recipe, &build, &cause) ? NULL : map_file(build.library);
    pop_build_release(&build);
    if (!image)
        return pop_finding_set(finding, POP_SKIPPED, "%s", cause.message);
    visit_undefined(image, visit, context);
    return true;
}
