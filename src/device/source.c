/* A device's compiler sees no files, so each header is written in where it is included, with #line
 * to keep messages at the right places. The text then also names the program in the cache. */
#include "base/embedded.h"
#include "base/memory_file.h"
#include "device/session.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { MOST_HEADERS = 512 };

typedef struct {
    FILE *out;
    uint64_t written[MOST_HEADERS]; /**< hashes of the headers that need not be written again */
    uint32_t count;
    bool out_of_memory;
} assembly;

static void write_file(assembly *whole, const char *path, const char *folder, const char *text);

static void mark_line(FILE *out, uint32_t number, const char *path) {
    fprintf(out, "#line %u \"", number);
    for (; *path; path++)
        fprintf(out, *path == '"' || *path == '\\' ? "\\%c" : "%c", *path == '\n' ? ' ' : *path);
    fputs("\"\n", out);
}

/* A header is left out while it is itself being written and, if `once`, ever after. */
static void write_header(assembly *whole, const char *path, const char *folder, const char *text,
                         bool once) {
    uint64_t hash = XXH3_64bits(text, strlen(text));
    uint32_t place = 0;
    while (place < whole->count && whole->written[place] != hash)
        place++;
    if (place < whole->count || place == MOST_HEADERS)
        return;
    whole->written[whole->count++] = hash;
    write_file(whole, path, folder, text);
    whole->written[place] = once ? hash : 0;
}

static bool write_our_header(assembly *whole, const char *name) {
    bool is_public =
        strncmp(name, "populace/kernel", 15) == 0 || strcmp(name, "populace/model.h") == 0;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", is_public ? "include" : "src", name);
    const char *text = pop_embedded_text(path);
    if (text)
        write_header(whole, path, NULL, text, true);
    return text != NULL;
}

static bool write_models_header(assembly *whole, const char *folder, const char *name) {
    char path[PATH_MAX], *text = NULL;
    size_t size = 0;
    snprintf(path, sizeof path, "%s/%s", *name == '/' ? "" : folder, name);
    errno = 0;
    FILE *file = fopen(path, "re");
    bool has_text = file && getdelim(&text, &size, '\0', file) > 0;
    whole->out_of_memory |= !has_text && errno == ENOMEM;
    if (!file)
        return false;
    if (has_text) {
        *strrchr(path, '/') = '\0';
        write_header(whole, name, path, text, strstr(text, "pragma once") != NULL);
    }
    free(text);
    fclose(file);
    return true;
}

/* A device has no system headers. They are left out, so that serial code may include them anywhere.
 */
static bool write_included(assembly *whole, const char *folder, const char *line) {
    char open[2], name[256];
    line += strspn(line, " \t");
    if (*line != '#' || sscanf(line, "# include %1[<\"]%255[^>\"\n]", open, name) != 2)
        return false;
    return (folder && *open == '"' && write_models_header(whole, folder, name)) ||
           write_our_header(whole, name) || *open == '<';
}

static void write_file(assembly *whole, const char *path, const char *folder, const char *text) {
    mark_line(whole->out, 1, path);
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0)
        text += 3;
    for (uint32_t number = 1; *text; number++) {
        size_t length = strcspn(text, "\n");
        if (write_included(whole, folder, text))
            mark_line(whole->out, number + 1, path);
        else
            fprintf(whole->out, "%.*s\n", (int)length, text);
        text += length + (text[length] != '\0');
    }
}

char *pop_device_source(const pop_sim *sim, const char *file, const char *defines) {
    const pop_device *device = sim->device;
    char *text = NULL;
    size_t length;
    assembly whole = {.out = pop_memory_file_open(&text, &length)};
    if (!whole.out)
        return NULL;
    fprintf(whole.out, "%s\n", defines);
    write_our_header(&whole, "populace/kernel.h");
    if (*file) {
        write_our_header(&whole, file);
    } else {
        for (uint32_t part = 0; part < sim->part_count; part++) {
            const pop_part *named = pop_sim_part(sim, part);
            if (named->kind == POP_NO_PART || named->hook)
                continue;
            /* A driver may have a macro for each built-in function, such as mix or step. A part
             * with no name of its own bears that of our macro. */
            if (strncmp(named->id, "POP_", 4) != 0)
                fprintf(whole.out, "#undef %s\n", named->id);
            fprintf(whole.out, "#define POP_PART_%s %u\n", named->id, part);
        }
        write_file(&whole, device->file, device->folder, device->source);
    }
    if (fclose(whole.out) == 0 && !whole.out_of_memory)
        return text;
    free(text);
    return NULL;
}
