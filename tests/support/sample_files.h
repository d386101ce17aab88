/* Files for the tests of readers and writers. */
#ifndef POP_TESTS_SAMPLE_FILES_H
#define POP_TESTS_SAMPLE_FILES_H

#include <stddef.h>

/** A cmocka set-up and tear-down that run tests inside an empty temporary folder. */
int sample_folder_enter(void **state);
int sample_folder_leave(void **state);

void sample_write(const char *path, const char *text);
void sample_write_bytes(const char *path, const void *bytes, size_t size);

/** The path of a public data file, valid until the next call. Skips the test if POPULACE_TEST_DATA
 *  does not name a folder that has it. */
const char *sample_public_file(const char *name);

#endif
