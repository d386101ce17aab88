#include "base/embedded.h"

#include <string.h>

const char *pop_embedded_find(const pop_embedded_file *files, const char *path) {
    const pop_embedded_file *file = files;
    while (file->path && strcmp(file->path, path) != 0)
        file++;
    return file->text;
}

const char *pop_embedded_text(const char *path) {
    return pop_embedded_find(pop_embedded_files, path);
}
