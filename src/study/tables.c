/* A study's CSV files and manifest, written from the store. They hold no timings, so they are the
 * same to the byte however the runs were done. */
#include "study/results.h"

#include "base/cache.h"
#include "base/error.h"
#include "base/text.h"
#include "io/files/json.h"
#include "io/files/output.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Files are written here and then moved, so that what a killed writer left is easily removed. */
#define DRAFTS ".drafts"

typedef struct {
    const pop_store *store;
    pop_sweep_progress progress;
    pop_results *results;
    const pop_results_outline *outline;
    bool has_blocks, has_differences;
    FILE *file;
    char buffer[1 << 18];
} writer;

typedef pop_status filler(writer *self, pop_error *error);

static void put_text(FILE *file, const char *text) {
    putc_unlocked(',', file);
    pop_output_csv_text(file, text);
}

static void put_number(FILE *file, double value) {
    putc_unlocked(',', file);
    if (!isnan(value))
        fputs_unlocked(pop_number_format(value, false).text, file);
}

static void put_texts(FILE *file, const char *const *texts, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        put_text(file, texts[i]);
}

static void put_point(const writer *self, const pop_results_point *point) {
    fputs_unlocked(point ? point->name : "point", self->file);
    if (self->has_blocks)
        put_text(self->file, point ? pop_whole_format(point->block + 1).text : "block");
    put_texts(self->file, point ? point->levels : self->outline->factors,
              self->outline->factor_count);
}

static void put_run(void *context, const pop_results_run *run) {
    const writer *self = context;
    FILE *file = self->file;
    put_point(self, &run->point);
    fprintf(file, ",%" PRIu32 ",%" PRIu64 ",%s", run->replicate, run->seed,
            pop_run_status_name(run->status));
    if (run->status)
        fputs_unlocked(",,", file);
    else
        fprintf(file, ",%" PRIu64 ",%016" PRIx64, run->tick, run->state_hash);
    for (uint32_t i = 0; i < self->outline->measure_count; i++)
        put_number(file, run->measures[i]);
    put_text(file, run->reason);
    putc_unlocked('\n', file);
}

static pop_status fill_runs(writer *self, pop_error *error) {
    put_point(self, NULL);
    fputs(",replicate,seed,status,ticks,state_hash", self->file);
    put_texts(self->file, self->outline->measures, self->outline->measure_count);
    fputs(",reason\n", self->file);
    return pop_results_runs(self->results, &(pop_results_query){0}, put_run, self, error);
}

static void put_series(void *context, const pop_results_run *run) {
    const writer *self = context;
    char start[64];
    size_t length =
        (size_t)snprintf(start, sizeof start, "%s,%" PRIu32, run->point.name, run->replicate);
    const double *value = run->series;
    for (size_t row = 0; row < run->sample_count && !run->point.repeated; row++) {
        fwrite_unlocked(start, 1, length, self->file);
        for (uint32_t column = 0; column <= self->outline->series_count; column++)
            put_number(self->file, *value++);
        putc_unlocked('\n', self->file);
    }
}

static pop_status fill_series(writer *self, pop_error *error) {
    fputs("point,replicate,tick", self->file);
    put_texts(self->file, self->outline->series, self->outline->series_count);
    fputs("\n", self->file);
    return pop_results_runs(self->results, &(pop_results_query){.with_series = true}, put_series,
                            self, error);
}

static void put_summary(void *context, const pop_results_summary *summary) {
    const writer *self = context;
    FILE *file = self->file;
    put_point(self, &summary->point);
    put_number(file, (double)summary->runs);
    put_number(file, (double)summary->failed);
    if (self->has_differences)
        put_text(file, summary->baseline ? summary->baseline : "");
    for (uint32_t i = 0; i < self->outline->measure_count; i++) {
        const pop_summary *own = &summary->measures[i], *paired = &summary->differences[i];
        double cells[] = {(double)own->count, own->mean,    own->deviation, own->low,
                          own->high,          paired->mean, paired->low,    paired->high};
        for (size_t cell = 0; cell < (self->has_differences ? 8 : 5); cell++)
            put_number(file, cells[cell]);
    }
    putc_unlocked('\n', file);
}

static pop_status fill_summary(writer *self, pop_error *error) {
    static const char *const ends[] = {"n",    "mean", "sd",       "low",
                                       "high", "diff", "diff_low", "diff_high"};
    put_point(self, NULL);
    fputs(self->has_differences ? ",runs,failed,baseline" : ",runs,failed", self->file);
    for (uint32_t i = 0; i < self->outline->measure_count; i++)
        for (size_t cell = 0; cell < (self->has_differences ? 8 : 5); cell++) {
            char *name;
            if (asprintf(&name, "%s.%s", self->outline->measures[i], ends[cell]) < 0)
                return pop_error_no_memory(error);
            put_text(self->file, name);
            free(name);
        }
    fputs("\n", self->file);
    return pop_results_summarize(self->results, 0, 0, put_summary, self, error);
}

static void put_trial(void *context, const pop_results_trial *trial) {
    const writer *self = context;
    put_point(self, &trial->point);
    double cell = trial->cell < 0 ? (double)NAN : (double)trial->cell;
    double pattern[] = {trial->outputs[0], trial->outputs[1], cell, trial->best_so_far};
    double objective[] = {trial->outputs[0], trial->best_so_far, trial->confirmed,
                          trial->confirmed_error};
    put_number(self->file, trial->batch);
    for (size_t i = 0; i < 4; i++)
        put_number(self->file, (self->outline->is_pattern ? pattern : objective)[i]);
    fputs(self->outline->is_pattern ? "\n" : trial->is_best ? ",true\n" : ",false\n", self->file);
}

static pop_status fill_search(writer *self, pop_error *error) {
    const char *outputs[2] = {"", ""};
    if (self->outline->is_pattern &&
        json_unpack(self->store->manifest, "{s{s[{ss}{ss}]}}", "goal", "outputs", "measure",
                    &outputs[0], "measure", &outputs[1]))
        return pop_error_no_memory(error);
    put_point(self, NULL);
    fputs(",batch", self->file);
    put_texts(self->file, outputs, self->outline->is_pattern ? 2 : 0);
    fputs(self->outline->is_pattern ? ",cell,cells_filled\n"
                                    : ",objective,best_so_far,confirmed,confirmed_error,best\n",
          self->file);
    return pop_results_trials(self->results, 0, 0, put_trial, self, error);
}

static pop_status fill_manifest(writer *self, pop_error *error) {
    pop_sweep_progress progress = self->progress;
    json_t *manifest =
        json_pack("{sb sI sI}", "tables_written", progress.finished, "runs_done",
                  (json_int_t)progress.done, "runs_failed", (json_int_t)progress.failed);
    char *text = json_object_update(manifest, self->store->manifest) == 0
                     ? pop_json_print(manifest, JSON_INDENT(2))
                     : NULL;
    json_decref(manifest);
    if (!text)
        return pop_error_no_memory(error);
    fprintf(self->file, "%s\n", text);
    free(text);
    return POP_OK;
}

static pop_status write_file(writer *self, const char *name, filler *fill, pop_error *error) {
    char drafts[PATH_MAX], draft[PATH_MAX + 32], path[PATH_MAX];
    snprintf(drafts, sizeof drafts, "%s/" DRAFTS, self->store->folder);
    snprintf(draft, sizeof draft, "%s/%s", drafts, name);
    snprintf(path, sizeof path, "%s/%s", self->store->folder, name);
    pop_scratch_remove(drafts);
    pop_output output = {0};
    pop_status status = POP_OK;
    if ((mkdir(drafts, 0777) == 0 || errno == EEXIST) &&
        !(status = pop_output_open(draft, &output, error))) {
        self->file = output.file;
        setvbuf(self->file, self->buffer, _IOFBF, sizeof self->buffer);
        __fsetlocking(self->file, FSETLOCKING_BYCALLER);
        if (!(status = fill(self, error)) && !(status = pop_output_commit(&output, error)))
            errno = rename(draft, path) ? errno : 0;
    }
    if (!status && errno)
        status = pop_error_set(error, POP_EIO, "cannot write %s: %s", path, strerror(errno));
    if (status == POP_EIO)
        pop_error_append(error,
                         "; the runs are safe, and the same command writes the tables again");
    pop_output_discard(&output);
    pop_scratch_remove(drafts);
    return status;
}

static pop_status write_csv_files(writer *self, pop_error *error) {
    pop_status status = pop_results_open(self->store->folder, &self->results, error);
    if (status)
        return status;
    const pop_results_outline *outline = self->outline = pop_results_describe(self->results);
    const json_t *plan = json_object_get(self->store->manifest, "plan");
    self->has_blocks = json_array_size(json_object_get(plan, "blocks")) > 1;
    self->has_differences = !outline->is_search && outline->factor_count;
    status = write_file(self, "runs.csv", fill_runs, error);
    if (!status)
        status = write_file(self, "summary.csv", fill_summary, error);
    if (!status && outline->is_search)
        status = write_file(self, "search.csv", fill_search, error);
    if (!status && outline->series_count)
        status = write_file(self, "series.csv", fill_series, error);
    pop_results_close(self->results);
    return status;
}

pop_status pop_store_publish(pop_store *store, pop_sweep_progress progress, pop_error *error) {
    writer *self = calloc(1, sizeof *self);
    if (!self)
        return pop_error_no_memory(error);
    self->store = store;
    self->progress = progress;
    pop_status status = progress.finished ? write_csv_files(self, error) : POP_OK;
    if (!status)
        status = write_file(self, "manifest.json", fill_manifest, error);
    free(self);
    return status || !progress.finished ? status : pop_store_commit(store, progress, error);
}
