/* A value is m / 2^e, and so m 5^p / 2^(e - p) when its point has moved p places. While the part
 * after the point fits 64 bits, both the rounding and the test that it reads back are exact. */
#include "base/short_reals.h"

#include "base/digits.h"

#include <math.h>
#include <string.h>

typedef unsigned __int128 wide;

enum { MOST_PLACES = 27 };

#define HALF (UINT64_C(1) << 63)
#define FOUR_POWERS(first) (first), 5 * (first), 25 * (first), 125 * (first)
#define EIGHT_POWERS(first) FOUR_POWERS(first), FOUR_POWERS(625 * (first))

static const uint64_t five_to[MOST_PLACES + 1] = {
    EIGHT_POWERS(UINT64_C(1)), EIGHT_POWERS(UINT64_C(390625)), EIGHT_POWERS(UINT64_C(152587890625)),
    FOUR_POWERS(UINT64_C(59604644775390625))};

/** `whole` divided by 10 to the `places`. */
typedef struct {
    uint64_t whole;
    int places;
} decimal;

static inline decimal without_zeroes(decimal number, int count, uint64_t ten_to_count) {
    const uint64_t shorter = number.whole / ten_to_count;
    const uint64_t divides = -(uint64_t)(shorter * ten_to_count == number.whole);
    return (decimal){number.whole ^ (divides & (number.whole ^ shorter)),
                     number.places - (int)(divides & (uint64_t)count)};
}

static char *write_with_exponent(char *text, decimal number) {
    const int count = pop_digit_count(number.whole), exponent = count - 1 - number.places;
    char *end = pop_digits_put(text + 1, number.whole, count);
    text[0] = text[1];
    text[1] = '.';
    const char power[] = {'e', '-', (char)('0' - exponent / 10), (char)('0' - exponent % 10)};
    return mempcpy(end - (count == 1), power, sizeof power);
}

static uint64_t ten_to(int power) {
    // NOLINTNEXTLINE(clang-analyzer-core.Undefined*): a place is always left after the point
    return five_to[power] << power;
}

/* The number is the text of `size`, which is not whole. */
static char *write_decimal(char *text, decimal number, double size, bool as_float) {
    if (number.whole % 10 == 0) {
        number = without_zeroes(without_zeroes(number, 8, 100000000), 4, 10000);
        number = without_zeroes(without_zeroes(number, 2, 100), 1, 10);
    }
    if (size < (as_float ? (double)1e-4f : 1e-4))
        return write_with_exponent(text, number);
    const uint64_t units = (uint64_t)(int64_t)size;
    char *point = pop_digits_put(text, units, pop_digit_count(units));
    *point = '.';
    return pop_digits_put(point + 1, number.whole - units * ten_to(number.places), number.places);
}

/* How many more places it takes to read back, which is at most three. `rest` is what would be cut
 * off, in 2^64ths of the last place, and `reach` half the way to the next value, in 2^63rds. Below
 * a power of two the way is half as long. Trying the lengths in turn would mispredict a branch. */
static int more_places(uint64_t rest, uint64_t reach, bool is_power_of_two) {
    int more = 0;
    for (int i = 0, fails = 1; i < 3; i++, rest *= 10) {
        const uint64_t up = rest > HALF;
        fails &= ((rest ^ -up) + up) / 2 >= reach >> (is_power_of_two & !up);
        more += fails;
        reach = reach * 10 | -(uint64_t)(reach > UINT64_MAX / 10);
    }
    return more;
}

char *pop_real_put_quickly(char *text, double value, bool as_float) {
    if (!(fabs(value) < 1e15))
        return NULL;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    const int precision = as_float ? 24 : 53, least_digits = as_float ? 6 : 15;
    const int power = (int)(bits >> 52 & 0x7FF) - 1023, fraction_bits = precision - 1 - power;
    const uint64_t lead = (uint64_t)1 << (precision - 1);
    const uint64_t digits = (bits << 12 >> (65 - precision)) | lead;
    /* 1233 / 4096 is log10(2), so this many places give the least digits, or one more. */
    int places = least_digits - 1 - (power * 1233 >> 12);
    if (places > MOST_PLACES || fraction_bits - places >= 62)
        return NULL;
    if (places > 1)
        places -= (uint64_t)((wide)digits * five_to[places] >> ((fraction_bits - places) & 63)) >=
                  ten_to(least_digits);
    else
        places = 1;
    const int shift = (fraction_bits - places) & 63;
    const wide scaled = (wide)digits * five_to[places];
    const uint64_t rest = (uint64_t)scaled << 1 << (63 - shift);
    const uint64_t reach =
        five_to[places] >> shift > 1 ? UINT64_MAX : five_to[places] << (62 - shift);
    const int more = more_places(rest, reach, digits == lead);
    const wide carried = (wide)rest * ten_to(more);
    uint64_t whole = (uint64_t)(scaled >> shift) * ten_to(more) + (uint64_t)(carried >> 64);
    whole += ((uint64_t)carried | (whole & 1)) > HALF;
    *text = '-';
    return write_decimal(text + (value < 0), (decimal){whole, places + more}, fabs(value),
                         as_float);
}

/* Few digits over a power of ten are both exact, so their quotient is rounded once. */
bool pop_real_parse_quickly(const char *text, size_t length, double *value) {
    enum { EXACT_DIGITS = 15 };
    const bool negative = length && *text == '-';
    if (length > EXACT_DIGITS || length == negative)
        return false;
    int64_t digits = 0, scale = 1, step = 1;
    for (size_t i = negative; i < length; i++)
        if (text[i] >= '0' && text[i] <= '9') {
            digits = digits * 10 + (text[i] - '0');
            scale *= step;
        } else if (text[i] == '.' && step == 1 && i > negative) {
            step = 10;
        } else {
            return false;
        }
    *value = (negative ? -(double)digits : (double)digits) / (double)scale;
    return true;
}
