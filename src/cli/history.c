#include "cli/history.h"

#include <math.h>

static void follow_columns(cli_history *history, const pop_part *stats, bool histograms) {
    uint32_t column = 0;
    for (const pop_stat_def *stat = stats->stats; stat < stats->stats + stats->stat_count; stat++)
        for (uint32_t end = column + pop_stat_columns(stat); column < end; column++)
            if ((stat->kind == POP_HISTOGRAM) == histograms &&
                history->series_count < CLI_MOST_SERIES)
                history->columns[history->series_count++] = column;
}

void cli_history_start(cli_history *history, const pop_model *model) {
    *history = (cli_history){.model = model, .samples_per_span = 1};
    uint32_t stats = pop_model_part(model, POP_STATS_PART, 0);
    if (stats == POP_NONE)
        return;
    follow_columns(history, pop_model_describe(model)->parts[stats], false);
    follow_columns(history, pop_model_describe(model)->parts[stats], true);
}

static cli_span join(const cli_span *earlier, cli_span later) {
    for (int series = 0; series < CLI_MOST_SERIES; series++) {
        later.low[series] = fmin(earlier->low[series], later.low[series]);
        later.high[series] = fmax(earlier->high[series], later.high[series]);
    }
    return later;
}

static void halve(cli_history *history) {
    history->span_count /= 2;
    history->samples_per_span *= 2;
    for (size_t i = 0; i < history->span_count; i++)
        history->spans[i] = join(&history->spans[2 * i], history->spans[2 * i + 1]);
}

void cli_history_add(cli_history *history, uint64_t tick, const double *columns) {
    cli_span sample = {.tick = tick};
    for (uint32_t series = 0; series < history->series_count; series++) {
        double value = columns[history->columns[series]];
        sample.low[series] = sample.high[series] = isfinite(value) ? value : NAN;
    }
    if (history->sample_count++ % history->samples_per_span) {
        cli_span *last = &history->spans[history->span_count - 1];
        *last = join(last, sample);
        return;
    }
    if (history->span_count == CLI_MOST_SPANS)
        halve(history);
    history->spans[history->span_count++] = sample;
}
