/* A file that writes to memory. glibc's open_memstream drops what does not fit and reports nothing,
 * so that text with a hole in it passes for whole. */
#ifndef POP_BASE_MEMORY_FILE_H
#define POP_BASE_MEMORY_FILE_H

#include <stdio.h>

/** NULL if memory is short. After each fflush and fclose `*text` has the `*size` bytes written, and
 *  a zero after them; it ends with free. If any did not fit, ferror is set and fclose fails.
 *  Setting `*size` to 0 after an fflush starts again. */
FILE *pop_memory_file_open(char **text, size_t *size);

#endif
