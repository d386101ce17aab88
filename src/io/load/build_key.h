/* The names of a build's files in the cache (see build.h). */
#ifndef POP_IO_BUILD_KEY_H
#define POP_IO_BUILD_KEY_H

#include "io/load/build.h"
#include "io/load/compiler.h"

#include <time.h>

typedef struct {
    char text[48];
} pop_cache_name;

/** The name of the list of local headers. It starts no program. `flags` is all that the command
 *  line may hold beside the recipe's own. */
pop_cache_name pop_key_of_recipe(const pop_recipe *recipe, const pop_command *compiler,
                                 const char *flags);

/** The name of the library. `headers` has a path on each line. Fails if one cannot be read or,
 *  unless `since` is NULL, has changed since then. */
bool pop_key_of_library(pop_cache_name list, const char *headers, const struct timespec *since,
                        pop_cache_name *library);

/** Rewrites the compiler's rule for make as such a list, without the files under `scratch`. */
void pop_headers_from_rule(char *rule, const char *scratch);

#endif
