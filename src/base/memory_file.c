#include "base/memory_file.h"

#include "base/bytes.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    char **text;
    size_t *size, capacity;
    bool failed;
} memory_file;

static ssize_t append(void *context, const char *data, size_t size) {
    memory_file *file = context;
    pop_bytes bytes = {*file->text, *file->size, file->capacity};
    char *end = pop_bytes_extend(&bytes, size + 1);
    if (!end) {
        file->failed = true;
        return 0;
    }
    memcpy(end, data, size);
    end[size] = '\0';
    *file->text = bytes.data;
    *file->size += size;
    file->capacity = bytes.capacity;
    return (ssize_t)size;
}

static int finish(void *context) {
    append(context, "", 0);
    bool failed = ((memory_file *)context)->failed;
    free(context);
    return failed ? EOF : 0;
}

FILE *pop_memory_file_open(char **text, size_t *size) {
    *text = NULL;
    *size = 0;
    memory_file *context = malloc(sizeof *context);
    if (!context)
        return NULL;
    *context = (memory_file){.text = text, .size = size};
    FILE *file =
        fopencookie(context, "w", (cookie_io_functions_t){.write = append, .close = finish});
    if (!file)
        free(context);
    return file;
}
