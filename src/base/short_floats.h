#ifndef POP_BASE_SHORT_FLOATS_H
#define POP_BASE_SHORT_FLOATS_H

#include "base/text.h"

/** What printf's %g gives at the least precision from 6 that reads back, ten times sooner. False
 * for a value that is very large, very small or too close to call. */
bool pop_float_format_quickly(float value, pop_number_text *number);

#endif
