/* The rules for one boid, plainly and in doubles. The tests of the model use them too. */
#ifndef BASELINE_BOIDS_H
#define BASELINE_BOIDS_H

#include "baseline.h"

#include <math.h>

typedef struct {
    double width, height, visual_range, protected_range;
    double separation, alignment, cohesion, max_speed, min_speed;
} boid_rules;

typedef struct {
    double x, y, vx, vy;
} boid;

typedef struct {
    double mates, vx, vy, dx, dy, crowd_x, crowd_y;
} boid_sums;

static inline boid boid_at_random(const boid_rules *rules, uint64_t *stream) {
    double x = rules->width * uniform(stream), y = rules->height * uniform(stream);
    double angle = 2 * M_PI * uniform(stream), speed = (rules->min_speed + rules->max_speed) / 2;
    return (boid){x, y, speed * cos(angle), speed * sin(angle)};
}

static inline double shortest(double difference, double side) {
    return difference >= side / 2   ? difference - side
           : difference < -side / 2 ? difference + side
                                    : difference;
}

static inline void boid_see(const boid_rules *rules, boid self, boid other, boid_sums *sums) {
    double dx = shortest(other.x - self.x, rules->width),
           dy = shortest(other.y - self.y, rules->height);
    double squared = dx * dx + dy * dy, sight = rules->visual_range * rules->visual_range;
    if (squared < sight) {
        sums->mates++;
        sums->vx += other.vx;
        sums->vy += other.vy;
        sums->dx += dx;
        sums->dy += dy;
    }
    if (squared <= sight && squared < rules->protected_range * rules->protected_range) {
        sums->crowd_x += dx;
        sums->crowd_y += dy;
    }
}

static inline double wrapped(double x, double side) {
    x -= side * floor(x / side);
    return x >= 0 && x < side ? x : 0;
}

static inline boid boid_fly(const boid_rules *rules, boid self, boid_sums sums) {
    double vx = self.vx - rules->separation * sums.crowd_x,
           vy = self.vy - rules->separation * sums.crowd_y;
    if (sums.mates) {
        vx += rules->alignment * (sums.vx / sums.mates - self.vx) +
              rules->cohesion * sums.dx / sums.mates;
        vy += rules->alignment * (sums.vy / sums.mates - self.vy) +
              rules->cohesion * sums.dy / sums.mates;
    }
    double speed = hypot(vx, vy);
    if (speed == 0) {
        vx = rules->min_speed;
    } else if (speed > rules->max_speed || speed < rules->min_speed) {
        double scale = (speed > rules->max_speed ? rules->max_speed : rules->min_speed) / speed;
        vx *= scale;
        vy *= scale;
    }
    return (boid){wrapped(self.x + vx, rules->width), wrapped(self.y + vy, rules->height), vx, vy};
}

#endif
