#include "base/cache.h"

#include "base/error.h"
#include "base/folders.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

#define SCRATCH_PREFIX "populace-build-"
enum { ABANDONED_AFTER_SECONDS = 3600, LEAST_FILE_BYTES = 4096 };

static const char *absolute_variable(const char *name) {
    const char *value = secure_getenv(name);
    return value && value[0] == '/' ? value : NULL;
}

bool pop_cache_find(pop_folder *cache) {
    const char *base = absolute_variable("XDG_CACHE_HOME"), *home = absolute_variable("HOME");
    if ((!base && !home) ||
        (size_t)snprintf(cache->path, sizeof cache->path, "%s%s/populace", base ? base : home,
                         base ? "" : "/.cache") >= sizeof cache->path)
        return false;
    pop_make_parents(cache->path, 0, 0700);
    mkdir(cache->path, 0700);
    struct stat folder;
    struct statvfs disk;
    return stat(cache->path, &folder) == 0 && S_ISDIR(folder.st_mode) &&
           folder.st_uid == geteuid() && !(folder.st_mode & (S_IWGRP | S_IWOTH)) &&
           access(cache->path, W_OK | X_OK) == 0 && statvfs(cache->path, &disk) == 0 &&
           !(disk.f_flag & ST_NOEXEC);
}

pop_status pop_scratch_make(const pop_folder *cache, pop_folder *scratch, pop_error *error) {
    const char *parent = cache ? cache->path : absolute_variable("TMPDIR");
    parent = parent ? parent : P_tmpdir;
    errno = ENAMETOOLONG;
    if ((size_t)snprintf(scratch->path, sizeof scratch->path, "%s/" SCRATCH_PREFIX "XXXXXX",
                         parent) < sizeof scratch->path &&
        mkdtemp(scratch->path))
        return POP_OK;
    scratch->path[0] = '\0';
    return pop_error_set(error, POP_EIO,
                         "cannot build the model in %s: %s; set XDG_CACHE_HOME to a folder that "
                         "can be written",
                         parent, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *entry, int kind, struct FTW *walk) {
    (void)entry, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void pop_scratch_remove(const char *path) {
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

pop_status pop_scratch_write(const pop_folder *folder, const char *name, const char *head,
                             const char *text, pop_error *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder->path, name);
    pop_make_parents(path, strlen(folder->path), 0700);
    FILE *file = fopen(path, "we");
    bool written = file && fputs(head, file) >= 0 && fputs(text, file) >= 0;
    if (file && fclose(file) == 0 && written)
        return POP_OK;
    return pop_error_set(error, errno == ENOMEM ? POP_ENOMEM : POP_EIO, "cannot write %s: %s", path,
                         strerror(errno));
}

bool pop_cache_adopt(const pop_folder *cache, const char *name, const pop_folder *scratch,
                     const char *scratch_name) {
    char from[PATH_MAX], to[PATH_MAX];
    snprintf(from, sizeof from, "%s/%s", scratch->path, scratch_name);
    snprintf(to, sizeof to, "%s/%s", cache->path, name);
    int file = open(from, O_RDONLY | O_CLOEXEC);
    bool on_disk = file >= 0 && fsync(file) == 0;
    if (file >= 0)
        close(file);
    return on_disk && rename(from, to) == 0;
}

typedef struct {
    const char *name;
    time_t used;
    off_t bytes;
} entry;

static int newest_first(const void *a, const void *b) {
    time_t first = ((const entry *)a)->used, second = ((const entry *)b)->used;
    return (first < second) - (first > second);
}

void pop_cache_trim(const pop_folder *cache) {
    struct dirent **names;
    int total = scandir(cache->path, &names, NULL, NULL);
    if (total < 0)
        return;
    entry *files = calloc((size_t)total + 1, sizeof *files);
    size_t count = 0;
    char path[PATH_MAX + 1];
    for (int i = 0; files && i < total; i++) {
        const char *name = names[i]->d_name;
        struct stat file;
        snprintf(path, sizeof path, "%s/%s", cache->path, name);
        if (lstat(path, &file) != 0)
            continue;
        if (S_ISREG(file.st_mode))
            files[count++] = (entry){name, file.st_mtime, file.st_size + LEAST_FILE_BYTES};
        else if (strncmp(name, SCRATCH_PREFIX, strlen(SCRATCH_PREFIX)) == 0 &&
                 time(NULL) - file.st_mtime > ABANDONED_AFTER_SECONDS)
            pop_scratch_remove(path);
    }
    if (files)
        qsort(files, count, sizeof *files, newest_first);
    off_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        snprintf(path, sizeof path, "%s/%s", cache->path, files[i].name);
        if ((kept += files[i].bytes) > POP_CACHE_BYTES)
            unlink(path);
    }
    free(files);
    while (total--)
        free(names[total]);
    free((void *)names);
}
