/* What a stream can show. */
#ifndef POP_CLI_TERMINAL_H
#define POP_CLI_TERMINAL_H

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    int columns, rows; /**< 80 by 24 unless it is a terminal */
    bool interactive;  /**< a terminal that can redraw a line */
    bool color;        /**< interactive, and NO_COLOR is not set */
    bool unicode;      /**< interactive, in a UTF-8 locale */
} cli_terminal;

cli_terminal cli_terminal_of(FILE *file);

#endif
