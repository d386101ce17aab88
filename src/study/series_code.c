#include "study/series_code.h"

#include "base/error.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { RAW = 1, LONGEST_CODE = 9 };

static bool is_whole(double value) {
    return fabs(value) < 0x1p53 && (double)(int64_t)value == value &&
           !(value == 0 && signbit(value));
}

static int64_t above(const double *values, size_t index, size_t columns) {
    return index >= columns && is_whole(values[index - columns]) ? (int64_t)values[index - columns]
                                                                 : 0;
}

bool pop_series_encode(pop_bytes *code, const double *values, size_t rows, size_t columns) {
    uint8_t *at = pop_bytes_extend(code, rows * columns * LONGEST_CODE);
    if (!at)
        return false;
    for (size_t i = 0; i < rows * columns; i++) {
        if (!is_whole(values[i])) {
            *at++ = RAW;
            at = mempcpy(at, &values[i], sizeof *values);
            continue;
        }
        int64_t step = (int64_t)values[i] - above(values, i, columns);
        uint64_t number = 2 * (uint64_t)(step < 0 ? -2 * step - 1 : 2 * step);
        for (; number >= 128; number >>= 7)
            *at++ = (uint8_t)(number | 128);
        *at++ = (uint8_t)number;
    }
    code->size = (size_t)((char *)at - code->data);
    return true;
}

static bool read_number(const uint8_t **at, const uint8_t *end, uint64_t *number) {
    *number = 0;
    for (int shift = 0; *at < end && shift < 7 * LONGEST_CODE; shift += 7) {
        *number |= (uint64_t)(**at & 127) << shift;
        if (*(*at)++ < 128)
            return true;
    }
    return false;
}

pop_status pop_series_decode(const void *code, size_t size, size_t columns, pop_bytes *values,
                             size_t *rows, pop_error *error) {
    values->size = *rows = 0;
    double *out = pop_bytes_extend(values, size * sizeof *out);
    if (!out || !size)
        return out ? POP_OK : pop_error_no_memory(error);
    const uint8_t *at = code, *end = at + size;
    size_t count = 0;
    bool sound = true;
    for (uint64_t number; at < end && (sound = read_number(&at, end, &number)); count++) {
        int64_t half = (int64_t)(number >> 2);
        if (number % 2 == 0) {
            out[count] = (double)(above(out, count, columns) + (number & 2 ? -half - 1 : half));
        } else if ((sound = number == RAW && (size_t)(end - at) >= sizeof *out)) {
            memcpy(&out[count], at, sizeof *out);
            at += sizeof *out;
        } else {
            break;
        }
    }
    if (!sound || count % columns)
        return pop_error_set(error, POP_EINPUT, "a stored series is damaged");
    *rows = count / columns;
    values->size = count * sizeof *out;
    return POP_OK;
}
