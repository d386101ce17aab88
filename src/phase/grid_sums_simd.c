/* The rows of a neighbourhood are nested: the farther from the middle, the shorter. So rows are
 * added into sums of columns from the middle outwards, and a column joins the total once it is
 * complete. That takes O(radius) vector additions and no subtraction, which reals could not bear.
 */
#include "phase/grid_sums.h"

#include <string.h>

/** What to add: values of a type, or 1 for each that equals `value`. */
typedef struct {
    const void *values;
    uint32_t type;
    bool counting;
    int64_t value;
} terms;

typedef struct {
    uint32_t first, count;
} stretch;

#define ADD(term)                      \
    for (size_t i = 0; i < count; i++) \
    pop__store(totals, size, i,        \
               (int64_t)((uint64_t)pop__load(totals, total_type, i) + (uint64_t)(term)))

#define ADD_FROM(type)                                                   \
    if (from.counting)                                                   \
        ADD(((const type *)from.values)[first + i] == (type)from.value); \
    else if (sizeof(type) <= size)                                       \
        ADD((int64_t)((const type *)from.values)[first + i]);            \
    break

POP_INLINE void add(void *restrict totals, uint32_t total_type, terms from, size_t first,
                    size_t count) {
    const uint32_t size = pop_type_size(total_type);
    if (total_type == POP_F32) {
        for (size_t i = 0; i < count; i++)
            ((float *)totals)[i] += ((const float *)from.values)[first + i];
        return;
    }
    switch (from.type) {
    case POP_U8:
        ADD_FROM(uint8_t);
    case POP_U16:
        ADD_FROM(uint16_t);
    case POP_U32:
        ADD_FROM(uint32_t);
    case POP_I8:
        ADD_FROM(int8_t);
    case POP_I16:
        ADD_FROM(int16_t);
    case POP_I32:
        ADD_FROM(int32_t);
    default:
        ADD_FROM(int64_t);
    }
}

/* Out of line, since it has a loop for each pair of types. */
__attribute__((noinline)) static void add_lane(void *restrict totals, uint32_t total_type,
                                               const terms *from, size_t first, size_t count) {
    if (total_type == POP_F32)
        add(totals, POP_F32, *from, first, count);
    else if (total_type == POP_U8)
        add(totals, POP_U8, *from, first, count);
    else if (total_type == POP_U16)
        add(totals, POP_U16, *from, first, count);
    else if (total_type == POP_U32)
        add(totals, POP_U32, *from, first, count);
    else
        add(totals, POP_I64, *from, first, count);
}

/* The columns that `count` places from x on stand for: two stretches where they wrap. */
static inline void find_columns(const pop_sum_source *source, int64_t x, int64_t count,
                                stretch *columns) {
    int64_t width = source->extent.width;
    if (source->form & POP_WRAP_X) {
        x = x < -width || x >= width ? x % width : x;
        x += x < 0 ? width : 0;
        count = count < width ? count : width;
    } else if (x < 0) {
        count = count + x > 0 ? count + x : 0;
        x = 0;
    }
    x = x < width ? x : width;
    int64_t fits = count < width - x ? count : width - x;
    columns[0] = (stretch){(uint32_t)x, (uint32_t)fits};
    columns[1] = (stretch){0, source->form & POP_WRAP_X ? (uint32_t)(count - fits) : 0};
}

POP_INLINE void add_row(const pop_sum_source *source, uint32_t type, int32_t y,
                        const stretch *window, char *sums) {
    const pop_sum_request *request = source->request;
    terms lane = {source->values, request->lane.type, request->counting, request->value};
    uint32_t start = pop__cell_at(source->extent, source->form, 0, y);
#pragma GCC unroll 1
    for (int i = 0; i < 2; i++)
        if (start != POP_NONE && window[i].count)
            add_lane(sums + (size_t)window[i].first * pop_type_size(type), type, &lane,
                     start + window[i].first, window[i].count);
}

POP_INLINE void add_column(const pop_sum_source *source, uint32_t type, const void *sums, int64_t x,
                           uint32_t count, char *totals) {
    stretch columns[2];
    find_columns(source, x, count, columns);
    size_t at = x < 0 && !(source->form & POP_WRAP_X) ? (size_t)(-x < count ? -x : count) : 0;
#pragma GCC unroll 1
    for (int i = 0; i < 2; at += columns[i++].count)
        add(totals + at * pop_type_size(type), type, (terms){.values = sums, .type = type},
            columns[i].first, columns[i].count);
}

/* Past the radius there is only the middle, which `hollow` stands for. */
static inline pop_reach reach_at(const pop_sum_source *source, int32_t y, int32_t rise) {
    const int32_t radius = (int32_t)source->request->radius;
    return rise > radius ? (pop_reach){0, 0}
                         : pop_near_columns(source->form, source->request->shape, radius, y, rise);
}

/* Part of one row. `columns` takes in the middle row, and `hollow` is the same without it. */
POP_INLINE void sum_stretch(const pop_sum_source *source, uint32_t type, int32_t y, stretch cells,
                            char *scratch, char *totals) {
    const size_t size = pop_type_size(type);
    const int32_t radius = (int32_t)source->request->radius;
    char *columns = scratch, *hollow = scratch + size * source->extent.width;
    stretch window[2], own[2] = {cells, {0, 0}};
    find_columns(source, (int64_t)cells.first - radius, cells.count + 2 * (int64_t)radius, window);
    for (int i = 0; i < 2; i++)
        memset(columns + size * window[i].first, 0, size * window[i].count);
    memset(hollow + size * cells.first, 0, size * cells.count);
    for (int32_t rise = 0; rise <= radius; rise++) {
        const int32_t turns = rise ? 4 : 1; /* above and below, into each of the two */
#pragma GCC unroll 1
        for (int32_t turn = 0; turn < turns; turn++)
            add_row(source, type, turn & 1 ? y + rise : y - rise, turn < 2 ? window : own,
                    turn < 2 ? columns : hollow);
        pop_reach row = reach_at(source, y, rise), next = reach_at(source, y, rise + 1);
        for (int32_t dx = row.first; dx <= row.last; dx++) {
            if (dx == next.first)
                dx = next.last;
            else
                add_column(source, type, columns, (int64_t)cells.first + dx, cells.count, totals);
        }
    }
    add_column(source, type, hollow, cells.first, cells.count, totals);
}

/* Short rows are taken as one long one, with the same additions in the same order, and some of 0.
 * A cell's mark is its column, plus NARROW in an odd row of hexagons. */
enum { NARROW = 128, NARROW_CELLS = POP_BLOCK_ROWS + 4 * NARROW };

typedef struct {
    _Alignas(64) char columns[8 * NARROW_CELLS], hollow[8 * NARROW_CELLS], totals[8 * NARROW_CELLS];
    uint8_t marks[NARROW_CELLS];
    size_t count; /**< whole rows, which start NARROW cells into `columns` */
} narrow_rows;

/* Adds the column `offset` cells away to the totals whose mark is in a stretch. */
POP_INLINE void add_where(narrow_rows *rows, uint32_t type, int64_t offset, int64_t low,
                          int64_t end) {
    const uint32_t size = pop_type_size(type);
    const void *columns = rows->columns + (NARROW + offset) * size;
    const uint8_t first = (uint8_t)low, span = (uint8_t)(end - low);
    const size_t count = end > low ? rows->count : 0;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        const int64_t taken = -(int64_t)((uint8_t)(rows->marks[i] - first) < span);
        if (type == POP_F32)
            ((float *)rows->totals)[i] += pop_float_from_bits(
                pop_float_to_bits(((const float *)columns)[i]) & (uint32_t)taken);
        else
            pop__store(rows->totals, size, i,
                       (int64_t)((uint64_t)pop__load(rows->totals, type, i) +
                                 (uint64_t)(pop__load(columns, type, i) & taken)));
    }
}

POP_INLINE void add_narrow_column(const pop_sum_source *source, uint32_t type, narrow_rows *rows,
                                  int64_t dx, int64_t mark) {
    const int64_t width = source->extent.width;
    const bool wraps = source->form & POP_WRAP_X;
    dx = wraps ? (dx % width + width) % width : dx;
#pragma GCC unroll 1
    for (int lap = 0; lap <= wraps; lap++, dx -= width)
        if (dx > -width && dx < width)
            add_where(rows, type, dx, mark + (dx < 0 ? -dx : 0), mark + width - (dx > 0 ? dx : 0));
}

/* Cells whose neighbourhoods pass neither the top nor the bottom. */
POP_INLINE void sum_narrow(const pop_sum_source *source, uint32_t type, stretch cells,
                           char *totals) {
    const pop_sum_request *request = source->request;
    const terms lane = {source->values, request->lane.type, request->counting, request->value};
    const size_t size = pop_type_size(type), width = source->extent.width;
    const size_t top = cells.first / width, start = top * width;
    const int32_t radius = (int32_t)request->radius, hexagons = (source->form & POP_HEXAGONS) != 0;
    narrow_rows rows;
    rows.count = (cells.first + cells.count - start + width - 1) / width * width;
    for (size_t i = 0; i < 2 * width; i++)
        rows.marks[i] = (uint8_t)(i < width ? i + NARROW * (top & hexagons)
                                            : i - width + NARROW * (~top & hexagons));
    for (size_t known = 2 * width; known < rows.count; known *= 2)
        memcpy(rows.marks + known, rows.marks,
               known < rows.count - known ? known : rows.count - known);
    memset(rows.columns, 0, (rows.count + 2 * (size_t)NARROW) * size);
    memset(rows.hollow, 0, rows.count * size);
    memset(rows.totals, 0, rows.count * size);
    for (int32_t rise = 0; rise <= radius; rise++) {
        const int32_t turns = rise ? 4 : 1;
#pragma GCC unroll 1
        for (int32_t turn = 0; turn < turns; turn++)
            add_lane(turn < 2 ? rows.columns + NARROW * size : rows.hollow, type, &lane,
                     turn & 1 ? start + rise * width : start - rise * width, rows.count);
        for (int32_t odd = 0; odd <= hexagons; odd++) {
            pop_reach row = reach_at(source, odd, rise), next = reach_at(source, odd, rise + 1);
            for (int32_t dx = row.first; dx <= row.last; dx++) {
                if (dx == next.first)
                    dx = next.last;
                else
                    add_narrow_column(source, type, &rows, dx, (int64_t)odd * NARROW);
            }
        }
    }
    add(rows.totals, type, (terms){.values = rows.hollow, .type = type}, 0, rows.count);
    memcpy(totals, rows.totals + (cells.first - start) * size, cells.count * size);
}

POP_INLINE void sum_rows(const pop_sum_source *source, uint32_t type, uint32_t first,
                         uint32_t count, void *scratch, char *totals) {
    memset(totals, 0, (size_t)count * pop_type_size(type));
    const uint32_t width = source->extent.width, radius = source->request->radius;
    const int64_t inner_end = ((int64_t)source->extent.height - radius) * width;
    while (count) {
        const uint32_t x = (uint32_t)pop__cell_x(source->extent, first);
        const int32_t y = pop__cell_y(source->extent, first);
        const bool narrow = width <= NARROW && (uint32_t)y >= radius && first < inner_end;
        const uint32_t most = narrow ? (uint32_t)(inner_end - first) : width - x;
        const uint32_t done = count < most ? count : most;
        if (narrow)
            sum_narrow(source, type, (stretch){first, done}, totals);
        else
            sum_stretch(source, type, y, (stretch){x, done}, scratch, totals);
        totals += (size_t)done * pop_type_size(type);
        first += done;
        count -= done;
    }
}

/* Totals are known to fit, so signed ones may be added as unsigned. */
static void sum_cells(const pop_sum_source *source, uint32_t first, uint32_t count, void *scratch,
                      void *totals) {
    uint32_t size = pop_type_size(source->request->type);
    if (source->request->type == POP_F32)
        sum_rows(source, POP_F32, first, count, scratch, totals);
    else if (size == 1)
        sum_rows(source, POP_U8, first, count, scratch, totals);
    else if (size == 2)
        sum_rows(source, POP_U16, first, count, scratch, totals);
    else if (size == 4)
        sum_rows(source, POP_U32, first, count, scratch, totals);
    else
        sum_rows(source, POP_I64, first, count, scratch, totals);
}

const pop_sum_loops POP_VARIANT(pop_sum_loops) = {sum_cells};
