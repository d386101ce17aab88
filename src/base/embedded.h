/* Files of the source tree that are built into the library (cmake/embed.cmake). */
#ifndef POP_BASE_EMBEDDED_H
#define POP_BASE_EMBEDDED_H

#include <stddef.h>

typedef struct {
    const char *path; /**< from the root of the tree */
    const char *text;
} pop_embedded_file;

/** Ends with a NULL path. */
extern const pop_embedded_file pop_embedded_files[];

/** NULL if there is no such file. */
const char *pop_embedded_text(const char *path);

/** The same in another such list. */
const char *pop_embedded_find(const pop_embedded_file *files, const char *path);

#endif
