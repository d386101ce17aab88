#ifndef POP_BASE_FOLDERS_H
#define POP_BASE_FOLDERS_H

#include <stddef.h>
#include <sys/stat.h>

/** Makes each folder of `path` that ends at a slash after `from`, and leaves `path` as it was. A
 *  failure shows on first use. */
static inline void pop_make_parents(char *path, size_t from, mode_t mode) {
    for (size_t at = from + 1; path[from] && path[at]; at++)
        if (path[at] == '/') {
            path[at] = '\0';
            mkdir(path, mode);
            path[at] = '/';
        }
}

#endif
