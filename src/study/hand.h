/* Turns jobs into records: all that a worker does, and a crew that has none. */
#ifndef POP_STUDY_HAND_H
#define POP_STUDY_HAND_H

#include "study/job.h"

/** A hand starts no run after this long, and gives the rest of its jobs back. */
#define POP_HAND_BACK_SECONDS 0.2

/** What passes between a crew and a worker. */
enum {
    POP_CREW_SETUP,   /**< threads to read with, then JSON: the plan, fingerprint and device */
    POP_CREW_READY,   /**< the worker's own bytes of memory, then the inputs' report */
    POP_CREW_REFUSAL, /**< a pop_error */
    POP_CREW_JOBS,    /**< pop_terms, then jobs */
    POP_CREW_ALIVE,
    POP_CREW_DONE,   /**< records of the first jobs */
    POP_CREW_CROWDED /**< the same, and the next job needs more memory */
};

typedef struct {
    uint64_t memory;
    double beat_seconds; /**< how often the crew wants a sign of life */
    uint32_t threads;
    uint32_t sharers; /**< the runs that may share the crew's memory */
} pop_terms;

/** Fill in the first five, and zero the rest. */
typedef struct {
    const pop_study *study;
    pop_device_kind device;
    uint32_t device_number;
    /** Called about ten times a second during a run, which ends if it returns false. */
    bool (*beat)(void *context);
    void *context;

    pop_runner *runner;
    pop_terms terms;
} pop_hand;

/** Replaces `records` with those of the first jobs, and of at least one unless `crowded`. */
pop_status pop_hand_work(pop_hand *hand, pop_terms terms, const char *jobs, size_t size,
                         pop_bytes *records, bool *crowded, pop_error *error);

#endif
