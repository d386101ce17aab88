/* The inside of a checkpoint. Each file of this folder saves and loads one part of the state, and
 * trusts nothing that it loads. A new array that a run needs calls for a new format version. */
#ifndef POP_IO_CHECKPOINT_H
#define POP_IO_CHECKPOINT_H

#include "base/bytes.h"
#include "io/checkpoint/archive.h"
#include "store/table.h"

#include <populace/checkpoint.h>

/** An array that was unpacked when the checkpoint was opened. */
typedef struct {
    pop_buffer values;
    pop_buffer texts; /**< of an array whose name starts with "text/": where each text starts */
    size_t count;     /**< of values, or of texts */
} pop_held;

struct pop_checkpoint {
    pop_checkpoint_info info;
    char *name;
    pop_heap heap;
    pop_buffer file;
    pop_archive archive;
    pop_held *held; /**< for each entry; filled in for those under "text/" and "held/" */
    pop_buffer params, tables, lanes; /**< what `info` points to */
};

/** The arrays "held/run" and "held/table/ID". */
enum { POP_SAVED_TICK, POP_SAVED_SEED, POP_SAVED_RUN_COUNT };
enum { POP_SAVED_ROWS, POP_SAVED_LIVING, POP_SAVED_NEXT_ID, POP_SAVED_SIZE_COUNT };

/* ---- checkpoint.c ---- */

/** A held array with values of this width, or NULL. */
const pop_held *pop_checkpoint_held(const pop_checkpoint *checkpoint, uint32_t width,
                                    const char *name, ...) POP_PRINTF(3);

/** The same, if it has `count` values. */
static inline void *pop_held_values(const pop_held *held, size_t count) {
    return held && held->count == count ? held->values.data : NULL;
}

static inline char **pop_held_texts(const pop_held *held) {
    return held ? (char **)held->texts.data : NULL;
}

/** pop_held_values of an array of 0 and 1. */
bool *pop_held_truths(const pop_held *held, size_t count);

/** Always POP_EINPUT. */
pop_status pop_checkpoint_refuse(const pop_checkpoint *checkpoint, pop_error *error,
                                 const char *format, ...) POP_PRINTF(3);

/* ---- save.c ---- */

typedef struct {
    bool uncompressed;
    /** The array "held/outputs": a hash of the rows so far of each file that the run writes. */
    const uint64_t *outputs;
    size_t output_count;
} pop_save_options;

/** A failed write is left for the caller to find with ferror. */
pop_status pop_sim_save_to(pop_sim *sim, FILE *file, pop_save_options options, pop_error *error);

/* ---- resume.c ---- */

/** Its functions fail the simulation, and then return false or NULL, as do all later calls. */
typedef struct {
    pop_sim *sim;
    const pop_checkpoint *checkpoint;
    pop_unpacker unpacker;
} pop_loader;

bool pop_loader_refuse(pop_loader *loader, const char *format, ...) POP_PRINTF(2);

/** NULL if there is no such array, which is no failure. */
const pop_archive_entry *pop_loader_find(pop_loader *loader, const char *name, ...) POP_PRINTF(2);

/** Refuses an array that is NULL or has another shape. `what` names it. */
bool pop_loader_expect(pop_loader *loader, const pop_archive_entry *entry, uint32_t width,
                       uint64_t count, const char *what);

/** pop_loader_expect, and then the values. */
bool pop_loader_fill(pop_loader *loader, const pop_archive_entry *entry, uint32_t width,
                     uint64_t count, const char *what, void *values);

/** An array of any length, in a buffer of the simulation's. */
bool pop_loader_take(pop_loader *loader, const pop_archive_entry *entry, uint32_t width,
                     const char *what, pop_buffer *buffer);

/* ---- model.c ---- */

/** The model's id, its declarations and the parameters' values. */
void pop_save_model(pop_archive_writer *writer, const pop_sim *sim);

/** Refuses another model, or a declaration that is missing on either side or has another type. Only
 *  a parameter may be new. */
pop_status pop_checkpoint_match(const pop_checkpoint *checkpoint, const pop_model *model,
                                pop_error *error);

/** A parameter's value, as a setting would give it, or NULL. */
const char *pop_checkpoint_value(const pop_checkpoint *checkpoint, const char *id);

/** Whether a valid setting gives its parameter the value that was saved. */
pop_status pop_checkpoint_has_value(const pop_checkpoint *checkpoint, const pop_model *model,
                                    pop_setting setting, bool *same, pop_error *error);

/* ---- tables.c, graphs.c and past.c ---- */

void pop_save_table(pop_archive_writer *writer, const pop_table *table);
bool pop_load_table(pop_loader *loader, pop_table *table);

/** A table's lanes alone, once it has its rows. */
bool pop_load_lanes(pop_loader *loader, pop_table *table);

/** The numbers of "held/table/ID", if every lane is as long as they say. */
const uint64_t *pop_load_size(pop_loader *loader, const pop_table *table);

/** Whether every PLACE and REF lane leads somewhere possible. If not, `error` says which. */
bool pop_sim_links_are_sound(const pop_sim *sim, pop_error *error);

void pop_save_graph(pop_archive_writer *writer, const pop_sim *sim, uint32_t part);
/** Its population is loaded first. */
bool pop_load_graph(pop_loader *loader, uint32_t part);

/** Draws made at this tick, the schedule and histories. */
void pop_save_past(pop_archive_writer *writer, const pop_sim *sim);
void pop_load_past(pop_loader *loader);

/* ---- given.c, network.c and map.c ---- */

/** What a resumed run still has of the user's data. The arrays are the checkpoint's. */
typedef struct {
    pop_network network;
    pop_timeline timeline;
    pop_map map;
    pop_roster rosters[POP_MAX_PARTS];
    pop_bytes lanes; /**< pop_given_lane; free its data */
} pop_saved_data;

void pop_save_given(pop_archive_writer *writer, const pop_sim *sim);

/** Puts the saved data in the options or, if they bring data, checks that it is the same. */
pop_status pop_checkpoint_give(const pop_checkpoint *checkpoint, const pop_model *model,
                               pop_saved_data *data, pop_options *options, pop_error *error);

/** Returns whether it saved the edges, which a run reads only for its pairs or its timeline. */
bool pop_save_network(pop_archive_writer *writer, const pop_network *network);
uint64_t pop_network_fingerprint(const pop_network *network);
/** Adds the edges and the timeline to a network that has its nodes. False if they do not fit. */
bool pop_checkpoint_give_network(const pop_checkpoint *checkpoint, pop_saved_data *data);

void pop_save_map(pop_archive_writer *writer, const pop_map *map);
uint64_t pop_map_fingerprint(const pop_map *map);
/** False if the saved one is not sound. Without one, `map->columns` stays 0. */
bool pop_checkpoint_give_map(const pop_checkpoint *checkpoint, pop_map *map);

/** `values` may be NULL. */
static inline uint64_t pop_hash_array(const void *values, size_t bytes, uint64_t sum) {
    return XXH3_64bits_withSeed(values, values ? bytes : 0, sum);
}

/** The checkpoint that a simulation was resumed from, or NULL. */
const pop_checkpoint *pop_sim_checkpoint(const pop_sim *sim);

#endif
