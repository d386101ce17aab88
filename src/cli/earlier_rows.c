/* A resumed run that writes to the file of its first part must not lose that part's rows, nor
 * pass another run's off as its own. So a checkpoint has a hash of the rows that came before it. */
#include "cli/outputs.h"

#include "base/error.h"
#include "io/checkpoint/checkpoint.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    FILE *file;
    char *text;
    size_t room;
    int failure; /**< an errno value */
} lines;

/* A file that does not exist has none. */
static lines open_lines(const char *path) {
    FILE *file = fopen(path, "re");
    return (lines){.file = file, .failure = file || errno == ENOENT ? 0 : errno};
}

/* A kill may have cut the last line short. */
static bool next_line(lines *from) {
    if (!from->file)
        return false;
    ssize_t length = getline(&from->text, &from->room, from->file);
    if (ferror(from->file) || (length < 0 && !feof(from->file)))
        from->failure = errno;
    return length > 0 && from->text[length - 1] == '\n';
}

/* Fails unless all was read without a fault. */
static pop_status close_lines(lines *from, const cli_output *output, pop_error *error) {
    if (from->file)
        fclose(from->file);
    free(from->text);
    return from->failure ? pop_error_set(error, POP_EIO, "cannot read the earlier rows of %s: %s",
                                         output->path, strerror(from->failure))
                         : POP_OK;
}

static void hash_line(cli_output *output, const char *line) {
    size_t length = strlen(line);
    output->past.hash = XXH3_64bits_withSeed(line, length, output->past.hash);
    output->past.bytes += (int64_t)length;
}

/* Hashes the rows that a run resumed here would not write. Returns whether there are any. */
static bool take_past(lines *from, cli_output *output, const pop_sim *sim, FILE *copy) {
    uint64_t end = pop_tick(sim) + output->past.ends_with_tick;
    bool any = false;
    for (bool quoted = false; next_line(from); any = true) {
        if (!quoted && output->past.bytes && strtoull(from->text, NULL, 10) >= end)
            break;
        hash_line(output, from->text);
        if (copy)
            fputs(from->text, copy);
        for (const char *quote = from->text; (quote = strchr(quote, '"')); quote++)
            quoted = !quoted;
    }
    return any;
}

/* If the file has been moved or removed, the run goes on, and nobody can continue it. */
pop_status cli_output_hash_past(cli_output *output, const pop_sim *sim, pop_error *error) {
    lines own = open_lines(output->path);
    if (own.file && fseeko(own.file, output->past.bytes, SEEK_SET) == 0)
        take_past(&own, output, sim, NULL);
    return close_lines(&own, output, error);
}

static bool is_saved_hash(const pop_checkpoint *saved, uint64_t hash) {
    const pop_held *hashes = pop_checkpoint_held(saved, 8, "held/outputs");
    for (size_t i = 0; hashes && i < hashes->count; i++)
        if (((const uint64_t *)hashes->values.data)[i] == hash)
            return true;
    return false;
}

pop_status cli_output_continue(cli_output *output, const pop_sim *sim, pop_error *error) {
    const pop_checkpoint *saved = pop_sim_checkpoint(sim);
    output->past.is_kept = output->output.temporary;
    if (!saved || !output->past.is_kept || fflush(output->output.file) != 0)
        return POP_OK;
    lines own = open_lines(output->output.temporary);
    lines earlier = open_lines(output->output.destination);
    if (next_line(&own) && next_line(&earlier) && strcmp(own.text, earlier.text) == 0) {
        hash_line(output, own.text);
        output->continued = take_past(&earlier, output, sim, output->output.file);
    }
    pop_status status = close_lines(&own, output, error);
    if (close_lines(&earlier, output, error))
        status = POP_EIO;
    if (status || !output->continued)
        return status;
    if (!is_saved_hash(saved, output->past.hash))
        return pop_error_set(
            error, POP_EINPUT,
            "%s starts with the rows of another run than the one that saved %s, or "
            "has been changed; remove it, or name another file",
            output->path, saved->name);
    fprintf(stderr, "%s: going on after its earlier rows\n", output->path);
    return POP_OK;
}
