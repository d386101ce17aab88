/* A graph's edges, which are sent once, and the positions of their ends, which are sent always. */
#include "app/frame.h"

#include <string.h>

enum { MOST_EDGES = 60000, SAMPLED_EDGES = 30000 };

typedef struct {
    const pop_edge_layer *edges;
    const pop_agent_layer *agents;
    uint32_t *numbers; /**< by slot: 1 + its place among the nodes that are sent, or 0 */
    uint8_t *in_view;  /**< by slot; NULL takes all */
} graph;

static bool shows(const graph *source, uint32_t edge) {
    return !source->in_view || (source->in_view[source->edges->sources[edge]] |
                                source->in_view[source->edges->targets[edge]]);
}

/* The share of the edges in view to send, as a fraction of 2^32. */
static uint64_t choose_share(const pop_frame_maker *maker, const pop_viewport *viewport,
                             graph *source) {
    uint32_t count = source->edges->count;
    if (count > MOST_EDGES && viewport->has_rect) {
        const pop_agent_layer *agents = source->agents;
        source->in_view = (uint8_t *)(source->numbers + agents->slots);
        for (uint32_t slot = 0; slot < agents->slots; slot++)
            source->in_view[slot] = pop_rect_holds(maker->view, agents->x[slot], agents->y[slot]);
        count = 0;
        for (uint32_t edge = 0; edge < source->edges->count; edge++)
            count += shows(source, edge);
    }
    return count <= MOST_EDGES ? 1ull << 32 : ((uint64_t)SAMPLED_EDGES << 32) / count;
}

static uint32_t number_of(graph *source, pop_edge_memory *memory, uint32_t slot) {
    if (!source->numbers[slot]) {
        ((uint32_t *)memory->slots.data)[memory->node_count++] = slot;
        source->numbers[slot] = memory->node_count;
    }
    return source->numbers[slot] - 1;
}

static json_t *choose_edges(pop_frame_maker *maker, const pop_viewport *viewport, graph *source,
                            pop_edge_memory *memory) {
    const pop_edge_layer *edges = source->edges;
    size_t room = edges->count < MOST_EDGES ? edges->count : MOST_EDGES;
    json_int_t offset;
    uint32_t *ends = pop_frame_add_array(maker, (2 * sizeof *ends + 1) * room, &offset);
    source->numbers = pop_frame_scratch(maker, (sizeof(uint32_t) + 1) * source->agents->slots);
    if (!ends || !source->numbers ||
        pop_buffer_reserve(&maker->heap, &memory->slots, 2 * room * sizeof(uint32_t), NULL))
        return NULL;
    uint8_t *colors = (uint8_t *)(ends + 2 * room);
    uint64_t share = choose_share(maker, viewport, source);
    size_t count = memory->node_count = 0;
    for (uint32_t edge = 0; edge < edges->count && count < room; edge++) {
        /* Multiples of the golden ratio, which no period in the edge list falls in with. */
        if ((uint32_t)(edge * 0x9E3779B9u) >= share || !shows(source, edge))
            continue;
        ends[2 * count] = number_of(source, memory, edges->sources[edge]);
        ends[2 * count + 1] = number_of(source, memory, edges->targets[edge]);
        colors[count++] = edges->colors[edge];
    }
    memmove(ends + 2 * count, colors, count);
    maker->used = (size_t)offset;
    pop_frame_add_array(maker, (2 * sizeof *ends + 1) * count, &offset);
    memory->sent = true;
    memory->version = edges->version;
    memory->viewport = *viewport;
    memory->count = (uint32_t)count;
    return json_pack("{sI sI}", "ends", offset, "colors",
                     offset + (json_int_t)(2 * sizeof *ends * count));
}

static json_t *place_nodes(pop_frame_maker *maker, const pop_agent_layer *agents,
                           const pop_edge_memory *memory) {
    json_int_t offset;
    float *positions = pop_frame_add_array(maker, 2 * sizeof(float) * memory->node_count, &offset);
    const uint32_t *slots = memory->slots.data;
    for (uint32_t i = 0; positions && i < memory->node_count; i++) {
        *positions++ = agents->x[slots[i]];
        *positions++ = agents->y[slots[i]];
    }
    return positions ? json_integer(offset) : NULL;
}

json_t *pop_frame_edges(pop_frame_maker *maker, const pop_frame_order *order, uint32_t index) {
    const pop_edge_layer *edges = &order->snapshot->edge_layers[index];
    graph source = {.edges = edges, .agents = &order->snapshot->agent_layers[edges->agent_layer]};
    pop_edge_memory *memory = &order->edges[index];
    json_t *layer = json_pack("{ss ss so sb sI}", "kind", "edges", "id", edges->id, "palette",
                              pop_palette_json(&edges->palette), "directed", edges->directed,
                              "total", (json_int_t)edges->count);
    if (!memory->sent || memory->version != edges->version ||
        (edges->count > MOST_EDGES && !pop_viewport_same_rect(&memory->viewport, order->viewport)))
        layer = pop_json_set(layer, "edges", choose_edges(maker, order->viewport, &source, memory));
    if (!layer)
        return NULL;
    layer = pop_json_set(layer, "count", json_integer(memory->count));
    layer = pop_json_set(layer, "nodeCount", json_integer(memory->node_count));
    return pop_json_set(layer, "nodes", place_nodes(maker, source.agents, memory));
}
