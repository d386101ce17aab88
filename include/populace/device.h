/* Running on a GPU, through OpenCL, with the CPU's bits (docs/gpu.md). */
#ifndef POPULACE_DEVICE_H
#define POPULACE_DEVICE_H

#include <populace/error.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct pop_sim pop_sim;

typedef enum {
    POP_DEVICE_CPU,
    POP_DEVICE_GPU,   /**< a real GPU, or an error */
    POP_DEVICE_OPENCL /**< any OpenCL device, a GPU if there is one */
} pop_device_kind;

typedef struct {
    char name[128], platform[128], driver[128];
    bool is_gpu;
    uint64_t memory_bytes;
    const char *unfit; /**< why it cannot give the CPU's bits, or NULL */
} pop_device_info;

/** Describes up to `capacity` devices and returns how many. With none, `why` says what is missing.
 *  The options' `device_number` counts through this list from 1. */
POP_API uint32_t pop_devices_list(pop_device_info *devices, uint32_t capacity, pop_error *why);

/** NULL on the CPU. */
POP_API const pop_device_info *pop_sim_device(const pop_sim *sim);

typedef struct {
    const char *name;
    uint64_t launches;
    double seconds; /**< only with the option `time_phases` */
} pop_phase_time;

/** Changes the option `time_phases` between steps. */
POP_API void pop_sim_time_phases(pop_sim *sim, bool on);

/** The CPU's time in each kernel and bulk primitive, in "statistics" and in the rest of the steps,
 *  "serial code", while `time_phases` was on and since the last call. Returns how many there are.
 *  They are good until the simulation next runs. */
POP_API uint32_t pop_sim_take_phase_times(pop_sim *sim, const pop_phase_time **times);

typedef struct {
    uint64_t bytes_to_device, bytes_from_device, waits;
    size_t device_bytes;          /**< in use */
    const pop_phase_time *phases; /**< good until the simulation next runs */
    uint32_t phase_count;
} pop_device_usage;

/** What a simulation has asked of its device since it was built, or since the last call. All zero
 *  on the CPU. */
POP_API pop_device_usage pop_sim_take_device_usage(pop_sim *sim);

#endif
