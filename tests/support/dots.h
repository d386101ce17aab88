/* A bare model for the tests of views: a population "dot" and a graph "link" that never change by
 * themselves. */
#ifndef POP_TESTS_DOTS_H
#define POP_TESTS_DOTS_H

#include <populace/view.h>

enum { DOT_PART, LINK_PART };
#define DOT ((pop_population){DOT_PART})
#define LINK ((pop_graph){LINK_PART})

typedef struct {
    pop_part dot, link, step;
    const pop_part *parts[3];
    pop_model_def def;
    pop_model *model;
    pop_sim *sim;
    pop_layout *layout;
    pop_snapshot *snapshot;
} dots;

extern const pop_lane_def dots_view_places[2], dots_plain_places[2];

/** Builds `count` dots and no links in a world of 1000 by 1000. */
void dots_open(dots *world, const pop_lane_def *lanes, uint32_t lane_count, uint32_t count);

/** The same for a shipped model. `settings` ends with a NULL id. */
void dots_open_shipped(dots *world, const char *id, const pop_setting *settings, uint32_t threads,
                       pop_isa isa);
void dots_close(dots *world);

/** Sets the first two lanes. */
void dots_place(dots *world, uint32_t slot, float x, float y);
void dots_lay_out(dots *world, uint32_t iterations);

/** Refreshes the snapshot and returns its first population. */
const pop_agent_layer *dots_look(dots *world);

#endif
