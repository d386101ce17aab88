#include "base/text.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The host program may have chosen a locale with a decimal comma. */
static locale_t enter_c_locale(void) {
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void leave_c_locale(locale_t previous) {
    freelocale(uselocale(previous));
}

bool pop_number_parse(const char *text, double *value) {
    char *end;
    locale_t previous = enter_c_locale();
    *value = strtod(text, &end);
    leave_c_locale(previous);
    return end != text && *end == '\0' && isfinite(*value);
}

pop_number_text pop_whole_format(int64_t value) {
    pop_number_text number = {"-"};
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    int length = 1 + (value < 0);
    for (uint64_t rest = magnitude; rest >= 10; rest /= 10)
        length++;
    for (; length > (value < 0); magnitude /= 10)
        number.text[--length] = (char)('0' + magnitude % 10);
    return number;
}

pop_number_text pop_number_format(double value, bool as_float) {
    if (fabs(value) < 1e15 && value == trunc(value))
        return pop_whole_format((int64_t)value);
    pop_number_text number;
    locale_t previous = enter_c_locale();
    for (int digits = as_float ? 6 : 15; digits <= 17; digits++) {
        snprintf(number.text, sizeof number.text, "%.*g", digits, value);
        if (as_float ? strtof(number.text, NULL) == (float)value
                     : strtod(number.text, NULL) == value)
            break;
    }
    leave_c_locale(previous);
    return number;
}
