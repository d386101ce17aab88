#include "cli/progress.h"

#include "base/parallel.h"
#include "cli/format.h"
#include "cli/terminal.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

enum { LONGEST_BAR = 30, NOTE_WIDTH = 48 };

cli_progress cli_progress_create(void) {
    return (cli_progress){.enabled = cli_terminal_of(stderr).interactive};
}

void cli_progress_give_way(cli_progress *progress, FILE *file) {
    struct stat kind;
    if (isatty(fileno(file)))
        progress->enabled = false;
    /* The pipe may lead to the same terminal, as with "| head", which is soon over. */
    if (fstat(fileno(file), &kind) == 0 && S_ISFIFO(kind.st_mode))
        progress->hidden_until = pop_seconds() + 2;
}

static bool is_visible(const cli_progress *progress) {
    return progress->enabled && pop_seconds() >= progress->hidden_until;
}

void cli_progress_stage(cli_progress *progress, const char *stage) {
    progress->started_at = pop_seconds();
    progress->shown = is_visible(progress);
    if (progress->shown)
        fprintf(stderr, CLEAR_LINE "%s...", stage);
}

void cli_progress_tick(cli_progress *progress, uint64_t tick, uint64_t last_tick) {
    if (!is_visible(progress) || tick <= progress->first_tick)
        return;
    cli_terminal terminal = cli_terminal_of(stderr);
    double share =
        (double)(tick - progress->first_tick) / (double)(last_tick - progress->first_tick);
    double spent = pop_seconds() - progress->started_at;
    int length = (int)fmax(0, fmin(LONGEST_BAR, terminal.columns - NOTE_WIDTH - 2));
    char bar[LONGEST_BAR * sizeof "█"] = "", *end = bar, note[4 * sizeof(cli_text)];
    for (int i = 0; i < length; i++)
        if (i < (int)(share * length))
            end = stpcpy(end, terminal.unicode ? "█" : "#");
        else
            end = stpcpy(end, terminal.unicode ? "░" : "-");
    snprintf(note, sizeof note, " %3d%%  %s %s of %s  %s left", (int)(100 * share),
             progress->unit ? progress->unit : "tick", cli_format_number((double)tick).text,
             cli_format_number((double)last_tick).text,
             cli_format_seconds(ceil(spent / share - spent)).text);
    /* A line that wrapped could not be redrawn. */
    fprintf(stderr, "\r%s%.*s\033[K", bar, terminal.columns - length - 1, note);
    progress->shown = true;
}

void cli_progress_clear(cli_progress *progress) {
    if (progress->shown)
        fputs(CLEAR_LINE, stderr);
    progress->shown = false;
}
