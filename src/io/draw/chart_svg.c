/* A chart as SVG. Coordinates are whole tenths of a pixel, which no locale can alter. */
#include "io/draw/chart.h"

#include "base/text.h"
#include "io/files/xml_text.h"

#include <math.h>
#include <string.h>

enum {
    WIDTH = 9600,
    LEFT = 800,
    RIGHT = 7200, /* the legend follows */
    TITLE_HEIGHT = 600,
    PLOT_HEIGHT = 2800,
    PANEL_HEIGHT = PLOT_HEIGHT + 700,
    LINE_PITCH = 220,
    FLATTENED_BY = 20
};

/* Okabe and Ito's, which colour-blind people can tell apart, less their yellow. */
static const char *const colors[] = {"#0072B2", "#D55E00", "#009E73", "#CC79A7",
                                     "#E69F00", "#56B4E9", "#000000"};
enum { COLOR_COUNT = sizeof colors / sizeof *colors };

typedef struct {
    const pop_chart *chart;
    FILE *file;
    long top;
    double ticks; /**< from the first to the last */
    pop_chart_range y;
} panel;

static long x_of(const panel *plot, double tick) {
    return LEFT + lround((tick - (double)plot->chart->first_tick) / plot->ticks * (RIGHT - LEFT));
}

static long y_of(const panel *plot, double value) {
    double share = (plot->y.high - value) / (plot->y.high - plot->y.low);
    return plot->top + lround(fmin(fmax(share, 0), 1) * PLOT_HEIGHT);
}

static void write_label(FILE *file, long x, long y, const char *anchor, const char *text) {
    fprintf(file, "<text x=\"%ld\" y=\"%ld\" text-anchor=\"%s\">", x, y, anchor);
    pop_xml_write_text(file, text);
    fputs("</text>\n", file);
}

static void write_number(FILE *file, long x, long y, const char *anchor, double value) {
    bool is_count = value == trunc(value) && fabs(value) < 1e8;
    write_label(file, x, y, anchor,
                is_count ? pop_grouped_format(value < 0, (uint64_t)fabs(value)).text
                         : pop_number_round(value, 12).text);
}

static void write_axes(const panel *plot) {
    double step = (plot->y.high - plot->y.low) / POP_AXIS_INTERVALS;
    for (int i = 0; i <= POP_AXIS_INTERVALS; i++) {
        double value = (round(plot->y.low / step) + i) * step;
        fprintf(plot->file, "<path d=\"M%d %ldH%d\" stroke=\"%s\" stroke-width=\"10\"/>\n", LEFT,
                y_of(plot, value), RIGHT, value == 0 ? "#555555" : "#DDDDDD");
        write_number(plot->file, LEFT - 70, y_of(plot, value) + 40, "end", value);
    }
    long bottom = plot->top + PLOT_HEIGHT;
    uint64_t first = plot->chart->first_tick, last = first + (uint64_t)plot->ticks;
    uint64_t every = (uint64_t)pop_chart_tick_step(plot->ticks / 8);
    for (uint64_t tick = (first + every - 1) / every * every; tick <= last; tick += every) {
        long x = x_of(plot, (double)tick);
        fprintf(plot->file, "<path d=\"M%ld %ldv50\" stroke=\"#555555\" stroke-width=\"10\"/>\n", x,
                bottom);
        write_number(plot->file, x, bottom + 190, "middle", (double)tick);
    }
    write_label(plot->file, (LEFT + RIGHT) / 2, bottom + 390, "middle", "tick");
}

/* A span of several samples is crossed from its nearer end to its farther. */
static void write_line(const panel *plot, uint32_t series, const char *color) {
    fprintf(plot->file, "<path class=\"series\" fill=\"none\" stroke=\"%s\" d=\"", color);
    double before = NAN;
    for (uint32_t i = 0; i < plot->chart->span_count; i++) {
        const pop_chart_span *span = &plot->chart->spans[i];
        double low = span->low[series], high = span->high[series];
        bool falls = before > low / 2 + high / 2;
        if (!isnan(low))
            fprintf(plot->file, isnan(before) ? "M%ld %ldh0" : "L%ld %ld",
                    x_of(plot, (double)span->tick), y_of(plot, falls ? high : low));
        before = falls ? low : high;
        if (high > low)
            fprintf(plot->file, "V%ld", y_of(plot, before));
    }
    fputs("\"/>\n", plot->file);
}

/* A scalar goes by its label, and a column of anything else by its name. */
static const char *name_of(const pop_chart *chart, uint32_t series) {
    const char *name = pop_model_column_name(chart->model, chart->columns[series]);
    const pop_part *part =
        pop_model_describe(chart->model)->parts[pop_model_part(chart->model, POP_STATS_PART, 0)];
    for (const pop_stat_def *stat = part->stats; stat < part->stats + part->stat_count; stat++)
        if (strcmp(stat->id, name) == 0 && stat->label && *stat->label)
            return stat->label;
    return name;
}

static void write_panel(panel plot, uint32_t chosen) {
    plot.y = pop_chart_axis(pop_chart_range_of(plot.chart, chosen));
    write_axes(&plot);
    for (long nth = 0; chosen; chosen &= chosen - 1, nth++) {
        uint32_t series = (uint32_t)__builtin_ctz(chosen);
        long y = plot.top + LINE_PITCH / 2 + nth * LINE_PITCH;
        write_line(&plot, series, colors[nth]);
        fprintf(plot.file, "<path stroke=\"%s\" d=\"M%d %ldh180\"/>\n", colors[nth], RIGHT + 150,
                y);
        write_label(plot.file, RIGHT + 400, y + 40, "start", name_of(plot.chart, series));
    }
}

/* The first series left takes with it those of like size. One that is always 0 suits any. */
static uint32_t next_panel(const double *sizes, uint32_t left) {
    uint32_t chosen = 0;
    double least = INFINITY, most = 0;
    for (; left && __builtin_popcount(chosen) < COLOR_COUNT; left &= left - 1) {
        double size = sizes[__builtin_ctz(left)];
        if (size > 0 && (size < most / FLATTENED_BY || size / FLATTENED_BY > least))
            continue;
        chosen |= left & -left;
        least = size > 0 ? fmin(least, size) : least;
        most = fmax(most, size);
    }
    return chosen;
}

void pop_chart_write_svg(const pop_chart *chart, FILE *file) {
    double sizes[POP_MOST_SERIES] = {0};
    for (uint32_t series = 0; series < chart->series_count; series++)
        sizes[series] = pop_chart_size_of(chart, 1u << series);
    uint32_t panels[POP_MOST_SERIES], count = 0;
    for (uint32_t left = (uint32_t)(((uint64_t)1 << chart->series_count) - 1); left;
         left &= ~panels[count++])
        panels[count] = next_panel(sizes, left);
    uint32_t left_out = pop_model_column_count(chart->model) - chart->series_count;
    long height = TITLE_HEIGHT + (long)count * PANEL_HEIGHT;
    const pop_model_def *def = pop_model_describe(chart->model);
    fprintf(
        file,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%ld\" viewBox=\"0 0 %d "
        "%ld\" font-family=\"sans-serif\" font-size=\"120\">\n"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"#FFFFFF\"/>\n<g font-size=\"180\">",
        WIDTH / 10, height / 10, WIDTH, height);
    write_label(file, LEFT, 340, "start", def->title && *def->title ? def->title : def->id);
    fputs("</g>\n"
          "<g stroke-width=\"18\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n",
          file);
    uint64_t last = chart->span_count ? chart->spans[chart->span_count - 1].tick : 0;
    double ticks = last > chart->first_tick ? (double)(last - chart->first_tick) : 1;
    for (uint32_t i = 0; i < count; i++)
        write_panel((panel){chart, file, TITLE_HEIGHT + (long)i * PANEL_HEIGHT, .ticks = ticks},
                    panels[i]);
    if (left_out)
        fprintf(file, "<text x=\"%d\" y=\"%ld\">Not drawn: %s</text>\n", LEFT, height - 100,
                pop_count_format(left_out, "more column").text);
    fputs("</g>\n</svg>\n", file);
}
