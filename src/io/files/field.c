#include "io/files/field.h"

#include <string.h>
#include <strings.h>

static inline bool take(pop_field *rest, const char *choices) {
    bool found = false;
    for (size_t i = 0, count = rest->length ? strlen(choices) : 0; i < count; i++)
        found |= *rest->text == choices[i];
    if (!found)
        return false;
    rest->text++;
    rest->length--;
    return true;
}

static bool take_digits(pop_field *rest) {
    size_t count = 0;
    while (count < rest->length && pop_is_digit(rest->text[count]))
        count++;
    if (!count)
        return false; /* an empty field may have no text to add to */
    rest->text += count;
    rest->length -= count;
    return true;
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
    if (!field.length || *field.text != '#')
        return false;
    for (size_t i = 0; i < sizeof failures / sizeof *failures; i++)
        if (pop_field_starts_with(field, failures[i]))
            return true;
    return false;
}

bool pop_field_starts_with(pop_field field, const char *prefix) {
    size_t length = strlen(prefix);
    return field.length >= length && strncasecmp(field.text, prefix, length) == 0;
}

bool pop_field_is_numeric(pop_field field) {
    return pop_field_is_number(field) || pop_field_has_decimal_comma(field);
}

bool pop_field_is(pop_field field, const char *word) {
    /* Most fields differ at once, whatever their case. */
    if (field.length && (*field.text | ' ') != (*word | ' '))
        return false;
    return field.length == strlen(word) && pop_field_starts_with(field, word);
}

bool pop_field_is_among(pop_field field, const char *const *words) {
    while (*words && !pop_field_is(field, *words))
        words++;
    return *words;
}

bool pop_field_is_missing(pop_field field) {
    static const char *const spellings[] = {"NA",   "N/A",  "#N/A", "<NA>", "NaN",
                                            "null", "None", "-",    ".",    NULL};
    return pop_field_is_among(field, spellings);
}

bool pop_field_has_zero_fraction(pop_field field) {
    return field.length > 2 && memcmp(field.text + field.length - 2, ".0", 2) == 0 &&
           pop_field_is_whole((pop_field){field.text, field.length - 2});
}

bool pop_field_is_zero(pop_field number) {
    while (take(&number, "+-0.,"))
        continue;
    return !number.length || take(&number, "eE");
}

uint64_t pop_field_count(pop_field field) {
    uint64_t value = 0;
    if (!field.length || field.length > 18)
        return UINT64_MAX;
    for (size_t i = 0; i < field.length; i++) {
        if (!pop_is_digit(field.text[i]))
            return UINT64_MAX;
        value = value * 10 + (uint64_t)(field.text[i] - '0');
    }
    return value;
}

bool pop_may_group_thousands(const char *number) {
    number += strspn(number, "+-");
    size_t before = strcspn(number, ",");
    return number[0] != '0' && before <= 3 && strlen(number + before) == 4;
}
