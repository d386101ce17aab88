/* A device's compiler sees no files of ours, so each header is written in where it is first
 * included, with #line to keep messages at the right places. */
#include "base/embedded.h"
#include "device/session.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_HEADERS = 128 };

typedef struct {
    FILE *out;
    const char *written[MOST_HEADERS];
    uint32_t count;
} assembly;

/* The text of the header that a line includes, if it is ours and is for devices too. */
static const char *included_text(const char *line, char *path, size_t size) {
    char name[128], close;
    line += strspn(line, " \t");
    if (*line != '#' || sscanf(line, "# include %*1[<\"]%127[^>\"\n]%c", name, &close) != 2)
        return NULL;
    bool is_public = strncmp(name, "populace/kernel", 15) == 0 || strcmp(name, "populace/model.h") == 0;
    snprintf(path, size, "%s/%s", is_public ? "include" : "src", name);
    return pop_embedded_text(path);
}

static void mark_line(FILE *out, uint32_t number, const char *path) {
    fprintf(out, "#line %u \"", number);
    for (; *path; path++)
        fprintf(out, *path == '"' || *path == '\\' ? "\\%c" : "%c", *path == '\n' ? ' ' : *path);
    fputs("\"\n", out);
}

static bool is_new(assembly *whole, const char *text) {
    for (uint32_t i = 0; i < whole->count; i++)
        if (whole->written[i] == text)
            return false;
    if (whole->count < MOST_HEADERS)
        whole->written[whole->count++] = text;
    return true;
}

static void write_file(assembly *whole, const char *path, const char *text) {
    mark_line(whole->out, 1, path);
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0)
        text += 3;
    for (uint32_t number = 1; *text; number++) {
        size_t length = strcspn(text, "\n");
        char header[160];
        const char *included = included_text(text, header, sizeof header);
        if (included && is_new(whole, included)) {
            write_file(whole, header, included);
            mark_line(whole->out, number + 1, path);
        } else {
            fprintf(whole->out, "%.*s\n", included ? 0 : (int)length, text);
        }
        text += length + (text[length] != '\0');
    }
}

char *pop_device_source(const pop_sim *sim, const char *file, const char *defines) {
    char *text = NULL, path[160];
    size_t length;
    assembly whole = {.out = open_memstream(&text, &length)};
    if (!whole.out)
        return NULL;
    fprintf(whole.out, "%s\n", defines);
    for (uint32_t part = 0; !*file && part < sim->part_count; part++)
        if (pop_sim_part(sim, part)->kind != POP_NO_PART && !pop_sim_part(sim, part)->hook)
            fprintf(whole.out, "#define POP_PART_%s %u\n", pop_sim_part(sim, part)->id, part);
    snprintf(path, sizeof path, "src/%s", file);
    write_file(&whole, "prelude", "#include <populace/kernel.h>\n");
    write_file(&whole, *file ? path : sim->device->file, *file ? pop_embedded_text(path) : sim->device->source);
    if (fclose(whole.out) == 0)
        return text;
    free(text);
    return NULL;
}
