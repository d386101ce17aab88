/* Nowak and May's spatial prisoner's dilemma (1992), on hexagons.
 *
 *   populace run spatial_dilemma.c --picture dilemma.png
 *
 * Two cooperators get 1 each, a defector gets the temptation from a cooperator, and the rest is 0.
 */
#include <populace/model.h>

// clang-format off
POP_MODEL(spatial_dilemma, "Spatial Prisoner's Dilemma",
    "Each cell plays its six neighbours, then copies the best of them if that did better.",
    GRID(100, 100),
    REAL(temptation, "What a defector gets from a cooperator", 1.4, 1, 3),
    CHANCE(defectors, "Share of defectors at the start", 0.1, .reload = true));
// clang-format on

POP_STATES(strategy, (COOPERATE, "#007AF5"), (DEFECT, "#E43748"));
POP_GRID(board, POP_TORUS | POP_HEXAGONS, DUAL(strategy, strategy), DUAL(f32, score));

POP_KERNEL(choose, board, DRAWS(defect)) {
    me.strategy = pop_chance(draw.defect, p->defectors) ? DEFECT : COOPERATE;
}

POP_KERNEL(play, board) {
    int32_t helpers = 0;
    POP_FOR_NEAR_CELLS (board, slot, POP_MOORE, 1, other) {
        helpers += pop_of(board_strategy, other) == COOPERATE;
    }
    me.score = (float)helpers * (me.strategy == DEFECT ? p->temptation : 1);
}

POP_KERNEL(imitate, board) {
    float best = me.score;
    POP_FOR_NEAR_CELLS (board, slot, POP_MOORE, 1, other) {
        if (pop_of(board_score, other) > best) {
            best = pop_of(board_score, other);
            me.strategy = pop_of(board_strategy, other);
        }
    }
}

#ifdef POP_HOST
POP_INIT {
    pop_run(sim, choose);
}

POP_STEP {
    pop_run(sim, play);
    pop_run(sim, imitate);
}

POP_STATS(SCALAR(cooperators, "Cooperators"), SCALAR(mean_score, "Mean score")) {
    out->cooperators = pop_count(sim, board_strategy, COOPERATE);
    out->mean_score = pop_mean(sim, board_score);
}
#endif
