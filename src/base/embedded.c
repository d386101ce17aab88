#include "base/embedded.h"

#include <string.h>

const char *pop_embedded_text(const char *path) {
    const pop_embedded_file *file = pop_embedded_files;
    while (file->path && strcmp(file->path, path) != 0)
        file++;
    return file->text;
}
