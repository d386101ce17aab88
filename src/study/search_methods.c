/* How each method of search goes on from the points so far (docs/search.md). */
#include "study/search_state.h"

#include <math.h>
#include <string.h>

#define FIRST_REACH 0.15
#define LEAST_REACH 0.0005

static uint32_t pick(pop_dice *dice, uint32_t count) {
    return (uint32_t)(pop_dice_share(dice) * count);
}

/* Nearly normal, with mean 0 and deviation 1, and the same on every machine. */
static double bell(pop_dice *dice) {
    double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += 2 * pop_dice_share(dice) - 1;
    return sum;
}

/* One of 1, 1/2, 1/4 and so on, so that both coarse and fine moves are tried. */
static double some_scale(pop_dice *dice, uint32_t halvings) {
    return 1.0 / (1 << pick(dice, halvings + 1));
}

/* Labels have no order, so they jump. Anything else with few levels must reach the next one. */
static void nudge(const pop_search *search, uint32_t factor, double size, pop_dice *dice,
                  double *gene) {
    const pop_levels *levels = &search->study->blocks->axes[factor].levels;
    if (!pop_study_factor_has_labels(search->study, factor))
        *gene += bell(dice) * fmax(size, levels->count ? 0.5 / (double)levels->count : 0);
    else if (pop_dice_share(dice) < 0.25)
        *gene = pop_dice_share(dice);
}

/* Half of the neighbours carry on the way that the climb has been going. */
static bool propose_neighbour(const pop_search *search, pop_dice *dice, double *genes) {
    if (search->climb.centre == POP_NO_TRIAL)
        return false;
    const double *centre = pop_search_genes(search, search->climb.centre);
    double size = 2 * search->climb.reach * some_scale(dice, 3);
    double onward = pick(dice, 2) ? 2 * pop_dice_share(dice) : 0;
    for (uint32_t i = 0; i < search->factors; i++) {
        genes[i] = centre[i] + onward * search->climb.stride[i];
        nudge(search, i, size, dice, &genes[i]);
    }
    return true;
}

/* A child on the line through its parents can follow a slanting valley; one that blends each gene
 * apart can mix two partial answers. */
static void breed(const pop_search *search, uint32_t mother, uint32_t father, pop_dice *dice,
                  double *genes) {
    const double *a = pop_search_genes(search, mother), *b = pop_search_genes(search, father);
    bool on_line = pick(dice, 2);
    double blend = 2 * pop_dice_share(dice) - 0.75, size = 0.25 * some_scale(dice, 7);
    for (uint32_t i = 0; i < search->factors; i++) {
        if (!on_line)
            blend = 1.5 * pop_dice_share(dice) - 0.5;
        genes[i] = pop_study_factor_has_labels(search->study, i) ? (blend > 0.5 ? b[i] : a[i])
                                                                 : a[i] + blend * (b[i] - a[i]);
        if (mother == father || pick(dice, search->factors + 1) == 0)
            nudge(search, i, size, dice, &genes[i]);
    }
}

static uint32_t fitter_of_two(const pop_search *search, pop_dice *dice) {
    uint32_t count =
        search->leader_count < search->rules->batch ? search->leader_count : search->rules->batch;
    uint32_t a = pick(dice, count), b = pick(dice, count);
    return search->leaders[a < b ? a : b];
}

/* Cells that are seldom hit lie at the edge of what has been found. */
static uint32_t rarest_of_some(const pop_search *search, pop_dice *dice) {
    const pop_niche *rarest = &search->niches[pick(dice, search->niche_count)];
    for (int i = 0; i < 5; i++) {
        const pop_niche *other = &search->niches[pick(dice, search->niche_count)];
        rarest = other->hits < rarest->hits ? other : rarest;
    }
    return rarest->latest;
}

static bool propose_child(const pop_search *search, pop_dice *dice, double *genes) {
    bool is_pattern = search->rules->method == POP_PATTERN;
    if (!(is_pattern ? search->niche_count : search->leader_count) || pick(dice, 16) == 0)
        return false;
    uint32_t (*choose)(const pop_search *, pop_dice *) =
        is_pattern ? rarest_of_some : fitter_of_two;
    uint32_t mother = choose(search, dice);
    uint32_t father = is_pattern && pick(dice, 2) ? mother : choose(search, dice);
    breed(search, mother, father, dice, genes);
    return true;
}

bool pop_search_propose(const pop_search *search, pop_dice *dice, double *genes) {
    pop_method method = search->rules->method;
    if (method == POP_RANDOM_SEARCH ||
        !(method == POP_HILL_CLIMBING ? propose_neighbour : propose_child)(search, dice, genes))
        return false;
    /* The best point often lies on a bound, so a step past one stops there. */
    for (uint32_t i = 0; i < search->factors; i++)
        genes[i] = fmin(fmax(genes[i], 0), 1 - 0x1p-53);
    return true;
}

static double objective(const pop_search *search, uint32_t trial) {
    return trial == POP_NO_TRIAL ? NAN : search->trials[trial].outputs[0];
}

static void rank(pop_search *search, uint32_t trial) {
    const pop_search_rules *rules = search->rules;
    double value = objective(search, trial);
    if (!isnan(value)) {
        uint32_t place = search->leader_count;
        for (; place &&
               pop_search_beats(search, value, objective(search, search->leaders[place - 1]));
             place--)
            search->leaders[place] = search->leaders[place - 1];
        search->leaders[place] = trial;
        search->leader_count += search->leader_count < rules->batch + rules->finalists;
    }
    search->trials[trial].best_so_far =
        search->leader_count ? objective(search, search->leaders[0]) : NAN;
}

static int64_t cell_along(const pop_search_goal *goal, int axis, double value) {
    double low = goal->outputs[axis].low, high = goal->outputs[axis].high;
    uint32_t cells = goal->outputs[axis].cells;
    if (!(value >= low && value <= high))
        return -1;
    return (int64_t)fmin((value - low) * cells / (high - low), cells - 1);
}

static void place_in_grid(pop_search *search, pop_search_trial *trial) {
    const pop_search_goal *goal = &search->rules->goal;
    int64_t column = cell_along(goal, 0, trial->outputs[0]);
    int64_t row = cell_along(goal, 1, trial->outputs[1]);
    if (column >= 0 && row >= 0) {
        trial->cell = row * goal->outputs[0].cells + column;
        uint32_t *index = &search->niche_of_cell[trial->cell];
        if (!*index)
            *index = ++search->niche_count;
        search->niches[*index - 1].hits++;
        search->niches[*index - 1].latest = (uint32_t)trial->number;
    }
    trial->best_so_far = search->niche_count;
}

static void climb(pop_search *search, uint32_t first) {
    uint32_t from = search->climb.centre, to = from;
    for (uint32_t trial = first; trial < search->told; trial++)
        if (pop_search_beats(search, objective(search, trial), objective(search, to)))
            to = trial;
    double *stride = search->climb.stride, *reach = &search->climb.reach, squares = 0;
    search->climb.centre = to;
    if (from == POP_NO_TRIAL) {
        memset(stride, 0, sizeof search->climb.stride);
        *reach = FIRST_REACH;
        return;
    }
    for (uint32_t i = 0; i < search->factors; i++) {
        double move = pop_search_genes(search, to)[i] - pop_search_genes(search, from)[i];
        move = pop_study_factor_has_labels(search->study, i) ? 0 : move;
        stride[i] = stride[i] / 2 + move;
        squares += move * move;
    }
    /* The reach follows the length of the moves that succeed, and halves when none does. */
    *reach = fmin((*reach + sqrt(squares / search->factors)) / 2, FIRST_REACH);
    if (*reach < LEAST_REACH)
        search->climb.centre = POP_NO_TRIAL;
}

void pop_search_learn(pop_search *search, uint32_t first) {
    for (uint32_t trial = first; trial < search->told; trial++)
        if (search->rules->method == POP_PATTERN)
            place_in_grid(search, &search->trials[trial]);
        else
            rank(search, trial);
    if (search->rules->method == POP_HILL_CLIMBING)
        climb(search, first);
}
