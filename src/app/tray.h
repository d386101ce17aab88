/* The samples that a worker has yet to send. They wait in a file in memory that the server also has
 * open, so that a crash or a kill loses none. */
#ifndef POP_APP_TRAY_H
#define POP_APP_TRAY_H

#include "base/bytes.h"

#include <populace/error.h>

#include <stdatomic.h>

typedef struct {
    struct pop_tray_file {
        atomic_size_t size; /**< of the whole rows, in bytes */
        double rows[];
    } * file;
    size_t room;   /**< in bytes, for a whole number of rows */
    char path[48]; /**< by which the server opens it */
} pop_tray;

/** It lasts as long as the process. */
pop_status pop_tray_create(pop_tray *tray, size_t row_bytes, pop_error *error);

/** Gives the rows that a worker which has ended left in the open file, or none if that cannot be
 *  read. `rows` starts zeroed. False if memory is short. */
bool pop_tray_recover(int file, pop_bytes *rows);

#endif
