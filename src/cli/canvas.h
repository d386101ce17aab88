/* Lines drawn in characters. With colour and Unicode a character holds 2 by 4 Braille dots;
 * otherwise it holds one dot, and each series has a marker of its own. */
#ifndef POP_CLI_CANVAS_H
#define POP_CLI_CANVAS_H

#include "cli/terminal.h"

#include <stdint.h>

enum { CLI_CANVAS_COLUMNS = 120, CLI_CANVAS_ROWS = 17 };

/** Set the first three fields and zero the rest. */
typedef struct {
    cli_terminal terminal;
    int columns, rows;
    struct {
        uint8_t dots, series;
    } cells[CLI_CANVAS_ROWS][CLI_CANVAS_COLUMNS];
} cli_canvas;

/** From 0 to 1, left to right and bottom to top: the middles of the outermost characters. */
typedef struct {
    double x, y;
} cli_point;

void cli_canvas_line(cli_canvas *canvas, uint32_t series, cli_point from, cli_point to);

/** Row 0 is the top one. Ends the line. */
void cli_canvas_print_row(const cli_canvas *canvas, int row, FILE *file);

/** Prints the two characters that stand for a series in a legend. */
void cli_canvas_print_key(const cli_canvas *canvas, uint32_t series, FILE *file);

#endif
