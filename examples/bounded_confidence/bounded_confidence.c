/* Hegselmann and Krause's bounded confidence (2002), among people who wander in the plane.
 *
 *   populace run bounded_confidence.c --picture opinions.png */
#include <populace/model.h>

// clang-format off
POP_MODEL(bounded_confidence, "Bounded Confidence",
    "Each walker takes the mean of the opinions within earshot that are close to its own.",
    AGENTS(person, 2000),
    WORLD(200, 200),
    REAL(earshot, "Earshot", 10, 0, 100),
    REAL(confidence, "Largest difference of opinion that is heard", 0.12, 0, 1),
    REAL(pace, "Length of a step", 0.5, 0, 10));
// clang-format on

POP_PLANE(POP_TORUS);
POP_POPULATION(person, PLAIN(f32, x), PLAIN(f32, y), PLAIN(f32, opinion), VIEW(f32, leaning));

POP_KERNEL(scatter, person, DRAWS(x, y, opinion)) {
    me.x = pop_between(draw.x, 0, p->world_width);
    me.y = pop_between(draw.y, 0, p->world_height);
    me.opinion = pop_uniform(draw.opinion);
}

POP_PAIR_KERNEL(listen, person, person, p->earshot, SUMS(pull, heard), DRAWS(heading)) {
    if (pop_abs(other.opinion - me.opinion) <= p->confidence) {
        sum->pull += other.opinion - me.opinion;
        sum->heard += 1;
    }
}
POP_AFTER_PAIRS(listen) {
    me.opinion += sum->pull / (sum->heard + 1);
    float heading = pop_between(draw.heading, 0, 2 * POP_PI);
    pop_move(p->pace * pop_cos(heading), p->pace * pop_sin(heading));
}

POP_KERNEL(show, person) {
    me.leaning = me.opinion;
}

#ifdef POP_HOST
POP_INIT {
    pop_run(sim, scatter);
}

POP_STEP {
    pop_run(sim, listen);
}

POP_PREPARE_VIEW {
    pop_run(sim, show);
}

POP_STATS(SCALAR(mean, "Mean opinion"), HISTOGRAM(opinions, "Opinions", 5, 0, 1)) {
    out->mean = pop_mean(sim, person_opinion);
    pop_histogram(sim, person_opinion, out->opinions);
}
#endif
