/* Records that grow without end, kept in a compressed file that has no name. */
#ifndef POP_APP_SPOOL_H
#define POP_APP_SPOOL_H

#include "base/bytes.h"

#include <populace/error.h>

#include <stdint.h>
#include <zstd.h>

/** Starts zeroed. A record is never split between blocks. */
typedef struct {
    pop_bytes block, packed;
    ZSTD_CCtx *packer;
    bool has_file;
    int file;
    uint64_t file_bytes;
    int lost; /**< the errno for which it gave up its records, or 0 */
} pop_spool;

void pop_spool_add(pop_spool *spool, const void *record, size_t size);
void pop_spool_free(pop_spool *spool);

/** Reads what a spool held when it was opened, whatever becomes of the spool. */
typedef struct {
    pop_spool copy;
    uint64_t offset;
} pop_spool_reader;

/** `last` is one more record. Free the reader's `copy` even if this returns an errno. */
int pop_spool_open(const pop_spool *spool, const void *last, size_t size, pop_spool_reader *reader);

/** Puts the next block in `records`, which is left empty at the end. False on a failure. */
bool pop_spool_read(pop_spool_reader *reader, pop_bytes *records);

#endif
