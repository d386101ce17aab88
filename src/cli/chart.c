#include "cli/chart.h"

#include "cli/canvas.h"
#include "cli/format.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MARGIN = 9, Y_INTERVALS = 4, FLATTENED_BY = 50, OTHER_LINES = 10 };

typedef struct {
    double low, high;
} range;

typedef struct {
    const cli_history *history;
    uint32_t series; /**< a bit for each */
    double last_tick;
    range y;
    cli_canvas canvas;
    FILE *file;
} panel;

/* NaN if the chosen series have no values. */
static range range_of(const cli_history *history, uint32_t chosen) {
    range found = {NAN, NAN};
    for (uint32_t series = 0; series < history->series_count; series++)
        for (uint32_t i = 0; chosen >> series & 1 && i < history->span_count; i++)
            found = (range){fmin(found.low, history->spans[i].low[series]),
                            fmax(found.high, history->spans[i].high[series])};
    return found;
}

static double size_of(range values) {
    return fmax(fabs(values.low), fabs(values.high));
}

/* The least of `multiples`, which end with 10, times a power of ten that reaches `value`. */
static double round_step(double value, const double *multiples) {
    double power = pow(10, floor(log10(value)));
    while (*multiples < 10 && *multiples * power < value * (1 - 1e-9))
        multiples++;
    return *multiples * power;
}

/* Includes zero, and puts every label on a round number. */
static range axis_for(range values) {
    static const double multiples[] = {1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10};
    double low = fmax(fmin(values.low, 0), -DBL_MAX / 64);
    double high = fmin(fmax(values.high, 0), DBL_MAX / 64);
    if (high - low < 64 * DBL_MIN)
        return (range){0, 1};
    int intervals = low < 0 && high > 0 ? Y_INTERVALS - 1 : Y_INTERVALS;
    double step = round_step((high - low) / intervals, multiples);
    low = floor(low / step) * step;
    return (range){low, low + Y_INTERVALS * step};
}

static void draw_series(panel *chart, uint32_t series) {
    cli_point before = {NAN, NAN};
    double height = chart->y.high - chart->y.low;
    for (uint32_t i = 0; i < chart->history->span_count; i++) {
        const cli_span *span = &chart->history->spans[i];
        double x = (double)span->tick / chart->last_tick;
        cli_point low = {x, (span->low[series] - chart->y.low) / height};
        cli_point high = {x, (span->high[series] - chart->y.low) / height};
        cli_point middle = {x, (low.y + high.y) / 2};
        if (!isnan(middle.y)) {
            cli_canvas_line(&chart->canvas, series, isnan(before.y) ? middle : before, middle);
            cli_canvas_line(&chart->canvas, series, low, high);
        }
        before = middle;
    }
}

static void print_rows(const panel *chart) {
    bool unicode = chart->canvas.terminal.unicode;
    int last = chart->canvas.rows - 1;
    for (int row = 0; row <= last; row++) {
        double step = (chart->y.high - chart->y.low) / Y_INTERVALS;
        double value = (round(chart->y.high / step) - (double)row * Y_INTERVALS / last) * step;
        if (row * Y_INTERVALS % last == 0)
            fprintf(chart->file, "%*s %s", MARGIN - 2, cli_format_short(value).text,
                    unicode ? "┤" : "+");
        else
            fprintf(chart->file, "%*s%s", MARGIN - 1, "", unicode ? "│" : "|");
        cli_canvas_print_row(&chart->canvas, row, chart->file);
    }
}

static void print_tick_axis(const panel *chart) {
    enum { LABEL_WIDTH = 10 };
    static const double multiples[] = {1, 2, 5, 10};
    bool unicode = chart->canvas.terminal.unicode;
    int last = chart->canvas.columns - 1, marks = 0;
    double step = fmax(1, round_step(chart->last_tick * LABEL_WIDTH / last, multiples));
    char labels[CLI_CANVAS_COLUMNS + sizeof(cli_text)] = "";
    fprintf(chart->file, "%*s%s", MARGIN - 1, "", unicode ? "└" : "+");
    for (int column = 0; column <= last; column++) {
        double tick = marks * step;
        if (tick > chart->last_tick || column < lround(tick / chart->last_tick * last)) {
            fputs(unicode ? "─" : "-", chart->file);
            continue;
        }
        fputs(unicode ? "┬" : "+", chart->file);
        cli_text label = cli_format_short(tick);
        int used = (int)strlen(labels), end = column + 1 + (int)strlen(label.text) / 2;
        snprintf(labels + used, sizeof labels - (size_t)used, "%*s", end - used, label.text);
        marks++;
    }
    fprintf(chart->file, "\n%*s  %s\n", MARGIN - 2, "tick", labels);
}

static void print_legend(const panel *chart) {
    int used = 0;
    for (uint32_t series = 0; series < chart->history->series_count; series++) {
        if (!(chart->series >> series & 1))
            continue;
        const char *name =
            pop_model_column_name(chart->history->model, chart->history->columns[series]);
        int length = (int)(strlen("   ** ") + strlen(name));
        if (used && used + length > chart->canvas.columns) {
            fputc('\n', chart->file);
            used = 0;
        }
        fprintf(chart->file, "%*s", used ? 3 : MARGIN, "");
        cli_canvas_print_key(&chart->canvas, series, chart->file);
        fprintf(chart->file, " %s", name);
        used += length;
    }
    fputs("\n\n", chart->file);
}

static void print_panel(const cli_history *history, uint32_t series, int panels, FILE *file) {
    cli_terminal terminal = cli_terminal_of(file);
    int rows = (int)fmin(CLI_CANVAS_ROWS, (double)(terminal.rows - OTHER_LINES) / panels);
    int columns = (int)fmax(20, fmin(CLI_CANVAS_COLUMNS, terminal.columns - MARGIN - 4));
    panel chart = {.history = history,
                   .series = series,
                   .last_tick = fmax(1, (double)history->spans[history->span_count - 1].tick),
                   .y = axis_for(range_of(history, series)),
                   .canvas = {.terminal = terminal,
                              .columns = columns,
                              .rows = 1 + Y_INTERVALS * (int)fmax(2, (rows - 1.0) / Y_INTERVALS)},
                   .file = file};
    for (uint32_t i = 0; i < history->series_count; i++)
        if (series >> i & 1)
            draw_series(&chart, i);
    print_rows(&chart);
    print_tick_axis(&chart);
    print_legend(&chart);
}

void cli_chart_print(const cli_history *history, FILE *file) {
    if (!history->span_count)
        return;
    uint32_t all = (1u << history->series_count) - 1, small = 0;
    double largest = size_of(range_of(history, all));
    for (uint32_t series = 0; series < history->series_count; series++) {
        double size = size_of(range_of(history, 1u << series));
        if (size > 0 && size < largest / FLATTENED_BY)
            small |= 1u << series;
    }
    print_panel(history, all & ~small, small ? 2 : 1, file);
    if (small)
        print_panel(history, small, 2, file);
    uint32_t left_out = pop_model_column_count(history->model) - history->series_count;
    if (left_out)
        fprintf(file, "%*sNot drawn: %s, which --stats writes.\n\n", MARGIN, "",
                pop_count_format(left_out, "more column").text);
}
