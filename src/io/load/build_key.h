/* The names of a build's files in the cache (see build.h). */
#ifndef POP_IO_BUILD_KEY_H
#define POP_IO_BUILD_KEY_H

#include "io/load/build.h"
#include "io/load/compiler.h"

#include <sys/stat.h>

typedef struct {
    char text[48];
} pop_cache_name;

/** The name of the list of local headers. It starts no program. `flags` is all that the command
 *  line may hold beside the recipe's own. */
pop_cache_name pop_key_of_recipe(const pop_recipe *recipe, const pop_command *compiler,
                                 const char *flags);

/** The name of the library. `headers` has a path on each line. */
pop_cache_name pop_key_of_library(pop_cache_name list, const char *headers, uint64_t headers_hash);

/** Hashes the contents of such a list's files, and gives the latest pop_changed_at among them. */
pop_status pop_headers_hash(const char *headers, uint64_t *hash, int64_t *changed_at,
                            pop_error *error);

/** In nanoseconds. */
static inline int64_t pop_changed_at(const struct stat *file) {
    return file->st_ctim.tv_sec * INT64_C(1000000000) + file->st_ctim.tv_nsec;
}

/** Rewrites the compiler's rule for make as such a list, without the files under `scratch`. */
void pop_headers_from_rule(char *rule, const char *scratch);

#endif
