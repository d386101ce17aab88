#include "io/load/list_items.h"

#include "base/embedded.h"
#include "base/error.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { MOST_KINDS = 64, LONGEST_NAME = 48 };

/* A list takes the item X if a header defines the macro `prefix`X. */
typedef struct {
    const char *macro, *prefix;
    int first_item; /**< counting its arguments from 0 */
} list;

static const list lists[] = {
    {"POP_MODEL", "POP__ITEM_", 3},     {"POP_POPULATION", "POP__LANE_", 1},
    {"POP_LIST", "POP__LANE_", 1},      {"POP_GRAPH", "POP__LANE_", 2},
    {"POP_STATS", "POP__STAT_DEF_", 0}, {"POP_KERNEL", "POP__IF_DRAWS_", 2}};

int pop_line_of(const char *text, const char *place) {
    int line = 1;
    for (; place && text < place; text++)
        line += *text == '\n';
    return line;
}

static size_t name_length(const char *text) {
    return strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz0123456789");
}

static const char *skip_gaps(const char *at) {
    for (;;) {
        at += strspn(at, " \t\r\n");
        if (at[0] != '/' || (at[1] != '/' && at[1] != '*'))
            return at;
        const char *closer = at[1] == '/' ? "\n" : "*/", *end = strstr(at + 2, closer);
        at = end ? end + strlen(closer) : at + strlen(at);
    }
}

static const char *next_token(const char *at) {
    if (*at != '"' && *at != '\'')
        return skip_gaps(at + (name_length(at) ? name_length(at) : *at != '\0'));
    char quote = *at++;
    for (; *at && *at != quote && *at != '\n'; at++)
        at += at[0] == '\\' && at[1];
    return skip_gaps(at + (*at != '\0'));
}

static bool defines(const char *text, const char *prefix, const char *name) {
    char definition[2 * LONGEST_NAME];
    snprintf(definition, sizeof definition, "#define %s%s(", prefix, name);
    return strstr(text, definition);
}

/* Helpers share the prefix, but only the items are shown in use. */
static bool is_shown(const char *header, const char *name) {
    for (const char *at = header + 1; *name && (at = strstr(at, name)); at++)
        if (!name_length(at - 1) && at[strlen(name)] == '(')
            return true;
    return false;
}

static pop_status check_item(const list *of, const char *file, const char *text, const char *item,
                             pop_error *error) {
    char typed[LONGEST_NAME], kinds[MOST_KINDS][LONGEST_NAME];
    const char *names[MOST_KINDS];
    size_t count = 0;
    snprintf(typed, sizeof typed, "%.*s", (int)name_length(item), item);
    for (const pop_embedded_file *header = pop_embedded_files; header->path; header++) {
        if (defines(header->text, of->prefix, typed) || defines(text, "", typed))
            return POP_OK;
        for (const char *at = header->text; count < MOST_KINDS && (at = strstr(at, of->prefix));) {
            bool is_definition = at - header->text >= 8 && strncmp(at - 8, "#define ", 8) == 0;
            at += strlen(of->prefix);
            snprintf(kinds[count], LONGEST_NAME, "%.*s", (int)name_length(at), at);
            names[count] = kinds[count];
            count += is_definition && is_shown(header->text, kinds[count]);
        }
    }
    pop_error_set(error, POP_EINPUT, "%s:%d: error: %s takes no \"%s\"", file,
                  pop_line_of(text, item), of->macro, typed);
    pop_error_suggest(error, typed, names, count);
    return POP_EINPUT;
}

/* `at` is the list's opening bracket. */
static pop_status check_list(const list *of, const char *file, const char *text, const char *at,
                             pop_error *error) {
    for (int depth = 0, argument = -1; *at && *at != ';'; at = next_token(at)) {
        depth += (*at == '(') - (*at == ')');
        if (depth == 0)
            break;
        if (depth != 1 || (*at != ',' && *at != '(') || ++argument < of->first_item)
            continue;
        const char *item = next_token(at);
        if (name_length(item) && *next_token(item) == '(' &&
            check_item(of, file, text, item, error))
            return POP_EINPUT;
    }
    return POP_OK;
}

pop_status pop_list_items_check(const char *file, const char *text, pop_error *error) {
    for (const char *at = skip_gaps(text); *at; at = next_token(at))
        for (const list *of = lists; of < lists + sizeof lists / sizeof *lists; of++)
            if (name_length(at) == strlen(of->macro) &&
                strncmp(at, of->macro, strlen(of->macro)) == 0 && *next_token(at) == '(' &&
                check_list(of, file, text, next_token(at), error))
                return POP_EINPUT;
    return POP_OK;
}
