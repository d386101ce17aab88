#include "phase/bulk.h"
#include "phase/crowd_shared.h"

#include <populace/kernel/access.h>
#include <populace/kernel/distributions.h>

#define EACH for (uint32_t i = 0; i < count; i++)

static bool within(const int64_t *wide, size_t count, int64_t low, int64_t high, int64_t also) {
    int64_t outside = 0;
    for (size_t i = 0; i < count; i++)
        outside |= ((wide[i] < low) | (wide[i] > high)) & (wide[i] != also);
    return !outside;
}

/* An argument that must be a whole number from `low` to `high`. */
POP_INLINE int32_t whole(pop_draw draw, double value, double low, double high) {
    int32_t number = (int32_t)(((value >= low) & (value <= high)) ? value : low);
    pop__require(draw, (double)number == value);
    return number;
}

POP_INLINE uint32_t row_or_none(pop_draw draw, double value, uint32_t rows) {
    return (uint32_t)whole(draw, value == POP_NONE ? -1 : value < 0 ? -2 : value, -1, rows - 1.0);
}

POP_INLINE bool exposed(pop_draw draw, float beta, float count) {
    pop__require(draw, count >= 0);
    return pop_exposed(draw, beta, count);
}

#define DRAW_EACH(type, value)                                   \
    EACH {                                                       \
        pop_ledger ledger = {0};                                 \
        pop_draw draw = pop_keyed_draw(key, agents[i], &ledger); \
        ((type *)values)[i] = value;                             \
        faults |= ledger.fault;                                  \
    }                                                            \
    break

static bool draw_batch(const pop_law_batch *batch, void *restrict values) {
    const pop_law law = *batch->law;
    const pop_words key = batch->key;
    const uint64_t *restrict agents = batch->agents;
    const double *restrict a = batch->a, *restrict b = batch->b;
    const pop__scope in = {.views = batch->sim->head.views, .extent = batch->sim->head.extent};
    const pop_part *space = pop_sim_part(batch->sim, law.space);
    const uint32_t count = batch->count, form = space->form;
    const uint32_t cells = in.extent.width * in.extent.height;
    uint32_t faults = 0;
    switch (law.kind) {
    case POP_LAW_CHANCE:
        DRAW_EACH(uint8_t, pop_chance(draw, (float)a[i]));
    case POP_LAW_EXPOSED:
        DRAW_EACH(uint8_t, exposed(draw, (float)a[i], (float)b[i]));
    case POP_LAW_BETWEEN:
        DRAW_EACH(float, pop_between(draw, (float)a[i], (float)b[i]));
    case POP_LAW_NORMAL:
        DRAW_EACH(float, pop_normal(draw, (float)a[i], (float)b[i]));
    case POP_LAW_EXPONENTIAL:
        DRAW_EACH(float, pop_exponential(draw, (float)a[i]));
    case POP_LAW_GAMMA:
        DRAW_EACH(float, pop_gamma(draw, (float)a[i], (float)b[i]));
    case POP_LAW_INTEGER:
        DRAW_EACH(int64_t, pop_integer(draw, whole(draw, a[i], INT32_MIN, INT32_MAX),
                                       whole(draw, b[i], INT32_MIN, INT32_MAX)));
    case POP_LAW_POISSON:
        DRAW_EACH(int64_t, pop_poisson(draw, (float)a[i]));
    case POP_LAW_BINOMIAL:
        DRAW_EACH(int64_t,
                  pop_binomial(draw, (uint32_t)whole(draw, a[i], 0, INT32_MAX), (float)b[i]));
    case POP_LAW_WEIGHTED:
        DRAW_EACH(int64_t, pop_weighted(draw, law.weights, law.weight_count));
    case POP_LAW_GRID_NEIGHBOR:
        /* A torus, being a constant here, has no loop over walls and so vectorises. */
        if (form == POP_TORUS) {
            DRAW_EACH(int64_t, pop__random_neighbor(in.extent, POP_TORUS, draw,
                                                    row_or_none(draw, a[i], cells), law.shape));
        }
        DRAW_EACH(int64_t, pop__random_neighbor(in.extent, form, draw,
                                                row_or_none(draw, a[i], cells), law.shape));
    case POP_LAW_OUT_NEIGHBOR:
        DRAW_EACH(int64_t, a[i] == POP_NONE ? POP_NONE
                                            : pop__random_out_neighbor(in, law.space, space->owner,
                                                                       draw, (uint32_t)a[i]));
    }
    return !faults;
}

const pop_bulk_loops POP_VARIANT(pop_bulk_loops) = {within, draw_batch};
