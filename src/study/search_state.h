/* The inside of a search. A method sees a point as its genes: a share in [0, 1) for each factor. */
#ifndef POP_STUDY_SEARCH_STATE_H
#define POP_STUDY_SEARCH_STATE_H

#include "study/plan.h"

#define POP_NO_TRIAL UINT32_MAX

/** Draws for one point, keyed by its number so that a larger budget changes none. */
typedef struct {
    uint64_t key, used;
} pop_dice;

typedef struct {
    uint32_t hits;
    uint32_t latest; /**< the trial that hit it last */
} pop_niche;

struct pop_search {
    const pop_study *study;
    const pop_search_rules *rules;
    pop_arena arena;
    uint32_t factors;

    /* By the number of a point. Those of the batch that is due follow the `told` ones. */
    pop_search_trial *trials;
    double *genes, *values;
    uint32_t told;
    uint64_t *keys; /**< a set, of the points asked for */
    size_t key_slots;

    pop_search_batch batch; /**< has no points at the end */
    uint64_t *batch_points;
    double *finalist_values;
    double *outputs; /**< of the batch: by point, output and replicate */
    bool *run_told, *point_failed;
    size_t runs_missing;

    uint32_t *leaders, leader_count; /**< the best trials, best first */
    uint32_t winner;

    struct {
        uint32_t centre; /**< POP_NO_TRIAL when it starts afresh */
        double reach, stride[POP_MAX_FACTORS];
    } climb;

    pop_niche *niches; /**< a pattern's filled cells */
    uint32_t niche_count;
    uint32_t *niche_of_cell; /**< plus 1 */
};

static inline double pop_dice_share(pop_dice *dice) {
    return pop_keyed_share(dice->key, dice->used++);
}

static inline double *pop_search_genes(const pop_search *search, uint32_t trial) {
    return search->genes + (size_t)trial * search->factors;
}

/** Whether `a` is a better objective than `b`. Anything beats NaN. */
static inline bool pop_search_beats(const pop_search *search, double a, double b) {
    return a == a && !(search->rules->goal.maximizes ? a <= b : a >= b);
}

/** The method's next point. Returns false if it has nothing to go on yet. */
bool pop_search_propose(const pop_search *search, pop_dice *dice, double *genes);

/** Takes in the trials from `first` on, which have just been told. */
void pop_search_learn(pop_search *search, uint32_t first);

#endif
