#include <populace/model.h>

// clang-format off
POP_MODEL(flocking, "Flocking",
    "Birds of one speed turn towards their neighbours, along with them, and away from the closest.",
    AGENTS(bird, 500),
    WORLD(100, 100),
    REAL(vision, "Vision", 10, 0, 1000, .step = 0.5),
    REAL(speed, "Speed", 1, 0, 100, .step = 0.1),
    REAL(separation, "Separation distance", 2, 0, 1000, .step = 0.1),
    REAL(cohere, "Cohesion weight", 0.03, 0, 1, .step = 0.005),
    REAL(separate, "Separation weight", 0.015, 0, 1, .step = 0.005),
    REAL(match, "Alignment weight", 0.05, 0, 1, .step = 0.005));
// clang-format on

POP_PLANE(POP_TORUS);
POP_POPULATION(bird, PLAIN(f32, x), PLAIN(f32, y), PLAIN(f32, ahead_x), PLAIN(f32, ahead_y),
               PLAIN(f32, neighbors));

POP_KERNEL(place, bird, DRAWS(x, y, angle)) {
    float angle = 2 * POP_PI * pop_uniform(draw.angle);
    me.ahead_x = pop_cos(angle);
    me.ahead_y = pop_sin(angle);
    pop_move(p->world_width * pop_uniform(draw.x), p->world_height * pop_uniform(draw.y));
}

POP_PAIR_KERNEL(fly, bird, bird, p->vision, SUMS(neighbors, x, y)) {
    float pull = p->cohere - (squared < p->separation * p->separation ? p->separate : 0);
    sum->neighbors += 1;
    sum->x += pull * dx + p->match * other.ahead_x;
    sum->y += pull * dy + p->match * other.ahead_y;
}

POP_AFTER_PAIRS(fly) {
    float x = me.ahead_x + sum->x / pop_max(sum->neighbors, 1);
    float y = me.ahead_y + sum->y / pop_max(sum->neighbors, 1);
    float length = pop_sqrt(x * x + y * y);
    if (sum->neighbors > 0 && length > 0) {
        me.ahead_x = x / length;
        me.ahead_y = y / length;
    }
    me.neighbors = sum->neighbors;
    pop_move(p->speed * me.ahead_x, p->speed * me.ahead_y);
}

#ifdef POP_HOST
POP_INIT {
    pop_run(sim, place);
}

POP_STEP {
    pop_run(sim, fly);
}

POP_STATS(SCALAR(polarisation, "Polarisation"), SCALAR(mean_neighbors, "Mean neighbours")) {
    double x = pop_mean(sim, bird_ahead_x), y = pop_mean(sim, bird_ahead_y);
    out->polarisation = pop_sqrt((float)(x * x + y * y));
    out->mean_neighbors = pop_mean(sim, bird_neighbors);
}
#endif
