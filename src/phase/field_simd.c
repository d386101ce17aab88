#include "phase/field.h"

#include <string.h>

/* Cells are looked at in runs of this many, and an empty run is not written. */
enum { RUN = 128 };

POP_INLINE bool any_in_run(const float *values, size_t count) {
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= pop_float_to_bits(values[i]);
    return bits != 0;
}

static bool any(const float *values, uint32_t count) {
    for (; count >= RUN; count -= RUN, values += RUN)
        if (any_in_run(values, RUN))
            return true;
    return any_in_run(values, count);
}

static uint32_t flags_from(uint32_t differences, uint32_t bits) {
    return (differences ? POP_CELLS_CHANGED : 0) | (bits ? POP_CELLS_FILLED : 0);
}

POP_INLINE uint32_t decay_run(float *values, size_t count, float kept, float least) {
    if (!any_in_run(values, count))
        return 0;
    uint32_t differences = 0, bits = 0;
    for (size_t i = 0; i < count; i++) {
        float result = pop__decayed(values[i], kept, least);
        differences |= pop_float_to_bits(result) ^ pop_float_to_bits(values[i]);
        bits |= pop_float_to_bits(result);
        values[i] = result;
    }
    return flags_from(differences, bits);
}

static uint32_t decay(float *values, uint32_t count, float kept, float least) {
    uint32_t found = 0;
    for (; count >= RUN; count -= RUN, values += RUN)
        found |= decay_run(values, RUN, kept, least);
    return found | decay_run(values, count, kept, least);
}

static uint32_t replace(float *restrict values, const float *restrict with, uint32_t count) {
    uint32_t differences = 0, largest = 0, bits = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t now = pop_float_to_bits(with[i]), size = now & ~POP__SIGN;
        differences |= now ^ pop_float_to_bits(values[i]);
        bits |= now;
        largest = size > largest ? size : largest;
    }
    if (largest >= pop_float_to_bits(POP_INFINITY))
        return POP_CELLS_NOT_FINITE | POP_CELLS_FILLED;
    if (differences)
        memcpy(values, with, count * sizeof *values);
    return flags_from(differences, bits);
}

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
        near.open &= ~((x == 0 ? 0x29u : 0) | (x == last ? 0x94u : 0));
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

static void diffuse(const pop_diffusion *rule, uint32_t first, uint32_t count, float *results) {
    const size_t width = rule->extent.width;
    size_t x = (size_t)pop__cell_x(rule->extent, first), rest = count;
    for (size_t y = (size_t)pop__cell_y(rule->extent, first); rest; y++, x = 0) {
        size_t end = x + rest < width ? x + rest : width;
        diffuse_row(rule, y, x, end, results);
        rest -= end - x;
    }
}

static void cells_under(pop_extent extent, float width, float height, const float *x,
                        const float *y, uint32_t count, uint32_t *restrict cells) {
    for (size_t i = 0; i < count; i++)
        cells[i] = pop__cell_under(extent, width, height, x[i], y[i]);
}

static uint32_t highest(const uint32_t *cells, uint32_t count) {
    uint32_t most = 0;
    for (size_t i = 0; i < count; i++)
        most = cells[i] > most ? cells[i] : most;
    return most;
}

const pop_field_loops POP_VARIANT(pop_field_loops) = {any,     decay,       replace,
                                                      diffuse, cells_under, highest};
