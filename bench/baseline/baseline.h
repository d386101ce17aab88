/* A baseline program is main.c and one model's file. It shares no code with the engine.
 *
 * Its arguments are ID=VALUE: the model's parameters, steps, every and seed. It prints the
 * statistics as CSV unless every is 0, then the seconds that building and running took. */
#ifndef BASELINE_H
#define BASELINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* ---- From the model ---- */

extern const char model_columns[];
void model_build(void);
void model_step(uint32_t tick_reached);
void model_print_statistics(void); /**< each value after a comma */

/* ---- From main.c ---- */

double setting(const char *id, double otherwise);
bool setting_is(const char *id, const char *text);

/** These exit when memory runs out. */
void *zeroed(size_t count, size_t size);
void *resized(void *array, size_t count, size_t size);

extern uint64_t serial_stream;

/** SplitMix64. */
static inline uint64_t next_bits(uint64_t *stream) {
    uint64_t z = *stream += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
}

static inline double uniform(uint64_t *stream) {
    return (double)(next_bits(stream) >> 11) * 0x1p-53;
}

static inline uint32_t below(uint32_t bound) {
    return (uint32_t)(uniform(&serial_stream) * bound);
}

static inline void shuffle(uint32_t *values, uint32_t count) {
    for (uint32_t left = count; left > 1; left--) {
        uint32_t other = below(left), value = values[other];
        values[other] = values[left - 1];
        values[left - 1] = value;
    }
}

#endif
