/* A value is m / 2^e, and so m 5^p / 2^(e - p) when its point has moved p places. While that fits
 * 128 bits, both the rounding and the test that it reads back are exact. */
#include "base/short_reals.h"

#include <math.h>
#include <string.h>

typedef unsigned __int128 wide;

enum { MOST_PLACES = 27 };

static uint64_t five_to(int power) {
    static const uint32_t few[] = {1, 5, 25, 125, 625, 3125, 15625, 78125};
    static const uint64_t eights[] = {1, 390625, 152587890625, 59604644775390625};
    return few[power % 8] * eights[power / 8];
}

/* Writes `whole` divided by 10 to the `places`, where that is no whole number. */
static char *write_decimal(char *text, uint64_t whole, int places) {
    for (; whole % 10 == 0; places--)
        whole /= 10;
    const int count = pop_digit_count(whole), exponent = count - 1 - places;
    if (exponent < 0 && exponent >= -4) {
        memcpy(text, "0.000", sizeof "0.000");
        return pop_digits_put(text + 1 - exponent, whole, count);
    }
    const int before = exponent < 0 ? 1 : exponent + 1;
    char *end = pop_digits_put(text + 1, whole, count);
    for (int i = 0; i < before; i++)
        text[i] = text[i + 1];
    text[before] = '.';
    if (exponent >= 0)
        return end;
    const char power[] = {'e', '-', (char)('0' - exponent / 10), (char)('0' - exponent % 10)};
    return mempcpy(end - (count == 1), power, sizeof power);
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
    if (places > MOST_PLACES)
        return NULL;
    if (places > 1 && (wide)digits * five_to(places) >> (fraction_bits - places) >=
                          five_to(least_digits) << least_digits)
        places--;
    for (places = places > 1 ? places : 1; places <= MOST_PLACES; places++) {
        const wide gap = five_to(places), scaled = digits * gap;
        const wide unit = (wide)1 << (fraction_bits - places), rest = scaled & (unit - 1);
        uint64_t whole = (uint64_t)(scaled >> (fraction_bits - places));
        bool up = 2 * rest + (whole & 1) > unit;
        /* The gap to the next value is odd, so there is no tie. Below a power of two it is half. */
        if ((up ? unit - rest : rest << (digits == lead)) * 2 < gap) {
            *text = '-';
            return write_decimal(text + (value < 0), whole + up, places);
        }
    }
    return NULL;
}
