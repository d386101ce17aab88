/* The device's forms of masks, bulk births and deaths, crowds and doses. Each is called once the
 * arguments are checked, and gives the host's bits. */
#ifndef POP_PHASE_CROWD_DEVICE_H
#define POP_PHASE_CROWD_DEVICE_H

#include "device/sort.h"
#include "phase/selection_shared.h"
#include "phase/transmit_shared.h"
#include "store/random.h"

/* ---- crowd_device.c ---- */

/** The living rows of a lane's table: all, or those that hold `value`. */
pop_row_test pop_device_row_test(pop_sim *sim, pop_lane lane, bool everyone, int64_t value);

/** The `nth`, of at most 10, of the arrays of uint32_t that a call may use. Each has 4 to spare. */
uint64_t pop_device_words(pop_sim *sim, uint32_t nth, size_t count);

void pop_device_count_per_place(pop_sim *sim, pop_crowd crowd, pop_lane counts);
void pop_device_count_mates(pop_sim *sim, const pop_crowd *crowds, pop_lane counts);
void pop_device_pick_mates(pop_sim *sim, const pop_crowd *crowds, pop_lane mates, pop_words key);

/** A u8 `result` is a mask of the agents, and a u32 one a lane of the places. */
void pop_device_winners(pop_sim *sim, pop_crowd crowd, pop_lane result, pop_words key);

/** Each array has the claimants' entry and then the members'. */
void pop_device_claim(pop_sim *sim, const pop_crowd *crowds, const pop_lane *results,
                      const pop_words *keys);

/* ---- masks_device.c ---- */

/** `chances` may be NULL. */
void pop_device_mark(pop_sim *sim, pop_lane mask, float chance, const pop_lane *chances,
                     pop_words key, pop_words lead_key);

/** Edges are edited on the host, so a population with a graph is born and dies there. */
static inline bool pop_device_takes_rows(const pop_sim *sim, const pop_table *table) {
    return sim->device && !table->graphs && table->lane_count;
}

/** Where a newborn's lanes come from. */
typedef struct {
    uint32_t sources[POP_MAX_LANES]; /**< the parent's lane for each of the child's, or POP_NONE */
    int64_t bits[POP_MAX_LANES];     /**< where there is none */
    uint64_t lineage;
} pop_heritage;

/* These two wait for the number that they return. */
uint32_t pop_device_retire_where(pop_sim *sim, pop_lane lane, int64_t value);
uint32_t pop_device_spawn_where(pop_sim *sim, pop_lane litter, uint32_t into,
                                const pop_heritage *heritage);

/* ---- transmit_device.c ---- */

/** `race` has its numbers, and gets its addresses here. */
void pop_device_transmit(pop_sim *sim, const pop_transmission *given, pop_race race,
                         pop_fault_reporter *report);

/* ---- doses_device.c ---- */

/** Sums into an f32 `result`, or picks sources into a u32 one. */
void pop_device_doses(pop_sim *sim, pop_doses doses, pop_crowd askers, pop_lane result,
                      pop_words key, pop_fault_reporter *report);

#endif
