/* A simulation's device, as the primitives use it.
 *
 * All of its memory is one heap, so an address is an offset and never 0. Commands are queued in
 * order, and only uploads and downloads wait. A call that fails marks the simulation failed, and
 * later ones do nothing. */
#ifndef POP_DEVICE_DEVICE_H
#define POP_DEVICE_DEVICE_H

#include "device/group_shared.h"
#include "store/table.h"

#include <string.h>

/* ---- session.c ---- */

/** Opens the device that the options name. `source`, `file` and `folder` are the model's. */
bool pop_device_open(pop_sim *sim, const char *source, const char *file, const char *folder);
void pop_device_close(pop_sim *sim);

/** Takes back every region. It goes with forgetting the memos, in which regions are kept. */
void pop_device_forget(pop_sim *sim);

/** Waits for all that is queued, and fails the simulation if any of it found a fault. */
void pop_device_finish(pop_sim *sim);

bool pop_device_has_doubles(const pop_sim *sim);

/** Turns a fault that a kernel recorded into a failure. `subject` is the launch's own. */
typedef void pop_fault_reporter(pop_sim *sim, uint64_t subject, uint32_t fault, uint32_t row);

/** A ticket for pop_record_fault (kernel/frame.h) in the next launch. The first launch with a fault
 *  is reported at the next wait, with its own tick and its lowest row. */
uint32_t pop_device_ticket(pop_sim *sim, pop_fault_reporter *report, uint64_t subject);

/* ---- memory.c ---- */

static inline pop_address pop_device_address(uint64_t offset) {
    pop_address address;
    memcpy((void *)&address, &offset, sizeof address);
    return address;
}

/** A zeroed one is empty. */
typedef struct {
    uint64_t address, bytes;
} pop_region;

/** Grows to at least `bytes`, keeping the contents and zeroing what is new. Returns the address,
 *  which is a multiple of 256 and may have changed. */
uint64_t pop_device_reserve(pop_sim *sim, pop_region *region, size_t bytes);

void pop_device_upload(pop_sim *sim, uint64_t address, const void *from, size_t bytes);
void pop_device_download(pop_sim *sim, void *to, uint64_t address, size_t bytes);
void pop_device_copy(pop_sim *sim, uint64_t to, uint64_t from, size_t bytes);

/** Repeats the low `size` bytes of `bits`, `count` times. */
void pop_device_fill(pop_sim *sim, uint64_t address, uint64_t bits, uint32_t size, size_t count);

/** The address of a copy of `bytes`, which is uploaded only if they differ from last time. `key` is
 * the address of something that stands for this use. */
uint64_t pop_device_post(pop_sim *sim, const void *key, const void *from, size_t bytes);

/* ---- launch.c ---- */

typedef struct {
    const char *file;    /**< a .cl file under src/, or NULL for the model's own text */
    const char *defines; /**< lines put before it; each text is a program of its own. May be NULL */
    const char *name;
    size_t items;
    const void *blob; /**< a struct that the kernel takes by value, or NULL */
    size_t blob_size;
    const uint64_t *numbers;
    size_t number_count;
} pop_launch;

#define POP_NUMBERS(...)                        \
    .numbers = (const uint64_t[]){__VA_ARGS__}, \
    .number_count = sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t)

/** POP_LAUNCH(sim, "phase/reduce.cl", "count_value", rows, address, rows, value) */
#define POP_LAUNCH(sim, in_file, kernel, item_count, ...)       \
    pop_device_launch(sim, &(pop_launch){.file = (in_file),     \
                                         .name = (kernel),      \
                                         .items = (item_count), \
                                         POP_NUMBERS(__VA_ARGS__)})

/** The same for a kernel that takes the struct `given` before its numbers. */
#define POP_LAUNCH_WITH(sim, in_file, kernel, item_count, given, ...) \
    pop_device_launch(sim, &(pop_launch){.file = (in_file),           \
                                         .name = (kernel),            \
                                         .items = (item_count),       \
                                         .blob = &(given),            \
                                         .blob_size = sizeof(given),  \
                                         POP_NUMBERS(__VA_ARGS__)})

void pop_device_launch(pop_sim *sim, const pop_launch *launch);

/* ---- mirror.c ---- */

typedef enum {
    POP_READS,
    POP_WRITES /**< some rows or all: the host's array is out of date from now on */
} pop_lane_use;

/** The address of a lane, made current by uploading the blocks that the host has changed. It has
 *  room for whole blocks. The lane is away until the host next touches it. */
uint64_t pop_device_lane(pop_sim *sim, pop_lane lane, pop_lane_use use);

/** For a primitive that writes all of a lane anew from its old values. The two addresses take
 * turns, and the lane is copied to its usual one only when pop_device_lane or the host wants it
 * there. */
typedef struct {
    uint64_t from, to;
} pop_lane_flip;

pop_lane_flip pop_device_flip(pop_sim *sim, pop_lane lane);

/** What a primitive has made of a lane and keeps on the device, such as its bits. It lies in a
 * memo, and a lane has one at most. */
typedef struct pop_digest {
    /** Whether the lane's own values are out of date, until `restore` writes them at `address`. */
    bool ahead;
    void (*restore)(pop_sim *sim, struct pop_digest *digest, uint64_t address);
    /** Adds pop_count to the uint32_t at `total`. May be NULL. */
    void (*count)(pop_sim *sim, struct pop_digest *digest, int64_t value, uint64_t total);
} pop_digest;

/** Says that `digest` describes the lane as it is now. Call pop_device_lane first, unless the
 *  lane has this digest already. */
void pop_device_set_digest(pop_sim *sim, pop_lane lane, pop_digest *digest);

/** The lane's digest, or NULL if the lane may have changed since that was set. */
pop_digest *pop_device_digest(pop_sim *sim, pop_lane lane);

/** Whether there is a device, and it holds values of the lane that the host lacks. */
bool pop_device_has_newer(pop_sim *sim, pop_lane lane);

/** The address of a table's alive bytes or of its keys, or 0 if it stores none. Ask for one of its
 *  lanes first. */
uint64_t pop_device_alive(pop_sim *sim, uint32_t part);
uint64_t pop_device_keys(pop_sim *sim, uint32_t part);

/** The same for its ids, which are sent only if a REF lane refers to it. */
uint64_t pop_device_ids(pop_sim *sim, uint32_t part);

/** The address of each of the engine's columns, or 0. There are no ranks, and the order is good
 *  only for the free slots. */
typedef struct {
    uint64_t extras[POP_EXTRA_COUNT];
} pop_device_identities;

/** For births and deaths on the device, in a population that stores identities. They and all its
 *  lanes count as written, and get room for `rows`, which the host must have too. Lanes may move.
 */
pop_device_identities pop_device_edit_rows(pop_sim *sim, uint32_t part, uint32_t rows);

#endif
