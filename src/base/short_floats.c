#include "base/short_floats.h"

#include <math.h>
#include <string.h>

/* All that a double holds exactly, so that a quotient by one is what a reader would get. */
static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* Rounding such a double to a float may differ from rounding the decimal itself. */
static bool lies_between_floats(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (bits & 0x1FFFFFFF) == 0x10000000;
}

/* Writes `whole` divided by 10 to the `places`. */
static void write_decimal(char *text, int64_t whole, int places) {
    for (; whole % 10 == 0 && places > 0; places--)
        whole /= 10;
    pop_number_text digits = pop_whole_format(whole);
    int count = (int)strlen(digits.text), exponent = count - 1 - places;
    int before = exponent < -4 ? 1 : count - places;
    if (before <= 0)
        *text++ = '0';
    for (int i = before < 0 ? before : 0; i < count; i++) {
        if (i == before)
            *text++ = '.';
        *text++ = (char)(i < 0 ? '0' : digits.text[i]);
    }
    if (exponent < -4)
        text = mempcpy(
            text, (char[]){'e', '-', (char)('0' - exponent / 10), (char)('0' - exponent % 10)}, 4);
    *text = '\0';
}

bool pop_float_format_quickly(float value, pop_number_text *number) {
    double size = fabs((double)value);
    if (!(size >= 1e-13 && size < 999999))
        return false;
    int places = 0; /* for six digits */
    while (size * powers[places] < 1e5)
        places++;
    for (int end = places + 4; places < end; places++) {
        /* Adding 2^52 rounds to the nearest whole number, and a tie to the even one. */
        double whole = size * powers[places] + 0x1p52 - 0x1p52, read = whole / powers[places];
        if (lies_between_floats(read))
            return false;
        if ((float)read == (float)size) {
            number->text[0] = '-';
            write_decimal(number->text + (value < 0), (int64_t)whole, places);
            return true;
        }
    }
    return false;
}
