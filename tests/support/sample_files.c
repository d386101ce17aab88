#include "support/sample_files.h"

#include "support/testing.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char folder[PATH_MAX], start[PATH_MAX];

int sample_folder_enter(void **state) {
    (void)state;
    snprintf(folder, sizeof folder, "%s/populace-test-XXXXXX", P_tmpdir);
    return getcwd(start, sizeof start) && mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *entry, int kind, struct FTW *walk) {
    (void)entry, (void)kind, (void)walk;
    return remove(path);
}

int sample_folder_leave(void **state) {
    (void)state;
    return chdir(start) == 0 ? nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) : -1;
}

void sample_write_bytes(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void sample_write(const char *path, const char *text) {
    sample_write_bytes(path, text, strlen(text));
}

const char *sample_public_file(const char *name) {
    static char path[2 * PATH_MAX];
    const char *data = getenv("POPULACE_TEST_DATA");
    if (data)
        snprintf(path, sizeof path, "%s/%s/%s", data[0] == '/' ? "" : start, data, name);
    if (!data || access(path, R_OK) != 0) {
        print_message("skipped: POPULACE_TEST_DATA does not name a folder with %s\n", name);
        skip();
    }
    return path;
}
