/* The plane on a device. A place outside the world is reported at the next wait. */
#ifndef POP_SPACE_PLANE_DEVICE_H
#define POP_SPACE_PLANE_DEVICE_H

#include "space/plane.h"

/** Makes the sorted copy, of all lanes or else of x and y, and returns the address of its
 *  pop_strips. After any fault the copy is empty. */
uint64_t pop_device_sort_residents(const pop_residents *residents, int scale, bool with_all_lanes);

/** pop_move_agents. It leaves the call to the host, and returns false, if the places are at home
 *  anyway, if a lane is borrowed, if a slot comes twice, or if there is a bad argument to report.
 */
bool pop_device_move(const pop_residents *residents, const uint32_t *slots, const float *dx,
                     const float *dy, uint32_t count);

#endif
