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

pop_number_text pop_number_format(double value, bool as_float) {
    pop_number_text number;
    if (fabs(value) < 1e15 && value == trunc(value)) {
        snprintf(number.text, sizeof number.text, "%lld", (long long)value);
        return number;
    }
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
