/* A file that appears whole or not at all. */
#ifndef POP_IO_OUTPUT_H
#define POP_IO_OUTPUT_H

#include <populace/error.h>

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    FILE *file;        /**< write here; NULL once committed or discarded */
    char *name;        /**< private: what messages call the file */
    char *destination; /**< where the temporary file goes; NULL when writing in place */
    char *temporary;   /**< for a signal handler to remove; NULL when writing in place */
} pop_output;

/** Starts writing `path`, in a temporary file beside it. "-" is standard output. Devices and pipes
 *  are written in place, and symbolic links are followed. An existing file keeps its permissions.
 *  A missing folder, a directory or a file that may not be written is POP_EINPUT. */
pop_status pop_output_open(const char *path, pop_output *output, pop_error *error);

/** Whether committing both would put them under one name, however their paths were spelt. */
bool pop_output_same_destination(const pop_output *a, const pop_output *b);

/** Fails with POP_EIO if a write has failed so far. It does not flush, so it is cheap. Call it
 *  straight after writing, while errno still holds the cause. */
pop_status pop_output_check(const pop_output *output, pop_error *error);

/** Puts what has been written so far in place and on the disk. Later writes add to that file. */
pop_status pop_output_publish(pop_output *output, pop_error *error);

/** Puts the file in place and releases `output`. On failure (POP_EIO) nothing is left behind, and
 *  an older file of that name is as it was. Standard output is flushed and stays open. */
pop_status pop_output_commit(pop_output *output, pop_error *error);

/** Removes the temporary file and releases `output`. Does nothing if `output` is zeroed, failed to
 *  open, or was committed or discarded already. */
void pop_output_discard(pop_output *output);

/** Writes one CSV field, quoted when needed. Text that a spreadsheet would run as a formula gets a
 *  leading apostrophe; a plain number such as -5 does not. */
void pop_output_csv_text(FILE *file, const char *text);

/** Writes one word that a shell passes on unchanged, quoted when needed. */
void pop_output_shell_word(FILE *file, const char *word);

#endif
