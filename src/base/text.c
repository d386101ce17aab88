#include "base/text.h"

#include "base/digits.h"
#include "base/error.h"
#include "base/short_reals.h"

#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The host program may have chosen a locale with a decimal comma. */
static locale_t enter_c_locale(void) {
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void leave_c_locale(locale_t previous) {
    freelocale(uselocale(previous));
}

bool pop_number_parse(const char *text, double *value) {
    if (pop_real_parse_quickly(text, strlen(text), value))
        return true;
    char *end;
    locale_t previous = enter_c_locale();
    *value = strtod(text, &end);
    leave_c_locale(previous);
    return end != text && *end == '\0' && isfinite(*value);
}

char *pop_whole_put(char *text, int64_t value) {
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    *text = '-';
    return pop_digits_put(text + (value < 0), magnitude, pop_digit_count(magnitude));
}

char *pop_number_put(char *text, double value, bool as_float) {
    if (fabs(value) < 1e15 && value == (double)(int64_t)value)
        return pop_whole_put(text, (int64_t)value);
    char *end = !as_float || (double)(float)value == value
                    ? pop_real_put_quickly(text, value, as_float)
                    : NULL;
    if (end)
        return end;
    char slow[POP_NUMBER_ROOM];
    locale_t previous = enter_c_locale();
    for (int digits = as_float ? 6 : 15; digits <= 17; digits++) {
        snprintf(slow, sizeof slow, "%.*g", digits, value);
        if (as_float ? strtof(slow, NULL) == (float)value : strtod(slow, NULL) == value)
            break;
    }
    leave_c_locale(previous);
    return stpcpy(text, slow);
}

pop_number_text pop_whole_format(int64_t value) {
    pop_number_text number = {0};
    pop_whole_put(number.text, value);
    return number;
}

pop_number_text pop_number_format(double value, bool as_float) {
    pop_number_text number = {0};
    *pop_number_put(number.text, value, as_float) = '\0';
    return number;
}

pop_number_text pop_number_round(double value, int digits) {
    pop_number_text number;
    locale_t previous = enter_c_locale();
    snprintf(number.text, sizeof number.text, "%.*g", digits, value);
    leave_c_locale(previous);
    return number;
}

static bool parse_whole(const char *text, uint64_t *count) {
    if (*text && !text[strspn(text, "0123456789")]) {
        errno = 0;
        *count = strtoull(text, NULL, 10);
        return errno == 0;
    }
    double value;
    if (!pop_number_parse(text, &value) || value < 0 || value >= 0x1p53 || value != trunc(value))
        return false;
    *count = (uint64_t)value;
    return true;
}

pop_status pop_count_parse(const char *what, const char *text, uint64_t least, uint64_t most,
                           uint64_t *count, pop_error *error) {
    if (parse_whole(text, count) && *count >= least && *count <= most)
        return POP_OK;
    return pop_error_set(error, POP_EINPUT,
                         "%s must be a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"",
                         what, least, most, text);
}

pop_phrase pop_grouped_format(bool negative, uint64_t magnitude) {
    pop_phrase result;
    char digits[24], *end = result.text;
    int length = snprintf(digits, sizeof digits, "%" PRIu64, magnitude);
    if (negative)
        *end++ = '-';
    for (int i = 0; i < length; i++) {
        if (i && (length - i) % 3 == 0)
            *end++ = ',';
        *end++ = digits[i];
    }
    *end = '\0';
    return result;
}

pop_phrase pop_count_format(uint64_t count, const char *noun) {
    pop_phrase result = pop_grouped_format(false, count);
    size_t used = strlen(result.text);
    snprintf(result.text + used, sizeof result.text - used, " %s%s", noun, count == 1 ? "" : "s");
    return result;
}

pop_phrase pop_scaled_format(double value, double base, const char *const *units) {
    for (; fabs(value) >= 999.5 && units[1]; units++)
        value /= base;
    pop_phrase result;
    snprintf(result.text, sizeof result.text, "%s%s", pop_number_round(value, 3).text, *units);
    return result;
}

pop_phrase pop_bytes_format(double bytes) {
    return pop_scaled_format(bytes, 1024,
                             (const char *[]){" B", " KiB", " MiB", " GiB", " TiB", NULL});
}
