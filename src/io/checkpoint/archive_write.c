#include "io/checkpoint/archive.h"

#include "base/bytes.h"
#include "base/parallel.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <zstd_errors.h>

enum { CHUNKS_A_WORKER = 4, MOST_CHUNKS = CHUNKS_A_WORKER * POP_MOST_PACKERS, WORTH_PACKING = 128 };

static void emit(pop_archive_writer *writer, const void *bytes, size_t size) {
    if (writer->out_of_memory || ferror(writer->file))
        return;
    XXH3_64bits_update(writer->sum, bytes, size);
    writer->length += fwrite(bytes, 1, size, writer->file);
}

static void emit_number(pop_archive_writer *writer, size_t width, uint64_t value) {
    uint8_t bytes[sizeof value];
    pop_little_store(bytes, width, value);
    emit(writer, bytes, width);
}

void pop_archive_begin(pop_archive_writer *writer, uint32_t version) {
    writer->sum = XXH3_createState();
    writer->out_of_memory = !writer->sum || XXH3_64bits_reset(writer->sum) != XXH_OK;
    emit(writer, POP_ARCHIVE_MAGIC, POP_ARCHIVE_MAGIC_BYTES);
    emit_number(writer, 4, version);
}

/* A few thousand values at a time, so that each plane's loop finds them in the cache. */
#define DEFINE_SPLIT(type)                                                              \
    static void split_##type(const char *restrict values, const uint8_t *restrict kept, \
                             size_t count, size_t stride, uint8_t *restrict planes) {   \
        for (size_t plane = 0; plane < sizeof(type); plane++, planes += stride) {       \
            for (size_t i = 0; i < count; i++) {                                        \
                type value;                                                             \
                memcpy(&value, values + i * sizeof value, sizeof value);                \
                planes[i] = (uint8_t)(value >> 8 * plane);                              \
            }                                                                           \
            for (size_t i = 0; kept && i < count; i++)                                  \
                planes[i] &= (uint8_t)-kept[i];                                         \
        }                                                                               \
    }
DEFINE_SPLIT(uint8_t)
DEFINE_SPLIT(uint16_t)
DEFINE_SPLIT(uint32_t)
DEFINE_SPLIT(uint64_t)

/* Like bytes of the values go together, which both shrinks better and packs faster. */
static void split(const pop_array *array, size_t first, size_t count, uint8_t *planes) {
    enum { AT_ONCE = 2048 };
    for (size_t done = 0; done < count; done += AT_ONCE)
        (array->width == 1   ? split_uint8_t
         : array->width == 2 ? split_uint16_t
         : array->width == 4 ? split_uint32_t
                             : split_uint64_t)(
            (const char *)array->values + (first + done) * array->width,
            array->kept ? array->kept + first + done : NULL,
            count - done < AT_ONCE ? count - done : AT_ONCE, count, planes + done);
}

/** Some chunks of an array. The writer's room has a slot for each worker, then one for each. */
typedef struct {
    pop_archive_writer *writer;
    pop_array array;
    uint32_t workers;
    size_t first_chunk, slot_bytes;
    size_t sizes[MOST_CHUNKS];
} batch;

static uint8_t *slot_at(const batch *job, size_t slot) {
    return (uint8_t *)job->writer->room.data + slot * job->slot_bytes;
}

static bool lacked_memory(size_t packed_size) {
    return ZSTD_getErrorCode(packed_size) == ZSTD_error_memory_allocation;
}

static void pack_chunks(void *context, uint32_t first, uint32_t end, uint32_t worker) {
    batch *job = context;
    uint32_t width = job->array.width;
    uint8_t *planes = slot_at(job, worker);
    for (uint32_t i = first; i < end; i++) {
        size_t chunk = job->first_chunk + i, size = pop_chunk_size(job->array.count * width, chunk);
        uint8_t *packed = slot_at(job, job->workers + i);
        split(&job->array, chunk * POP_CHUNK_BYTES / width, size / width, planes);
        job->sizes[i] = job->writer->uncompressed || size < WORTH_PACKING
                            ? size
                            : ZSTD_compressCCtx(job->writer->packers[worker], packed, size - 1,
                                                planes, size, 1);
        /* What would not shrink is kept as it is. */
        if (job->sizes[i] >= size && !lacked_memory(job->sizes[i]))
            memcpy(packed, planes, job->sizes[i] = size);
    }
}

static void put_chunks(pop_archive_writer *writer, pop_array array) {
    uint64_t bytes = array.count * array.width;
    size_t chunks = pop_chunk_count(bytes);
    batch job = {writer, array, MIN(chunks, MIN(writer->threads, POP_MOST_PACKERS)),
                 .slot_bytes = pop_chunk_size(bytes, 0)};
    uint32_t at_once = MIN(chunks, (size_t)CHUNKS_A_WORKER * job.workers);
    for (uint32_t worker = 0; worker < job.workers; worker++)
        if (!writer->packers[worker] && !(writer->packers[worker] = ZSTD_createCCtx()))
            writer->out_of_memory = true;
    if (pop_buffer_reserve(&writer->heap, &writer->room, (job.workers + at_once) * job.slot_bytes,
                           NULL))
        writer->out_of_memory = true;
    for (; job.first_chunk < chunks && !writer->out_of_memory && !ferror(writer->file);
         job.first_chunk += at_once) {
        uint32_t count = MIN(at_once, chunks - job.first_chunk);
        pop_parallel_for(job.workers, count, 1, pack_chunks, &job);
        for (uint32_t i = 0; i < count; i++) {
            if ((writer->out_of_memory |= lacked_memory(job.sizes[i])))
                return;
            emit_number(writer, 4, job.sizes[i]);
            emit(writer, slot_at(&job, job.workers + i), job.sizes[i]);
        }
    }
}

static void put(pop_archive_writer *writer, pop_array array, const char *format, va_list values) {
    char *name;
    if (vasprintf(&name, format, values) < 0) {
        writer->out_of_memory = true;
        return;
    }
    emit(writer, name, strlen(name) + 1);
    free(name);
    emit_number(writer, 1, array.width);
    emit_number(writer, 8, array.count);
    put_chunks(writer, array);
}

void pop_archive_put(pop_archive_writer *writer, pop_array array, const char *name, ...) {
    va_list values;
    va_start(values, name);
    put(writer, array, name, values);
    va_end(values);
}

void pop_archive_put_texts(pop_archive_writer *writer, const char *const *texts, size_t count,
                           const char *name, ...) {
    pop_bytes joined = {0};
    for (size_t i = 0; i < count && !writer->out_of_memory; i++)
        writer->out_of_memory = !pop_bytes_append(&joined, texts[i], strlen(texts[i]) + 1);
    va_list values;
    va_start(values, name);
    put(writer, (pop_array){joined.data, 1, joined.size, NULL}, name, values);
    va_end(values);
    free(joined.data);
}

bool pop_archive_end(pop_archive_writer *writer) {
    emit_number(writer, 8, writer->length + POP_ARCHIVE_TAIL_BYTES);
    if (!writer->out_of_memory)
        emit_number(writer, 8, XXH3_64bits_digest(writer->sum));
    XXH3_freeState(writer->sum);
    for (int worker = 0; worker < POP_MOST_PACKERS; worker++)
        ZSTD_freeCCtx(writer->packers[worker]);
    pop_buffer_free(&writer->heap, &writer->room);
    return !writer->out_of_memory;
}
