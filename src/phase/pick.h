#ifndef POP_PHASE_PICK_H
#define POP_PHASE_PICK_H

#include "store/lanes.h"

/** Deals the first `count` cards of a shuffled deck of 0 to `deck` - 1, in O(count). False once the
 *  simulation has failed. */
bool pop_deal_cards(pop_sim *sim, uint32_t deck, uint32_t count, uint32_t *cards,
                    pop_stream *stream);

/** Lists the living rows whose `lane` holds `value` in `list`, as uint32_t, and returns how many.
 */
uint32_t pop_list_matches(pop_sim *sim, pop_lane lane, int64_t value, pop_buffer *list);

#endif
