#include "io/read/first_line.h"

#include <xxhash.h>

static bool has_id_with_stem(const pop_node_ids *ids, pop_field stem, bool then_digit) {
    for (const char *id = NULL; (id = pop_node_ids_next(ids, id));)
        if (strncmp(id, stem.text, stem.length) == 0 &&
            (then_digit ? pop_is_digit(id[stem.length]) : !id[stem.length]))
            return true;
    return false;
}

/* Whether an id is `name`, or `name` with another number at its end. */
static bool has_id_like(const pop_node_ids *ids, pop_field name) {
    pop_field stem = name;
    while (stem.length && pop_is_digit(stem.text[stem.length - 1]))
        stem.length--;
    return has_id_with_stem(ids, stem, stem.length < name.length);
}

/* Codes, hashes and single letters have one length. */
static bool all_ids_have_length(const pop_node_ids *ids, size_t length) {
    for (const char *id = NULL; (id = pop_node_ids_next(ids, id));)
        if (strlen(id) != length)
            return false;
    return !ids->small_end;
}

/* Such as "Person A" and "Person B", or V1 and V2, where no id starts like them. */
static bool are_numbered_names(const pop_node_ids *ids, pop_field a, pop_field b) {
    if (a.length < 2 || a.length != b.length || memcmp(a.text, b.text, a.length - 1) != 0)
        return false;
    char last[] = {a.text[a.length - 1], b.text[b.length - 1], '\0'};
    for (const char *id = NULL; (id = pop_node_ids_next(ids, id));)
        if (strncmp(id, a.text, a.length - 1) == 0)
            return false;
    return strstr("12 AB ab ij xy", last) && !strchr(last, ' ');
}

static pop_status ask(pop_draft *draft, const char *reason) {
    return pop_draft_fail(draft,
                          "\"%.*s\" may be a header or an edge, since %s; say which with --header "
                          "yes or --header no",
                          POP_FIELD_SHOWN(draft->records.source), reason);
}

/* 0 and 1 are their own tickets. If the pair comes again, the graph is the same either way. */
static bool lists_zero_to_one(const pop_network *network) {
    for (uint32_t e = 0; e < network->edge_count; e++)
        if (network->sources[e] == 0 && network->targets[e] == 1)
            return true;
    return false;
}

static uint64_t hash_edge(uint32_t source, uint32_t target) {
    return XXH3_64bits((uint32_t[]){source, target}, 2 * sizeof source);
}

/* Whether, with the edge from 0 to 1, every edge is listed both ways. */
static bool lacks_only_zero_to_one(const pop_network *network) {
    uint64_t balance = hash_edge(0, 1) - hash_edge(1, 0);
    for (uint32_t e = 0; e < network->edge_count; e++)
        balance += hash_edge(network->sources[e], network->targets[e]) -
                   hash_edge(network->targets[e], network->sources[e]);
    return balance == 0;
}

/* Whether the nodes were numbered as they came, from the edge 0,1 on. A list numbered from 1 looks
 * the same under a header, so 0 must come again, unless the list is one chain. */
static bool counts_on_from_one(const pop_network *network) {
    uint32_t newest = 1;
    bool has_zero = false, is_chain = true;
    for (uint32_t e = 0; e < network->edge_count; e++) {
        const uint32_t ends[2] = {network->sources[e], network->targets[e]};
        is_chain &= ends[0] == e + 1 && ends[1] == e + 2;
        for (int end = 0; end < 2; end++) {
            if (ends[end] > newest && ends[end] != ++newest)
                return false;
            has_zero |= !ends[end];
        }
    }
    return has_zero || is_chain;
}

/* pandas heads unnamed columns 0, 1 and so on, but many a list starts with the edge 0,1. That the
 * other lines are sorted proves nothing: pandas' first row may well be 0,7. */
static pop_status settle_numbers(pop_draft *draft, bool *is_edge) {
    const pop_node_ids *ids = &draft->ids;
    const pop_network *network = draft->network;
    *is_edge = !ids->word_count || ids->word_count < pop_node_ids_count(ids);
    if (!*is_edge || !network->edge_count ||
        (draft->records.count == 2 && (counts_on_from_one(network) || lists_zero_to_one(network) ||
                                       lacks_only_zero_to_one(network))))
        return POP_OK;
    return ask(draft, "pandas writes such a header over unnamed columns");
}

pop_status pop_first_line_settle(pop_draft *draft, const pop_edge_columns *columns, bool *is_edge) {
    const pop_records *records = &draft->records;
    const pop_node_ids *ids = &draft->ids;
    if (columns->first_line == POP_FIRST_COUNTING)
        return settle_numbers(draft, is_edge);
    pop_field source = pop_records_field(records, columns->ends[0]);
    pop_field target = pop_records_field(records, columns->ends[1]);
    *is_edge = has_id_like(ids, source) || has_id_like(ids, target);
    if (columns->first_line == POP_FIRST_WEAK_NAMES)
        return *is_edge && columns->widest != SIZE_MAX && pop_records_filled(records) > 2
                   ? pop_edge_columns_ask(records, draft->error)
                   : POP_OK;
    *is_edge |= !draft->network->edge_count;
    if (*is_edge || !ids->word_count || are_numbered_names(ids, source, target))
        return POP_OK;
    if (ids->word_count * (size_t)2 < pop_node_ids_count(ids))
        return ask(draft, "most ids but not all are numbers");
    *is_edge = source.length == target.length && all_ids_have_length(ids, source.length);
    return *is_edge ? POP_OK : ask(draft, "no other line has either id");
}

static bool is_like_a_unit(pop_field id) {
    return pop_field_is(id, "-") || pop_field_starts_with(id, "(") ||
           pop_field_starts_with(id, "[");
}

/* networkx calls a grid's nodes "(0, 1)" and so on. */
static bool are_the_only_units(const pop_node_ids *ids, pop_field a, pop_field b) {
    if (!is_like_a_unit(a) || !is_like_a_unit(b))
        return false;
    uint32_t count = 0;
    for (const char *id = NULL; (id = pop_node_ids_next(ids, id));)
        count += is_like_a_unit(pop_field_of(id));
    return count == (pop_field_equals(a, b) ? 1 : 2);
}

static bool first_edge_stands_alone(const pop_network *network) {
    const uint32_t a = network->sources[0], b = network->targets[0];
    for (uint32_t e = 1; e < network->edge_count; e++)
        if (network->sources[e] == a || network->sources[e] == b || network->targets[e] == a ||
            network->targets[e] == b)
            return false;
    return true;
}

pop_status pop_first_line_refuse_units(pop_draft *draft, const pop_edge_columns *columns) {
    pop_records *records = &draft->records;
    if (draft->network->edge_count < 2 || draft->options->header)
        return POP_OK;
    pop_records_place header = pop_records_here(records);
    pop_status status = pop_records_next(records, draft->error);
    if (status)
        return status;
    pop_field a = pop_records_field(records, columns->ends[0]);
    pop_field b = pop_records_field(records, columns->ends[1]);
    bool only_words = !pop_field_is_number(a) && !pop_field_is_number(b) &&
                      draft->ids.word_count == (pop_field_equals(a, b) ? 1 : 2);
    if ((only_words || are_the_only_units(&draft->ids, a, b)) &&
        first_edge_stands_alone(draft->network))
        return pop_draft_fail(
            draft,
            "\"%.*s\" looks like units or a second header, since no other id is "
            "like these; start it with #, or keep it as an edge with --header yes",
            POP_FIELD_SHOWN(records->source));
    return pop_records_return(records, header, draft->error);
}
