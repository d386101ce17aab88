#include "io/write/network_writer.h"

#include "base/error.h"
#include "io/files/output.h"
#include "io/files/xml_text.h"

#include <string.h>
#include <strings.h>

static void write_xml(FILE *file, const char *before, pop_value_text text) {
    fputs_unlocked(before, file);
    if (text.words)
        pop_xml_write_text(file, text.words);
    else
        fputs_unlocked(text.number.text, file);
}

static void write_keys(FILE *file, const pop_network_source *source, pop_element of) {
    for (uint32_t i = 0; i < source->column_counts[of]; i++) {
        pop_written_column column = source->column(source->context, of, i);
        fprintf(file, "  <key id=\"%c%u\" for=\"%s\" attr.name=\"", "ne"[of], i,
                of ? "edge" : "node");
        pop_xml_write_text(file, column.name);
        fprintf(file, "\" attr.type=\"%s\"/>\n", column.type);
    }
}

static void write_data(FILE *file, const pop_network_source *source, pop_element of, uint32_t nth) {
    fputs_unlocked(source->column_counts[of] ? "\">" : "\"/>\n", file);
    for (uint32_t i = 0; i < source->column_counts[of]; i++) {
        pop_value_text value = source->value(source->context, of, i, nth);
        if (!*(value.words ? value.words : value.number.text))
            continue;
        fputs_unlocked(of ? "<data key=\"e" : "<data key=\"n", file);
        fputs_unlocked(pop_whole_format(i).text, file);
        write_xml(file, "\">", value);
        fputs_unlocked("</data>", file);
    }
    if (source->column_counts[of])
        fputs_unlocked(of ? "</edge>\n" : "</node>\n", file);
}

static void write_graphml(FILE *file, const pop_network_source *source) {
    bool oriented = source->oriented && !source->directed;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
          "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n",
          file);
    if (oriented)
        fputs("  <key id=\"g0\" for=\"graph\" attr.name=\"populace.oriented\" "
              "attr.type=\"boolean\"/>\n",
              file);
    write_keys(file, source, POP_NODES);
    write_keys(file, source, POP_EDGES);
    fprintf(file, "  <graph edgedefault=\"%sdirected\">\n%s", source->directed ? "" : "un",
            oriented ? "    <data key=\"g0\">true</data>\n" : "");
    for (uint32_t nth = 0; nth < source->counts[POP_NODES] && !ferror(file); nth++) {
        write_xml(file, "    <node id=\"", source->node(source->context, nth));
        write_data(file, source, POP_NODES, nth);
    }
    for (uint32_t nth = 0; nth < source->counts[POP_EDGES] && !ferror(file); nth++) {
        pop_written_edge edge = source->edge(source->context, nth);
        if (edge.skipped)
            continue;
        write_xml(file, "    <edge source=\"", edge.source);
        write_xml(file, "\" target=\"", edge.target);
        write_data(file, source, POP_EDGES, nth);
    }
    fputs("  </graph>\n</graphml>\n", file);
}

static void write_edge_list(FILE *file, const pop_network_source *source) {
    fputs("source,target", file);
    for (uint32_t i = 0; i < source->column_counts[POP_EDGES]; i++) {
        fputc(',', file);
        pop_output_csv_text(file, source->column(source->context, POP_EDGES, i).name);
    }
    fputc('\n', file);
    for (uint32_t nth = 0; nth < source->counts[POP_EDGES] && !ferror(file); nth++) {
        pop_written_edge edge = source->edge(source->context, nth);
        if (edge.skipped)
            continue;
        pop_write_text(file, edge.source);
        fputc_unlocked(',', file);
        pop_write_text(file, edge.target);
        for (uint32_t i = 0; i < source->column_counts[POP_EDGES]; i++) {
            fputc_unlocked(',', file);
            pop_write_text(file, source->value(source->context, POP_EDGES, i, nth));
        }
        fputc_unlocked('\n', file);
    }
}

void pop_network_source_write(FILE *file, const pop_network_source *source,
                              pop_network_format format) {
    flockfile(file);
    (format == POP_GRAPHML ? write_graphml : write_edge_list)(file, source);
    funlockfile(file);
}

pop_status pop_network_format_for(const char *path, pop_network_format *format, pop_error *error) {
    static const char *const others[] = {".gml", ".net",  ".paj", ".mtx",  ".gexf",
                                         ".dot", ".json", ".tsv", ".xlsx", ".gz"};
    const char *ending = strrchr(path, '.');
    ending = ending ? ending : "";
    *format =
        !strcasecmp(ending, ".graphml") || !strcasecmp(ending, ".xml") ? POP_GRAPHML : POP_EDGE_CSV;
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (strcasecmp(ending, others[i]) == 0)
            return pop_error_set(error, POP_EINPUT,
                                 "cannot write a network as %s; end %s with .graphml or .csv",
                                 ending, path);
    return POP_OK;
}
