#include "app/watch.h"

#include "io/files/text_file.h"
#include "io/load/build.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <xxhash.h>

static bool add(pop_watch *watch, const char *path) {
    for (size_t i = 0; i < watch->count; i++)
        if (strcmp(watch->paths[i], path) == 0)
            return true;
    if (watch->count == POP_MOST_WATCHED)
        return true;
    char *copy = strdup(path);
    if (copy)
        watch->paths[watch->count++] = copy;
    return copy != NULL;
}

static void keep_only(pop_watch *watch, size_t count) {
    while (watch->count > count)
        free(watch->paths[--watch->count]);
}

bool pop_watch_start(pop_watch *watch, const char *path) {
    return add(watch, path);
}

void pop_watch_free(pop_watch *watch) {
    keep_only(watch, 0);
}

/* A header that is missing is watched too. */
static bool add_beside(pop_watch *watch, const char *file, const char *name) {
    char path[PATH_MAX];
    int folder = *name == '/' ? 0 : (int)(basename(file) - file);
    snprintf(path, sizeof path, "%.*s%s", folder, file, name);
    return add(watch, path);
}

/* The compiler's own list would not serve: a build that fails may leave none. */
static bool add_headers(pop_watch *watch, const char *file) {
    struct stat facts;
    char *text, name[256];
    size_t size;
    if (stat(file, &facts) || !S_ISREG(facts.st_mode))
        return true;
    pop_status status = pop_text_file_read(file, &text, &size, NULL);
    if (status)
        return status != POP_ENOMEM;
    bool added = true;
    for (char *rest = text, *line; added && (line = strsep(&rest, "\r\n"));)
        if (sscanf(line, " # include \"%255[^\"]", name) == 1)
            added = add_beside(watch, file, name) && add_beside(watch, watch->paths[0], name);
    free(text);
    return added;
}

static uint64_t stamp(const pop_watch *watch) {
    uint64_t sum = 0;
    for (size_t i = 0; i < watch->count; i++) {
        struct stat file = {0};
        stat(watch->paths[i], &file);
        int64_t facts[] = {(int64_t)file.st_ino, file.st_size, file.st_mtim.tv_sec,
                           file.st_mtim.tv_nsec};
        sum = XXH3_64bits_withSeed(facts, sizeof facts, sum);
    }
    return sum;
}

bool pop_watch_renew(pop_watch *watch) {
    bool whole = true;
    keep_only(watch, 1);
    for (size_t i = 0; whole && i < watch->count && pop_names_model_file(watch->paths[0]); i++)
        whole = add_headers(watch, watch->paths[i]);
    watch->built = stamp(watch);
    return whole;
}

bool pop_watch_has_changed(pop_watch *watch) {
    if (!watch->count || access(watch->paths[0], F_OK))
        return false;
    uint64_t before = watch->seen;
    watch->seen = stamp(watch);
    return watch->seen != watch->built && watch->seen == before;
}
