/* The device's forms of the primitives in this folder. Each is called once the arguments are
 * checked, and gives the host's bits. */
#ifndef POP_PHASE_ON_DEVICE_H
#define POP_PHASE_ON_DEVICE_H

#include "device/device.h"
#include "phase/grid_shared.h"
#include "space/graph.h"

#include <string.h>

static inline pop_lattice pop_lattice_of(const pop_sim *sim, uint32_t grid,
                                         pop_neighborhood shape) {
    return (pop_lattice){sim->head.extent, pop_sim_part(sim, grid)->form, shape};
}

/** Makes everything that a model's kernel could read current on the device, and points `frame` at
 *  it. The lanes of `part` count as written, and its dual lanes are copied. */
void pop_device_enter(pop_sim *sim, uint32_t part, pop_frame *frame);

/** Launches the entry that the model's macros declare for the part `kernel`. `numbers` follow the
 *  frame. */
void pop_device_run(pop_sim *sim, uint32_t kernel, pop_frame *frame, pop_fault_reporter *report,
                    pop_launch launch);

/** Gives the listener the events of a pass that has been entered and is yet to run. It waits. */
void pop_device_report_events(pop_sim *sim, uint32_t kernel, pop_frame frame,
                              pop_fault_reporter *report);

uint32_t pop_device_count(pop_sim *sim, pop_lane lane, int64_t value);

/** Fills in the sum of each block. */
void pop_device_sum_blocks(pop_sim *sim, pop_lane lane, double *sums);

/** Adds to the `bins` of a histogram. */
void pop_device_histogram(pop_sim *sim, pop_lane lane, const pop_stat_def *stat, double *bins);

void pop_device_count_neighbors(pop_sim *sim, pop_edges *edges, pop_lane lane, int64_t value,
                                pop_lane counts);

#endif
