/* The container of a checkpoint: named arrays of whole numbers, compressed, under one checksum. It
 * knows nothing of models. docs/checkpoint-format.md gives the layout. */
#ifndef POP_IO_ARCHIVE_H
#define POP_IO_ARCHIVE_H

#include "base/heap.h"

#include <stdint.h>
#include <stdio.h>

#include <xxhash.h>
#include <zstd.h>

/* A transfer that takes the file for text changes the first byte or the last two. */
#define POP_ARCHIVE_MAGIC "\x89POPULACE\r\n"

enum {
    POP_ARCHIVE_MAGIC_BYTES = sizeof POP_ARCHIVE_MAGIC, /**< with its zero */
    POP_ARCHIVE_HEAD_BYTES = POP_ARCHIVE_MAGIC_BYTES + 4,
    POP_ARCHIVE_TAIL_BYTES = 16,
    POP_CHUNK_BYTES = 1 << 20,
    POP_MOST_PACKERS = 16
};

static inline void pop_little_store(uint8_t *bytes, size_t width, uint64_t value) {
    for (size_t i = 0; i < width; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

static inline uint64_t pop_little_load(const uint8_t *bytes, size_t width) {
    uint64_t value = 0;
    for (size_t i = 0; i < width; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

static inline size_t pop_chunk_count(uint64_t bytes) {
    return (bytes + POP_CHUNK_BYTES - 1) / POP_CHUNK_BYTES;
}

static inline size_t pop_chunk_size(uint64_t bytes, size_t chunk) {
    uint64_t rest = bytes - chunk * POP_CHUNK_BYTES;
    return rest < POP_CHUNK_BYTES ? rest : POP_CHUNK_BYTES;
}

/* ---- archive_write.c ---- */

typedef struct {
    const void *values;
    uint32_t width; /**< 1, 2, 4 or 8 bytes */
    uint64_t count;
    const uint8_t *kept; /**< if not NULL, 0 where a value is to be written as 0, and else 1 */
} pop_array;

/** Set the first three, and zero the rest. After a failure the calls do nothing. */
typedef struct {
    FILE *file; /**< a failed write is left for the caller to find with ferror */
    uint32_t threads;
    bool uncompressed;

    bool out_of_memory;
    uint64_t length;
    XXH3_state_t *sum;
    ZSTD_CCtx *packers[POP_MOST_PACKERS];
    pop_heap heap;
    pop_buffer room;
} pop_archive_writer;

void pop_archive_begin(pop_archive_writer *writer, uint32_t version);
void pop_archive_put(pop_archive_writer *writer, pop_array array, const char *name, ...)
    POP_PRINTF(3);

/** Texts, each with its zero, as an array of bytes. */
void pop_archive_put_texts(pop_archive_writer *writer, const char *const *texts, size_t count,
                           const char *name, ...) POP_PRINTF(4);

/** Writes the checksum and releases the writer. False if memory was ever short. */
bool pop_archive_end(pop_archive_writer *writer);

/* ---- archive_read.c ---- */

typedef struct {
    const char *name;
    uint32_t width;
    uint64_t count;
    const uint8_t *chunks;
} pop_archive_entry;

typedef struct {
    uint32_t version;
    uint64_t checksum, array_bytes;
    pop_archive_entry *entries; /**< by name */
    size_t entry_count;
} pop_archive;

bool pop_archive_recognise(const void *bytes, size_t size);

/** Checks the bytes, which must outlive it, and lists their arrays. `name` is for messages. It ends
 *  with free(entries), also after a failure. */
pop_status pop_archive_open(const char *name, const uint8_t *bytes, size_t size,
                            uint32_t latest_version, pop_archive *archive, pop_error *error);

/** NULL if there is none. */
const pop_archive_entry *pop_archive_find(const pop_archive *archive, const char *name);

/** Set `threads`, and zero the rest. */
typedef struct {
    uint32_t threads;
    ZSTD_DCtx *unpackers[POP_MOST_PACKERS];
    pop_heap heap;
    pop_buffer room, starts;
} pop_unpacker;

/** Fills in `count` values of `width` bytes. POP_EINPUT if the entry does not hold them. */
pop_status pop_archive_unpack(pop_unpacker *unpacker, const pop_archive_entry *entry, void *values);
void pop_unpacker_free(pop_unpacker *unpacker);

#endif
