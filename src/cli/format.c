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

cli_text cli_format_short(double value) {
    return pop_scaled_format(value, 1000, (const char *[]){"", "k", "M", "G", "T", NULL});
}

cli_text cli_format_seconds(double seconds) {
    if (seconds < 60)
        return pop_scaled_format(seconds * 1e6, 1000, (const char *[]){" us", " ms", " s", NULL});
    return pop_scaled_format(seconds / (seconds < 3600 ? 60 : 3600), 1,
                             (const char *[]){seconds < 3600 ? " min" : " h", NULL});
}

double cli_round_seconds(double seconds) {
    return round(seconds * 1e9) / 1e9;
}

int cli_widen(int width, const char *text) {
    int length = (int)strlen(text);
    return length > width ? length : width;
}
