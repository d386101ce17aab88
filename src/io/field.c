#include "io/field.h"

#include <string.h>
#include <strings.h>

static bool take(pop_field *rest, const char *choices) {
    if (!rest->length || !*rest->text || !strchr(choices, *rest->text))
        return false;
    rest->text++;
    rest->length--;
    return true;
}

static bool take_digits(pop_field *rest) {
    size_t count = 0;
    while (count < rest->length && pop_is_digit(rest->text[count]))
        count++;
    rest->text += count;
    rest->length -= count;
    return count > 0;
}

static bool is_exponent_or_nothing(pop_field rest) {
    return !rest.length || (take(&rest, "eE") && pop_field_is_whole(rest));
}

bool pop_field_is_whole(pop_field field) {
    take(&field, "+-");
    return take_digits(&field) && !field.length;
}

bool pop_field_is_number(pop_field field) {
    take(&field, "+-");
    bool whole = take_digits(&field);
    bool fraction = take(&field, ".") && take_digits(&field);
    return (whole || fraction) && is_exponent_or_nothing(field);
}

bool pop_field_has_decimal_comma(pop_field field) {
    take(&field, "+-");
    return take_digits(&field) && take(&field, ",") && take_digits(&field) &&
           is_exponent_or_nothing(field);
}

bool pop_field_is_failed_formula(pop_field field) {
    static const char *const failures[] = {"#N/A",    "#REF!", "#VALUE!", "#NAME?",
                                           "#DIV/0!", "#NUM!", "#NULL!"};
    for (size_t i = 0; i < sizeof failures / sizeof *failures; i++)
        if (pop_field_starts_with(field, failures[i]))
            return true;
    return false;
}

bool pop_field_starts_with(pop_field field, const char *prefix) {
    size_t length = strlen(prefix);
    return field.length >= length && strncasecmp(field.text, prefix, length) == 0;
}
