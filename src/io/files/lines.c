#include "io/files/lines.h"

#include <string.h>

enum { NUMERIC = 1, SPACE = 2, LINE_END = 4 };

static const unsigned char classes[256] = {
    ['\0'] = LINE_END, ['\n'] = LINE_END, ['\r'] = LINE_END, [' '] = NUMERIC | SPACE,
    ['\t'] = NUMERIC,  [','] = NUMERIC,   [';'] = NUMERIC,   ['.'] = NUMERIC,
    ['-'] = NUMERIC,   ['+'] = NUMERIC,   ['0'] = NUMERIC,   ['1'] = NUMERIC,
    ['2'] = NUMERIC,   ['3'] = NUMERIC,   ['4'] = NUMERIC,   ['5'] = NUMERIC,
    ['6'] = NUMERIC,   ['7'] = NUMERIC,   ['8'] = NUMERIC,   ['9'] = NUMERIC,
};

pop_line pop_line_at(const char *start) {
    const char *end = start;
    unsigned all = NUMERIC, any = 0;
    for (unsigned class; (class = classes[(unsigned char)*end]) != LINE_END; end++) {
        all &= class;
        any |= class;
    }
    const char *next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    return (pop_line){{start, (size_t)(end - start)}, next, all, any & SPACE};
}

bool pop_line_is_comment(const pop_line *line) {
    char first = line->content.text[strspn(line->content.text, " \t")];
    return first == '%' || (first == '#' && !pop_field_is_failed_formula(line->content));
}

void pop_line_drop_notes(pop_line *line, char separator) {
    const char *text = line->content.text;
    pop_field trimmed = pop_field_trim(text, text + line->content.length);
    bool ends_in_brace = trimmed.length && trimmed.text[trimmed.length - 1] == '}';
    bool numeric = true, quoted = false;
    for (size_t i = 1; i < line->content.length; i++) {
        char before = text[i - 1], after = text[i + 1];
        numeric &= classes[(unsigned char)before] & NUMERIC;
        quoted ^= before == '"';
        /* Among words, # may belong to an id: "Flat # 4" between commas, or "#topic". */
        bool comment =
            text[i] == '#' && pop_is_blank(before) &&
            (numeric || ((separator == ' ' || before == '\t') && after == ' ')) &&
            !pop_field_is_failed_formula((pop_field){text + i, line->content.length - i});
        bool attributes = text[i] == '{' && ends_in_brace && (after == '}' || after == '\'') &&
                          (pop_is_blank(before) || before == ',' || before == ';');
        if (!quoted && (comment || attributes)) {
            line->content.length = i - 1;
            line->numeric = numeric;
            return;
        }
    }
}

enum { TAB, SEMICOLON, COMMA, CANDIDATES, LINES_SAMPLED = 64 };

static void count_separators(pop_field line, size_t *lines_with) {
    bool found[CANDIDATES] = {0}, quoted = false;
    const char *end = line.text + line.length;
    for (const char *at = line.text; at < end; at++) {
        const char *word = at;
        bool comma = false;
        for (; at < end && (quoted || !pop_is_blank(*at)); at++) {
            quoted ^= *at == '"';
            found[SEMICOLON] |= !quoted && *at == ';';
            comma |= !quoted && *at == ',';
        }
        /* "1 2 0,5" is split at its blanks, and "1,<tab>2" at its comma. */
        pop_field whole = {word, (size_t)(at - word)};
        found[COMMA] |=
            comma && (whole.length == line.length || !pop_field_has_decimal_comma(whole));
        found[TAB] |= at < end && *at == '\t' && at[-1] != ',' && at[-1] != ';';
    }
    for (int i = 0; i < CANDIDATES; i++)
        lines_with[i] += found[i];
}

char pop_lines_find_separator(const char *text) {
    size_t lines_with[CANDIDATES] = {0}, sampled = 0;
    while (*text && sampled < LINES_SAMPLED) {
        pop_line line = pop_line_at(text);
        text = line.next;
        pop_line_drop_notes(&line, ',');
        pop_field content =
            pop_field_trim(line.content.text, line.content.text + line.content.length);
        if (content.length && !pop_line_is_comment(&line)) {
            count_separators(content, lines_with);
            sampled++;
        }
    }
    int best = TAB;
    for (int i = 0; i < CANDIDATES; i++)
        if (lines_with[i] > lines_with[best])
            best = i;
    if (!lines_with[best] || lines_with[best] * 2 < sampled)
        return ' ';
    return "\t;,"[best];
}
