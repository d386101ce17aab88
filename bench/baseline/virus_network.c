/* Every tick, each susceptible node counts the infected among its neighbours. */
#include "baseline.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SUSCEPTIBLE, INFECTED, RESISTANT };

const char model_columns[] = "susceptible,infected,resistant";

static uint32_t nodes, frequency;
static double spread, recovery, resistance;
static bool directed, rewiring;
static uint8_t *state, *next_state, *timer;
static struct edge { uint32_t source, target; } * edges;
static size_t edge_count, edge_room;
static uint32_t *row_start, *neighbors;

static void add_edge(struct edge edge) {
    if (edge_count == edge_room) {
        edge_room = 2 * edge_room + 16;
        edges = resized(edges, edge_room, sizeof *edges);
    }
    edges[edge_count++] = edge;
}

static struct edge random_pair(void) {
    uint32_t a = below(nodes), b = below(nodes - 1);
    return (struct edge){a, b + (b >= a)};
}

/** The same for both orientations, and never 0. */
static uint64_t pair_key(struct edge edge) {
    uint64_t a = edge.source, b = edge.target;
    return a < b ? a << 32 | b : b << 32 | a;
}

static void join_at_random(uint32_t degree) {
    size_t wanted = (size_t)fmin(ceil(0.5 * degree * nodes), 0.5 * nodes * (nodes - 1));
    size_t slots = 2 * wanted;
    uint64_t *joined = zeroed(slots, sizeof *joined);
    while (edge_count < wanted) {
        struct edge edge = random_pair();
        uint64_t key = pair_key(edge), hashed = key;
        size_t slot = next_bits(&hashed) % slots;
        while (joined[slot] && joined[slot] != key)
            slot = (slot + 1) % slots;
        if (!joined[slot])
            add_edge(edge);
        joined[slot] = key;
    }
    free(joined);
}

static double radius_for(double share_of_pairs, double w, double h) {
    double low = 0, high = fmin(w, h);
    for (int i = 0; i < 64; i++) {
        double r = (low + high) / 2;
        double area = r * r * (M_PI * w * h - 4.0 / 3 * (w + h) * r + r * r / 2);
        *(area / (w * h * w * h) < share_of_pairs ? &low : &high) = r;
    }
    return high;
}

static void join_by_distance(uint32_t degree, double w, double h) {
    double radius = radius_for((double)degree / (nodes - 1), w, h);
    /* The bins have an empty border, and chain their nodes by index plus one. */
    size_t columns = (size_t)(w / radius) + 3, rows = (size_t)(h / radius) + 3;
    uint32_t *first = zeroed(columns * rows, sizeof *first);
    struct {
        double x, y;
        uint32_t next;
    } *points = zeroed(nodes, sizeof *points);
    for (uint32_t a = 0; a < nodes; a++) {
        double x = w * uniform(&serial_stream);
        double y = h * uniform(&serial_stream);
        size_t corner = (size_t)(y / radius) * columns + (size_t)(x / radius);
        for (size_t bin = 0; bin < 9; bin++)
            for (uint32_t link = first[corner + bin / 3 * columns + bin % 3]; link;) {
                uint32_t b = link - 1;
                double dx = points[b].x - x, dy = points[b].y - y;
                if (dx * dx + dy * dy <= radius * radius)
                    add_edge(below(2) ? (struct edge){a, b} : (struct edge){b, a});
                link = points[b].next;
            }
        points[a].x = x;
        points[a].y = y;
        points[a].next = first[corner + columns + 1];
        first[corner + columns + 1] = a + 1;
    }
    free(first);
    free(points);
}

static void index_edges(void) {
    free(row_start);
    row_start = zeroed(nodes + 1, sizeof *row_start);
    neighbors = resized(neighbors, 2 * edge_count, sizeof *neighbors);
    for (size_t e = 0; e < edge_count; e++) {
        row_start[edges[e].target]++;
        row_start[edges[e].source] += !directed;
    }
    for (uint32_t node = 0; node < nodes; node++)
        row_start[node + 1] += row_start[node];
    for (size_t e = 0; e < edge_count; e++) {
        neighbors[--row_start[edges[e].target]] = edges[e].source;
        if (!directed)
            neighbors[--row_start[edges[e].source]] = edges[e].target;
    }
}

/** O(edges), which will do: only the law check rewires. */
static void rewire(void) {
    for (int attempt = 0; edge_count > 0 && attempt < 64; attempt++) {
        struct edge edge = random_pair();
        size_t e = 0;
        while (e < edge_count && pair_key(edges[e]) != pair_key(edge))
            e++;
        if (e == edge_count) {
            edges[below((uint32_t)edge_count)] = edge;
            index_edges();
            return;
        }
    }
}

void model_build(void) {
    nodes = (uint32_t)setting("num_agents", 10000);
    frequency = (uint32_t)setting("virus_check_frequency", 1);
    spread = setting("virus_spread_chance", 0.025);
    recovery = setting("recovery_chance", 0.05);
    resistance = setting("gain_resistance_chance", 0.05);
    directed = setting_is("directed", "true");
    rewiring = setting_is("keep_rewiring", "true");
    uint32_t degree = (uint32_t)setting("average_node_degree", 6);
    double w = 0.95 * setting("world_width", 1000), h = 0.95 * setting("world_height", 1000);
    if (setting_is("network", "Geometric"))
        join_by_distance(degree, w, h);
    else
        join_at_random(degree);
    index_edges();

    state = zeroed(nodes, 1);
    next_state = zeroed(nodes, 1);
    timer = zeroed(nodes, 1);
    for (uint32_t node = 0; node < nodes; node++)
        timer[node] = (uint8_t)below(frequency);
    for (uint32_t left = (uint32_t)fmin(setting("initial_outbreak_size", 3), nodes); left > 0;) {
        uint32_t node = below(nodes);
        left -= state[node] != INFECTED;
        state[node] = INFECTED;
    }
}

void model_step(uint32_t tick_reached) {
    (void)tick_reached;
    if (rewiring)
        rewire();
    uint64_t tick_key = next_bits(&serial_stream);
#pragma omp parallel for
    for (uint32_t node = 0; node < nodes; node++) {
        uint64_t stream = tick_key ^ (uint64_t)node << 32;
        uint8_t now = state[node];
        timer[node] = timer[node] + 1u >= frequency ? 0 : timer[node] + 1;
        if (now == SUSCEPTIBLE) {
            uint32_t sick = 0;
            for (uint32_t at = row_start[node]; at < row_start[node + 1]; at++)
                sick += state[neighbors[at]] == INFECTED;
            for (; sick > 0 && now == SUSCEPTIBLE; sick--)
                now = uniform(&stream) < spread ? INFECTED : SUSCEPTIBLE;
        }
        if (now == INFECTED && timer[node] == 0 && uniform(&stream) < recovery)
            now = uniform(&stream) < resistance ? RESISTANT : SUSCEPTIBLE;
        next_state[node] = now;
    }
    uint8_t *old = state;
    state = next_state;
    next_state = old;
}

void model_print_statistics(void) {
    uint32_t infected = 0, resistant = 0;
#pragma omp parallel for reduction(+ : infected, resistant)
    for (uint32_t node = 0; node < nodes; node++) {
        infected += state[node] == INFECTED;
        resistant += state[node] == RESISTANT;
    }
    printf(",%u,%u,%u", nodes - infected - resistant, infected, resistant);
}
