#include "io/files/text_file.h"

#include "base/error.h"

#include <populace/machine.h>

#include <errno.h>
#include <iconv.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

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
    SIGNATURE("\x1f\x8b", "gzipped twice; unpack it once with gunzip"),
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
    if (errno == ENOMEM)
        return pop_error_no_memory(error);
    return pop_error_set(error, errno == EIO ? POP_EIO : POP_EINPUT, "cannot read %s: %s", path,
                         strerror(errno));
}

enum { FIRST_READ = 1 << 16, SURELY_FITS = 1 << 26 };

static bool is_gzip(const contents *file) {
    return file->size >= 2 && memcmp(file->bytes, "\x1f\x8b", 2) == 0;
}

/* The start of a binary file is enough to refuse it, and a device may never end. */
static bool starts_as_binary(const contents *file) {
    return strlen(file->bytes) < file->size && !match(file, byte_order_marks);
}

static pop_status make_room(contents *file, size_t capacity, const char *path, pop_error *error) {
    bool fits = capacity < SURELY_FITS || capacity - file->size < pop_memory_available();
    char *larger = fits ? realloc(file->bytes, capacity + 1) : NULL;
    if (!larger)
        return pop_error_set(error, POP_ENOMEM, "%s does not fit in memory", path);
    file->bytes = larger;
    return POP_OK;
}

static pop_status read_bytes(FILE *stream, const char *path, contents *file, pop_error *error) {
    struct stat facts;
    size_t expected = fstat(fileno(stream), &facts) == 0 ? (size_t)facts.st_size : 0;
    for (size_t capacity = FIRST_READ;;
         capacity = capacity <= expected ? expected + 1 : capacity * 2) {
        if (make_room(file, capacity, path, error))
            return POP_ENOMEM;
        file->size += fread(file->bytes + file->size, 1, capacity - file->size, stream);
        file->bytes[file->size] = '\0';
        if (ferror(stream))
            return cannot_read(path, error);
        if (feof(stream) || (capacity == FIRST_READ && !is_gzip(file) && starts_as_binary(file)))
            return POP_OK;
    }
}

static uInt at_most_a_chunk(size_t size) {
    return size < SURELY_FITS ? (uInt)size : SURELY_FITS;
}

static pop_status inflate_all(z_stream *stream, contents packed, contents *file, const char *path,
                              pop_error *error) {
    size_t most = packed.size * POP_GZIP_RATIO, capacity = 0;
    most = most > POP_GZIP_ALLOWANCE ? most : POP_GZIP_ALLOWANCE;
    for (;;) {
        if (file->size > most)
            return pop_error_set(error, POP_EINPUT,
                                 "%s unpacks to more than %d MiB and %d times its size, which is "
                                 "the limit; if it is meant to, unpack it with gunzip",
                                 path, POP_GZIP_ALLOWANCE >> 20, POP_GZIP_RATIO);
        if (file->size == capacity) {
            capacity = !capacity ? FIRST_READ : capacity > most / 2 ? most + 1 : capacity * 2;
            if (make_room(file, capacity, path, error))
                return POP_ENOMEM;
        }
        stream->next_in = (Bytef *)packed.bytes;
        stream->avail_in = at_most_a_chunk(packed.size);
        stream->next_out = (Bytef *)file->bytes + file->size;
        stream->avail_out = at_most_a_chunk(capacity - file->size);
        int result = inflate(stream, Z_NO_FLUSH);
        packed.size -= (size_t)((char *)stream->next_in - packed.bytes);
        packed.bytes = (char *)stream->next_in;
        file->size = (size_t)((char *)stream->next_out - file->bytes);
        file->bytes[file->size] = '\0';
        if (result == Z_MEM_ERROR)
            return pop_error_no_memory(error);
        if (result != Z_OK && result != Z_STREAM_END)
            return pop_error_set(error, POP_EINPUT, "%s is a gzip file that is %s; get it again",
                                 path, result == Z_BUF_ERROR ? "cut short" : "damaged");
        if ((result == Z_STREAM_END && !packed.size) ||
            (capacity == FIRST_READ && starts_as_binary(file)))
            return POP_OK;
        if (result == Z_STREAM_END) /* files that were joined, or bgzip's blocks */
            inflateReset(stream);
    }
}

static pop_status unpack(contents *file, const char *path, pop_error *error) {
    enum { GZIP_ONLY = 16 };
    z_stream stream = {0};
    if (inflateInit2(&stream, MAX_WBITS + GZIP_ONLY) != Z_OK)
        return pop_error_no_memory(error);
    contents packed = *file;
    *file = (contents){0};
    pop_status status = inflate_all(&stream, packed, file, path, error);
    inflateEnd(&stream);
    free(packed.bytes);
    return status;
}

static pop_status decode(contents *file, const char *encoding, const char *path, pop_error *error) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return errno == ENOMEM ? pop_error_no_memory(error)
                               : pop_error_set(error, POP_EIO,
                                               "%s: this system cannot read %s; save it as UTF-8",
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
    if (status == POP_OK && is_gzip(&file))
        status = unpack(&file, path, error);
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
