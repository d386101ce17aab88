/* Runs the spring layout on a simulation: positions in, iterations, positions out. */
#include "view/places.h"

#include "base/error.h"
#include "base/parallel.h"

#include <math.h>
#include <populace/kernel/maths.h>
#include <stdlib.h>

struct pop_layout {
    pop_sim *sim;
    uint32_t population; /**< POP_NONE if there is nothing to lay out */
    pop_forces forces;
    pop_buffer owners; /**< uint64_t by slot: 1 + the id of the agent last seen there, or 0 */
};

pop_status pop_layout_create(pop_sim *sim, pop_layout **created, pop_error *error) {
    pop_layout *layout = *created = calloc(1, sizeof *layout);
    if (!layout)
        return pop_error_no_memory(error);
    *layout = (pop_layout){sim, POP_NONE, {.sim = sim, .springs = {POP_DEFAULT_SPRINGS}}, {0}};
    uint32_t graph = pop_model_part(sim->model, POP_GRAPH_PART, 0);
    uint32_t declared = pop_model_part(sim->model, POP_LAYOUT_PART, 0);
    if (declared != POP_NONE) {
        graph = pop_sim_part(sim, declared)->owner;
        layout->forces.springs = pop_sim_part(sim, declared)->springs;
    }
    if (graph == POP_NONE)
        return POP_OK;
    uint32_t population = pop_sim_part(sim, graph)->owner;
    layout->forces.edges = pop_sim_edges(sim, (pop_graph){graph});
    const pop_places places = pop_places_of(sim, population);
    /* The user's own coordinates must come back in the outputs. */
    bool measured =
        places.kind == POP_MOVABLE_PLACES && !places.scattered && pop_lane_given(sim, places.x);
    if (places.kind != POP_FIXED_PLACES && !measured)
        layout->population = population;
    return POP_OK;
}

void pop_layout_free(pop_layout *layout) {
    if (!layout)
        return;
    pop_buffer_free(&layout->forces.heap, &layout->owners);
    pop_forces_free(&layout->forces);
    free(layout);
}

bool pop_layout_moves(const pop_layout *layout) {
    return layout->population != POP_NONE;
}

static uint64_t owner_of(const pop_places *places, uint32_t slot) {
    return pop__holds(places->table->view, slot) ? pop_table_id(places->table, slot) + 1 : 0;
}

const pop_node *pop_layout_node(const pop_layout *layout, const pop_places *places, uint32_t slot) {
    if (!layout || layout->sim != places->sim || layout->population != places->part ||
        slot >= layout->owners.bytes / sizeof(uint64_t))
        return NULL;
    uint64_t owner = ((const uint64_t *)layout->owners.data)[slot];
    return owner && owner == owner_of(places, slot)
               ? (const pop_node *)layout->forces.nodes.data + slot
               : NULL;
}

/* A newborn that its model did not place still has its lanes' initial values. */
static bool is_unplaced(const pop_places *places, pop_node node) {
    const pop_lane_def *lanes = places->table->part->lanes;
    return places->kind == POP_MOVABLE_PLACES && node.x == (float)lanes[places->x.index].initial &&
           node.y == (float)lanes[places->y.index].initial;
}

static void load_node(pop_layout *layout, const pop_places *places, uint32_t slot) {
    pop_forces *forces = &layout->forces;
    pop_node *node = (pop_node *)forces->nodes.data + slot;
    uint64_t *owners = layout->owners.data, owner = owner_of(places, slot);
    bool is_new = owner != owners[slot] || !owner;
    owners[slot] = owner;
    if (is_new || places->kind != POP_NO_PLACES)
        pop_places_read(places, slot, &node->x, &node->y);
    if (!owner)
        return;
    if (is_new) {
        ((pop_motion *)forces->motions.data)[slot] = (pop_motion){0};
        if (is_unplaced(places, *node))
            pop_places_scatter(places, slot, &node->x, &node->y);
    }
    node->x = pop_clamp(node->x, 0, places->width);
    node->y = pop_clamp(node->y, 0, places->height);
    node->degree = 0;
    for (uint32_t side = 0; side <= forces->edges->directed; side++)
        node->degree += (float)pop_edges_spans(forces->edges, side)[slot].count;
}

static pop_status load(pop_layout *layout, const pop_places *places, pop_error *error) {
    pop_forces *forces = &layout->forces;
    forces->width = places->width;
    forces->height = places->height;
    pop_status status = pop_forces_fit(forces, error);
    if (!status)
        status = pop_buffer_reserve(&forces->heap, &layout->owners,
                                    forces->slots * sizeof(uint64_t), error);
    for (uint32_t slot = 0; !status && slot < forces->slots; slot++)
        load_node(layout, places, slot);
    return status;
}

static void store(const pop_layout *layout, const pop_places *places) {
    const pop_node *nodes = layout->forces.nodes.data;
    pop_borrowed x = pop_borrow(layout->sim, places->x, true);
    pop_borrowed y = pop_borrow(layout->sim, places->y, true);
    for (uint32_t slot = 0; slot < y.count; slot++) {
        if (!isnan(nodes[slot].x)) {
            ((float *)x.values)[slot] = nodes[slot].x;
            ((float *)y.values)[slot] = nodes[slot].y;
        }
    }
    pop_release(layout->sim, places->x);
    pop_release(layout->sim, places->y);
}

typedef struct {
    uint32_t iterations; /**< at most */
    double deadline;     /**< by pop_seconds */
    bool gathers;        /**< whether strays are brought in, shortly before the end */
} work;

static pop_status run(pop_layout *layout, work plan, uint32_t *done, pop_error *error) {
    *done = 0;
    if (layout->population == POP_NONE || !plan.iterations || pop_failed(layout->sim))
        return pop_sim_status(layout->sim, error);
    pop_places places = pop_places_of(layout->sim, layout->population);
    pop_status status = load(layout, &places, error);
    if (status)
        return status;
    do {
        if (plan.gathers && *done == plan.iterations * 9 / 10)
            pop_forces_gather_strays(&layout->forces);
        pop_forces_iterate(&layout->forces);
    } while (++*done < plan.iterations && pop_seconds() < plan.deadline);
    if (places.kind == POP_MOVABLE_PLACES)
        store(layout, &places);
    return pop_sim_status(layout->sim, error);
}

pop_status pop_layout_run(pop_layout *layout, uint32_t iterations, pop_error *error) {
    uint32_t done;
    return run(layout, (work){iterations, (double)INFINITY, false}, &done, error);
}

pop_status pop_layout_run_for(pop_layout *layout, double seconds, uint32_t *iterations,
                              pop_error *error) {
    uint32_t done;
    work plan = {UINT32_MAX, pop_seconds() + seconds, false};
    return run(layout, plan, iterations ? iterations : &done, error);
}

pop_status pop_layout_settle(pop_layout *layout, pop_error *error) {
    enum { MOST = 1000, BUDGET = 200000000, NODE_COST = 8 }; /* in the cost of one edge */
    const pop_edges *edges = layout->forces.edges;
    uint64_t cost = 1;
    if (edges)
        cost += (uint64_t)NODE_COST * edges->nodes->view->rows + pop_edges_count(edges);
    uint32_t iterations = (uint32_t)(BUDGET / cost) + 1, done;
    work plan = {iterations < MOST ? iterations : MOST, (double)INFINITY, true};
    return run(layout, plan, &done, error);
}
