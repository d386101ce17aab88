#include "base/error.h"
#include "base/isa.h"
#include "engine/model.h"
#include "io/embedded.h"

#include <stdio.h>
#include <string.h>

#include "shipped_models.h"

#define DECLARE(id) POP_DECLARE_VARIANTS(pop_model_def, pop_shipped_##id);
#define NAME(id) #id,
#define CHOOSE(id) POP_CHOOSE_VARIANT(pop_shipped_##id, isa),

POP_SHIPPED_MODELS(DECLARE)
static const char *const shipped_ids[] = {POP_SHIPPED_MODELS(NAME)};
enum { SHIPPED_COUNT = sizeof shipped_ids / sizeof *shipped_ids };

const char *pop_embedded_text(const char *path) {
    const pop_embedded_file *file = pop_embedded_files;
    while (file->path && strcmp(file->path, path) != 0)
        file++;
    return file->text;
}

const char *pop_shipped_id(size_t index) {
    return index < SHIPPED_COUNT ? shipped_ids[index] : NULL;
}

static pop_status open_shipped(size_t index, pop_isa isa, pop_model **model, pop_error *error) {
    const pop_model_def *defs[] = {POP_SHIPPED_MODELS(CHOOSE)};
    pop_status status = pop_model_from_def(defs[index], isa, model, error);
    char path[128];
    snprintf(path, sizeof path, "models/%s.c", shipped_ids[index]);
    if (!status && !((*model)->source = strdup(pop_embedded_text(path)))) {
        pop_model_close(*model);
        *model = NULL;
        return pop_error_no_memory(error);
    }
    return status;
}

pop_status pop_model_open(const char *name, const pop_model_options *options, pop_model **model,
                          pop_error *error) {
    *model = NULL;
    pop_isa isa = options ? options->isa : POP_ISA_BEST;
    if (pop_isa_choose(&isa, error))
        return POP_EINPUT;
    for (size_t index = 0; index < SHIPPED_COUNT; index++)
        if (strcmp(name, shipped_ids[index]) == 0)
            return open_shipped(index, isa, model, error);
    pop_error_set(error, POP_EINPUT, "there is no model \"%s\"", name);
    pop_error_suggest(error, name, shipped_ids, SHIPPED_COUNT);
    return POP_EINPUT;
}
