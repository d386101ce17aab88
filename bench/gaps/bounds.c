/* Prints the processor seconds of the three plain loops that bounds are made of: a byte read or
 * written in order, a touch of a random one of a million words, and a byte of text read as digits.
 */
#include "clock.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BYTES = 1 << 25, WORDS = 1 << 20 };

static uint32_t scramble(uint32_t value) {
    value *= 2654435761u;
    return (value ^ value >> 15) * 2246822519u >> 12;
}

static void keep(const void *memory) {
    __asm__ volatile("" : : "r"(memory) : "memory");
}

int main(void) {
    static char from[BYTES], to[BYTES];
    static uint32_t words[WORDS], rows[WORDS];
    size_t length = 0;
    for (uint32_t i = 0; i < WORDS; i++)
        length += (size_t)sprintf(from + length, "%u,", rows[i] = scramble(i));
    memset(from + length, 1, BYTES - length);

    stopwatch copying = {0}, touching = {0}, parsing = {0};
    while (stopwatch_again(&copying))
        keep(memcpy(to, from, BYTES));
    while (stopwatch_again(&touching)) {
        for (uint32_t i = 0; i < WORDS; i++)
            words[rows[i]]++;
        keep(words);
    }
    while (stopwatch_again(&parsing)) {
        for (uint32_t at = 0, i = 0; at < length; at++, i++)
            for (words[i] = 0; from[at] != ','; at++)
                words[i] = 10 * words[i] + (uint32_t)(from[at] - '0');
        keep(words);
    }
    printf("%g %g %g\n", copying.least / (2.0 * BYTES), touching.least / WORDS,
           parsing.least / (double)length);
    return 0;
}
