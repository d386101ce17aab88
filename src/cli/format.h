/* Numbers for people to read. Files and JSON get exact ones instead. */
#ifndef POP_CLI_FORMAT_H
#define POP_CLI_FORMAT_H

#include "base/text.h"

typedef pop_phrase cli_text;

/** 1,234,567 or 0.333333; "missing" for NaN. */
cli_text cli_format_number(double value);
/** Three digits and k, M or G, as in 1.25M. */
cli_text cli_format_short(double value);
cli_text cli_format_seconds(double seconds);

/** To the nanosecond, which is all that the clock knows. */
double cli_round_seconds(double seconds);

/** The width of a column that also has to hold `text`. */
int cli_widen(int width, const char *text);

#endif
