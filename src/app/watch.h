/* Notices that a model's file has been saved, or one of the headers that it includes. It looks, and
 * is not told, which works on a network's file system too. */
#ifndef POP_APP_WATCH_H
#define POP_APP_WATCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { POP_MOST_WATCHED = 128 };

/** Starts zeroed, and then watches nothing. */
typedef struct {
    char *paths[POP_MOST_WATCHED]; /**< the model's first */
    size_t count;
    uint64_t built, seen; /**< stamps of all the files: when last renewed, and at the last look */
} pop_watch;

/** These two are false if memory is short. */
bool pop_watch_start(pop_watch *watch, const char *path);

/** Call before a build: finds the headers again, and takes the files as they are for unchanged. */
bool pop_watch_renew(pop_watch *watch);

/** The files must be the same at two looks, so that none is built half saved. */
bool pop_watch_has_changed(pop_watch *watch);

void pop_watch_free(pop_watch *watch);

#endif
