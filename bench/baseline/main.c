#include "baseline.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint64_t serial_stream;
static char **arguments; /* one that has been read is set to "" */

static const char *take(const char *id) {
    size_t length = strlen(id);
    for (char **at = arguments; *at; at++)
        if (strncmp(*at, id, length) == 0 && (*at)[length] == '=') {
            const char *value = *at + length + 1;
            *at = "";
            return value;
        }
    return NULL;
}

double setting(const char *id, double otherwise) {
    const char *value = take(id);
    return value ? strtod(value, NULL) : otherwise;
}

bool setting_is(const char *id, const char *text) {
    const char *value = take(id);
    return value && strcmp(value, text) == 0;
}

static void *allocated(void *memory) {
    if (!memory) {
        fputs("baseline: out of memory\n", stderr);
        exit(1);
    }
    return memory;
}

void *zeroed(size_t count, size_t size) {
    return allocated(calloc(count + 1, size));
}

void *resized(void *array, size_t count, size_t size) {
    return allocated(realloc(array, (count + 1) * size));
}

static void sample(uint32_t tick, uint32_t every) {
    if (every == 0 || tick % every != 0)
        return;
    if (tick == 0)
        printf("tick,%s\n", model_columns);
    printf("%u", tick);
    model_print_statistics();
    printf("\n");
}

int main(int argc, char **argv) {
    (void)argc;
    arguments = argv + 1;
    uint32_t steps = (uint32_t)setting("steps", 0), every = (uint32_t)setting("every", 0);
    uint64_t seed = (uint64_t)setting("seed", 0);
    serial_stream = next_bits(&seed);

    double start = omp_get_wtime();
    model_build();
    double built = omp_get_wtime();
    for (char **at = arguments; *at; at++)
        if (**at) {
            fprintf(stderr, "baseline: unknown argument %s\n", *at);
            return 2;
        }
    sample(0, every);
    for (uint32_t tick = 1; tick <= steps; tick++) {
        model_step(tick);
        sample(tick, every);
    }
    printf("%.9f %.9f\n", built - start, omp_get_wtime() - built);
    return 0;
}
