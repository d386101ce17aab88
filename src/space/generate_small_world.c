/* Edges take their turns in laps of the ring, the shortest first, as in Watts and Strogatz's paper.
 * Edge `lap * nodes + node` starts out from `node` to the node `lap + 1` further on.
 *
 * A new far end is drawn until it is a stranger. On a dense ring that would take too many tries, so
 * there each node draws from a list of its strangers, and strikes off those that no longer are. */
#include "space/generate.h"

enum { DECIDING = 1, CHOOSING };

typedef struct {
    pop_generator *generator;
    uint32_t nodes, per_side;
    double chance;
    pop_buffer degrees;   /**< uint32_t */
    pop_buffer moved;     /**< uint64_t: a hash set of the pairs that moved edges join */
    uint64_t moved_slots; /**< in that set */
    pop_buffer strangers; /**< uint32_t: `nodes` for each node, a count and then its list */
    pop_dice choices;
} ring;

static uint32_t ahead(const ring *job, uint32_t node, uint32_t steps) {
    return node + steps - (node + steps >= job->nodes ? job->nodes : 0);
}

static uint64_t pair_of(uint32_t a, uint32_t b) {
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

/* Where the pair is, or else the empty slot where it belongs. */
static uint64_t *find_moved(const ring *job, uint64_t pair) {
    uint64_t *slots = job->moved.data, mixed = pair * 0x9E3779B97F4A7C15u;
    mixed = (mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15u;
    uint64_t at = (uint64_t)((__uint128_t)mixed * job->moved_slots >> 64);
    while (slots[at] && slots[at] != pair)
        at = at + 1 < job->moved_slots ? at + 1 : 0;
    return &slots[at];
}

static bool still_leads_to(const ring *job, uint32_t from, uint32_t to) {
    uint32_t lap = ahead(job, to, job->nodes - from) - 1;
    return lap < job->per_side && job->generator->targets[(size_t)lap * job->nodes + from] == to;
}

static bool are_strangers(const ring *job, uint32_t a, uint32_t b) {
    return a != b && !still_leads_to(job, a, b) && !still_leads_to(job, b, a) &&
           !*find_moved(job, pair_of(a, b));
}

static uint32_t *strangers_of(const ring *job, uint32_t node) {
    return (uint32_t *)job->strangers.data + (size_t)node * job->nodes;
}

/* A pair is listed at the start or when its ring edge leaves, so never twice. */
static void list_stranger(const ring *job, uint32_t node, uint32_t stranger) {
    uint32_t *list = strangers_of(job, node);
    list[++list[0]] = stranger;
}

static uint32_t draw_candidate(ring *job, uint32_t node) {
    if (!job->strangers.data)
        return (uint32_t)pop_dice_below(&job->choices, job->nodes);
    uint32_t *list = strangers_of(job, node);
    uint32_t *drawn = &list[1 + pop_dice_below(&job->choices, list[0])], candidate = *drawn;
    *drawn = list[list[0]--];
    return candidate;
}

static void move_far_end(ring *job, uint32_t node, uint32_t *far_end) {
    uint32_t *degrees = job->degrees.data, left = *far_end, chosen;
    if (degrees[node] == job->nodes - 1)
        return;
    do
        chosen = draw_candidate(job, node);
    while (!are_strangers(job, node, chosen));
    *find_moved(job, pair_of(node, chosen)) = pair_of(node, chosen);
    *far_end = chosen;
    degrees[left]--;
    degrees[chosen]++;
    if (job->strangers.data) {
        list_stranger(job, node, left);
        list_stranger(job, left, node);
    }
}

static bool moves(const ring *job, pop_dice *decisions) {
    return (double)(int64_t)(pop_dice_bits(decisions) >> 11) < job->chance * 0x1p53;
}

static bool reserve_scratch(ring *job, uint64_t edges) {
    pop_sim *sim = job->generator->sim;
    pop_dice decisions = pop_generator_dice(job->generator, DECIDING, 0);
    job->moved_slots = 1;
    for (uint64_t edge = 0; edge < edges; edge++)
        job->moved_slots += moves(job, &decisions) ? 2 : 0;
    size_t row_bytes = job->nodes * sizeof(uint32_t);
    bool dense = job->per_side > job->nodes / 4;
    return pop_sim_reserve(sim, &job->degrees, row_bytes) &&
           pop_sim_reserve(sim, &job->moved, job->moved_slots * sizeof(uint64_t)) &&
           pop_sim_reserve(sim, &job->strangers, dense ? job->nodes * row_bytes : 0);
}

static void lay_ring(const ring *job) {
    for (uint32_t lap = 0, edge = 0; lap < job->per_side; lap++)
        for (uint32_t node = 0; node < job->nodes; node++, edge++) {
            job->generator->sources[edge] = node;
            job->generator->targets[edge] = ahead(job, node, lap + 1);
        }
    for (uint32_t node = 0; node < job->nodes; node++) {
        ((uint32_t *)job->degrees.data)[node] = 2 * job->per_side;
        for (uint32_t steps = job->per_side + 1;
             job->strangers.data && steps < job->nodes - job->per_side; steps++)
            list_stranger(job, node, ahead(job, node, steps));
    }
}

void pop_graph_small_world(pop_sim *sim, pop_graph graph, uint32_t per_side, double rewire_chance) {
    pop_generator generator;
    if (!pop_generator_begin(&generator, sim, graph) ||
        !pop_generator_expect_chance(&generator, rewire_chance))
        return;
    uint64_t edges = (uint64_t)per_side * generator.nodes;
    if (edges >= generator.pairs) {
        pop_generator_complete(&generator);
        return;
    }
    ring job = {.generator = &generator,
                .nodes = generator.nodes,
                .per_side = per_side,
                .chance = rewire_chance,
                .choices = pop_generator_dice(&generator, CHOOSING, 0)};
    if (pop_generator_make_edges(&generator, edges) && reserve_scratch(&job, edges)) {
        lay_ring(&job);
        pop_dice decisions = pop_generator_dice(&generator, DECIDING, 0);
        for (uint64_t edge = 0; edge < edges; edge++)
            if (moves(&job, &decisions))
                move_far_end(&job, generator.sources[edge], &generator.targets[edge]);
    }
    pop_buffer_free(&sim->heap, &job.degrees);
    pop_buffer_free(&sim->heap, &job.moved);
    pop_buffer_free(&sim->heap, &job.strangers);
    pop_generator_finish(&generator);
}
