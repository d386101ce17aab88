/* How the library reports a failure. It never exits, aborts or prints. */
#ifndef POPULACE_ERROR_H
#define POPULACE_ERROR_H

/** Mark what the library exports, and a function that takes a format as printf does. */
#define POP_API __attribute__((visibility("default")))
#define POP_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

typedef enum {
    POP_OK,
    POP_EINPUT,  /**< the caller's input is wrong: an id, a value, a file or a model's source */
    POP_ENOMEM,  /**< the work does not fit in memory */
    POP_EIO,     /**< the system failed: a full disk, a missing compiler */
    POP_EMODEL,  /**< a model broke a rule while it ran */
    POP_ESTOPPED /**< the caller asked for a run to stop */
} pop_status;

/** Filled in when a call fails. The message names the cause and, where it can, the remedy. Every
 *  function that takes a `pop_error *` also takes NULL. */
typedef struct {
    pop_status status;
    char message[4096];
} pop_error;

#endif
