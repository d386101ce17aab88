#include "io/read/id_join.h"

#include "base/error.h"
#include "base/text.h"
#include "io/read/node_order.h"

#include <ctype.h>
#include <stdlib.h>

enum { EXAMPLES = 3 };

void pop_id_join_free(pop_id_join *join) {
    free((void *)join->names);
    free(join->nodes);
    free(join->rows);
    free(join->slots);
    *join = (pop_id_join){0};
}

/* What a spreadsheet or a hand does to an id: 007 and 7.0 are 7, and ANN is ann. */
static char *loosen(char *id) {
    char *point = strrchr(id, '.');
    if (point && !point[1 + strspn(point + 1, "0")])
        *point = '\0';
    for (char *at = id; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return id + strspn(id, "0'");
}

static pop_status refuse_near_misses(const pop_id_join *join, const char *name, pop_error *error) {
    uint32_t total = join->only_in_network + join->only_in_table, count = 0, distinct, repeated;
    char **strays = (char **)calloc(total, sizeof *strays), **loose = NULL, **united = NULL;
    for (int side = 0; strays && side < 2; side++)
        for (uint32_t i = 0; i < join->count; i++)
            if ((side ? join->nodes : join->rows)[i] == UINT32_MAX)
                strays[count++] = join->names[i];
    loose = strays ? pop_names_copy(strays, count) : NULL;
    for (uint32_t i = 0; loose && i < count; i++)
        loose[i] = loosen(loose[i]);
    pop_name_list list = {loose, count, NULL};
    uint32_t *firsts = loose && (united = pop_names_unite(&list, 1, &distinct))
                           ? pop_places_invert(list.places, count, distinct, &repeated)
                           : NULL;
    pop_status status = firsts ? POP_OK : pop_error_no_memory(error);
    for (uint32_t i = join->only_in_network; i < count && !status; i++)
        if (firsts[list.places[i]] < join->only_in_network)
            status = pop_error_set(error, POP_EINPUT,
                                   "%s has the id \"%.80s\" where the network has \"%.80s\"; write "
                                   "ids alike in both files",
                                   name, strays[i], strays[firsts[list.places[i]]]);
    free(firsts);
    free(list.places);
    free((void *)united);
    free((void *)loose);
    free((void *)strays);
    return status;
}

static pop_status refuse_strangers(const pop_id_join *join, const pop_network *network,
                                   const pop_agent_table *table, const char *name,
                                   pop_error *error) {
    pop_error_set(
        error, POP_EINPUT,
        "%s shares no id with the network: it has ids like \"%.80s\", and the network like "
        "\"%.80s\"; choose its column with --id-column%s",
        name, table->names[0], join->names[join->slots[0]],
        network->node_attribute_count ? ", or a node attribute with --node-id" : "");
    return POP_EINPUT;
}

static char **count_from_zero(uint32_t count) {
    char **names = (char **)malloc((size_t)count * (sizeof *names + sizeof "2147483647") + 1);
    char *text = names ? (char *)(names + count) : NULL;
    for (uint32_t i = 0; names && i < count; i++)
        text = stpcpy(names[i] = text, pop_whole_format(i).text) + 1;
    return names;
}

/* A caller's network need not be sorted. */
static bool keep_node_order(pop_id_join *join) {
    char **names = (char **)calloc((size_t)join->count + 1, sizeof *names);
    if (!names)
        return false;
    for (uint32_t node = 0; node < join->count; node++) {
        names[node] = join->names[join->slots[node]];
        join->nodes[node] = join->rows[join->slots[node]];
    }
    for (uint32_t node = 0; node < join->count; node++) {
        join->names[node] = names[node];
        join->rows[node] = join->nodes[node];
        join->nodes[node] = join->slots[node] = node;
    }
    free((void *)names);
    return true;
}

static pop_status unite(const pop_network *network, char *const *node_names,
                        const pop_agent_table *table, char *const *row_names, const char *name,
                        pop_id_join *join, pop_error *error) {
    pop_name_list lists[] = {{node_names, network->node_count, NULL},
                             {row_names, table->count, NULL}};
    uint32_t twice[2];
    bool made =
        (join->names = pop_names_unite(lists, 2, &join->count)) &&
        (join->nodes =
             pop_places_invert(lists[0].places, lists[0].count, join->count, &twice[0])) &&
        (join->rows = pop_places_invert(lists[1].places, lists[1].count, join->count, &twice[1]));
    join->slots = lists[0].places;
    free(lists[1].places);
    if (!made)
        return pop_error_no_memory(error);
    for (int side = 0; side < 2; side++)
        if (twice[side] != UINT32_MAX)
            return pop_error_set(error, POP_EINPUT, "%s has the id \"%.120s\" twice",
                                 side ? name : "the network", lists[side].names[twice[side]]);
    join->only_in_table = join->count - network->node_count;
    join->only_in_network = join->count - table->count;
    return join->only_in_table || keep_node_order(join) ? POP_OK : pop_error_no_memory(error);
}

pop_status pop_id_join_make(const pop_network *network, const pop_agent_table *table,
                            const char *table_name, pop_id_join *join, pop_error *error) {
    *join = (pop_id_join){0};
    if (!table->names && network->names)
        return pop_error_set(error, POP_EINPUT,
                             "%s has no column called id to join it to the network by; say which "
                             "holds the ids with --id-column",
                             table_name);
    uint32_t most = network->node_count > table->count ? network->node_count : table->count;
    char **numbers = count_from_zero(network->names ? 0 : most);
    pop_status status = numbers
                            ? unite(network, network->names ? network->names : numbers, table,
                                    table->names ? table->names : numbers, table_name, join, error)
                            : pop_error_no_memory(error);
    free((void *)numbers);
    if (status || !join->only_in_network || !join->only_in_table || !table->names ||
        (status = refuse_near_misses(join, table_name, error)))
        return status;
    return join->only_in_table < table->count
               ? POP_OK
               : refuse_strangers(join, network, table, table_name, error);
}

static void describe_side(const pop_id_join *join, const uint32_t *absent, uint32_t count,
                          pop_error *text) {
    for (uint32_t i = 0, shown = 0; i < join->count && shown < EXAMPLES; i++)
        if (absent[i] == UINT32_MAX)
            pop_error_append(text, "%s%.60s", shown++ ? ", " : ": ", join->names[i]);
    pop_error_append(text, "%s\n", count > EXAMPLES ? ", ..." : "");
}

void pop_id_join_describe(const pop_id_join *join, const char *prefix, pop_error *text) {
    if (join->only_in_table) {
        pop_error_append(text, "%s: added %s that the network lacks, with no edges", prefix,
                         pop_count_format(join->only_in_table, "agent").text);
        describe_side(join, join->nodes, join->only_in_table, text);
    }
    if (join->only_in_network) {
        pop_error_append(text, "%s: no row for %s of the network", prefix,
                         pop_count_format(join->only_in_network, "node").text);
        describe_side(join, join->rows, join->only_in_network, text);
    }
}
