/* One counting pass where the box has few cells. Otherwise a radix sort, on as many bits of the
 * column and then of the row as the box needs. */
#include "space/cell_sort.h"

#include "base/parallel.h"
#include "base/sort.h"

#include <float.h>
#include <string.h>

enum { MOST_DIGIT_BITS = 12, MOST_CELLS_AT_ONCE = 1 << 18 };

typedef enum { BY_CELL, BY_COLUMN, BY_ROW } digit_kind;

typedef struct {
    pop_cell_sort *sort;
    pop_cells cells;
    uint32_t count, shares;
    uint32_t *tallies; /**< for each share, how many points have each digit; then where they go */
    digit_kind kind;
    uint32_t left, top, columns, rows, shift, digits;
} pass;

pop_ruler pop_ruler_with_side(double side) {
    return (pop_ruler){1 / side, side * 0x1p24 < FLT_MAX ? (float)(side * 0x1p24) : INFINITY};
}

static uint32_t share_start(const pass *job, uint32_t share) {
    return (uint32_t)((uint64_t)job->count * share / job->shares);
}

static inline uint32_t digit_of(const pass *job, pop_point point) {
    uint32_t column =
        job->kind == BY_ROW ? 0 : pop_ruler_cell(job->cells.across, point.x) - job->left;
    uint32_t row = job->kind == BY_COLUMN ? 0 : pop_ruler_cell(job->cells.down, point.y) - job->top;
    return job->kind == BY_CELL ? row * job->columns + column
                                : (row + column) >> job->shift & (job->digits - 1);
}

static void tally_shares(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const pass job = *(const pass *)context;
    const pop_point *points = job.sort->points.data;
    for (uint32_t share = first; share < end; share++) {
        uint32_t *tallies = job.tallies + (size_t)share * job.digits;
        memset(tallies, 0, job.digits * sizeof *tallies);
        for (uint32_t i = share_start(&job, share), last = share_start(&job, share + 1); i < last;
             i++)
            tallies[digit_of(&job, points[i])]++;
    }
}

static void move_shares(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const pass job = *(const pass *)context;
    const pop_point *points = job.sort->points.data;
    pop_point *moved = job.sort->spare.data;
    for (uint32_t share = first; share < end; share++) {
        uint32_t *places = job.tallies + (size_t)share * job.digits;
        for (uint32_t i = share_start(&job, share), last = share_start(&job, share + 1); i < last;
             i++) {
            pop_point *place = moved + places[digit_of(&job, points[i])]++;
            /* There are more runs being written than the processor follows by itself. */
            if (job.kind != BY_CELL)
                __builtin_prefetch(place + POP_POINT_PADDING, 1);
            *place = points[i];
        }
    }
}

static void sort_by_digit(pass *job) {
    pop_parallel_for(job->shares, job->shares, 1, tally_shares, job);
    if (job->shares == 1)
        pop_tallies_to_places(job->tallies, job->digits, 1, job->digits);
    else
        pop_tallies_to_places(job->tallies, job->digits, job->shares, job->digits);
    pop_parallel_for(job->shares, job->shares, 1, move_shares, job);
    pop_buffer moved = job->sort->spare;
    job->sort->spare = job->sort->points;
    job->sort->points = moved;
}

static void sort_along(pass *job, digit_kind kind, uint32_t extent) {
    if (!extent)
        return;
    uint32_t bits = 32 - (uint32_t)__builtin_clz(extent);
    uint32_t passes = (bits + MOST_DIGIT_BITS - 1) / MOST_DIGIT_BITS;
    uint32_t digit_bits = (bits + passes - 1) / passes;
    job->kind = kind;
    job->digits = 1u << digit_bits;
    for (job->shift = 0; job->shift < bits; job->shift += digit_bits)
        sort_by_digit(job);
}

/* Beyond this many, clearing and adding up tallies costs more than a second pass. */
static size_t most_tallies(uint32_t count, uint32_t shares) {
    size_t for_digits = (size_t)shares << MOST_DIGIT_BITS;
    size_t for_cells = count < MOST_CELLS_AT_ONCE / 2 ? 2 * count : MOST_CELLS_AT_ONCE;
    return for_digits > for_cells ? for_digits : for_cells;
}

pop_status pop_cell_sort_reserve(pop_heap *heap, pop_cell_sort *sort, uint32_t count,
                                 uint32_t workers, pop_error *error) {
    size_t bytes = ((size_t)count + POP_POINT_PADDING) * sizeof(pop_point);
    pop_status status = pop_buffer_reserve(heap, &sort->points, bytes, error);
    if (!status)
        status = pop_buffer_reserve(heap, &sort->spare, bytes, error);
    return status ? status
                  : pop_buffer_reserve(heap, &sort->tallies,
                                       most_tallies(count, workers) * sizeof(uint32_t), error);
}

pop__box pop_box_around(const pop_point *points, uint32_t count) {
    pop__box box = {points[0].x, points[0].x, points[0].y, points[0].y};
    for (uint32_t i = 1; i < count; i++) {
        box.left = points[i].x < box.left ? points[i].x : box.left;
        box.right = points[i].x > box.right ? points[i].x : box.right;
        box.top = points[i].y < box.top ? points[i].y : box.top;
        box.bottom = points[i].y > box.bottom ? points[i].y : box.bottom;
    }
    return box;
}

static pass start_pass(pop_cell_sort *sort, uint32_t count, pop_cells cells, uint32_t workers) {
    pass job = {.sort = sort,
                .cells = cells,
                .count = count,
                .shares = workers,
                .tallies = sort->tallies.data,
                .left = pop_ruler_cell(cells.across, cells.box.left),
                .top = pop_ruler_cell(cells.down, cells.box.top)};
    job.columns = pop_ruler_cell(cells.across, cells.box.right) - job.left + 1;
    job.rows = pop_ruler_cell(cells.down, cells.box.bottom) - job.top + 1;
    return job;
}

static void sort_at_once(pass *job) {
    job->kind = BY_CELL;
    job->digits = job->columns * job->rows;
    sort_by_digit(job);
}

void pop_cell_sort_run(pop_cell_sort *sort, uint32_t count, pop_cells cells, uint32_t workers) {
    pass job = start_pass(sort, count, cells, workers);
    if ((double)job.columns * job.rows * workers <= (double)most_tallies(count, workers)) {
        sort_at_once(&job);
    } else {
        sort_along(&job, BY_COLUMN, job.columns - 1);
        sort_along(&job, BY_ROW, job.rows - 1);
    }
}

void pop_cell_sort_with_starts(pop_cell_sort *sort, uint32_t count, pop_cells cells,
                               uint32_t *starts) {
    pass job = start_pass(sort, count, cells, 1);
    /* Each tally ends as the end of its cell, which is the start of the next. */
    starts[0] = 0;
    job.tallies = starts + 1;
    sort_at_once(&job);
}

void pop_cell_sort_free(pop_heap *heap, pop_cell_sort *sort) {
    pop_buffer_free(heap, &sort->points);
    pop_buffer_free(heap, &sort->spare);
    pop_buffer_free(heap, &sort->tallies);
}
