/* A whole text file in memory. */
#ifndef POP_IO_TEXT_FILE_H
#define POP_IO_TEXT_FILE_H

#include <populace/error.h>

#include <stddef.h>

/** A gzip file may unpack to this many bytes, or to this many times its size if that is more. */
enum { POP_GZIP_ALLOWANCE = 256 << 20, POP_GZIP_RATIO = 100 };

/** Reads a file or pipe, gzipped or not, into `*text`, which the caller frees. The text ends with a
 * NUL and holds no other. A byte order mark is removed, and UTF-16 or UTF-32 that has one becomes
 * UTF-8; other bytes are kept as they are. A missing or binary file is POP_EINPUT. */
pop_status pop_text_file_read(const char *path, char **text, size_t *size, pop_error *error);

#endif
