#include "app/spool.h"

#include "base/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { BLOCK_BYTES = 128 << 10 };

/* A run that is left playing must not fill the user's disk. */
#define MOST_FILE_BYTES (2ull << 30)
#define LEAST_FREE_BYTES (256ull << 20)

/* The cache comes first, since /tmp is often in memory. */
static int open_nameless_file(void) {
    pop_folder cache;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/populace-series-XXXXXX",
             pop_cache_find(&cache) ? cache.path : "/var/tmp");
    int file = mkostemp(path, O_CLOEXEC);
    if (file >= 0)
        unlink(path);
    return file;
}

static int write_block(pop_spool *spool) {
    if (!spool->has_file && (spool->file = open_nameless_file()) < 0)
        return errno;
    spool->has_file = true;
    struct statvfs disk;
    if (spool->file_bytes > MOST_FILE_BYTES)
        return EFBIG;
    if (fstatvfs(spool->file, &disk) == 0 && disk.f_blocks &&
        disk.f_bavail * disk.f_frsize < LEAST_FREE_BYTES)
        return ENOSPC;
    size_t room = ZSTD_compressBound(spool->block.size);
    spool->packed.size = 0;
    uint64_t *size = pop_bytes_extend(&spool->packed, sizeof *size + room);
    if (!size || (!spool->packer && !(spool->packer = ZSTD_createCCtx())))
        return ENOMEM;
    *size =
        ZSTD_compressCCtx(spool->packer, size + 1, room, spool->block.data, spool->block.size, 1);
    if (ZSTD_isError(*size))
        return ENOMEM;
    ssize_t written = write(spool->file, size, sizeof *size + *size);
    if (written != (ssize_t)(sizeof *size + *size))
        return written < 0 ? errno : ENOSPC;
    spool->file_bytes += (uint64_t)written;
    spool->block.size = 0;
    return 0;
}

void pop_spool_add(pop_spool *spool, const void *record, size_t size) {
    if (spool->lost)
        return;
    int cause = !pop_bytes_append(&spool->block, record, size) ? ENOMEM
                : spool->block.size >= BLOCK_BYTES             ? write_block(spool)
                                                               : 0;
    if (cause) {
        pop_spool_free(spool);
        spool->lost = cause;
    }
}

void pop_spool_free(pop_spool *spool) {
    free(spool->block.data);
    free(spool->packed.data);
    ZSTD_freeCCtx(spool->packer);
    if (spool->has_file)
        close(spool->file);
    *spool = (pop_spool){0};
}

int pop_spool_open(const pop_spool *spool, const void *last, size_t size,
                   pop_spool_reader *reader) {
    *reader = (pop_spool_reader){.copy.file_bytes = spool->file_bytes};
    pop_spool *copy = &reader->copy;
    if (spool->lost)
        return spool->lost;
    if (spool->has_file && (copy->file = fcntl(spool->file, F_DUPFD_CLOEXEC, 0)) < 0)
        return errno;
    copy->has_file = spool->has_file;
    bool copied = (!spool->block.size ||
                   pop_bytes_append(&copy->block, spool->block.data, spool->block.size)) &&
                  pop_bytes_append(&copy->block, last, size);
    return copied ? 0 : ENOMEM;
}

static bool read_next(pop_spool_reader *reader, void *into, size_t size) {
    reader->offset += size;
    return into &&
           pread(reader->copy.file, into, size, (off_t)(reader->offset - size)) == (ssize_t)size;
}

bool pop_spool_read(pop_spool_reader *reader, pop_bytes *records) {
    pop_spool *copy = &reader->copy;
    records->size = copy->packed.size = 0;
    if (reader->offset == copy->file_bytes) {
        pop_bytes rest = copy->block;
        copy->block = *records;
        *records = rest;
        return true;
    }
    uint64_t size;
    if (!read_next(reader, &size, sizeof size) ||
        !read_next(reader, pop_bytes_extend(&copy->packed, size), size))
        return false;
    unsigned long long whole = ZSTD_getFrameContentSize(copy->packed.data, size);
    return whole < ZSTD_CONTENTSIZE_ERROR && pop_bytes_extend(records, whole) &&
           ZSTD_decompress(records->data, whole, copy->packed.data, size) == whole;
}
