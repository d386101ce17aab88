/* Reading a checkpoint into memory, and what can be told of it without its model. */
#include "io/checkpoint/checkpoint.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

pop_status pop_checkpoint_refuse(const pop_checkpoint *checkpoint, pop_error *error,
                                 const char *format, ...) {
    pop_error cause;
    va_list values;
    va_start(values, format);
    pop_error_vset(&cause, POP_EINPUT, format, values);
    va_end(values);
    return pop_error_set(error, POP_EINPUT, "%s is not a sound checkpoint: %s", checkpoint->name,
                         cause.message);
}

const pop_held *pop_checkpoint_held(const pop_checkpoint *checkpoint, uint32_t width,
                                    const char *name, ...) {
    pop_error formatted;
    va_list values;
    va_start(values, name);
    pop_error_vset(&formatted, POP_OK, name, values);
    va_end(values);
    const pop_archive_entry *entry = pop_archive_find(&checkpoint->archive, formatted.message);
    return entry && entry->width == width ? &checkpoint->held[entry - checkpoint->archive.entries]
                                          : NULL;
}

bool *pop_held_truths(const pop_held *held, size_t count) {
    uint8_t *values = pop_held_values(held, count), all = 0;
    for (size_t i = 0; values && i < count; i++)
        all |= values[i];
    return all <= 1 ? (bool *)values : NULL;
}

static pop_status index_texts(pop_checkpoint *self, pop_held *held, size_t bytes,
                              pop_error *error) {
    char *text = held->values.data;
    held->count = 0;
    for (size_t i = 0; i < bytes; i++)
        held->count += !text[i];
    pop_status status =
        pop_buffer_reserve(&self->heap, &held->texts, (held->count + 1) * sizeof text, error);
    for (size_t i = 0; i < held->count && !status; i++, text += strlen(text) + 1)
        pop_held_texts(held)[i] = text;
    return status;
}

/* What does not depend on the model is unpacked once, and shared by all that resume. */
static pop_status hold_arrays(pop_checkpoint *self, pop_error *error) {
    if (!(self->held = calloc(self->archive.entry_count, sizeof *self->held)))
        return pop_error_no_memory(error);
    pop_unpacker unpacker = {.threads = 1};
    pop_status status = POP_OK;
    for (size_t i = 0; i < self->archive.entry_count && !status; i++) {
        const pop_archive_entry *entry = &self->archive.entries[i];
        bool is_text = strncmp(entry->name, "text/", 5) == 0;
        size_t bytes = entry->count * entry->width;
        if ((!is_text && strncmp(entry->name, "held/", 5) != 0) ||
            (status = pop_buffer_reserve(&self->heap, &self->held[i].values, bytes + 1, error)))
            continue;
        self->held[i].count = entry->count;
        status = pop_archive_unpack(&unpacker, entry, self->held[i].values.data);
        if (status == POP_ENOMEM)
            pop_error_no_memory(error);
        else if (status)
            pop_checkpoint_refuse(self, error, "%s does not unpack", entry->name);
        else if (is_text)
            status = index_texts(self, &self->held[i], bytes, error);
    }
    pop_unpacker_free(&unpacker);
    return status;
}

/* A declaration is three texts: a noun, an id and a type. A table's lanes follow it. */
static pop_status describe_tables(pop_checkpoint *self, const pop_held *declarations,
                                  pop_error *error) {
    size_t count = declarations->count / 3;
    if (pop_buffer_reserve(&self->heap, &self->tables, POP_MAX_PARTS * sizeof(pop_saved_table),
                           error) ||
        pop_buffer_reserve(&self->heap, &self->lanes, (count + 1) * sizeof(char *), error))
        return POP_ENOMEM;
    pop_saved_table *tables = self->tables.data;
    const char **lanes = (const char **)self->lanes.data;
    self->info.tables = tables;
    for (char **texts = pop_held_texts(declarations); count--; texts += 3) {
        if (strcmp(texts[0], "lane") == 0 && self->info.table_count && strchr(texts[1], '.')) {
            *lanes++ = strchr(texts[1], '.') + 1;
            tables[self->info.table_count - 1].lane_count++;
        } else if (strcmp(texts[0], "parameter") != 0 && strcmp(texts[0], "global") != 0) {
            const uint64_t *size = pop_held_values(
                pop_checkpoint_held(self, 8, "held/table/%s", texts[1]), POP_SAVED_SIZE_COUNT);
            if (!size || size[POP_SAVED_LIVING] > POP_MAX_ROWS ||
                self->info.table_count == POP_MAX_PARTS)
                return pop_checkpoint_refuse(self, error, "%s has no possible size", texts[1]);
            tables[self->info.table_count++] =
                (pop_saved_table){texts[1], texts[0], (uint32_t)size[POP_SAVED_LIVING], 0, lanes};
        }
    }
    return POP_OK;
}

static pop_status describe(pop_checkpoint *self, size_t size, pop_error *error) {
    enum { MOST_DECLARATIONS = 1 << 14 };
    const pop_held *model = pop_checkpoint_held(self, 1, "text/model");
    const pop_held *params = pop_checkpoint_held(self, 1, "text/parameters");
    const pop_held *declarations = pop_checkpoint_held(self, 1, "text/declarations");
    const uint64_t *run =
        pop_held_values(pop_checkpoint_held(self, 8, "held/run"), POP_SAVED_RUN_COUNT);
    if (!pop_held_values(model, 1) || !run || run[POP_SAVED_TICK] > INT64_MAX || !params ||
        params->count > 2 * (size_t)POP_MAX_PARAMS || !declarations ||
        declarations->count > 3 * (size_t)MOST_DECLARATIONS)
        return pop_checkpoint_refuse(self, error, "it does not say what was saved");
    if (pop_buffer_reserve(&self->heap, &self->params, POP_MAX_PARAMS * sizeof(pop_setting), error))
        return POP_ENOMEM;
    pop_setting *settings = self->params.data;
    self->info = (pop_checkpoint_info){.version = self->archive.version,
                                       .model = pop_held_texts(model)[0],
                                       .tick = run[POP_SAVED_TICK],
                                       .seed = run[POP_SAVED_SEED],
                                       .file_bytes = size,
                                       .state_bytes = self->archive.array_bytes,
                                       .param_count = (uint32_t)params->count / 2,
                                       .params = settings};
    for (size_t i = 0; i < self->info.param_count; i++)
        settings[i] =
            (pop_setting){pop_held_texts(params)[2 * i], pop_held_texts(params)[2 * i + 1]};
    return describe_tables(self, declarations, error);
}

static pop_status start(const char *name, pop_checkpoint **self, pop_error *error) {
    *self = calloc(1, sizeof **self);
    return *self && ((*self)->name = strdup(name)) ? POP_OK : pop_error_no_memory(error);
}

/* Takes the outcome of getting `size` bytes into the checkpoint's `file`. */
static pop_status finish(pop_checkpoint **result, size_t size, pop_status status,
                         pop_error *error) {
    pop_checkpoint *self = *result;
    if (status ||
        (status = pop_archive_open(self->name, self->file.data, size, POP_CHECKPOINT_VERSION,
                                   &self->archive, error)) ||
        (status = hold_arrays(self, error)) || (status = describe(self, size, error))) {
        pop_checkpoint_free(self);
        *result = NULL;
    }
    return status;
}

pop_status pop_checkpoint_from_bytes(const void *bytes, size_t size, pop_checkpoint **result,
                                     pop_error *error) {
    pop_status status = start("the saved state", result, error);
    if (!status && size &&
        !(status = pop_buffer_reserve(&(*result)->heap, &(*result)->file, size, error)))
        memcpy((*result)->file.data, bytes, size);
    return finish(result, size, status, error);
}

/* Stops early in a file that is no checkpoint, however long. */
static pop_status read_file(pop_checkpoint *self, int file, size_t *size, pop_error *error) {
    struct stat facts;
    size_t expected =
        fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) ? (size_t)facts.st_size : 0;
    while (*size < POP_ARCHIVE_MAGIC_BYTES || pop_archive_recognise(self->file.data, *size)) {
        size_t wanted = !*size ? 64 : *size <= expected ? expected + 1 : 2 * *size;
        if (*size == self->file.bytes &&
            pop_buffer_reserve(&self->heap, &self->file, wanted, error))
            return POP_ENOMEM;
        ssize_t got = read(file, (char *)self->file.data + *size, self->file.bytes - *size);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return pop_error_set(error, errno == EISDIR ? POP_EINPUT : POP_EIO,
                                 "cannot read %s: %s", self->name, strerror(errno));
        *size += got > 0 ? (size_t)got : 0;
    }
    return POP_OK;
}

pop_status pop_checkpoint_read(const char *path, pop_checkpoint **result, pop_error *error) {
    *result = NULL;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (file < 0)
        return pop_error_set(error, POP_EINPUT, "cannot read %s: %s", path, strerror(errno));
    size_t size = 0;
    pop_status status = start(path, result, error);
    if (!status)
        status = read_file(*result, file, &size, error);
    close(file);
    return finish(result, size, status, error);
}

bool pop_checkpoint_recognise(const char *path) {
    struct stat facts;
    FILE *file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    char head[POP_ARCHIVE_MAGIC_BYTES];
    size_t size = fread(head, 1, sizeof head, file);
    fclose(file);
    return pop_archive_recognise(head, size);
}

void pop_checkpoint_free(pop_checkpoint *self) {
    if (!self)
        return;
    for (size_t i = 0; self->held && i < self->archive.entry_count; i++) {
        pop_buffer_free(&self->heap, &self->held[i].values);
        pop_buffer_free(&self->heap, &self->held[i].texts);
    }
    pop_buffer buffers[] = {self->file, self->params, self->tables, self->lanes};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++)
        pop_buffer_free(&self->heap, &buffers[i]);
    free(self->held);
    free(self->archive.entries);
    free(self->name);
    free(self);
}

const pop_checkpoint_info *pop_checkpoint_describe(const pop_checkpoint *checkpoint) {
    return &checkpoint->info;
}
