#include "cli/compare_report.h"

#include "cli/format.h"
#include "cli/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MEASURE, MEAN_A, MEAN_B, DIFFERENCE, INTERVAL, TOLERANCE, P, VERDICT, COLUMN_COUNT };

typedef struct {
    char cells[COLUMN_COUNT][256];
} line;

static bool is_paired(const pop_comparison *comparison, int side, size_t column) {
    for (size_t i = 0; i < comparison->row_count; i++)
        if (comparison->rows[i].columns[side] == column)
            return true;
    return false;
}

static void note_left_out(const pop_run_table *table, const char *name, size_t *noted) {
    if (!(*noted)++)
        fprintf(stderr, "%s: not compared: %s", table->source, name);
    else
        fprintf(stderr, ", %s", name);
}

void cli_compare_note_unpaired(const pop_comparison *comparison) {
    for (int side = 0; side < 2; side++) {
        const pop_run_table *table = comparison->tables[side];
        size_t noted = 0;
        for (size_t i = 0; i < table->other_count; i++)
            note_left_out(table, table->others[i], &noted);
        /* A file seldom has every measure of a model. */
        bool expected = !table->from_file && comparison->tables[!side]->from_file;
        for (size_t i = 0; i < table->measure_count && !expected; i++)
            if (!is_paired(comparison, side, i))
                note_left_out(table, table->names[i], &noted);
        if (noted)
            fputc('\n', stderr);
    }
}

static double mean_of(const pop_moments *side) {
    return side->count ? side->mean : (double)NAN;
}

static bool is_flagged(const pop_comparison_row *row) {
    return row->test.p < POP_COMPARISON_ALPHA;
}

/* Three digits say all that is known of a difference. */
static cli_text rough(double value) {
    cli_text text = cli_format_number(round(value));
    if (fabs(value) < 999.5)
        snprintf(text.text, sizeof text.text, "%.3g", value);
    return text;
}

static line line_of(const pop_comparison_row *row) {
    line result = {0};
    size_t size = sizeof result.cells[0];
    snprintf(result.cells[MEASURE], size, "%s%s", row->name, row->of_missing ? " is missing" : "");
    for (int side = 0; side < 2; side++)
        snprintf(result.cells[MEAN_A + side], size, "%s",
                 cli_format_number(mean_of(&row->sides[side])).text);
    snprintf(result.cells[DIFFERENCE], size, "%s", rough(row->test.difference).text);
    if (row->identical || isnan(row->test.p))
        snprintf(result.cells[INTERVAL], size, "%s", row->identical ? "identical" : "too few runs");
    else
        snprintf(result.cells[INTERVAL], size, "%s to %s", rough(row->test.low).text,
                 rough(row->test.high).text);
    snprintf(result.cells[TOLERANCE], size, "%s", rough(row->tolerance).text);
    if (!isnan(row->test.p))
        snprintf(result.cells[P], size, "%.2g%s", row->test.p, is_flagged(row) ? " *" : "  ");
    snprintf(result.cells[VERDICT], size, "%s", pop_agreement_name(row->verdict));
    return result;
}

static void print_table(const pop_comparison *comparison) {
    static const line head = {
        {"measure", "mean A", "mean B", "B - A", "99% interval", "tolerance", "p  ", "verdict"}};
    int widths[COLUMN_COUNT] = {0};
    for (int printing = 0; printing < 2; printing++)
        for (size_t i = 0; i <= comparison->row_count; i++) {
            line text = i ? line_of(&comparison->rows[i - 1]) : head;
            for (int column = 0; column < VERDICT; column++) {
                widths[column] = cli_widen(widths[column], text.cells[column]);
                if (printing)
                    printf("%*s  ", column ? widths[column] : -widths[column], text.cells[column]);
            }
            if (printing)
                puts(text.cells[VERDICT]);
        }
}

static void print_side(const cli_compare_report *report, int index) {
    const cli_scenario *side = &report->sides[index];
    printf("%c: %s", "AB"[index], side -> model_name);
    const pop_scenario_entry *entry;
    for (size_t i = 0; side->model && (entry = pop_scenario_entry_at(side->given, i)); i++) {
        const char *key = entry->key->name;
        if (strcmp(key, "set") != 0 && strcmp(key, "act") != 0)
            printf(" --%s", key);
        printf(" %s", entry->value);
    }
    printf(", %s", pop_count_format(report->comparison->tables[index]->run_count, "run").text);
    if (side->model)
        printf(" of %s; seed %" PRIu64 " repeats exactly",
               pop_count_format(report->steps, "tick").text, report->seed);
    putchar('\n');
}

static void print_verdict(const cli_compare_report *report) {
    const pop_comparison *comparison = report->comparison;
    size_t deciding = 0;
    for (size_t i = 0; i < comparison->row_count; i++)
        deciding += comparison->rows[i].verdict == comparison->verdict;
    printf(
        "\n* marks p below %g. Corrected for the number of tests, a measure differs below %.2g.\n"
        "Verdict: %s. ",
        POP_COMPARISON_ALPHA, comparison->threshold, pop_agreement_name(comparison->verdict));
    cli_text tolerance, all = pop_count_format(comparison->row_count, "measure");
    snprintf(tolerance.text, sizeof tolerance.text,
             report->tolerance.of_mean ? "%g%%" : "%g standard deviations",
             report->tolerance.amount * (report->tolerance.of_mean ? 100 : 1));
    if (comparison->verdict == POP_DIFFER)
        printf("The means are apart in %zu of %s.\n", deciding, all.text);
    else if (comparison->verdict == POP_AGREE)
        printf("The means are within %s in every measure.\n", tolerance.text);
    else
        printf("No difference is shown, but neither is agreement within %s\n"
               "in %zu of %s. Use more runs, or a wider --tolerance.\n",
               tolerance.text, deciding, all.text);
}

void cli_compare_print(const cli_compare_report *report) {
    print_side(report, 0);
    print_side(report, 1);
    putchar('\n');
    print_table(report->comparison);
    print_verdict(report);
}

static json_t *moments_as_json(const pop_moments *side) {
    return json_pack("{sI so so}", "runs", (json_int_t)side->count, "mean",
                     pop_json_number(mean_of(side)), "sd",
                     pop_json_number(pop_moments_deviation(side)));
}

static json_t *row_as_json(const pop_comparison_row *row) {
    // clang-format off
    return json_pack("{so sb so so so s[oo] so so sb sb ss}",
        "measure", pop_json_text(row->name),
        "of_missing", row->of_missing,
        "a", moments_as_json(&row->sides[0]),
        "b", moments_as_json(&row->sides[1]),
        "difference", pop_json_number(row->test.difference),
        "interval", pop_json_number(row->test.low), pop_json_number(row->test.high),
        "tolerance", pop_json_number(row->tolerance),
        "p", pop_json_number(row->test.p),
        "flagged", is_flagged(row),
        "identical", row->identical,
        "verdict", pop_agreement_name(row->verdict));
    // clang-format on
}

static json_t *side_as_json(const cli_compare_report *report, int index) {
    const cli_scenario *side = &report->sides[index];
    json_t *object =
        json_pack("{so sI}", side->model ? "model" : "file", pop_json_text(side->model_name),
                  "runs", (json_int_t)report->comparison->tables[index]->run_count);
    if (!side->model)
        return object;
    json_t *settings = json_object();
    pop_options options = {0};
    pop_scenario_fill_options(side->given, &options);
    for (size_t i = 0; i < options.setting_count; i++)
        settings = pop_json_set(settings, options.settings[i].id,
                                pop_json_text(options.settings[i].value));
    object = pop_json_set(object, "settings", settings);
    object = pop_json_set(object, "steps", json_integer((json_int_t)report->steps));
    return pop_json_set(object, "seed", pop_json_seed(report->seed));
}

pop_status cli_compare_print_json(const cli_compare_report *report, pop_error *error) {
    const pop_comparison *comparison = report->comparison;
    json_t *rows = json_array();
    for (size_t i = 0; i < comparison->row_count; i++)
        rows = pop_json_append(rows, row_as_json(&comparison->rows[i]));
    // clang-format off
    return cli_json_print(json_pack("{ss so so s{sf ss} sf so}",
        "verdict", pop_agreement_name(comparison->verdict),
        "a", side_as_json(report, 0),
        "b", side_as_json(report, 1),
        "tolerance", "amount", report->tolerance.amount,
                     "of", report->tolerance.of_mean ? "mean" : "sd",
        "threshold", comparison->threshold,
        "measures", rows), error);
    // clang-format on
}
