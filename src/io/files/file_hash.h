#ifndef POP_IO_FILE_HASH_H
#define POP_IO_FILE_HASH_H

#include <stdbool.h>
#include <stdint.h>

/** Replaces `hash` with XXH3 of the file's bytes, seeded by it. On failure errno has the cause. */
bool pop_file_hash(const char *path, uint64_t *hash);

#endif
