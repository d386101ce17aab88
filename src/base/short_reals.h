#ifndef POP_BASE_SHORT_REALS_H
#define POP_BASE_SHORT_REALS_H

#include "base/text.h"

#include <stddef.h>

/** What printf's %g gives at the least precision that reads back, from 6 for a float and 15 for a
 *  double, ten times sooner. The value is no whole number. Returns the end, or NULL if it is very
 * large or small. */
char *pop_real_put_quickly(char *text, double value, bool as_float);

/** Reads at most 15 characters such as -12.5 as strtod would, far sooner. False for anything else.
 */
bool pop_real_parse_quickly(const char *text, size_t length, double *value);

#endif
