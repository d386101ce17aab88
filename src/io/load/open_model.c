
#include "base/error.h"

#include "engine/model.h"
#include "io/files/text_file.h"
#include "io/load/build.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

pop_status pop_model_open_file(pop_recipe recipe, pop_model **model, pop_error *error) {
    const char *path = recipe.name;
    char *text, parent[PATH_MAX], folder[PATH_MAX];
    size_t size;
    pop_status status = pop_text_file_read(path, &text, &size, error);
    if (status)
        return status;
    snprintf(parent, sizeof parent, "%s", path);
    recipe.folder = realpath(dirname(parent), folder);
    recipe.text = text;
    status = pop_model_load(&recipe, RTLD_LOCAL, model, error);
    free(text);
    return status;
}

bool pop_names_model_file(const char *name) {
    const char *extension = strrchr(name, '.');
    return extension && strcmp(extension, ".c") == 0;
}

pop_status pop_model_open(const char *name, const pop_model_options *options, pop_model **model,
                          pop_error *error) {
    *model = NULL;
    if (pop_names_model_file(name))
        return pop_model_open_file(
            (pop_recipe){.name = name, .options = options ? *options : (pop_model_options){0}},
            model, error);
    pop_status status =
        pop_model_open_shipped(name, options ? options->isa : POP_ISA_BEST, model, error);
    char file[PATH_MAX];
    snprintf(file, sizeof file, "%s.c", name);
    if (status && access(file, R_OK) == 0)
        pop_error_set(error, status, "there is no model \"%s\"; did you mean \"%s\"?", name, file);
    else if (status && strpbrk(name, "./"))
        pop_error_set(error, status,
                      "there is no model \"%s\"; the name of a model's file ends in .c", name);
    return status;
}
