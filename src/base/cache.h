/* The folder where built models are kept. Whatever is in it gets loaded and run, so it is used only
 * if it is the user's own and nobody else may write there. */
#ifndef POP_BASE_CACHE_H
#define POP_BASE_CACHE_H

#include <populace/error.h>

#include <limits.h>
#include <stdbool.h>

enum { POP_CACHE_BYTES = 64 << 20 };

/** Short enough for any of our files' names to follow. */
typedef struct {
    char path[PATH_MAX - 256];
} pop_folder;

/** Makes or finds $XDG_CACHE_HOME/populace or ~/.cache/populace. False if it cannot be used. */
bool pop_cache_find(pop_folder *cache);

/** Makes an empty private folder in `cache` or, if that is NULL, among the temporary files. */
pop_status pop_scratch_make(const pop_folder *cache, pop_folder *scratch, pop_error *error);

/** Removes it with all that it holds. */
void pop_scratch_remove(const char *path);

/** Writes `folder`/`name` from two pieces, making the folders that `name` passes through. */
pop_status pop_scratch_write(const pop_folder *folder, const char *name, const char *head,
                             const char *text, pop_error *error);

/** Moves a finished file into the cache, where it appears whole or not at all. */
bool pop_cache_adopt(const pop_folder *cache, const char *name, const pop_folder *scratch,
                     const char *scratch_name);

/** Removes the files used longest ago, down to POP_CACHE_BYTES, and what killed builds left. */
void pop_cache_trim(const pop_folder *cache);

#endif
