#include "cli/chart.h"

#include "cli/canvas.h"
#include "cli/format.h"
#include "io/draw/chart.h"

#include <math.h>
#include <string.h>

enum { MOST_SERIES = 8, MARGIN = 9, FLATTENED_BY = 50, OTHER_LINES = 10 };

typedef struct {
    const pop_chart *history;
    uint32_t series; /**< a bit for each */
    double last_tick;
    pop_chart_range y;
    cli_canvas canvas;
    FILE *file;
} panel;

static void draw_series(panel *chart, uint32_t series) {
    cli_point before = {NAN, NAN};
    double height = chart->y.high - chart->y.low;
    for (uint32_t i = 0; i < chart->history->span_count; i++) {
        const pop_chart_span *span = &chart->history->spans[i];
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
        double step = (chart->y.high - chart->y.low) / POP_AXIS_INTERVALS;
        double value =
            (round(chart->y.high / step) - (double)row * POP_AXIS_INTERVALS / last) * step;
        if (row * POP_AXIS_INTERVALS % last == 0)
            fprintf(chart->file, "%*s %s", MARGIN - 2, cli_format_short(value).text,
                    unicode ? "┤" : "+");
        else
            fprintf(chart->file, "%*s%s", MARGIN - 1, "", unicode ? "│" : "|");
        cli_canvas_print_row(&chart->canvas, row, chart->file);
    }
}

static void print_tick_axis(const panel *chart) {
    enum { LABEL_WIDTH = 10 };
    bool unicode = chart->canvas.terminal.unicode;
    int last = chart->canvas.columns - 1, marks = 0;
    double step = pop_chart_tick_step(chart->last_tick * LABEL_WIDTH / last);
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

static void print_panel(const pop_chart *history, uint32_t series, int panels, FILE *file) {
    cli_terminal terminal = cli_terminal_of(file);
    int rows = (int)fmin(CLI_CANVAS_ROWS, (double)(terminal.rows - OTHER_LINES) / panels);
    int columns = (int)fmax(20, fmin(CLI_CANVAS_COLUMNS, terminal.columns - MARGIN - 4));
    panel chart = {.history = history,
                   .series = series,
                   .last_tick = fmax(1, (double)history->spans[history->span_count - 1].tick),
                   .y = pop_chart_axis(pop_chart_range_of(history, series)),
                   .canvas = {.terminal = terminal,
                              .columns = columns,
                              .rows = 1 + POP_AXIS_INTERVALS *
                                              (int)fmax(2, (rows - 1.0) / POP_AXIS_INTERVALS)},
                   .file = file};
    for (uint32_t i = 0; i < history->series_count; i++)
        if (series >> i & 1)
            draw_series(&chart, i);
    print_rows(&chart);
    print_tick_axis(&chart);
    print_legend(&chart);
}

void cli_chart_print(const pop_chart *history, FILE *file) {
    if (!history->span_count)
        return;
    uint32_t count = history->series_count < MOST_SERIES ? history->series_count : MOST_SERIES;
    uint32_t all = (1u << count) - 1, small = 0;
    double largest = pop_chart_size_of(history, all);
    for (uint32_t series = 0; series < count; series++) {
        double size = pop_chart_size_of(history, 1u << series);
        if (size > 0 && size < largest / FLATTENED_BY)
            small |= 1u << series;
    }
    print_panel(history, all & ~small, small ? 2 : 1, file);
    if (small)
        print_panel(history, small, 2, file);
    uint32_t left_out = pop_model_column_count(history->model) - count;
    if (left_out)
        fprintf(file, "%*sNot drawn: %s, which --stats writes.\n\n", MARGIN, "",
                pop_count_format(left_out, "more column").text);
}
