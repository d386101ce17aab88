#include "io/decimals.h"

#include "base/error.h"
#include "base/text.h"

#include <stdio.h>

static void note_first(size_t *first, size_t line) {
    *first = *first ? *first : line;
}

bool pop_decimals_read(pop_decimals *seen, pop_field field, size_t line, double *value) {
    char text[400];
    if (field.length >= sizeof text ||
        !(pop_field_is_number(field) || pop_field_has_decimal_comma(field)))
        return false;
    snprintf(text, sizeof text, "%.*s", (int)field.length, field.text);
    char *digits = text + strspn(text, "+-"), *comma = strchr(text, ',');
    if (comma) {
        bool doubtful =
            !seen->semicolons && strlen(comma) == 4 && comma - digits <= 3 && *digits != '0';
        note_first(doubtful ? &seen->doubtful_comma_line : &seen->comma_line, line);
        *comma = '.';
    } else if (strchr(text, '.')) {
        note_first(&seen->point_line, line);
    }
    return pop_number_parse(text, value);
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
