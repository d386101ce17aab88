#include <populace/model.h>

// clang-format off
POP_MODEL(boids, "Boids Flocking",
    "Each boid steers away from crowders, and with and towards its flockmates.",
    AGENTS(boid, 50000),
    WORLD(1000, 1000),
    REAL(visual_range, "Visual range", 50, 1, 200, .step = 1),
    REAL(protected_range, "Protected range", 8, 0.5, 50, .step = 0.5),
    REAL(separation, "Separation", 0.05, 0, 2, .step = 0.01),
    REAL(alignment, "Alignment", 0.05, 0, 2, .step = 0.01),
    REAL(cohesion, "Cohesion", 0.0005, 0, 0.01, .step = 0.0001),
    REAL(max_speed, "Max speed", 15, 1, 50, .step = 0.5),
    REAL(min_speed, "Min speed", 3, 0.5, 20, .step = 0.5));
// clang-format on

POP_PLANE(POP_TORUS);
POP_STATES(octant, (ESE, "#E43748"), (SSE, "#F07A28"), (SSW, "#FFC107"), (WSW, "#8BC34A"),
           (WNW, "#1EA87C"), (NNW, "#009EC8"), (NNE, "#007AF5"), (ENE, "#8E54D8"));
POP_POPULATION(boid, PLAIN(f32, x), PLAIN(f32, y), PLAIN(f32, vx), PLAIN(f32, vy), VIEW(f32, speed),
               VIEW(octant, heading));

POP_KERNEL(place, boid, DRAWS(x, y)) {
    pop_move(p->world_width * pop_uniform(draw.x), p->world_height * pop_uniform(draw.y));
}

POP_KERNEL(turn, boid, DRAWS(angle)) {
    float speed = pop_sqrt(me.vx * me.vx + me.vy * me.vy);
    float angle = 2 * POP_PI * pop_uniform(draw.angle);
    speed = speed > 0 ? speed : (p->min_speed + p->max_speed) / 2;
    me.vx = speed * pop_cos(angle);
    me.vy = speed * pop_sin(angle);
}

POP_PAIR_KERNEL(fly, boid, boid, p->visual_range, SUMS(mates, vx, vy, dx, dy, crowd_x, crowd_y)) {
    if (squared < p->visual_range * p->visual_range) {
        sum->mates += 1;
        sum->vx += other.vx;
        sum->vy += other.vy;
        sum->dx += dx;
        sum->dy += dy;
    }
    if (squared < p->protected_range * p->protected_range) {
        sum->crowd_x += dx;
        sum->crowd_y += dy;
    }
}

POP_AFTER_PAIRS(fly) {
    float vx = me.vx - p->separation * sum->crowd_x, vy = me.vy - p->separation * sum->crowd_y;
    if (sum->mates > 0) {
        vx += p->alignment * (sum->vx / sum->mates - me.vx) + p->cohesion * sum->dx / sum->mates;
        vy += p->alignment * (sum->vy / sum->mates - me.vy) + p->cohesion * sum->dy / sum->mates;
    }
    float speed = pop_sqrt(vx * vx + vy * vy);
    float allowed = speed > p->max_speed ? p->max_speed : pop_max(speed, p->min_speed);
    me.vx = speed > 0 ? vx * (allowed / speed) : p->min_speed;
    me.vy = speed > 0 ? vy * (allowed / speed) : 0;
    pop_move(me.vx, me.vy);
}

POP_KERNEL(observe, boid) {
    int32_t quadrant = me.vy >= 0 ? me.vx < 0 : 2 + (me.vx >= 0);
    me.heading = 2 * quadrant + ((pop_abs(me.vy) > pop_abs(me.vx)) ^ (quadrant & 1));
    me.speed = pop_sqrt(me.vx * me.vx + me.vy * me.vy);
}

#ifdef POP_HOST
POP_INIT {
    pop_run(sim, place);
    pop_run(sim, turn);
}

POP_STEP {
    pop_run(sim, fly);
}

POP_ACTION(randomise_headings, "Randomise headings") {
    pop_run(sim, turn);
}

POP_PREPARE_VIEW {
    pop_run(sim, observe);
}

POP_STATS(SCALAR(average_speed, "Average Speed"), VECTOR(average_velocity, "Average Velocity")) {
    pop_run(sim, observe);
    out->average_speed = pop_mean(sim, boid_speed);
    out->average_velocity.x = pop_mean(sim, boid_vx);
    out->average_velocity.y = pop_mean(sim, boid_vy);
}
#endif
