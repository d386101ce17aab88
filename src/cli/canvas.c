#include "cli/canvas.h"

#include <math.h>

static const struct {
    int color; /* as an ANSI code */
    char marker;
} styles[] = {{34, '*'}, {31, 'o'}, {32, 'x'}, {33, '#'},
              {35, '@'}, {36, '%'}, {39, '='}, {90, '~'}};
enum { STYLE_COUNT = sizeof styles / sizeof *styles, DOTS_ACROSS = 2, DOTS_DOWN = 4 };

static bool uses_braille(const cli_canvas *canvas) {
    return canvas->terminal.color && canvas->terminal.unicode;
}

static int dot_at(double share, int characters, int dots) {
    return (int)((fmin(fmax(share, 0), 1) * (characters - 1) + 0.5) * dots);
}

static void plot(cli_canvas *canvas, uint32_t series, cli_point point) {
    static const uint8_t bits[DOTS_DOWN][DOTS_ACROSS] = {{1, 8}, {2, 16}, {4, 32}, {64, 128}};
    int x = dot_at(point.x, canvas->columns, DOTS_ACROSS);
    int y = dot_at(1 - point.y, canvas->rows, DOTS_DOWN);
    canvas->cells[y / DOTS_DOWN][x / DOTS_ACROSS].dots |= bits[y % DOTS_DOWN][x % DOTS_ACROSS];
    canvas->cells[y / DOTS_DOWN][x / DOTS_ACROSS].series = (uint8_t)(series % STYLE_COUNT);
}

void cli_canvas_line(cli_canvas *canvas, uint32_t series, cli_point from, cli_point to) {
    double across = to.x - from.x, up = to.y - from.y;
    int steps = 1 + (int)fmax(fmin(fabs(across), 1) * canvas->columns * DOTS_ACROSS,
                              fmin(fabs(up), 1) * canvas->rows * DOTS_DOWN);
    for (int i = 0; i <= steps; i++)
        plot(canvas, series, (cli_point){from.x + across * i / steps, from.y + up * i / steps});
}

static void print_cell(const cli_canvas *canvas, uint32_t series, uint8_t dots, FILE *file) {
    if (canvas->terminal.color)
        fprintf(file, "\033[%dm", styles[series].color);
    if (uses_braille(canvas)) /* U+2800 + dots, in UTF-8 */
        fprintf(file, "\xE2%c%c", 0xA0 | dots >> 6, 0x80 | (dots & 0x3F));
    else
        fputc(styles[series].marker, file);
    if (canvas->terminal.color)
        fputs("\033[0m", file);
}

void cli_canvas_print_row(const cli_canvas *canvas, int row, FILE *file) {
    for (int column = 0, printed = 0; column < canvas->columns; column++) {
        if (!canvas->cells[row][column].dots)
            continue;
        fprintf(file, "%*s", column - printed, "");
        print_cell(canvas, canvas->cells[row][column].series, canvas->cells[row][column].dots,
                   file);
        printed = column + 1;
    }
    fputc('\n', file);
}

void cli_canvas_print_key(const cli_canvas *canvas, uint32_t series, FILE *file) {
    enum { MIDDLE_DOTS = 2 | 4 | 16 | 32 };
    for (int i = 0; i < 2; i++)
        print_cell(canvas, series % STYLE_COUNT, MIDDLE_DOTS, file);
}
