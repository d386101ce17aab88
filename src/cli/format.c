#include "cli/format.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

cli_text cli_format_number(double value) {
    cli_text result = {"missing"};
    if (isnan(value))
        return result;
    if (fabs(value) < 1000 || fabs(value) >= 1e15 || (value != trunc(value) && fabs(value) < 1e5)) {
        snprintf(result.text, sizeof result.text, "%.6g", value);
        return result;
    }
    return pop_grouped_format(value < 0, (uint64_t)llround(fabs(value)));
}

/* `units` ends with NULL, and each is `base` times the one before. */
static cli_text scaled(double value, double base, const char *const *units) {
    for (; fabs(value) >= 999.5 && units[1]; units++)
        value /= base;
    cli_text result;
    snprintf(result.text, sizeof result.text, "%.3g%s", value, *units);
    return result;
}

cli_text cli_format_short(double value) {
    return scaled(value, 1000, (const char *[]){"", "k", "M", "G", "T", NULL});
}

cli_text cli_format_seconds(double seconds) {
    if (seconds < 60)
        return scaled(seconds * 1e6, 1000, (const char *[]){" us", " ms", " s", NULL});
    return scaled(seconds / (seconds < 3600 ? 60 : 3600), 1,
                  (const char *[]){seconds < 3600 ? " min" : " h", NULL});
}

cli_text cli_format_bytes(double bytes) {
    return scaled(bytes, 1024, (const char *[]){" B", " KiB", " MiB", " GiB", " TiB", NULL});
}

double cli_round_seconds(double seconds) {
    return round(seconds * 1e9) / 1e9;
}

int cli_widen(int width, const char *text) {
    int length = (int)strlen(text);
    return length > width ? length : width;
}
