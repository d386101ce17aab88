#include "io/read/network_draft.h"

#include "base/error.h"
#include "base/text.h"
#include "io/files/input_limits.h"

#include <stdio.h>
#include <stdlib.h>

pop_status pop_draft_remark(pop_draft *draft, const char *format, ...) {
    enum { MOST_REMARKED = 2000 };
    char line[400], *longer, *so_far = draft->network->remarks;
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    if (so_far && (strlen(so_far) > MOST_REMARKED || strstr(so_far, line)))
        return POP_OK;
    if (asprintf(&longer, "%s%s\n", so_far ? so_far : "", line) < 0)
        return pop_error_no_memory(draft->error);
    free(so_far);
    draft->network->remarks = longer;
    return POP_OK;
}

/* Ids that wait for their tickets point into the array. */
static bool reserve_tickets(pop_draft *draft, uint32_t **tickets, size_t *capacity, size_t count) {
    return count <= *capacity ||
           (pop_node_ids_flush(&draft->ids) &&
            pop_array_reserve((void *)tickets, capacity, count, sizeof **tickets));
}

pop_status pop_draft_reserve_edges(pop_draft *draft, size_t count) {
    pop_network *network = draft->network;
    if (count > INT32_MAX)
        return pop_draft_fail(draft, "a file may list at most %d edges", INT32_MAX);
    size_t had = draft->edge_capacity;
    bool fits = reserve_tickets(draft, &network->sources, &(size_t){had}, count) &&
                reserve_tickets(draft, &network->targets, &draft->edge_capacity, count) &&
                (!network->mutual || pop_array_reserve((void *)&network->mutual, &had, count, 1));
    return fits ? POP_OK : pop_error_no_memory(draft->error);
}

pop_status pop_draft_add_edge(pop_draft *draft, pop_field source, pop_field target,
                              bool undirected) {
    pop_network *network = draft->network;
    uint32_t e = network->edge_count;
    pop_status status = source.length && target.length
                            ? pop_draft_reserve_edges(draft, (size_t)e + 1)
                            : pop_draft_fail(draft, "an edge needs a source and a target");
    if (status)
        return status;
    if ((undirected && !network->mutual && !(network->mutual = calloc(draft->edge_capacity, 1))) ||
        !pop_node_ids_add(&draft->ids, source, &network->sources[e]) ||
        !pop_node_ids_add(&draft->ids, target, &network->targets[e]))
        return pop_error_no_memory(draft->error);
    if (network->mutual)
        network->mutual[e] = undirected;
    network->edge_count++;
    return POP_OK;
}

pop_status pop_draft_declare_node(pop_draft *draft, pop_field id) {
    if (!id.length)
        return pop_draft_fail(draft, "a node needs an id");
    if (draft->declared_count == INT32_MAX)
        return pop_draft_fail(draft, "a file may list at most %d nodes", INT32_MAX);
    if (!reserve_tickets(draft, &draft->declared, &draft->declared_capacity,
                         (size_t)draft->declared_count + 1))
        return pop_error_no_memory(draft->error);
    return pop_node_ids_add(&draft->ids, id, &draft->declared[draft->declared_count++])
               ? POP_OK
               : pop_error_no_memory(draft->error);
}

pop_status pop_draft_number_nodes(pop_draft *draft, pop_field count_text, uint32_t *count) {
    uint64_t declared = pop_field_count(count_text),
             most = draft->records.size + POP_UNLISTED_NODES;
    most = most < INT32_MAX ? most : INT32_MAX - 1;
    if (declared > most)
        return pop_draft_fail(draft,
                              "expected the number of nodes, which for a file of this size is at "
                              "most %s; found \"%.*s\"",
                              pop_grouped_format(false, most).text, POP_FIELD_SHOWN(count_text));
    *count = (uint32_t)declared;
    pop_node_ids_free(&draft->ids);
    if (!pop_node_ids_init(&draft->ids, *count))
        return pop_error_no_memory(draft->error);
    for (uint32_t number = 1; number <= *count; number++)
        pop_node_ids_add_small(&draft->ids, number);
    return POP_OK;
}

pop_status pop_draft_check_number(pop_draft *draft, pop_field *id, uint32_t count) {
    uint64_t number = pop_field_count(*id);
    if (!number || number > count)
        return pop_draft_fail(draft, "expected a node's number from 1 to %u, found \"%.*s\"", count,
                              POP_FIELD_SHOWN(*id));
    while (*id->text == '0')
        *id = (pop_field){id->text + 1, id->length - 1};
    return POP_OK;
}

void pop_draft_free(pop_draft *draft) {
    pop_records_close(&draft->records);
    pop_node_ids_free(&draft->ids);
    pop_cells_free(&draft->node_cells);
    pop_cells_free(&draft->edge_cells);
    free(draft->declared);
}
