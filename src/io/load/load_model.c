/* Loads a built model into this process. */
#include "base/embedded.h"
#include "base/error.h"
#include "engine/model.h"
#include "io/load/build.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A model calls the engine, whose symbols are private if the host loaded it so, as Python does. */
static void share_engine(void) {
    Dl_info engine;
    void *handle = dladdr(pop_embedded_files, &engine) && engine.dli_fname
                       ? dlopen(engine.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL)
                       : NULL;
    if (handle)
        dlclose(handle);
}

static pop_status explain_load_failure(const char *name, pop_error *error) {
    static const char undefined[] = "undefined symbol: ";
    bool lacks_memory = errno == ENOMEM;
    const char *reason = dlerror();
    if (lacks_memory || !reason)
        return pop_error_no_memory(error);
    const char *symbol = strstr(reason, undefined);
    if (!symbol)
        return pop_error_set(error, POP_EIO, "cannot load %s: %s", name, reason);
    symbol += strlen(undefined);
    if (strncmp(symbol, "pop_", 4) == 0)
        return pop_error_set(error, POP_EIO,
                             "cannot load %s: this program does not export %s; link it with "
                             "libpopulace.so, or with -rdynamic and the whole of libpopulace.a",
                             name, symbol);
    return pop_error_set(error, POP_EINPUT,
                         "%s: %s is declared but never defined; a model is one file, and the "
                         "headers that it includes",
                         name, symbol);
}

static pop_status open_library(const pop_recipe *recipe, int flags, void **library,
                               uint64_t *headers_hash, pop_error *error) {
    pop_build build;
    pop_status status = pop_build_make(recipe, &build, error);
    if (!status && recipe->vet)
        status = recipe->vet(recipe->vet_context, recipe, build.headers_hash, error);
    bool was_cached = !status && !build.log;
    share_engine();
    errno = 0;
    if (!status && !(*library = dlopen(build.library, RTLD_NOW | flags)))
        status = explain_load_failure(recipe->name, error);
    *headers_hash = build.headers_hash;
    pop_build_release(&build);
    if (status != POP_EIO || !was_cached)
        return status;
    /* The file was damaged, or another process has just cleared it away. */
    pop_recipe again = *recipe;
    again.afresh = true;
    return open_library(&again, flags, library, headers_hash, error);
}

pop_status pop_model_load(const pop_recipe *recipe, int dlopen_flags, pop_model **model,
                          pop_error *error) {
    *model = NULL;
    void *library = NULL;
    uint64_t headers_hash = 0;
    pop_error cause;
    pop_isa isa = recipe->options.isa;
    pop_status status = pop_isa_choose(&isa, error);
    if (status || (status = open_library(recipe, dlopen_flags, &library, &headers_hash, error)))
        return status;
    const pop_model_def *def = dlsym(library, "pop_model_export");
    status = def ? pop_model_from_def(def, isa, model, &cause)
                 : pop_error_set(&cause, POP_EINPUT,
                                 "there is no POP_MODEL; \"populace new\" writes a model to start "
                                 "from");
    if (!*model) {
        dlclose(library);
        return pop_error_set(error, status, "%s: %s", recipe->name, cause.message);
    }
    (*model)->library = library;
    (*model)->headers_hash = headers_hash;
    return pop_model_keep_source(model, recipe->text, recipe->name, recipe->folder, error);
}

pop_recipe pop_recipe_of(const pop_model *model, pop_model_options options) {
    return (pop_recipe){
        .name = model->file, .folder = model->folder, .text = model->source, .options = options};
}
