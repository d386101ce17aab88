#include "base/embedded.h"
#include "base/error.h"
#include "base/isa.h"
#include "engine/model.h"
#include "io/build.h"
#include "io/text_file.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "shipped_models.h"

#define DECLARE(id) POP_DECLARE_VARIANTS(pop_model_def, pop_shipped_##id);
#define NAME(id) #id,
#define CHOOSE(id) POP_CHOOSE_VARIANT(pop_shipped_##id, isa),

POP_SHIPPED_MODELS(DECLARE)
static const char *const shipped_ids[] = {POP_SHIPPED_MODELS(NAME)};
enum { SHIPPED_COUNT = sizeof shipped_ids / sizeof *shipped_ids };

const char *pop_shipped_id(size_t index) {
    return index < SHIPPED_COUNT ? shipped_ids[index] : NULL;
}

static pop_status open_shipped(size_t index, pop_isa isa, pop_model **model, pop_error *error) {
    const pop_model_def *defs[] = {POP_SHIPPED_MODELS(CHOOSE)};
    char path[128];
    snprintf(path, sizeof path, "models/%s.c", shipped_ids[index]);
    pop_recipe recipe = {.name = path, .text = pop_embedded_text(path)};
    pop_status status = pop_model_from_def(defs[index], isa, model, error);
    return status ? status : pop_model_keep_source(model, &recipe, error);
}

static pop_status open_file(const char *path, pop_model_options options, pop_model **model,
                            pop_error *error) {
    char *text, parent[PATH_MAX], folder[PATH_MAX];
    size_t size;
    pop_status status = pop_text_file_read(path, &text, &size, error);
    if (status)
        return status;
    snprintf(parent, sizeof parent, "%s", path);
    pop_recipe recipe = {.name = path,
                         .folder = realpath(dirname(parent), folder),
                         .text = text,
                         .options = options};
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
        return open_file(name, options ? *options : (pop_model_options){0}, model, error);
    pop_isa isa = options ? options->isa : POP_ISA_BEST;
    if (pop_isa_choose(&isa, error))
        return POP_EINPUT;
    for (size_t index = 0; index < SHIPPED_COUNT; index++)
        if (strcmp(name, shipped_ids[index]) == 0)
            return open_shipped(index, isa, model, error);
    pop_error_set(error, POP_EINPUT, "there is no model \"%s\"", name);
    char file[PATH_MAX];
    snprintf(file, sizeof file, "%s.c", name);
    if (access(file, R_OK) == 0)
        pop_error_append(error, "; did you mean \"%s\"?", file);
    else if (strpbrk(name, "./"))
        pop_error_append(error, "; the name of a model's file ends in .c");
    else
        pop_error_suggest(error, name, shipped_ids, SHIPPED_COUNT);
    return POP_EINPUT;
}
