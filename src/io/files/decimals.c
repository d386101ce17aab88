#include "io/files/decimals.h"

#include "base/error.h"
#include "base/short_reals.h"

enum { LONGEST_NUMBER = 400 };

static void note_first(size_t *first, size_t line) {
    *first = *first ? *first : line;
}

bool pop_decimals_read(pop_decimals *seen, pop_field field, size_t line, double *value) {
    if (!pop_real_parse_quickly(field.text, field.length, value)) {
        char text[LONGEST_NUMBER];
        if (field.length >= sizeof text || !pop_field_is_numeric(field))
            return false;
        memcpy(text, field.text, field.length);
        text[field.length] = '\0';
        char *comma = strchr(text, ',');
        if (comma) {
            bool doubtful = !seen->semicolons && pop_may_group_thousands(text);
            note_first(doubtful ? &seen->doubtful_comma_line : &seen->comma_line, line);
            *comma = '.';
        }
        if (!pop_number_parse(text, value))
            return false;
    }
    if (!seen->point_line && memchr(field.text, '.', field.length))
        seen->point_line = line;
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
