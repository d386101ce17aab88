/* A search's batches: which points are asked for, and what their runs come to. */
#include "study/search_state.h"

#include "base/error.h"
#include "base/sort.h"
#include "store/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A method gets this many tries at a point that is new, before chance alone does. */
enum { GUIDED_TRIES = 24 };

static bool add_key(pop_search *search, uint64_t key) {
    key += !key; /* 0 marks a free slot */
    size_t slot = key % search->key_slots;
    for (; search->keys[slot]; slot = (slot + 1) % search->key_slots)
        if (search->keys[slot] == key)
            return false;
    search->keys[slot] = key;
    return true;
}

static void scatter(const pop_search *search, uint32_t number, bool first_try, pop_dice *dice,
                    double *genes) {
    bool stratified =
        first_try && number < search->rules->batch && search->rules->method != POP_RANDOM_SEARCH;
    for (uint32_t i = 0; i < search->factors; i++) {
        uint64_t key = pop_hash_name(search->study->factor_names[i], search->study->outline.seed);
        genes[i] =
            stratified ? pop_latin_share(key, number, search->rules->batch) : pop_dice_share(dice);
    }
}

/* Fails only when the levels have no point left: the last of n is missed once in e^30 times. */
static bool choose_point(pop_search *search, uint32_t number) {
    const pop_study *study = search->study;
    pop_dice dice = {pop__split_mix(pop_hash_name("search", study->outline.seed), number), 0};
    double *genes = pop_search_genes(search, number);
    double *values = search->values + (size_t)number * search->factors;
    for (uint64_t attempt = 0; attempt < GUIDED_TRIES + 30 * ((uint64_t)number + 1); attempt++) {
        if (attempt >= GUIDED_TRIES || !pop_search_propose(search, &dice, genes))
            scatter(search, number, attempt == 0, &dice, genes);
        for (uint32_t i = 0; i < search->factors; i++)
            values[i] = pop_levels_draw(&study->blocks->axes[i].levels, genes[i]);
        if (add_key(search, pop_study_point_key(study, values)))
            return true;
    }
    return false;
}

static void call_finalists(pop_search *search) {
    pop_search_batch *batch = &search->batch;
    size_t size = search->factors * sizeof(double);
    batch->confirming = true;
    batch->first_replicate = batch->replicates;
    batch->replicates = search->rules->confirm;
    batch->values = search->finalist_values;
    for (;
         batch->point_count < search->leader_count && batch->point_count < search->rules->finalists;
         batch->point_count++) {
        uint32_t trial = search->leaders[batch->point_count];
        search->batch_points[batch->point_count] = trial;
        memcpy((char *)search->finalist_values + batch->point_count * size,
               search->trials[trial].values, size);
    }
}

static void open_batch(pop_search *search) {
    const pop_search_rules *rules = search->rules;
    pop_search_batch *batch = &search->batch;
    batch->point_count = 0;
    if (batch->confirming)
        return;
    batch->values = search->values + (size_t)search->told * search->factors;
    for (uint32_t number = search->told; batch->point_count < rules->batch &&
                                         number < rules->budget && choose_point(search, number);
         number++)
        search->batch_points[batch->point_count++] = number;
    if (!batch->point_count && rules->confirm)
        call_finalists(search);
    search->runs_missing = (size_t)batch->point_count * batch->replicates;
    memset(search->run_told, 0, search->runs_missing);
    memset(search->point_failed, 0, batch->point_count);
}

/* A run that lacks the measure counts as the worst. The ranks sqrt(n) / 2 to either side of the
 * middle are one standard error from it. */
static double median_of(double *values, size_t count, double worst, double *standard_error) {
    for (size_t i = 0; i < count; i++)
        values[i] = isnan(values[i]) ? worst : values[i];
    pop_sort_reals(values, count);
    size_t low = (size_t)(((double)count - sqrt((double)count)) / 2);
    double median = (values[(count - 1) / 2] + values[count / 2]) / 2;
    *standard_error = (values[count - 1 - low] - values[low]) / 2;
    if (count < 2 || !isfinite(*standard_error))
        *standard_error = NAN;
    return isfinite(median) ? median : NAN;
}

static double *outputs_of(const pop_search *search, uint32_t point, uint32_t output) {
    return search->outputs + ((size_t)point * 2 + output) * search->batch.replicates;
}

/* Leaving out the runs that failed would favour the points that fail when they do badly. */
static double aggregate(pop_search *search, uint32_t point, uint32_t output,
                        double *standard_error) {
    double *values = outputs_of(search, point, output);
    uint32_t count = search->batch.replicates;
    *standard_error = NAN;
    if (search->point_failed[point])
        return NAN;
    if (search->rules->by_median)
        return median_of(values, count, search->rules->goal.maximizes ? -INFINITY : INFINITY,
                         standard_error);
    pop_moments moments = {0};
    double sum = 0; /* exact for counts, unlike the moments' running mean, so that ties are ties */
    for (uint32_t i = 0; i < count; i++) {
        pop_moments_add(&moments, values[i]);
        sum += values[i];
    }
    if (moments.count < count)
        return NAN;
    *standard_error = pop_moments_deviation(&moments) / sqrt(count);
    return sum / count;
}

static void close_confirming_batch(pop_search *search) {
    double best = NAN;
    for (uint32_t point = 0; point < search->batch.point_count; point++) {
        pop_search_trial *trial = &search->trials[search->batch_points[point]];
        trial->confirmed = aggregate(search, point, 0, &trial->confirmed_error);
        if (pop_search_beats(search, trial->confirmed, best)) {
            best = trial->confirmed;
            search->winner = (uint32_t)trial->number;
        }
    }
}

static void close_batch(pop_search *search) {
    uint32_t first = search->told;
    for (uint32_t point = 0; point < search->batch.point_count; point++, search->told++) {
        pop_search_trial *trial = &search->trials[search->told];
        *trial =
            (pop_search_trial){.number = search->told,
                               .batch = search->batch.number,
                               .values = search->batch.values + (size_t)point * search->factors,
                               .outputs = {NAN, NAN},
                               .cell = -1,
                               .confirmed = NAN,
                               .confirmed_error = NAN};
        for (uint32_t output = 0; output < search->rules->goal.output_count; output++)
            trial->outputs[output] = aggregate(search, point, output, &(double){0});
    }
    pop_search_learn(search, first);
    search->winner = search->leader_count ? search->leaders[0] : POP_NO_TRIAL;
}

const pop_search_batch *pop_search_ask(pop_search *search) {
    if (search->batch.point_count && !search->runs_missing) {
        search->batch.number++;
        open_batch(search);
    }
    return search->batch.point_count ? &search->batch : NULL;
}

void pop_search_tell(pop_search *search, uint32_t point, uint32_t replicate,
                     const double *measures) {
    const pop_search_batch *batch = &search->batch;
    const pop_search_goal *goal = &search->rules->goal;
    size_t run = (size_t)point * batch->replicates + replicate;
    if (point >= batch->point_count || replicate >= batch->replicates || search->run_told[run])
        return;
    search->run_told[run] = true;
    search->point_failed[point] |= !measures;
    for (uint32_t output = 0; measures && output < goal->output_count; output++)
        outputs_of(search, point, output)[replicate] = measures[goal->outputs[output].measure];
    if (!--search->runs_missing)
        (batch->confirming ? close_confirming_batch : close_batch)(search);
}

static bool allocate(pop_search *search) {
    const pop_search_rules *rules = search->rules;
    pop_arena *arena = &search->arena;
    size_t points = (size_t)rules->batch + rules->finalists, row = search->factors * sizeof(double);
    size_t runs =
        (size_t)rules->batch * search->batch.replicates + (size_t)rules->finalists * rules->confirm;
    size_t cells = (size_t)rules->goal.outputs[0].cells * rules->goal.outputs[1].cells;
    search->key_slots = 2 * (size_t)rules->budget + 1;
    return (search->trials = pop_arena_take(arena, rules->budget, sizeof(pop_search_trial))) &&
           (search->genes = pop_arena_take(arena, rules->budget, row)) &&
           (search->values = pop_arena_take(arena, rules->budget, row)) &&
           (search->keys = pop_arena_take(arena, search->key_slots, sizeof(uint64_t))) &&
           (search->batch_points = pop_arena_take(arena, points, sizeof(uint64_t))) &&
           (search->finalist_values = pop_arena_take(arena, rules->finalists, row)) &&
           (search->outputs = pop_arena_take(arena, 2 * runs, sizeof(double))) &&
           (search->run_told = pop_arena_take(arena, runs, sizeof(bool))) &&
           (search->point_failed = pop_arena_take(arena, points, sizeof(bool))) &&
           (search->leaders = pop_arena_take(arena, points + 1, sizeof(uint32_t))) &&
           (search->niches = pop_arena_take(arena, cells, sizeof(pop_niche))) &&
           (search->niche_of_cell = pop_arena_take(arena, cells, sizeof(uint32_t)));
}

pop_status pop_search_create(const pop_study *study, pop_search **result, pop_error *error) {
    *result = NULL;
    if (!study->outline.is_search)
        return pop_error_set(error, POP_EINPUT, "the study has no key \"search\"; it is a sweep");
    pop_search *search = malloc(sizeof *search);
    if (!search)
        return pop_error_no_memory(error);
    *search = (pop_search){.study = study,
                           .rules = &study->search,
                           .factors = study->outline.factor_count,
                           .batch.replicates = study->outline.replicates,
                           .winner = POP_NO_TRIAL,
                           .climb.centre = POP_NO_TRIAL};
    if (!allocate(search)) {
        pop_search_free(search);
        return pop_error_no_memory(error);
    }
    search->batch.points = search->batch_points;
    open_batch(search);
    *result = search;
    return POP_OK;
}

void pop_search_free(pop_search *search) {
    if (search)
        pop_arena_free(&search->arena);
    free(search);
}

const pop_search_trial *pop_search_trial_at(const pop_search *search, uint64_t number) {
    return number < search->told ? &search->trials[number] : NULL;
}

const pop_search_trial *pop_search_best(const pop_search *search) {
    return pop_search_trial_at(search, search->winner);
}

const pop_search_goal *pop_search_describe(const pop_search *search) {
    return &search->rules->goal;
}
