/* Dates and lengths of time, in seconds. */
#ifndef POP_IO_DATES_H
#define POP_IO_DATES_H

#include <populace/error.h>

#include "base/text.h"
#include "io/files/field.h"

enum { POP_DAY_SECONDS = 86400 };

/** Reads 2024-03-09, 2024/03/09 or 09.03.2024, which a time such as "T14:30" or " 14:30:05.5Z" or
 *  " 14:30+01:00" may follow, as seconds since 1970. A time with no zone counts as UTC. */
bool pop_date_parse(pop_field text, double *seconds);

/** What to tell a user whose text that refused. */
const char *pop_date_advice(pop_field text);

/** As ISO 8601, with the time unless it is midnight. */
pop_number_text pop_date_format(double seconds);

/** Reads the value of the option `key`: seconds, or a number with s, min, h or d. A `moment` may
 *  also be a date, zero or negative. */
pop_status pop_seconds_parse(const char *key, const char *text, bool moment, double *seconds,
                             pop_error *error);

#endif
