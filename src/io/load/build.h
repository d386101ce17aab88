/* Compiles a model's text into a shared library, or finds it in the cache.
 *
 * Which local headers a model includes is known only once it is compiled, so a look-up has two
 * steps. A first key covers all else, and names a list of those headers. A second key adds their
 * present contents, and names the library. No file changes once it has its name, so there are no
 * locks. */
#ifndef POP_IO_BUILD_H
#define POP_IO_BUILD_H

#include "base/cache.h"

#include <populace/populace.h>

typedef struct pop_recipe {
    const char *name;   /**< what messages call the file */
    const char *folder; /**< absolute: where its #include "..." looks, or NULL */
    const char *text;
    pop_model_options options;           /**< POP_ISA_BEST builds for this very processor */
    const char *gcc_flags, *clang_flags; /**< between blanks, after the usual ones; or NULL */
    const char *last_argument;           /**< one more, which may hold blanks; or NULL */
    const char *prelude;                 /**< code to go before the text, or NULL */
    bool afresh;                         /**< compile even if the cache has it */
    /** May refuse a build before it is loaded, and so before any of it has run. May be NULL. */
    pop_status (*vet)(const void *context, const struct pop_recipe *recipe, uint64_t headers_hash,
                      pop_error *error);
    const void *vet_context;
} pop_recipe;

typedef struct {
    char library[PATH_MAX];
    char *log;             /**< what the compiler printed, or NULL if it was not run */
    uint64_t headers_hash; /**< of the contents of the user's own headers */
    pop_folder scratch;    /**< private */
} pop_build;

/** A mistake in the text is POP_EINPUT. Release `build` even if this fails. */
pop_status pop_build_make(const pop_recipe *recipe, pop_build *build, pop_error *error);

/** The library's file may go with it, though a loaded library stays. */
void pop_build_release(pop_build *build);

/** The recipe that gives `model` again, which must have a source. */
pop_recipe pop_recipe_of(const pop_model *model, pop_model_options options);

/** Whether pop_model_open takes `name` for a file. (open_model.c) */
bool pop_names_model_file(const char *name);

/** Reads the file `recipe.name`, which gives the text and the folder, and loads it. (open_model.c)
 */
pop_status pop_model_open_file(pop_recipe recipe, pop_model **model, pop_error *error);

/** Builds and loads. `dlopen_flags` are beside RTLD_NOW. (load_model.c) */
pop_status pop_model_load(const pop_recipe *recipe, int dlopen_flags, pop_model **model,
                          pop_error *error);

#endif
