/* The lines of a text table: where they end, what is a comment and what separates the fields. */
#ifndef POP_IO_LINES_H
#define POP_IO_LINES_H

#include "io/files/field.h"

typedef struct {
    pop_field content; /**< without the line end */
    const char *next;  /**< the start of the next line */
    bool numeric;      /**< it holds only digits, points, signs, blanks and separators */
    bool spaced;       /**< it holds a space */
} pop_line;

/** The line that starts at `start`, in text that ends with a NUL. LF, CRLF and CR all end one. */
pop_line pop_line_at(const char *start);

/** Whether the first character after any blanks is # or %. A spreadsheet's #N/A is no comment. */
bool pop_line_is_comment(const pop_line *line);

/** Cuts off what follows the fields: a # comment, or a dictionary of networkx attributes. */
void pop_line_drop_notes(pop_line *line, char separator);

/** The separator that most of the first lines hold: a tab, ';', ',' or, for runs of blanks, ' '. */
char pop_lines_find_separator(const char *text);

#endif
