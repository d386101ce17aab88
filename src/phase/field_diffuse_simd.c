#include "phase/field.h"

#include <string.h>

static const uint32_t LEFT_WAYS = 0x29, RIGHT_WAYS = 0x94;

/* Where a row and its neighbours start. Past a bounded edge a cell stands in for its own neighbour,
 * and `open` shuts that direction. */
typedef struct {
    size_t starts[3];
    uint32_t open;
} rows;

POP_INLINE float diffuse_cell(const pop_diffusion *rule, rows near, uint32_t directions,
                              bool has_walls, size_t left, size_t x, size_t right) {
    const size_t columns[3] = {left, x, right};
    const float value = rule->values[near.starts[1] + x];
    float gaps[8];
#pragma GCC unroll 8
    for (uint32_t way = 0; way < 8; way++) {
        size_t cell = near.starts[pop_direction_dy(way) + 1] + columns[pop_direction_dx(way) + 1];
        uint32_t flows = 0u - ((directions & near.open) >> way & 1);
        if (has_walls)
            flows &= 0u - (rule->walls[cell] != rule->wall);
        gaps[way] = pop_float_from_bits(pop_float_to_bits(rule->values[cell] - value) & flows);
    }
    float result = pop__diffused(value, rule->part, gaps);
    return has_walls && rule->walls[near.starts[1] + x] == rule->wall ? value : result;
}

/* Cells left over are done as one more full step, which overlaps those before. */
POP_INLINE void diffuse_inside(const pop_diffusion *rule, rows near, uint32_t directions,
                               bool has_walls, size_t first, size_t end, float *restrict row) {
    enum { STEP = POP_VECTOR_BYTES };
    const size_t whole = (end - first) / STEP * STEP;
#pragma omp simd
    for (size_t x = first; x < (whole ? first + whole : end); x++)
        row[x] = diffuse_cell(rule, near, directions, has_walls, x - 1, x, x + 1);
    if (whole && first + whole < end) {
#pragma omp simd
        for (size_t x = end - STEP; x < end; x++)
            row[x] = diffuse_cell(rule, near, directions, has_walls, x - 1, x, x + 1);
    }
}

static float diffuse_side(const pop_diffusion *rule, rows near, uint32_t directions, size_t x) {
    const size_t last = rule->extent.width - 1;
    if (!(rule->form & POP_WRAP_X))
        near.open &= ~((x == 0 ? LEFT_WAYS : 0) | (x == last ? RIGHT_WAYS : 0));
    return diffuse_cell(rule, near, directions, rule->walls != NULL, x ? x - 1 : last, x,
                        x == last ? 0 : x + 1);
}

static void diffuse_row(const pop_diffusion *shared, size_t y, size_t first, size_t end,
                        float *results) {
    const pop_diffusion rule = *shared;
    const size_t width = rule.extent.width, last = rule.extent.height - 1;
    const bool wraps = rule.form & POP_WRAP_Y;
    rows near = {{y * width, y * width, y * width}, 0xFF};
    if (y > 0 || wraps)
        near.starts[0] = (y ? y - 1 : last) * width;
    else
        near.open &= ~0x07u;
    if (y < last || wraps)
        near.starts[2] = (y < last ? y + 1 : 0) * width;
    else
        near.open &= ~0xE0u;
    const uint32_t directions = pop_adjacent_ways(rule.form, rule.shape, (uint32_t)y);
    float *row = results + y * width;
    if (first == 0)
        row[first++] = diffuse_side(&rule, near, directions, 0);
    if (end == width && first < end)
        row[--end] = diffuse_side(&rule, near, directions, width - 1);
    if (rule.walls)
        diffuse_inside(&rule, near, directions, true, first, end, row);
    else
        diffuse_inside(&rule, near, directions, false, first, end, row);
}

static void diffuse_by_rows(const pop_diffusion *rule, size_t first, size_t end, float *results) {
    const size_t width = rule->extent.width;
    size_t x = (size_t)pop__cell_x(rule->extent, (uint32_t)first), rest = end - first;
    for (size_t y = (size_t)pop__cell_y(rule->extent, (uint32_t)first); rest; y++, x = 0) {
        size_t stop = x + rest < width ? x + rest : width;
        diffuse_row(rule, y, x, stop, results);
        rest -= stop - x;
    }
}

/* Short rows are taken as one long one. Each cell then has a bit for each way that is open, and for
 * whether its left or its right neighbours are at the other end of their rows. */
enum { NARROW = 100, WRAPS_LEFT = 8, WRAPS_RIGHT = 9 };

static void list_ways(const pop_diffusion *rule, uint32_t first, size_t count, uint32_t *ways) {
    const uint32_t width = rule->extent.width, wraps = rule->form & POP_WRAP_X;
    uint32_t x = (uint32_t)pop__cell_x(rule->extent, first);
    uint32_t y = (uint32_t)pop__cell_y(rule->extent, first);
    size_t known = 0;
    for (; known < 2 * (size_t)width && known < count; known++) {
        const uint32_t left = x == 0, right = x + 1 == width;
        const uint32_t open = pop_adjacent_ways(rule->form, rule->shape, y);
        ways[known] = wraps ? open | left << WRAPS_LEFT | right << WRAPS_RIGHT
                            : open & ~(left * LEFT_WAYS | right * RIGHT_WAYS);
        y += right;
        x = right ? 0 : x + 1;
    }
    for (; known < count; known *= 2)
        memcpy(ways + known, ways, (known < count - known ? known : count - known) * sizeof *ways);
}

POP_INLINE float diffuse_narrow_cell(const pop_diffusion *rule, bool has_walls, ptrdiff_t cell,
                                     uint32_t ways) {
    const ptrdiff_t width = rule->extent.width;
    const float value = rule->values[cell];
    float gaps[8];
#pragma GCC unroll 8
    for (uint32_t way = 0; way < 8; way++) {
        const int32_t dx = pop_direction_dx(way);
        const ptrdiff_t beside = cell + pop_direction_dy(way) * width + dx,
                        far = beside - dx * width;
        const uint32_t wraps = dx ? 0u - (ways >> (dx < 0 ? WRAPS_LEFT : WRAPS_RIGHT) & 1) : 0;
        const float other = pop_float_from_bits((pop_float_to_bits(rule->values[beside]) & ~wraps) |
                                                (pop_float_to_bits(rule->values[far]) & wraps));
        uint32_t flows = 0u - (ways >> way & 1);
        if (has_walls)
            flows &=
                0u - (((rule->walls[beside] & ~wraps) | (rule->walls[far] & wraps)) != rule->wall);
        gaps[way] = pop_float_from_bits(pop_float_to_bits(other - value) & flows);
    }
    float result = pop__diffused(value, rule->part, gaps);
    return has_walls && rule->walls[cell] == rule->wall ? value : result;
}

POP_INLINE void diffuse_narrow(const pop_diffusion *shared, bool has_walls, ptrdiff_t first,
                               ptrdiff_t end, float *restrict results) {
    const pop_diffusion rule = *shared;
    uint32_t ways[POP_BLOCK_ROWS] = {0};
    list_ways(&rule, (uint32_t)first, (size_t)(end - first), ways);
#pragma omp simd
    for (ptrdiff_t cell = first; cell < end; cell++)
        results[cell] = diffuse_narrow_cell(&rule, has_walls, cell, ways[cell - first]);
}

static void diffuse(const pop_diffusion *rule, uint32_t first, uint32_t count, float *results) {
    const size_t width = rule->extent.width, end = (size_t)first + count;
    const size_t margin = 2 * width, cells = width * rule->extent.height;
    const size_t from = first > margin ? first : margin;
    const size_t to = end + margin < cells ? end : cells > margin ? cells - margin : 0;
    if (width > NARROW || from >= to) {
        diffuse_by_rows(rule, first, end, results);
        return;
    }
    diffuse_by_rows(rule, first, from, results);
    if (rule->walls)
        diffuse_narrow(rule, true, (ptrdiff_t)from, (ptrdiff_t)to, results);
    else
        diffuse_narrow(rule, false, (ptrdiff_t)from, (ptrdiff_t)to, results);
    diffuse_by_rows(rule, to, end, results);
}

const pop_diffusion_loops POP_VARIANT(pop_diffusion_loops) = {diffuse};
