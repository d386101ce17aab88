/* A radix sort, on as many bits of the column and then of the row as the points' extent needs: one
 * pass for each, unless the cells are far more than the points. */
#include "space/cell_sort.h"

#include "base/parallel.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MOST_DIGIT_BITS = 12 };

/* Numbers the cells along an axis. From 2^24 cells out, floats are more than a cell apart, so each
 * float gets the next number. That way 32 bits are enough, and an outlier crowds no cell. */
typedef struct {
    double per_unit;
    float far;
} ruler;

static ruler ruler_for(double radius) {
    /* A little wider than the radius, so that rounding cannot put a near pair two cells apart. */
    double width = fmax(radius, FLT_TRUE_MIN) * (1 + 0x1p-20);
    return (ruler){1 / width, width * 0x1p24 < FLT_MAX ? (float)(width * 0x1p24) : INFINITY};
}

static inline uint32_t cell_along(ruler cells, float position) {
    const uint32_t middle = 1u << 31, near_cells = (1u << 24) + 1;
    if (__builtin_expect(fabsf(position) < cells.far, 1))
        return middle - near_cells + (uint32_t)(int32_t)(position * cells.per_unit + near_cells);
    uint32_t beyond =
        (uint32_t)pop_float_to_bits(fabsf(position)) - (uint32_t)pop_float_to_bits(cells.far);
    return position < 0 ? middle - near_cells - beyond : middle + near_cells + beyond;
}

typedef struct {
    pop_cell_sort *sort;
    ruler cells;
    uint32_t shares;
    uint32_t *tallies; /**< for each share, how many points have each digit; then where they go */
    bool vertical;
    uint32_t lowest, shift, digits;
} pass;

static uint32_t share_start(const pass *job, uint32_t share) {
    return (uint32_t)((uint64_t)job->sort->count * share / job->shares);
}

static inline uint32_t digit_of(pass job, pop_point point) {
    uint32_t cell = cell_along(job.cells, job.vertical ? point.y : point.x);
    return (cell - job.lowest) >> job.shift & (job.digits - 1);
}

static void tally_shares(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const pass job = *(const pass *)context;
    const pop_point *points = job.sort->points.data;
    for (uint32_t share = first; share < end; share++) {
        uint32_t *tallies = job.tallies + (size_t)share * job.digits;
        memset(tallies, 0, job.digits * sizeof *tallies);
        for (uint32_t i = share_start(&job, share), last = share_start(&job, share + 1); i < last;
             i++)
            tallies[digit_of(job, points[i])]++;
    }
}

static void move_shares(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const pass job = *(const pass *)context;
    const pop_point *points = job.sort->points.data;
    pop_point *moved = job.sort->cells.data;
    for (uint32_t share = first; share < end; share++) {
        uint32_t *places = job.tallies + (size_t)share * job.digits;
        for (uint32_t i = share_start(&job, share), last = share_start(&job, share + 1); i < last;
             i++) {
            pop_point *place = moved + places[digit_of(job, points[i])]++;
            /* There are more runs being written than the processor follows by itself. */
            __builtin_prefetch(place + POP_POINT_PADDING, 1);
            *place = points[i];
        }
    }
}

/* Until the end, the buffer for the cells is where the points move to. */
static void sort_by_digit(pass *job) {
    pop_parallel_for(job->shares, job->shares, 1, tally_shares, job);
    uint32_t place = 0;
    for (uint32_t digit = 0; digit < job->digits; digit++)
        for (size_t share = 0; share < job->shares; share++) {
            uint32_t *tally = &job->tallies[share * job->digits + digit], count = *tally;
            *tally = place;
            place += count;
        }
    pop_parallel_for(job->shares, job->shares, 1, move_shares, job);
    pop_buffer moved = job->sort->cells;
    job->sort->cells = job->sort->points;
    job->sort->points = moved;
}

static void sort_along(pass *job, bool vertical, float lowest, float highest) {
    job->vertical = vertical;
    job->lowest = cell_along(job->cells, lowest);
    uint32_t extent = cell_along(job->cells, highest) - job->lowest;
    if (!extent)
        return;
    uint32_t bits = 32 - (uint32_t)__builtin_clz(extent);
    uint32_t passes = (bits + MOST_DIGIT_BITS - 1) / MOST_DIGIT_BITS;
    uint32_t digit_bits = (bits + passes - 1) / passes;
    job->digits = 1u << digit_bits;
    for (job->shift = 0; job->shift < bits; job->shift += digit_bits)
        sort_by_digit(job);
}

static void sort_points(pass *job) {
    const pop_point *points = job->sort->points.data;
    pop_point low = points[0], high = points[0];
    for (uint32_t i = 1; i < job->sort->count; i++) {
        low.x = points[i].x < low.x ? points[i].x : low.x;
        low.y = points[i].y < low.y ? points[i].y : low.y;
        high.x = points[i].x > high.x ? points[i].x : high.x;
        high.y = points[i].y > high.y ? points[i].y : high.y;
    }
    sort_along(job, false, low.x, high.x);
    sort_along(job, true, low.y, high.y);
}

static void write_cells(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const pass job = *(const pass *)context;
    const pop_point *points = job.sort->points.data;
    uint64_t *cells = job.sort->cells.data;
    for (uint32_t i = first; i < end; i++)
        cells[i] =
            cell_along(job.cells, points[i].y) * POP_CELL_ROW + cell_along(job.cells, points[i].x);
}

bool pop_cell_sort_reserve(pop_sim *sim, pop_cell_sort *sort, uint32_t count) {
    size_t bytes = ((size_t)count + POP_POINT_PADDING) * sizeof(pop_point);
    sort->count = count;
    return pop_sim_reserve(sim, &sort->points, bytes) && pop_sim_reserve(sim, &sort->cells, bytes);
}

bool pop_cell_sort_run(pop_sim *sim, pop_cell_sort *sort, double radius) {
    pass job = {
        .sort = sort, .cells = ruler_for(radius), .shares = pop_sim_workers(sim, sort->count)};
    pop_buffer tallies = {0};
    if (!pop_sim_reserve(sim, &tallies, job.shares * sizeof(uint32_t) << MOST_DIGIT_BITS))
        return false;
    job.tallies = tallies.data;
    sort_points(&job);
    pop_buffer_free(&sim->heap, &tallies);
    pop_parallel_for(job.shares, sort->count, POP_BLOCK_ROWS, write_cells, &job);
    ((uint64_t *)sort->cells.data)[sort->count] = UINT64_MAX;
    return true;
}

uint32_t pop_cell_sort_find(const pop_cell_sort *sort, uint64_t cell) {
    const uint64_t *cells = sort->cells.data;
    uint32_t low = 0, high = sort->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (cells[middle] < cell)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void pop_cell_sort_free(pop_sim *sim, pop_cell_sort *sort) {
    pop_buffer_free(&sim->heap, &sort->points);
    pop_buffer_free(&sim->heap, &sort->cells);
}
