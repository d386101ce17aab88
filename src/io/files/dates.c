#include "io/files/dates.h"

#include "base/error.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

typedef struct {
    const char *at, *end;
} cursor;

static bool take_mark(cursor *in, const char *marks) {
    bool found = in->at < in->end && strchr(marks, *in->at);
    in->at += found;
    return found;
}

static bool take_number(cursor *in, int least_digits, int most_digits, int *value) {
    int digits = 0;
    for (*value = 0; digits < most_digits && in->at < in->end && pop_is_digit(*in->at); digits++)
        *value = *value * 10 + (*in->at++ - '0');
    return digits >= least_digits;
}

static bool take_day(cursor *in, struct tm *date) {
    cursor start = *in;
    if (take_number(in, 4, 4, &date->tm_year))
        return take_mark(in, "-/") && take_number(in, 1, 2, &date->tm_mon) && take_mark(in, "-/") &&
               take_number(in, 1, 2, &date->tm_mday);
    *in = start;
    return take_number(in, 1, 2, &date->tm_mday) && take_mark(in, ".") &&
           take_number(in, 1, 2, &date->tm_mon) && take_mark(in, ".") &&
           take_number(in, 4, 4, &date->tm_year);
}

static bool take_zone(cursor *in, double *seconds) {
    int sign = take_mark(in, "+") ? 1 : take_mark(in, "-") ? -1 : 0, hours, minutes;
    if (!sign)
        return take_mark(in, "Zz") || in->at == in->end;
    if (!take_number(in, 2, 2, &hours))
        return false;
    take_mark(in, ":");
    take_number(in, 0, 2, &minutes);
    *seconds -= sign * (3600 * hours + 60 * minutes);
    return true;
}

static bool take_time(cursor *in, double *seconds) {
    int hour, minute, second = 0, digit;
    if (!take_mark(in, "Tt ") || !take_number(in, 1, 2, &hour) || !take_mark(in, ":") ||
        !take_number(in, 2, 2, &minute) || (take_mark(in, ":") && !take_number(in, 2, 2, &second)))
        return false;
    double fraction = 0, scale = 1;
    for (bool more = take_mark(in, "."); more && take_number(in, 1, 1, &digit);)
        fraction += digit * (scale /= 10);
    *seconds += 3600 * hour + 60 * minute + second + fraction;
    return hour < 24 && minute < 60 && second <= 60 && take_zone(in, seconds);
}

bool pop_date_parse(pop_field text, double *seconds) {
    cursor in = {text.text, text.text + text.length};
    struct tm date = {0};
    if (!take_day(&in, &date))
        return false;
    date.tm_year -= 1900;
    int month = --date.tm_mon, day = date.tm_mday;
    *seconds = (double)timegm(&date); /* which moves a day that does not exist */
    return date.tm_mon == month && date.tm_mday == day &&
           (in.at == in.end || take_time(&in, seconds)) && in.at == in.end;
}

const char *pop_date_advice(pop_field text) {
    return memchr(text.text, '/', text.length) && pop_is_digit(text.text[0])
               ? "its day and month could be either way round, so write dates as 2024-03-09"
               : "write a number, or a date as 2024-03-09";
}

pop_number_text pop_date_format(double seconds) {
    pop_number_text text = {""};
    time_t whole = (time_t)floor(seconds);
    struct tm date;
    if (gmtime_r(&whole, &date))
        strftime(text.text, sizeof text.text, whole % POP_DAY_SECONDS ? "%F %T" : "%F", &date);
    return text;
}

pop_status pop_seconds_parse(const char *key, const char *text, bool moment, double *seconds,
                             pop_error *error) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"", 1}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", POP_DAY_SECONDS}};
    if (moment && pop_date_parse((pop_field){text, strlen(text)}, seconds))
        return POP_OK;
    char number[64];
    int length = (int)strspn(text, "0123456789.+-eE");
    bool whole = snprintf(number, sizeof number, "%.*s", length, text) < (int)sizeof number;
    for (size_t i = 0; whole && i < sizeof units / sizeof *units; i++)
        if (strcmp(text + length, units[i].name) == 0 && pop_number_parse(number, seconds)) {
            *seconds *= units[i].seconds;
            if (fabs(*seconds) < 1e15 && (moment || *seconds > 0))
                return POP_OK;
        }
    return pop_error_set(error, POP_EINPUT,
                         "--%s takes %s, such as 20, 15min, 1h or %s, not \"%s\"", key,
                         moment ? "a time in seconds or a date" : "a length of time in seconds",
                         moment ? "2024-03-09" : "7d", text);
}
