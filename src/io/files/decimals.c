#include "io/files/decimals.h"

#include "base/error.h"
#include "base/text.h"

enum { LONGEST_NUMBER = 400, EXACT_DIGITS = 15 };

/* Few digits over a power of ten are rounded once, as strtod would, and far sooner. */
static bool read_short(pop_field field, double *value, bool *has_point) {
    bool negative = field.length && field.text[0] == '-';
    if (field.length > EXACT_DIGITS || field.length == negative)
        return false;
    int64_t digits = 0, scale = 1;
    for (size_t i = negative; i < field.length; i++)
        if (pop_is_digit(field.text[i])) {
            digits = digits * 10 + (field.text[i] - '0');
            scale *= *has_point ? 10 : 1;
        } else if (field.text[i] == '.' && !*has_point && i > negative) {
            *has_point = true;
        } else {
            return false;
        }
    *value = (double)digits / (double)(negative ? -scale : scale);
    return true;
}

static void note_first(size_t *first, size_t line) {
    *first = *first ? *first : line;
}

bool pop_decimals_read(pop_decimals *seen, pop_field field, size_t line, double *value) {
    bool has_point = false;
    if (!read_short(field, value, &has_point)) {
        char text[LONGEST_NUMBER];
        if (field.length >= sizeof text || !pop_field_is_numeric(field))
            return false;
        memcpy(text, field.text, field.length);
        text[field.length] = '\0';
        has_point = strchr(text, '.');
        char *comma = strchr(text, ',');
        if (comma) {
            bool doubtful = !seen->semicolons && pop_may_group_thousands(text);
            note_first(doubtful ? &seen->doubtful_comma_line : &seen->comma_line, line);
            *comma = '.';
        }
        if (!pop_number_parse(text, value))
            return false;
    }
    if (has_point)
        note_first(&seen->point_line, line);
    return true;
}

pop_status pop_decimals_check(const pop_decimals *seen, const char *path, pop_error *error) {
    if (seen->comma_line && seen->point_line)
        return pop_error_set(error, POP_EINPUT,
                             "%s has a decimal comma on line %zu and a point on line %zu; write "
                             "all numbers one way, with no thousands separator",
                             path, seen->comma_line, seen->point_line);
    if (seen->doubtful_comma_line && !seen->comma_line)
        return pop_error_set(error, POP_EINPUT,
                             "%s:%zu: the comma in a number like 1,234 could mark thousands or "
                             "decimals; save with decimal points and no thousands separator",
                             path, seen->doubtful_comma_line);
    return POP_OK;
}
