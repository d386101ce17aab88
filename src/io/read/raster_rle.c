/* Life RLE: comments, a line with the size, then runs of states, where $ ends a row and ! all. */
#include "io/read/raster.h"

#include "base/error.h"
#include "io/files/lines.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

static pop_line header_line(const char *text, size_t *number) {
    pop_line line = pop_line_at(text);
    for (*number = 1; *line.next; line = pop_line_at(line.next), ++*number) {
        const char *start = line.content.text;
        if (pop_field_trim(start, start + line.content.length).length &&
            !pop_line_is_comment(&line))
            break;
    }
    return line;
}

/* Passes "name =", and the comma before it. */
static bool take_name(const char **at, const char *name) {
    const char *word = *at + strspn(*at, " \t,");
    size_t length = strlen(name);
    if (strncasecmp(word, name, length) != 0)
        return false;
    word += length + strspn(word + length, " \t");
    if (*word == '=')
        *at = word + 1 + strspn(word + 1, " \t");
    return *word == '=';
}

bool pop_rle_starts(const char *text) {
    const char *at = header_line(text, &(size_t){0}).content.text;
    return take_name(&at, "x");
}

/* Anything past the limit is as good as just past it. */
static uint64_t take_count(const char **at) {
    uint64_t count = 0;
    for (; pop_is_digit(**at); ++*at)
        count = count > POP_MOST_PATTERN_CELLS ? count : count * 10 + (uint64_t)(**at - '0');
    return count;
}

static int state_of(char tag) {
    return tag == 'b' || tag == '.'   ? 0
           : tag == 'o'               ? 1
           : tag >= 'A' && tag <= 'X' ? tag - 'A' + 1
                                      : -1;
}

/* Only checks, until the raster has memory for its states. */
static pop_status read_runs(pop_records *records, const char *at, pop_raster *raster,
                            pop_error *error) {
    const pop_map *map = &raster->map;
    uint64_t x = 0, y = 0, count = 0;
    for (; *at != '!'; at++) {
        if (isspace((unsigned char)*at)) {
            records->line += *at == '\n' || (*at == '\r' && at[1] != '\n');
            continue;
        }
        if (pop_is_digit(*at) && !count) {
            count = take_count(&at);
            at--;
            continue;
        }
        int state = state_of(*at);
        count += !count;
        if (*at == '$') {
            x = 0;
            y += count;
        } else if (state < 0) {
            return *at ? pop_records_fail(
                             records, error,
                             "expected b, o, $, ! or a state from A to X, found \"%c\"",
                             isgraph((unsigned char)*at) ? *at : '?')
                       : pop_records_fail(records, error,
                                          "the pattern has no ! at its end; is it cut short?");
        } else if (state && (y >= map->rows || x + count > map->columns)) {
            return pop_records_fail(records, error,
                                    "a cell lies outside the declared x = %u, y = %u", map->columns,
                                    map->rows);
        } else {
            if (state && raster->states)
                memset(raster->states + y * map->columns + x, state, count);
            x += count;
        }
        count = 0;
    }
    return POP_OK;
}

pop_status pop_rle_read(pop_records *records, pop_raster *raster, pop_error *error) {
    pop_line header = header_line(records->text, &records->line);
    const char *at = header.content.text;
    uint64_t width = take_name(&at, "x") ? take_count(&at) : 0;
    uint64_t height = take_name(&at, "y") ? take_count(&at) : 0;
    if (!width || !height || width * height > POP_MOST_PATTERN_CELLS)
        return pop_records_fail(
            records, error,
            "expected a size such as \"x = 3, y = 3\", of 1 to 2^28 cells; found \"%.*s\"",
            POP_FIELD_SHOWN(header.content));
    if (take_name(&at, "rule"))
        snprintf(raster->rule, sizeof raster->rule, "%.*s", (int)strcspn(at, " \t\r\n"), at);
    raster->map.columns = (uint32_t)width;
    raster->map.rows = (uint32_t)height;
    records->line++;
    pop_status status = read_runs(records, header.next, raster, error);
    if (status)
        return status;
    raster->states = calloc(width, height);
    return raster->states ? read_runs(records, header.next, raster, error)
                          : pop_error_no_memory(error);
}
