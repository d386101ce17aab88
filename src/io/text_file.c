#include "io/text_file.h"

#include "base/error.h"

#include <errno.h>
#include <iconv.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char *bytes;
    size_t size;
} contents;

typedef struct {
    const char *bytes;
    size_t size;
    const char *meaning;
} signature;

#define SIGNATURE(bytes, meaning) \
    { bytes, sizeof bytes - 1, meaning }

static const signature byte_order_marks[] = {
    SIGNATURE("\xff\xfe\0\0", "UTF-32"),
    SIGNATURE("\0\0\xfe\xff", "UTF-32"),
    SIGNATURE("\xff\xfe", "UTF-16"),
    SIGNATURE("\xfe\xff", "UTF-16"),
    {0},
};

static const signature binary_formats[] = {
    SIGNATURE("\x1f\x8b", "a gzip file; unpack it with gunzip"),
    SIGNATURE("\x28\xb5\x2f\xfd", "a zstd file; unpack it with unzstd"),
    SIGNATURE("\xfd\x37zXZ", "an xz file; unpack it with unxz"),
    SIGNATURE("BZh91AY&SY", "a bzip2 file; unpack it with bunzip2"),
    SIGNATURE("PK\3\4", "an Excel workbook or another zip archive; save it as CSV, or unpack it"),
    SIGNATURE("\xd0\xcf\x11\xe0", "an Excel workbook or another Office file; save it as CSV"),
    SIGNATURE("\x93NUMPY", "a NumPy file; write it with numpy.savetxt"),
    SIGNATURE("PAR1\x15", "a Parquet file; save it as CSV"),
    SIGNATURE("%PDF-", "a PDF file; save the table as CSV"),
    {0},
};

static const char *match(const contents *file, const signature *known) {
    for (; known->bytes; known++)
        if (file->size >= known->size && memcmp(file->bytes, known->bytes, known->size) == 0)
            return known->meaning;
    return NULL;
}

static pop_status cannot_read(const char *path, pop_error *error) {
    return pop_error_set(error, errno == EIO ? POP_EIO : POP_EINPUT, "cannot read %s: %s", path,
                         strerror(errno));
}

static pop_status read_bytes(FILE *stream, const char *path, contents *file, pop_error *error) {
    for (size_t capacity = 1 << 16; capacity < SIZE_MAX / 4; capacity *= 2) {
        char *larger = realloc(file->bytes, capacity + 1);
        if (!larger)
            break;
        file->bytes = larger;
        size_t start = file->size;
        file->size += fread(larger + start, 1, capacity - start, stream);
        larger[file->size] = '\0';
        if (ferror(stream))
            return cannot_read(path, error);
        /* The start of a binary file is enough to refuse it, and a device may never end. */
        bool binary = !start && strlen(larger) < file->size && !match(file, byte_order_marks);
        if (feof(stream) || binary)
            return POP_OK;
    }
    return pop_error_set(error, POP_ENOMEM, "%s does not fit in memory", path);
}

static pop_status decode(contents *file, const char *encoding, const char *path, pop_error *error) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return pop_error_set(error, POP_EIO, "%s: this system cannot read %s; save it as UTF-8",
                             path, encoding);
    size_t unread = file->size, room = file->size * 2;
    char *decoded = malloc(room + 1), *in = file->bytes, *out = decoded;
    bool valid = decoded && iconv(converter, &in, &unread, &out, &room) != (size_t)-1;
    iconv_close(converter);
    if (!decoded)
        return pop_error_no_memory(error);
    *out = '\0';
    free(file->bytes);
    *file = (contents){decoded, (size_t)(out - decoded)};
    return valid ? POP_OK
                 : pop_error_set(error, POP_EINPUT, "%s is not valid %s; save it as UTF-8", path,
                                 encoding);
}

static pop_status make_text(contents *file, const char *path, pop_error *error) {
    const char *format = match(file, binary_formats), *encoding = match(file, byte_order_marks);
    if (format)
        return pop_error_set(error, POP_EINPUT, "%s is %s", path, format);
    pop_status status = encoding ? decode(file, encoding, path, error) : POP_OK;
    if (status != POP_OK)
        return status;
    if (strlen(file->bytes) < file->size)
        return pop_error_set(error, POP_EINPUT,
                             "%s is a binary file, or UTF-16 with no byte order mark; "
                             "save it as UTF-8 text",
                             path);
    /* Files that were joined have a mark at each joint. */
    char *end = file->bytes + file->size, *mark = strstr(file->bytes, "\xef\xbb\xbf"), *out = mark;
    while (mark) {
        char *rest = mark + 3;
        mark = strstr(rest, "\xef\xbb\xbf");
        size_t length = (size_t)((mark ? mark : end + 1) - rest);
        memmove(out, rest, length);
        out += length;
        file->size -= 3;
    }
    return POP_OK;
}

pop_status pop_text_file_read(const char *path, char **text, size_t *size, pop_error *error) {
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return cannot_read(path, error);
    contents file = {0};
    pop_status status = read_bytes(stream, path, &file, error);
    fclose(stream);
    if (status == POP_OK)
        status = make_text(&file, path, error);
    if (status != POP_OK) {
        free(file.bytes);
        return status;
    }
    *text = file.bytes;
    *size = file.size;
    return POP_OK;
}
