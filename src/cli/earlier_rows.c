/* A resumed run that writes to the file of its first part must not lose that part's rows. */
#include "cli/outputs.h"

#include "base/error.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    FILE *file;
    char *text;
    size_t room;
} lines;

/* A kill may have cut the last line short. */
static bool next_line(lines *from) {
    ssize_t length = from->file ? getline(&from->text, &from->room, from->file) : -1;
    return length > 0 && from->text[length - 1] == '\n';
}

static void close_lines(lines *from) {
    if (from->file)
        fclose(from->file);
    free(from->text);
}

/* Returns whether a line of tick `end` or later has been reached. */
static bool copy_rows(lines *from, cli_output *output, uint64_t end) {
    for (bool quoted = false; next_line(from);) {
        if (!quoted && strtoull(from->text, NULL, 10) >= end)
            return true;
        fputs(from->text, output->output.file);
        output->continued = true;
        for (const char *quote = from->text; (quote = strchr(quote, '"')); quote++)
            quoted = !quoted;
    }
    return false;
}

pop_status cli_output_continue(cli_output *output, uint64_t end, const char *row,
                               pop_error *error) {
    if (!output->output.temporary || fflush(output->output.file) != 0)
        return POP_OK;
    lines own = {.file = fopen(output->output.temporary, "re")};
    lines earlier = {.file = fopen(output->output.destination, "re")};
    bool foreign = next_line(&own) && next_line(&earlier) && strcmp(own.text, earlier.text) == 0 &&
                   copy_rows(&earlier, output, end) && output->continued && row &&
                   strtoull(earlier.text, NULL, 10) == end && strcmp(earlier.text, row) != 0;
    bool unread = earlier.file && ferror(earlier.file);
    close_lines(&own);
    close_lines(&earlier);
    if (unread)
        return pop_error_set(error, POP_EIO, "cannot read the earlier rows of %s", output->path);
    if (foreign)
        return pop_error_set(error, POP_EINPUT,
                             "%s holds the rows of another run, which differs at tick %" PRIu64
                             "; remove it, or name another file",
                             output->path, end);
    if (output->continued)
        fprintf(stderr, "%s: going on after its earlier rows\n", output->path);
    return POP_OK;
}
