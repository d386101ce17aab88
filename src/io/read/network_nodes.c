/* Finishes a draft: which nodes there are, what they are called and in what order they stand. */
#include "io/read/network_draft.h"

#include "base/error.h"
#include "io/files/input_limits.h"
#include "io/read/attribute.h"
#include "io/read/node_order.h"

#include <stdlib.h>
#include <strings.h>

static const pop_cell_column *find_column(const pop_cells *cells, const char *name) {
    for (uint32_t i = 0; name && !cells->state && i < cells->count; i++)
        if (strcasecmp(cells->columns[i].name, name) == 0 && !cells->columns[i].several)
            return &cells->columns[i];
    return NULL;
}

/* The ids that the nodes lose stay as an attribute, and `rows` follows the new order. */
static void take_names(pop_draft *draft, char **names, const uint32_t *places, uint32_t *rows) {
    pop_network *network = draft->network;
    pop_cells *cells = &draft->node_cells;
    pop_cell_column *ids =
        find_column(cells, "id") ? NULL : pop_cells_named(cells, pop_field_of("id"));
    for (uint32_t row = 0; row < draft->declared_count; row++) {
        pop_cells_put(cells, ids, row, pop_field_of(network->names[draft->declared[row]]));
        rows[places[draft->declared[row]]] = row;
    }
    for (uint32_t e = 0; e < network->edge_count; e++) {
        network->sources[e] = places[network->sources[e]];
        network->targets[e] = places[network->targets[e]];
    }
    free((void *)network->names);
    network->names = names;
}

/* Names the nodes by a column if that tells them all apart. `rows` has each node's row. */
static pop_status try_names(pop_draft *draft, const pop_cell_column *column, uint32_t *rows,
                            bool *renamed) {
    uint32_t count = draft->network->node_count, distinct = 0, named = 0;
    char **texts = pop_cell_column_texts(column, draft->declared_count);
    char **by_node = (char **)calloc((size_t)count + 1, sizeof *by_node), **names = NULL;
    while (texts && by_node && named < count && rows[named] != UINT32_MAX && *texts[rows[named]]) {
        by_node[named] = texts[rows[named]];
        named++;
    }
    pop_name_list list = {by_node, named, NULL};
    bool made = texts && by_node && (names = pop_names_unite(&list, 1, &distinct));
    if ((*renamed = made && distinct == count))
        take_names(draft, names, list.places, rows);
    else
        free((void *)names);
    free(list.places);
    free((void *)by_node);
    free((void *)texts);
    return made ? POP_OK : pop_error_no_memory(draft->error);
}

static pop_status choose_names(pop_draft *draft, uint32_t *rows) {
    const char *chosen = draft->options->node_id, *path = draft->records.path;
    const pop_cell_column *column = find_column(&draft->node_cells, chosen);
    bool renamed = false;
    pop_status status = POP_OK;
    if (chosen && !column && strcasecmp(chosen, "id") != 0) {
        const char *names[POP_MOST_COLUMNS];
        uint32_t count = draft->node_cells.state ? 0 : draft->node_cells.count;
        for (uint32_t i = 0; i < count; i++)
            names[i] = draft->node_cells.columns[i].name;
        pop_error_set(draft->error, POP_EINPUT, "%s has no node attribute \"%s\"", path, chosen);
        pop_error_suggest(draft->error, chosen, names, count);
        return POP_EINPUT;
    }
    if (column && !(status = try_names(draft, column, rows, &renamed)) && !renamed)
        return pop_error_set(draft->error, POP_EINPUT,
                             "%s: \"%s\" cannot be the id, since some nodes lack it or share one",
                             path, chosen);
    for (int i = 0; i < 2 && !chosen && !renamed && !status; i++)
        if ((column = find_column(&draft->node_cells, draft->naming[i])) &&
            !(status = try_names(draft, column, rows, &renamed)) && !renamed)
            status =
                pop_draft_remark(draft, "%s is not the nodes' id, since some lack it or share one",
                                 draft->naming[i]);
    return status;
}

static pop_status check_declared(const pop_draft *draft, const uint32_t *rows, uint32_t repeated) {
    const pop_network *network = draft->network;
    if (repeated != UINT32_MAX)
        return pop_error_set(draft->error, POP_EINPUT, "%s declares the node \"%.120s\" twice",
                             draft->records.path, network->names[draft->declared[repeated]]);
    for (uint32_t node = 0; draft->only_declared && node < network->node_count; node++)
        if (rows[node] == UINT32_MAX)
            return pop_error_set(draft->error, POP_EINPUT,
                                 "%s has an edge to \"%.120s\", but declares no such node",
                                 draft->records.path, network->names[node]);
    return POP_OK;
}

static pop_status finish_cells(pop_draft *draft, const pop_cells *cells, uint32_t rows,
                               pop_attribute **attributes, uint32_t *count) {
    pop_status status =
        pop_cells_finish(cells, rows, draft->records.path, attributes, count, draft->error);
    for (uint32_t i = 0; i < cells->count && !status; i++)
        if (cells->columns[i].several)
            status = pop_draft_remark(draft, "skipped the attribute %.120s, which holds lists",
                                      cells->columns[i].name);
    return status;
}

static pop_status finish_nodes(pop_draft *draft) {
    pop_network *network = draft->network;
    uint32_t repeated, *rows = pop_places_invert(draft->declared, draft->declared_count,
                                                 network->node_count, &repeated);
    if (!rows)
        return pop_error_no_memory(draft->error);
    pop_status status = check_declared(draft, rows, repeated);
    if (!status && !(status = choose_names(draft, rows)))
        status = finish_cells(draft, &draft->node_cells, draft->declared_count,
                              &network->node_attributes, &network->node_attribute_count);
    if (!status && !pop_attributes_reorder(&network->node_attributes, network->node_attribute_count,
                                           rows, network->node_count))
        status = pop_error_no_memory(draft->error);
    free(rows);
    return status;
}

pop_status pop_draft_finish(pop_draft *draft) {
    pop_network *network = draft->network;
    if (!pop_node_ids_flush(&draft->ids))
        return pop_error_no_memory(draft->error);
    size_t count = pop_node_ids_count(&draft->ids);
    if (!count || count > INT32_MAX)
        return pop_error_set(draft->error, POP_EINPUT, "%s has %s", draft->records.path,
                             count ? "more than 2147483647 nodes" : "no nodes");
    const pop_tickets lists[] = {{network->sources, network->edge_count},
                                 {network->targets, network->edge_count},
                                 {draft->declared, draft->declared_count}};
    if (!(network->names =
              pop_ids_number(&draft->ids, POP_BY_BYTES, lists, 3, &network->node_count)))
        return pop_error_no_memory(draft->error);
    pop_status status = finish_nodes(draft);
    return status ? status
                  : finish_cells(draft, &draft->edge_cells, network->edge_count,
                                 &network->edge_attributes, &network->edge_attribute_count);
}
