#include "io/files/records.h"

#include "base/error.h"
#include "io/files/input_limits.h"
#include "io/files/lines.h"
#include "io/files/text_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

pop_status pop_records_open(pop_records *records, const char *path, pop_error *error) {
    *records = (pop_records){.path = path};
    csv_init(&records->csv, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_blk_size(&records->csv, 1 << 20);
    pop_status status = pop_text_file_read(path, &records->text, &records->size, error);
    if (status != POP_OK)
        return status;
    pop_line first = pop_line_at(records->text);
    /* Excel's way to name the separator. */
    if (first.content.length == 5 && pop_field_starts_with(first.content, "sep=")) {
        records->separator = first.content.text[4];
        records->next = (pop_records_place){first.next, 2};
    } else {
        records->separator = pop_lines_find_separator(records->text);
        records->next = (pop_records_place){records->text, 1};
    }
    csv_set_delim(&records->csv, (unsigned char)records->separator);
    return POP_OK;
}

void pop_records_close(pop_records *records) {
    csv_free(&records->csv);
    free(records->text);
    free(records->fields);
    free(records->unquoted.data);
}

static inline void add_field(pop_records *records, pop_field field) {
    if (records->count < records->capacity ||
        pop_array_reserve((void *)&records->fields, &records->capacity, records->count + 1,
                          sizeof field))
        records->fields[records->count++] = field;
    else
        records->out_of_memory = true;
}

/* Returns whether a field starts with a quote, in which case the split is of no use. */
static bool split(pop_records *records, pop_field line, char separator) {
    const char *end = line.text + line.length;
    bool quoted = false;
    records->count = 0;
    for (const char *at = line.text; at < end; at++) {
        const char *start = at;
        while (at < end && *at != separator && (separator != ' ' || *at != '\t'))
            at++;
        pop_field field = pop_field_trim(start, at);
        quoted |= field.length && field.text[0] == '"';
        if (field.length || separator != ' ')
            add_field(records, field);
    }
    return quoted;
}

static void keep_unquoted(void *text, size_t length, void *context) {
    pop_records *records = context;
    if (!pop_bytes_append(&records->unquoted, text, length))
        records->out_of_memory = true;
    else if (length || records->separator != ' ')
        add_field(records, (pop_field){NULL, length});
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    ((pop_records *)context)->row_ended = true;
}

static bool feed(pop_records *records, pop_field text) {
    return csv_parse(&records->csv, text.text, text.length, keep_unquoted, end_row, records) ==
           text.length;
}

/* A quoted field may go on over several lines. */
static pop_status split_quoted(pop_records *records, pop_field content, pop_error *error) {
    records->count = records->unquoted.size = 0;
    records->row_ended = false;
    for (;;) {
        if (!feed(records, content) || !feed(records, (pop_field){"\n", 1}))
            return csv_error(&records->csv) != CSV_EPARSE
                       ? pop_error_no_memory(error)
                       : pop_records_fail(records, error,
                                          "a quote is out of place; close each quoted field, and "
                                          "write a quote inside one as \"\"");
        if (records->row_ended)
            break;
        if (!*records->next.at || records->next.at - records->source.text > POP_LONGEST_LINE)
            return pop_records_fail(records, error, "a quote is never closed");
        pop_line line = pop_line_at(records->next.at);
        records->next = (pop_records_place){line.next, records->next.line + 1};
        content = line.content;
    }
    const char *at = records->unquoted.data;
    for (size_t i = 0; i < records->count; i++) {
        const char *end = at + records->fields[i].length;
        records->fields[i] = pop_field_trim(at, end);
        at = end;
    }
    return POP_OK;
}

/* Cells pasted from a web page often carry a no-break space that nobody can see. */
static pop_field trim_no_break_spaces(pop_field field) {
    while (field.length >= 2 && memcmp(field.text, "\xc2\xa0", 2) == 0)
        field = pop_field_trim(field.text + 2, field.text + field.length);
    while (field.length >= 2 && memcmp(field.text + field.length - 2, "\xc2\xa0", 2) == 0)
        field = pop_field_trim(field.text, field.text + field.length - 2);
    return field;
}

static void note_comment(pop_records *records, pop_field line) {
    const char *marker = line.text + strspn(line.text, " \t");
    pop_field words = pop_field_trim(marker + strspn(marker, "#%"), line.text + line.length);
    if (words.length)
        records->comment = words;
    if (words.length && words.text == marker + 1 && !records->hashtag_line)
        records->hashtag_line = records->line;
}

/* Lines of numbers often mix tabs and spaces, while a space between words is part of a name. */
static char separator_of(const pop_records *records, const pop_line *line) {
    if (records->separator != '\t' || !line->numeric || !line->spaced)
        return records->separator;
    pop_field text = pop_field_trim(line->content.text, line->content.text + line->content.length);
    for (size_t i = 1; i < text.length; i++)
        if (text.text[i] == ' ' && !pop_is_blank(text.text[i - 1]) &&
            text.text[i + strspn(text.text + i, " ")] != '\t')
            return ' ';
    return '\t';
}

pop_status pop_records_check_length(const pop_records *records, size_t length, pop_error *error) {
    return length <= POP_LONGEST_LINE
               ? POP_OK
               : pop_records_fail(records, error, "a line may be at most %d MiB long",
                                  POP_LONGEST_LINE >> 20);
}

pop_status pop_records_next(pop_records *records, pop_error *error) {
    records->count = 0;
    while (!records->count && *records->next.at) {
        pop_line line = pop_line_at(records->next.at);
        records->source = line.content;
        records->line = records->next.line++;
        records->next.at = line.next;
        if (pop_records_check_length(records, line.content.length, error))
            return POP_EINPUT;
        if (!line.numeric && pop_line_is_comment(&line)) {
            note_comment(records, line.content);
            continue;
        }
        if (!line.numeric)
            pop_line_drop_notes(&line, records->separator);
        const char *end = records->source.text + records->source.length,
                   *cut = line.content.text + line.content.length;
        records->note = pop_field_trim(cut + (cut < end), end);
        if (split(records, line.content, separator_of(records, &line))) {
            pop_status status = split_quoted(records, line.content, error);
            if (status != POP_OK)
                return status;
        }
        if (records->out_of_memory)
            return pop_error_no_memory(error);
        for (size_t i = 0; !line.numeric && i < records->count; i++)
            records->fields[i] = trim_no_break_spaces(records->fields[i]);
        while (records->count && !records->fields[records->count - 1].length)
            records->count--;
    }
    return POP_OK;
}

pop_records_place pop_records_here(const pop_records *records) {
    return (pop_records_place){records->source.text, records->line};
}

pop_status pop_records_return(pop_records *records, pop_records_place place, pop_error *error) {
    records->next = place;
    return pop_records_next(records, error);
}

pop_status pop_records_split_comment(pop_records *records, pop_field comment, pop_error *error) {
    bool same = memchr(comment.text, records->separator, comment.length);
    split(records, comment, (char)(same ? records->separator : ' '));
    return records->out_of_memory ? pop_error_no_memory(error) : POP_OK;
}

size_t pop_records_filled(const pop_records *records) {
    size_t count = 0;
    for (size_t i = 0; i < records->count; i++)
        count += records->fields[i].length > 0;
    return count;
}

size_t pop_records_numbers(const pop_records *records) {
    size_t count = 0;
    for (size_t i = 0; i < records->count; i++)
        count += pop_field_is_numeric(records->fields[i]);
    return count;
}

bool pop_records_count_up(const pop_records *records, size_t first) {
    for (size_t i = first; i < records->count; i++)
        if (pop_field_count(records->fields[i]) != i - first)
            return false;
    return true;
}

pop_status pop_records_fail(const pop_records *records, pop_error *error, const char *format, ...) {
    char reason[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(reason, sizeof reason, format, values);
    va_end(values);
    return pop_error_set(error, POP_EINPUT, "%s:%zu: %s", records->path, records->line, reason);
}
