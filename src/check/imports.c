#include "check/imports.h"

#include "base/error.h"
#include "io/load/build.h"

#include <errno.h>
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

static const char *map_file(const char *path, pop_error *error) {
    struct stat facts;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    void *image = file >= 0 && fstat(file, &facts) == 0
                      ? mmap(NULL, (size_t)facts.st_size, PROT_READ, MAP_PRIVATE, file, 0)
                      : MAP_FAILED;
    if (image == MAP_FAILED)
        pop_error_set(error, errno == ENOMEM ? POP_ENOMEM : POP_EIO,
                      "cannot read the built model: %s", strerror(errno));
    if (file >= 0)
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
    pop_error cause;
    pop_finding_doing(finding, "while it was built");
    pop_finding_compiling(finding);
    const char *image =
        pop_build_make(&recipe, &build, &cause) ? NULL : map_file(build.library, &cause);
    pop_build_release(&build);
    if (!image)
        return pop_finding_skip(finding, &cause);
    visit_undefined(image, visit, context);
    return true;
}
