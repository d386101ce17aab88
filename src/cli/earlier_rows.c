/* A resumed run that writes to the file of its first part must not lose that part's rows, nor
 * pass another run's off as its own. So a checkpoint has a hash of the rows that came before it. */
#include "cli/outputs.h"

#include "base/error.h"
#include "io/checkpoint/checkpoint.h"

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

/* Returns whether all was read without a fault. */
static bool close_lines(lines *from) {
    bool sound = from->file && !ferror(from->file);
    if (from->file)
        fclose(from->file);
    free(from->text);
    return sound;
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

/* If the file has been moved or removed, the run goes on, and nobody can continue it by that name.
 */
void cli_output_hash_past(cli_output *output, const pop_sim *sim) {
    lines own = {.file = fopen(output->path, "re")};
    if (own.file && fseeko(own.file, output->past.bytes, SEEK_SET) == 0)
        take_past(&own, output, sim, NULL);
    close_lines(&own);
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
    lines own = {.file = fopen(output->output.temporary, "re")};
    lines earlier = {.file = fopen(output->output.destination, "re")};
    bool exists = earlier.file;
    if (next_line(&own) && next_line(&earlier) && strcmp(own.text, earlier.text) == 0) {
        hash_line(output, own.text);
        output->continued = take_past(&earlier, output, sim, output->output.file);
    }
    close_lines(&own);
    if (!close_lines(&earlier) && exists)
        return pop_error_set(error, POP_EIO, "cannot read the earlier rows of %s", output->path);
    if (!output->continued)
        return POP_OK;
    if (!is_saved_hash(saved, output->past.hash))
        return pop_error_set(
            error, POP_EINPUT,
            "%s starts with the rows of another run than the one that saved %s, or "
            "has been changed; remove it, or name another file",
            output->path, saved->name);
    fprintf(stderr, "%s: going on after its earlier rows\n", output->path);
    return POP_OK;
}
