/* The inside of a device, for the files of this folder. */
#ifndef POP_DEVICE_SESSION_H
#define POP_DEVICE_SESSION_H

#include "device/device.h"
#include "device/opencl.h"

/* Also the most launches that can wait in the queue with a ticket. */
enum { POP_MOST_TICKETS = 2048 };

/** Below it lie the null address and the record of faults. */
enum { POP_FIRST_ADDRESS = 512 };

typedef struct {
    pop_fault_reporter *report;
    uint64_t subject, tick;
    uint32_t hook;
    bool building;
} pop_ticket;

typedef struct pop_device {
    pop_opencl cl;
    pop_found_device found;
    pop_cl_object context, queue, heap;
    uint64_t used, capacity;
    const char *source, *file, *folder;

    struct pop_program *programs;
    struct pop_entry *entries;
    pop_buffer phases; /**< pop_phase_time */
    pop_device_usage usage;

    bool busy; /**< whether anything was launched since the last wait */
    uint32_t launches, ticket_count;
    pop_ticket tickets[POP_MOST_TICKETS];
} pop_device;

/** Whether an OpenCL call succeeded. If not, the simulation has failed. */
bool pop_device_check(pop_sim *sim, int32_t result, const char *doing);

/** Reads `bytes` once the queue is done, and reports any fault. */
void pop_device_wait(pop_sim *sim, void *to, uint64_t address, size_t bytes);

/* ---- program.c ---- */

/** Builds a program, or takes it from the cache. The caller releases it. NULL on failure. */
pop_cl_object pop_device_build(pop_sim *sim, const char *file, const char *defines);

/* ---- source.c ---- */

/** The whole text of a program, with its headers written into it. The caller frees it. NULL
 *  if memory is short. */
char *pop_device_source(const pop_sim *sim, const char *file, const char *defines);

/* ---- launch.c ---- */

void pop_device_release_programs(pop_sim *sim);

#endif
