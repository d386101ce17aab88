#include "cli/describe.h"

#include "base/text.h"
#include "cli/format.h"
#include "engine/model.h"

#include <stdio.h>

static const char *or_empty(const char *text) {
    return text ? text : "";
}

static pop_number_text number(double value) {
    return pop_number_format(value, false);
}

static void print_default(const pop_param_def *param) {
    if (param->kind == POP_TABLE)
        printf("%u by %u", param->rows, param->columns);
    else
        fputs(param->kind == POP_CHOICE ? param->choices[(size_t)param->initial]
              : param->kind != POP_BOOL ? pop_number_format(param->initial, true).text
              : param->initial != 0     ? "true"
                                        : "false",
              stdout);
}

static void print_param(const pop_param_def *param) {
    printf("  %s = ", param->id);
    print_default(param);
    printf("\n      %s: %s, %s", or_empty(param->label), param->reload ? "reload" : "live",
           pop_param_noun(param->kind));
    for (uint32_t i = 0; param->kind == POP_CHOICE && i < param->choice_count; i++)
        printf("%s%s", i ? " | " : " of ", param->choices[i]);
    if (param->kind != POP_CHOICE && param->kind != POP_BOOL)
        printf(" from %s to %s", number(param->min).text, number(param->max).text);
    if (param->step != 0)
        printf(", step %s", number(param->step).text);
    puts(param->percent ? ", shown as a percent" : "");
}

static void print_stats(const pop_part *part) {
    int width = 0;
    for (uint32_t i = 0; i < part->stat_count; i++)
        width = cli_widen(width, part->stats[i].id);
    puts("\nStatistics:");
    for (const pop_stat_def *stat = part->stats; stat < part->stats + part->stat_count; stat++) {
        printf("  %-*s  %s", width, stat->id, or_empty(stat->label));
        if (stat->kind == POP_HISTOGRAM)
            printf(": histogram of %u bins from %s to %s", stat->bins, number(stat->low).text,
                   number(stat->high).text);
        puts(stat->kind == POP_VECTOR ? ": vector of x, y and magnitude" : "");
    }
}

void cli_describe(const pop_model *model) {
    const pop_model_def *def = pop_model_describe(model);
    printf("%s: %s\n%s\n", def->id, or_empty(def->title), or_empty(def->description));
    if (def->param_count)
        puts("\nParameters (--set ID=VALUE; a live one also takes ID=VALUE@TICK):");
    for (uint32_t i = 0; i < def->param_count; i++)
        print_param(&def->params[i]);
    const pop_part *part;
    for (uint32_t i = 0; (part = pop_model_nth(model, POP_ACTION_PART, i)); i++)
        printf("%s  %s  %s\n", i ? "" : "\nActions (--act ID@TICK):\n", part->id,
               or_empty(part->label));
    if ((part = pop_model_nth(model, POP_STATS_PART, 0)))
        print_stats(part);
}
