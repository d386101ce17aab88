/* The decimal digits of a whole number, eight at a time. */
#ifndef POP_BASE_DIGITS_H
#define POP_BASE_DIGITS_H

#include <stdint.h>
#include <string.h>

/* The first digit is in the lowest byte. Halves, then quarters and eighths go side by side. */
static inline uint64_t pop_eight_digits(uint32_t value) {
    uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t hundreds = fours * 10486 >> 20 & 0x7F0000007F;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = twos * 103 >> 10 & 0x000F000F000F000F;
    return tens | (twos - 10 * tens) << 8 | 0x3030303030303030;
}

static inline int pop_digit_count(uint64_t value) {
    enum { EIGHT_ZEROES = 100000000 };
    static const uint32_t powers[] = {0,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    int count = 0;
    for (; value >= EIGHT_ZEROES; value /= EIGHT_ZEROES)
        count += 8;
    int guess = (64 - __builtin_clzll(value | 1)) * 1233 >> 12;
    return count + guess + (value >= powers[guess]);
}

static inline char *pop_few_digits_put(char *text, uint64_t value, int count) {
    const uint64_t digits = pop_eight_digits((uint32_t)value) >> 8 * (8 - count);
    memcpy(text, &digits, sizeof digits);
    return text + count;
}

/** Writes a value as `count` digits, from 1 to 24, and returns their end. Fewer than eight are
 *  followed by zero bytes up to eight, and otherwise by nothing. */
static inline char *pop_digits_put(char *text, uint64_t value, int count) {
    if (count <= 8)
        return pop_few_digits_put(text, value, count);
    if (count > 16)
        text = pop_few_digits_put(text, value / 10000000000000000, count - 16);
    text = pop_few_digits_put(text, value / 100000000 % 100000000, count > 16 ? 8 : count - 8);
    return pop_few_digits_put(text, value % 100000000, 8);
}

#endif
