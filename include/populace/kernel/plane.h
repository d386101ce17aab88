/* The plane: continuous space of the size that WORLD gives, with y growing downwards.
 *
 *   POP_PLANE(POP_TORUS);      POP_PLANE(POP_WRAP_X | POP_REFLECT_Y);
 *
 * A population with f32 lanes x and y stands on it, within [0, width) by [0, height). An axis that
 * neither wraps nor reflects stops a move at its edge. */
#ifndef POPULACE_KERNEL_PLANE_H
#define POPULACE_KERNEL_PLANE_H

#include <populace/kernel/cells.h>
#include <populace/kernel/maths.h>

enum { POP_REFLECT_X = 8, POP_REFLECT_Y = 16, POP_REFLECTING = POP_REFLECT_X | POP_REFLECT_Y };

typedef struct {
    float side;
    bool wraps, reflects;
} pop_axis;

POP_INLINE pop_axis pop__axis(float side, uint32_t edges) {
    pop_axis axis = {side, (edges & POP_TORUS) != 0, (edges & POP_REFLECTING) != 0};
    return axis;
}

POP_INLINE pop_axis pop__across(float width, uint32_t form) {
    return pop__axis(width, form & (POP_WRAP_X | POP_REFLECT_X));
}

POP_INLINE pop_axis pop__down(float height, uint32_t form) {
    return pop__axis(height, form & (POP_WRAP_Y | POP_REFLECT_Y));
}

/** Wraps any finite x into [0, side), and keeps a NaN so that it is reported. */
POP_INLINE float pop_wrap(float x, float side) {
    float rest = x - pop_floor(x / side) * side;
    rest = pop__select(rest < 0.0f, rest + side, rest);
    return pop__select((rest < 0.0f) | (rest >= side), 0.0f, rest);
}

/** The same, by stopping at the edges. */
POP_INLINE float pop_confine(float x, float side) {
    return pop_clamp(x, 0.0f, pop_float_from_bits(pop_float_to_bits(side) - 1));
}

/** The same, by bouncing off the edges. */
POP_INLINE float pop_reflect(float x, float side) {
    float unfolded = pop_wrap(pop__size(x), 2.0f * side);
    return pop_confine(pop_min(unfolded, 2.0f * side - unfolded), side);
}

/** Where a move to `x` ends. */
POP_INLINE float pop_land(pop_axis axis, float x) {
    return axis.wraps      ? pop_wrap(x, axis.side)
           : axis.reflects ? pop_reflect(x, axis.side)
                           : pop_confine(x, axis.side);
}

/** Whether a move to `x` ends facing the other way. */
POP_INLINE bool pop_bounces(pop_axis axis, float x) {
    return axis.reflects & ((x < 0.0f) ^ (pop_wrap(pop__size(x), 2.0f * axis.side) >= axis.side));
}

/** The shortest way from one place to another: in [-side / 2, side / 2) where the axis wraps. */
POP_INLINE float pop_displacement(pop_axis axis, float from, float to) {
    float direct = to - from, middle = 0.5f * axis.side;
    if (!axis.wraps)
        return direct;
    /* The side is taken from the larger place, which is exact, so the seam costs no precision. */
    return (direct >= middle ? to - axis.side : to) - (direct < -middle ? from - axis.side : from);
}

/** The angle of (dx, dy) in [0, 2 pi), from the x axis towards the y axis. */
POP_INLINE float pop_heading(float dx, float dy) {
    return pop_wrap(pop_atan2(dy, dx), 2.0f * POP_PI);
}

/** Whether (dx, dy) lies in a cone `angle` wide in all, around the direction (ahead_x, ahead_y),
 *  which may have any length. The cone's apex does, and so does everything from 2 pi on. */
POP_INLINE bool pop_in_cone(float ahead_x, float ahead_y, float angle, float dx, float dy) {
    float lengths = pop_sqrt((ahead_x * ahead_x + ahead_y * ahead_y) * (dx * dx + dy * dy));
    return (ahead_x * dx + ahead_y * dy >= pop_cos(0.5f * angle) * lengths) |
           (angle >= 2.0f * POP_PI);
}

POP_INLINE float pop__travel(pop_axis axis, float *place, float step) {
    float target = *place + step;
    *place = pop_land(axis, target);
    return pop__select(pop_bounces(axis, target), -step, step);
}

POP_INLINE float pop__forward(pop_axis across, pop_axis down, float *x, float *y, float heading,
                              float distance) {
    float to_x = *x + distance * pop_cos(heading), to_y = *y + distance * pop_sin(heading);
    *x = pop_land(across, to_x);
    *y = pop_land(down, to_y);
    heading = pop__select(pop_bounces(across, to_x), POP_PI - heading, heading);
    return pop_wrap(pop__select(pop_bounces(down, to_y), -heading, heading), 2.0f * POP_PI);
}

/** The plane's two axes, for the functions above. They work wherever `p` is seen. */
#define pop_x_axis() pop__across(p->world_width, pop__plane_form)
#define pop_y_axis() pop__down(p->world_height, pop__plane_form)

/** The displacement from one x or y to another, the shortest way round where the plane wraps. */
#define pop_dx(from, to) pop_displacement(pop_x_axis(), from, to)
#define pop_dy(from, to) pop_displacement(pop_y_axis(), from, to)

/* In a kernel's body, these move `me`. The last two take lanes, which a bounce turns round. */
#define pop_move(dx, dy)                               \
    do {                                               \
        const float pop__dx = (dx), pop__dy = (dy);    \
        me.x = pop_land(pop_x_axis(), me.x + pop__dx); \
        me.y = pop_land(pop_y_axis(), me.y + pop__dy); \
    } while (0)
#define pop_travel(vx, vy) \
    ((vx) = pop__travel(pop_x_axis(), &me.x, vx), (vy) = pop__travel(pop_y_axis(), &me.y, vy))
#define pop_forward(heading, distance) \
    ((heading) = pop__forward(pop_x_axis(), pop_y_axis(), &me.x, &me.y, heading, distance))

#ifdef POP_HOST
#define POP__PLANE_PART(number, edges) \
    POP__PART(number, POP_PLANE_PART, "POP_PLANE", .form = (edges))
#else
#define POP__PLANE_PART(number, edges) struct pop__end
#endif

#define POP__PLANE(number, edges)                                     \
    enum {                                                            \
        pop__plane_form = (edges),                                    \
        pop__plane_needs_WORLD = sizeof((pop_params *)0)->world_width \
    };                                                                \
    POP__PLANE_PART(number, edges)
#define POP_PLANE(edges) POP__PLANE(__COUNTER__, edges)

#endif
