/* Where a population's agents stand, for the layout and for snapshots alike. */
#ifndef POP_VIEW_PLACES_H
#define POP_VIEW_PLACES_H

#include "space/layout.h"

#include <populace/view.h>

typedef enum {
    POP_NO_PLACES,      /**< the population lacks an f32 lane x or y */
    POP_MOVABLE_PLACES, /**< both are VIEW lanes */
    POP_FIXED_PLACES    /**< they are part of the state */
} pop_places_kind;

typedef struct {
    const pop_sim *sim;
    const pop_table *table;
    uint32_t part;
    pop_places_kind kind;
    pop_lane x, y;
    uint32_t cell_lane; /**< the PLACE lane that stands in for them, or POP_NONE */
    float width, height;
    bool scattered; /**< whether the lanes say nothing, as of pop_places_of */
} pop_places;

/** The height of the world as it is drawn. */
float pop_places_world_height(const pop_sim *sim);

/** Good until the simulation next changes. */
pop_places pop_places_of(pop_sim *sim, uint32_t part);

/** A point of the world that the seed, the population and the agent's id decide. */
void pop_places_scatter(const pop_places *places, uint32_t slot, float *x, float *y);

/** The first PLACE lane that holds agents of another population, for a population that has neither
 *  positions nor a graph of its own; or else POP_NONE. */
uint32_t pop_places_node_lane(const pop_places *places);

/** The middle of the agent's cell, or NaN if it has none. */
void pop_places_read_cell(const pop_places *places, uint32_t slot, float *x, float *y);

/** The lanes' values, a scattered point if they say nothing, or NaN for a retired slot. */
static inline void pop_places_read(const pop_places *places, uint32_t slot, float *x, float *y) {
    const pop__view *view = places->table->view;
    if (!pop__holds(view, slot)) {
        *x = *y = __builtin_nanf("");
    } else if (places->cell_lane != POP_NONE) {
        pop_places_read_cell(places, slot, x, y);
    } else if (places->scattered) {
        pop_places_scatter(places, slot, x, y);
    } else {
        *x = ((const float *)view->lanes[places->x.index])[slot];
        *y = ((const float *)view->lanes[places->y.index])[slot];
    }
}

/** Whether it has anything to move. */
bool pop_layout_moves(const pop_layout *layout);

/** The node that `layout` keeps for the present agent in this slot, or NULL. */
const pop_node *pop_layout_node(const pop_layout *layout, const pop_places *places, uint32_t slot);

#endif
