/* Finds a misspelt item in a declaration, such as PLANE for PLAIN. A compiler can only complain of
 * what the macros made of it, at the declaration's first line. */
#ifndef POP_IO_LIST_ITEMS_H
#define POP_IO_LIST_ITEMS_H

#include <populace/error.h>

/** POP_EINPUT, with the line and the nearest match, if `text` has such an item. It does not
 *  preprocess, so ask only about a text that failed to compile. */
pop_status pop_list_items_check(const char *file, const char *text, pop_error *error);

/** The line of `text` that holds `place`, from 1. NULL is on the first. */
int pop_line_of(const char *text, const char *place);

#endif
