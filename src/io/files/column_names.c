#include "io/files/column_names.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

static const struct {
    const char *names[2];
    pop_names_found strength;
} pairs[] = {
    {{"source", "target"}, POP_NAMES_STRONG},
    {{"source", "destination"}, POP_NAMES_STRONG},
    {{"source", "dest"}, POP_NAMES_STRONG},
    {{"from", "to"}, POP_NAMES_STRONG},
    {{"src", "dst"}, POP_NAMES_STRONG},
    {{"src", "dest"}, POP_NAMES_STRONG},
    {{"src", "tgt"}, POP_NAMES_STRONG},
    {{"src", "trg"}, POP_NAMES_STRONG},
    {{"origin", "destination"}, POP_NAMES_STRONG},
    {{"sender", "receiver"}, POP_NAMES_STRONG},
    {{"sender", "recipient"}, POP_NAMES_STRONG},
    {{"ego", "alter"}, POP_NAMES_STRONG},
    {{"node1", "node2"}, POP_NAMES_WEAK},
    {{"nodea", "nodeb"}, POP_NAMES_WEAK},
    {{"id1", "id2"}, POP_NAMES_WEAK},
    {{"i", "j"}, POP_NAMES_WEAK},
    {{"u", "v"}, POP_NAMES_WEAK},
};

bool pop_column_is_called(pop_field field, const char *name) {
    char plain[32];
    size_t length = 0, name_length = strlen(name);
    if (field.length >= sizeof plain)
        return false;
    for (size_t i = 0; i < field.length; i++)
        if (!strchr(" _-.'", field.text[i]))
            plain[length++] = (char)tolower((unsigned char)field.text[i]);
    plain[length] = '\0';
    if (strncmp(plain, name, name_length) != 0)
        return false;
    const char *rest = plain + name_length;
    if (name_length > 1 && strncmp(rest, "node", 4) == 0)
        rest += 4;
    return !*rest || (name_length > 1 && strcmp(rest, "id") == 0);
}

pop_names_found pop_column_names_find(const pop_records *records, size_t ends[2]) {
    pop_names_found found = POP_NAMES_NONE;
    for (size_t pair = 0; pair < sizeof pairs / sizeof *pairs; pair++) {
        size_t columns[2] = {0}, matches[2] = {0};
        for (size_t i = 0; i < records->count; i++)
            for (int end = 0; end < 2; end++)
                if (pop_column_is_called(records->fields[i], pairs[pair].names[end])) {
                    columns[end] = i;
                    matches[end]++;
                }
        if (!matches[0] || !matches[1])
            continue;
        if (found || matches[0] + matches[1] > 2)
            return POP_NAMES_SEVERAL;
        found = pairs[pair].strength;
        memcpy(ends, columns, sizeof columns);
    }
    /* "i j 0.5" is an edge with a weight. */
    return found == POP_NAMES_WEAK && pop_records_numbers(records) ? POP_NAMES_NONE : found;
}

size_t pop_column_named(const pop_records *records, pop_field name) {
    size_t found = SIZE_MAX;
    for (size_t i = 0; i < records->count; i++) {
        pop_field field = records->fields[i];
        if (pop_field_equals(field, name))
            return i;
        if (found == SIZE_MAX && field.length == name.length &&
            strncasecmp(field.text, name.text, name.length) == 0)
            found = i;
    }
    return found;
}

static int plain_letter(char c) {
    return c == ' ' || c == '-' ? '_' : tolower((unsigned char)c);
}

bool pop_names_alike(const char *a, const char *b) {
    for (; *a && plain_letter(*a) == plain_letter(*b); b++)
        a++;
    return !*a && !*b;
}
