/* The models that are built in. */
#include "base/embedded.h"
#include "base/error.h"
#include "base/isa.h"
#include "engine/model.h"

#include <stdio.h>
#include <string.h>

#include "shipped_models.h"

#define DECLARE(id) POP_DECLARE_VARIANTS(pop_model_def, pop_shipped_##id);
#define NAME(id) #id,
#define CHOOSE(id) POP_CHOOSE_VARIANT(pop_shipped_##id, isa),

POP_SHIPPED_MODELS(DECLARE)
static const char *const ids[] = {POP_SHIPPED_MODELS(NAME)};
enum { COUNT = sizeof ids / sizeof *ids };

const char *pop_shipped_id(size_t index) {
    return index < COUNT ? ids[index] : NULL;
}

pop_status pop_model_open_shipped(const char *id, pop_isa isa, pop_model **model,
                                  pop_error *error) {
    if (pop_isa_choose(&isa, error))
        return POP_EINPUT;
    const pop_model_def *defs[] = {POP_SHIPPED_MODELS(CHOOSE)};
    size_t index = 0;
    while (index < COUNT && strcmp(id, ids[index]) != 0)
        index++;
    if (index == COUNT) {
        pop_error_set(error, POP_EINPUT, "there is no model \"%s\"", id);
        pop_error_suggest(error, id, ids, COUNT);
        return POP_EINPUT;
    }
    char path[128];
    snprintf(path, sizeof path, "models/%s.c", id);
    pop_status status = pop_model_from_def(defs[index], isa, model, error);
    return status ? status
                  : pop_model_keep_source(model, pop_embedded_text(path), path, NULL, error);
}
