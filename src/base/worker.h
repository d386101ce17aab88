/* A process that runs models on behalf of another, so that a crash or a hang ends it alone. It is a
 * fresh program and not a fork, which is what lets a Python interpreter be one. */
#ifndef POP_BASE_WORKER_H
#define POP_BASE_WORKER_H

#include <populace/error.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct {
    pid_t pid;   /**< 0 unless it is running */
    int channel; /**< a blocking stream socket, which reads as ended once the worker has gone */
} pop_worker;

/** Runs `command`, which ends with NULL, in a process group of its own, so that Ctrl-C reaches the
 *  caller alone. It has no input, and all that it prints goes to standard error. */
pop_status pop_worker_start(const char *const *command, pop_worker *worker, pop_error *error);

/** Kills it and all that it started, unless `pid` is 0, and waits. `how`, if not NULL, gets the way
 *  that it ended, such as "crashed: Segmentation fault" or "exited with status 3". */
void pop_worker_end(pop_worker *worker, pop_error *how);

/** For the worker itself: gives its end of the channel, and has it killed when the thread that
 *  started it ends. Fails in a process that pop_worker_start did not start. */
pop_status pop_worker_attach(int *channel, pop_error *error);

/** On the channel, a message is this header and then `size` bytes. */
typedef struct {
    uint64_t kind, size;
} pop_message_header;

/** Starts zeroed, is reused from one message to the next, and ends with free(data). A zero byte
 *  follows the data. */
typedef struct {
    uint64_t kind;
    size_t size, capacity;
    char *data;
} pop_message;

/** Both wait, and return false if the other side has gone or, with errno ENOMEM, memory is short.
 */
bool pop_message_send(int channel, uint64_t kind, const void *data, size_t size);
bool pop_message_receive(int channel, pop_message *message);

#endif
