#include "io/files/other_formats.h"

#include "io/files/lines.h"

#include <ctype.h>
#include <string.h>

#define WHITE " \t\r\n"

/* In a pattern, a space is any white space or none, _ is some, and ? is a word or nothing. */
static const struct {
    const char *pattern, *format;
} openings[] = {
    {"*vertices_", "a Pajek file"},
    {"*network", "a Pajek file"},
    {"graph [", "a GML file"},
    {"creator_\"", "a GML file"},
    {"version_?_graph [", "a GML file"},
    {"version_?_creator_\"", "a GML file"},
    {"comment_\"", "a GML file"},
    {"graph ? {", "a Graphviz file"},
    {"digraph ? {", "a Graphviz file"},
    {"strict_? ? {", "a Graphviz file"},
    {"dl_n =", "a UCINET file"},
    {"nodedef>", "a GDF file"},
    {"ncols_?_nrows_", "an ESRI raster"},
    {"version_https://git-lfs", "a Git LFS pointer (`git lfs pull` fetches the data)"},
    {"<!doctype_html", "a web page"},
    {"<html", "a web page"},
    {"<?xml", "an XML file"},
    {"<!--", "an XML file"},
    {"<graphml", "an XML file"},
    {"<gexf", "an XML file"},
    {"```", "a block of Markdown"},
    {"{\\rtf", "a rich text file"},
    {"{ \"", "a JSON file"},
    {"[ {", "a JSON file"},
    {"[ [", "a JSON file"},
    {"[ \"", "a JSON file"},
    {"[ (", "a Python list"},
};

static bool opens_with(const char *text, const char *pattern) {
    for (; *pattern; pattern++) {
        size_t white = strspn(text, WHITE);
        if (*pattern == ' ' || (*pattern == '_' && white))
            text += white;
        else if (*pattern == '?' && *text != '?')
            text += strcspn(text, WHITE "{,;");
        else if (*pattern == '_' || tolower((unsigned char)*text++) != *pattern)
            return false;
    }
    return true;
}

/* Each node is a line "# id" above lines of a neighbour and a weight, which would pass for edges.
 * One or two such lines could be notes. */
static bool is_lgl(const char *text) {
    enum { MOST_LINES = 100000, ENOUGH_NODES = 3 };
    size_t nodes = 0, lines = 0;
    for (bool after_node = false; *text && nodes < ENOUGH_NODES && lines < MOST_LINES; lines++) {
        bool is_node = strncmp(text, "# ", 2) == 0;
        if (is_node ? strcspn(text + 2, WHITE) != strcspn(text + 2, "\r\n") : !lines)
            return false;
        nodes += after_node && !is_node;
        after_node = is_node;
        text = pop_line_at(text).next;
    }
    return nodes == ENOUGH_NODES;
}

const char *pop_other_format(const char *text) {
    if (is_lgl(text))
        return "an LGL file, or has a one-word comment above each part";
    for (;;) {
        text += strspn(text, WHITE);
        if (opens_with(text, "%%matrixmarket") || opens_with(text, "%matrixmarket"))
            return "a Matrix Market file";
        pop_line line = pop_line_at(text);
        if (!pop_line_is_comment(&line))
            break;
        text = line.next;
    }
    for (size_t i = 0; i < sizeof openings / sizeof *openings; i++) {
        if (!opens_with(text, openings[i].pattern))
            continue;
        if (*text == '<' && strstr(text, "<graphml"))
            return "a GraphML file";
        return *text == '<' && strstr(text, "<gexf") ? "a GEXF file" : openings[i].format;
    }
    return NULL;
}
