/* A crew's insides.
 *
 * A worker gets a batch of jobs and answers once. Batches are sized to take a few hundredths of a
 * second, so quick runs cost few messages. When a worker dies, each job of its batch is tried again
 * alone, and only one that kills a worker by itself is blamed. Runs get equal shares of memory;
 * when one needs more, half as many run at once. */
#ifndef POP_STUDY_CREW_H
#define POP_STUDY_CREW_H

#include "base/worker.h"
#include "study/hand.h"

#include <jansson.h>
#include <poll.h>

typedef struct {
    uint64_t ready; /**< about how many jobs this crew could take now */
    bool finished;
} pop_outlook;

/** Where a crew's jobs come from and their records go. */
typedef struct {
    /** Called before each round, and at least every `patience_ms`. */
    pop_status (*look)(void *context, pop_outlook *outlook, pop_error *error);
    /** Adds up to `most` jobs. */
    pop_status (*take)(void *context, uint32_t most, pop_bytes *jobs, pop_error *error);
    pop_status (*give)(void *context, const char *records, size_t size, pop_error *error);
    void *context;
    int patience_ms;
} pop_feed;

enum { POP_FEED_PATIENCE_MS = 100 };

typedef struct {
    pop_worker worker;
    enum { POP_SEAT_EMPTY, POP_SEAT_STARTING, POP_SEAT_IDLE, POP_SEAT_BUSY } state;
    pop_bytes order; /**< its last POP_CREW_JOBS message */
    pop_terms terms; /**< of that order, whose memory it may still hold */
    double sent_at, heard_at;
} pop_seat;

struct pop_crew {
    const pop_study *study;
    const pop_study_outline *outline;
    pop_crew_options options; /**< with the defaults filled in */
    pop_bytes setup;          /**< a POP_CREW_SETUP message */
    char *report;             /**< NULL until the inputs have been read once */
    uint64_t stamp;

    pop_hand hand; /**< if there is no worker command */
    pop_seat *seats;
    struct pollfd *polls;
    uint64_t worker_bytes;  /**< what one holds before it runs anything */
    uint32_t most, allowed; /**< runs at once: at best, and now */
    uint32_t batch, most_batch;
    double calm_seconds;     /**< of runs in a row that would have fitted in far less memory */
    double clock, looked_at; /**< the clock leaves out any time for which we were suspended */
    double reported_at;

    pop_bytes backlog; /**< jobs that came back undone */
    pop_bytes records, results;
    pop_message message;
};

/** Until the feed is finished. After a failure no job is left in hand. (crew_orders.c) */
pop_status pop_crew_work(pop_crew *crew, const pop_feed *feed, pop_error *error);

/** Replaces crew->results, from `offset` on, with the records of these jobs. (crew_calls.c) */
pop_status pop_crew_do_jobs(pop_crew *crew, const char *jobs, size_t size, size_t offset,
                            pop_error *error);

/** Reports progress if that is due. False once the caller has asked for a stop. */
bool pop_crew_goes_on(pop_crew *crew);

pop_status pop_seat_fill(pop_crew *crew, pop_seat *seat, pop_error *error);

/** Takes the first message of a worker that is starting. */
pop_status pop_seat_greet(pop_crew *crew, pop_seat *seat, pop_error *error);

/** `how` is as in pop_worker_end. The order stays. */
void pop_seat_vacate(pop_seat *seat, pop_error *how);

/** The failure that a POP_CREW_REFUSAL in crew->message tells of. */
pop_status pop_crew_pass_refusal(const pop_crew *crew, pop_error *error);

#endif
