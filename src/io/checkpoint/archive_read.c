#include "io/checkpoint/archive.h"

#include "base/bytes.h"
#include "base/error.h"
#include "base/parallel.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* No zstd frame of a whole chunk is smaller, which bounds what a file can declare by its size. */
enum { SMALLEST_WHOLE_CHUNK = 32 };

bool pop_archive_recognise(const void *bytes, size_t size) {
    return size >= POP_ARCHIVE_MAGIC_BYTES &&
           memcmp(bytes, POP_ARCHIVE_MAGIC, POP_ARCHIVE_MAGIC_BYTES) == 0;
}

static pop_status check_envelope(const char *name, const uint8_t *bytes, size_t size,
                                 pop_error *error) {
    if (!size)
        return pop_error_set(error, POP_EINPUT, "%s is empty", name);
    if (memcmp(bytes, POP_ARCHIVE_MAGIC,
               size < POP_ARCHIVE_MAGIC_BYTES ? size : POP_ARCHIVE_MAGIC_BYTES) != 0)
        return pop_error_set(error, POP_EINPUT,
                             "%s is not a Populace checkpoint, such as run --save writes", name);
    if (size < POP_ARCHIVE_HEAD_BYTES + POP_ARCHIVE_TAIL_BYTES ||
        pop_little_load(bytes + size - POP_ARCHIVE_TAIL_BYTES, 8) != size)
        return pop_error_set(error, POP_EINPUT,
                             "%s is cut short, or its end is damaged; copy it again, whole", name);
    if (XXH3_64bits(bytes, size - 8) != pop_little_load(bytes + size - 8, 8))
        return pop_error_set(error, POP_EINPUT,
                             "%s is corrupt: its checksum is wrong; use another copy", name);
    return POP_OK;
}

/* Returns where the entry ends, or NULL if it is malformed. */
static const uint8_t *scan_entry(const uint8_t *at, const uint8_t *end, pop_archive_entry *entry) {
    const uint8_t *zero = memchr(at, 0, (size_t)(end - at));
    if (!zero || end - zero < 10)
        return NULL;
    *entry =
        (pop_archive_entry){(const char *)at, zero[1], pop_little_load(zero + 2, 8), zero + 10};
    if (entry->width > 8 || __builtin_popcount(entry->width) != 1 || entry->count >> 56)
        return NULL;
    uint64_t bytes = entry->count * entry->width;
    at = entry->chunks;
    for (size_t chunk = 0; chunk < pop_chunk_count(bytes); chunk++) {
        size_t packed = end - at < 4 ? SIZE_MAX : pop_little_load(at, 4);
        size_t size = pop_chunk_size(bytes, chunk);
        if (packed > size || packed > (size_t)(end - at) - 4 ||
            (size == POP_CHUNK_BYTES && packed < SMALLEST_WHOLE_CHUNK))
            return NULL;
        at += 4 + packed;
    }
    return at;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const pop_archive_entry *)a)->name, ((const pop_archive_entry *)b)->name);
}

pop_status pop_archive_open(const char *name, const uint8_t *bytes, size_t size,
                            uint32_t latest_version, pop_archive *archive, pop_error *error) {
    *archive = (pop_archive){0};
    if (check_envelope(name, bytes, size, error))
        return POP_EINPUT;
    archive->version = (uint32_t)pop_little_load(bytes + POP_ARCHIVE_MAGIC_BYTES, 4);
    archive->checksum = pop_little_load(bytes + size - 8, 8);
    if (!archive->version || archive->version > latest_version)
        return pop_error_set(error, POP_EINPUT,
                             "%s has format version %u, and this Populace reads up to version %u; "
                             "use a later release",
                             name, archive->version, latest_version);
    const uint8_t *at = bytes + POP_ARCHIVE_HEAD_BYTES,
                  *end = bytes + size - POP_ARCHIVE_TAIL_BYTES;
    pop_bytes list = {0};
    for (pop_archive_entry entry; at && at < end && (at = scan_entry(at, end, &entry));) {
        if (!pop_bytes_append(&list, &entry, sizeof entry))
            return pop_error_no_memory(error);
        archive->entries = (pop_archive_entry *)list.data;
        archive->entry_count++;
        archive->array_bytes += entry.count * entry.width;
    }
    bool sound = at && archive->entry_count;
    if (sound)
        qsort(archive->entries, archive->entry_count, sizeof *archive->entries, compare_names);
    for (size_t i = 1; i < archive->entry_count && sound; i++)
        sound = compare_names(&archive->entries[i - 1], &archive->entries[i]) != 0;
    return sound ? POP_OK
                 : pop_error_set(error, POP_EINPUT,
                                 "%s is not a sound checkpoint: its arrays do not fit the file",
                                 name);
}

const pop_archive_entry *pop_archive_find(const pop_archive *archive, const char *name) {
    return bsearch(&(pop_archive_entry){.name = name}, archive->entries, archive->entry_count,
                   sizeof *archive->entries, compare_names);
}

#define DEFINE_JOIN(type)                                                                          \
    static void join_##type(const uint8_t *restrict planes, size_t count, char *restrict values) { \
        for (size_t i = 0; i < count; i++) {                                                       \
            type value = 0;                                                                        \
            for (size_t plane = 0; plane < sizeof value; plane++)                                  \
                value |= (type)planes[plane * count + i] << 8 * plane;                             \
            memcpy(values + i * sizeof value, &value, sizeof value);                               \
        }                                                                                          \
    }
DEFINE_JOIN(uint8_t)
DEFINE_JOIN(uint16_t)
DEFINE_JOIN(uint32_t)
DEFINE_JOIN(uint64_t)

typedef struct {
    const pop_unpacker *unpacker;
    const pop_archive_entry *entry;
    char *values;
    atomic_bool damaged;
} unpacking;

static void unpack_chunks(void *context, uint32_t first, uint32_t end, uint32_t worker) {
    unpacking *job = context;
    uint32_t width = job->entry->width;
    uint8_t *room = (uint8_t *)job->unpacker->room.data + (size_t)worker * POP_CHUNK_BYTES;
    for (size_t chunk = first; chunk < end && !job->damaged; chunk++) {
        const uint8_t *start = ((const uint8_t *const *)job->unpacker->starts.data)[chunk];
        size_t packed = pop_little_load(start, 4);
        size_t size = pop_chunk_size(job->entry->count * width, chunk);
        if (packed < size && ZSTD_decompressDCtx(job->unpacker->unpackers[worker], room, size,
                                                 start + 4, packed) != size) {
            job->damaged = true;
            return;
        }
        (width == 1   ? join_uint8_t
         : width == 2 ? join_uint16_t
         : width == 4 ? join_uint32_t
                      : join_uint64_t)(packed < size ? room : start + 4, size / width,
                                       job->values + chunk * POP_CHUNK_BYTES);
    }
}

pop_status pop_archive_unpack(pop_unpacker *unpacker, const pop_archive_entry *entry,
                              void *values) {
    uint64_t bytes = entry->count * entry->width;
    size_t chunks = pop_chunk_count(bytes);
    uint32_t workers = unpacker->threads < POP_MOST_PACKERS ? unpacker->threads : POP_MOST_PACKERS;
    workers = chunks < workers ? (uint32_t)chunks : workers;
    if (!chunks)
        return POP_OK;
    if (pop_buffer_reserve(&unpacker->heap, &unpacker->room, workers * pop_chunk_size(bytes, 0),
                           NULL) ||
        pop_buffer_reserve(&unpacker->heap, &unpacker->starts, chunks * sizeof(void *), NULL))
        return POP_ENOMEM;
    for (uint32_t worker = 0; worker < workers; worker++)
        if (!unpacker->unpackers[worker] && !(unpacker->unpackers[worker] = ZSTD_createDCtx()))
            return POP_ENOMEM;
    const uint8_t **starts = (const uint8_t **)unpacker->starts.data, *at = entry->chunks;
    for (size_t chunk = 0; chunk < chunks; chunk++, at += 4 + pop_little_load(at, 4))
        starts[chunk] = at;
    unpacking job = {unpacker, entry, values, false};
    pop_parallel_for(workers, (uint32_t)chunks, 2, unpack_chunks, &job);
    return job.damaged ? POP_EINPUT : POP_OK;
}

void pop_unpacker_free(pop_unpacker *unpacker) {
    for (int worker = 0; worker < POP_MOST_PACKERS; worker++)
        ZSTD_freeDCtx(unpacker->unpackers[worker]);
    pop_buffer_free(&unpacker->heap, &unpacker->room);
    pop_buffer_free(&unpacker->heap, &unpacker->starts);
}
