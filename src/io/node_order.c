#include "io/node_order.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SMALL_NAME_SIZE = sizeof "2147483647" };

typedef struct {
    char *name;
    uint32_t unsorted; /* its place with the small numbers first, then the hashed ids */
} node;

static int compare_text(const void *a, const void *b) {
    return strcmp(((const node *)a)->name, ((const node *)b)->name);
}

/* By their digits, since an id may be too large for any integer type. */
static int compare_numbers(const void *a, const void *b) {
    const char *x = ((const node *)a)->name, *y = ((const node *)b)->name;
    bool negative = *x == '-';
    if (negative != (*y == '-'))
        return negative ? -1 : 1;
    x += strspn(x, "+-0");
    y += strspn(y, "+-0");
    size_t x_length = strlen(x), y_length = strlen(y);
    int order = x_length == y_length ? strcmp(x, y) : x_length < y_length ? -1 : 1;
    return !order ? compare_text(a, b) : negative ? -order : order;
}

/* Also notes, for each word of the bitmap, how many small numbers come before it. */
static uint32_t name_small(const pop_node_ids *ids, char **names, char *text, uint32_t *before) {
    uint32_t count = 0;
    for (uint32_t word = 0; word * 64 < ids->small_end; word++) {
        before[word] = count;
        for (uint64_t bits = ids->small[word]; bits; bits &= bits - 1) {
            names[count++] = text;
            text += 1 + snprintf(text, SMALL_NAME_SIZE, "%u", word * 64 + __builtin_ctzll(bits));
        }
    }
    return count;
}

static void exchange_tickets(const pop_node_ids *ids, const uint32_t *before, uint32_t small_count,
                             uint32_t *ends, size_t count) {
    for (size_t e = 0; e < count; e++) {
        uint32_t ticket = ends[e];
        if (ticket & POP_TICKET_HASHED) {
            ends[e] = small_count + (ticket & ~POP_TICKET_HASHED);
        } else {
            uint64_t lower = ids->small[ticket / 64] & ((UINT64_C(1) << ticket % 64) - 1);
            ends[e] = before[ticket / 64] + (uint32_t)__builtin_popcountll(lower);
        }
    }
}

static bool sort_nodes(pop_network *network) {
    if (network->node_count < 2)
        return true;
    node *nodes = calloc(network->node_count, sizeof *nodes);
    uint32_t *sorted = calloc(network->node_count, sizeof *sorted);
    bool allocated = nodes && sorted, whole = true;
    if (allocated) {
        for (uint32_t i = 0; i < network->node_count; i++) {
            char *name = network->names[i];
            nodes[i] = (node){name, i};
            whole = whole && pop_field_is_whole((pop_field){name, strlen(name)});
        }
        qsort(nodes, network->node_count, sizeof *nodes, whole ? compare_numbers : compare_text);
        for (uint32_t i = 0; i < network->node_count; i++) {
            network->names[i] = nodes[i].name;
            sorted[nodes[i].unsorted] = i;
        }
        for (uint32_t e = 0; e < network->edge_count; e++) {
            network->sources[e] = sorted[network->sources[e]];
            network->targets[e] = sorted[network->targets[e]];
        }
    }
    free(nodes);
    free(sorted);
    return allocated;
}

bool pop_nodes_number(const pop_node_ids *ids, pop_network *network) {
    size_t count = pop_node_ids_count(ids);
    size_t text_size = ids->text_size + (count - ids->hashed_count) * SMALL_NAME_SIZE;
    uint32_t *before = calloc(ids->small_end / 64 + 1, sizeof *before);
    char **names = before ? malloc(count * sizeof *names + text_size) : NULL;
    if (!names) {
        free(before);
        return false;
    }
    network->names = names;
    network->node_count = (uint32_t)count;
    char *text = (char *)(names + count);
    uint32_t small_count = name_small(ids, names, text + ids->text_size, before);
    exchange_tickets(ids, before, small_count, network->sources, network->edge_count);
    exchange_tickets(ids, before, small_count, network->targets, network->edge_count);
    free(before);
    if (!ids->hashed_count)
        return true;
    memcpy(text, ids->text, ids->text_size);
    for (size_t i = small_count; i < count; i++, text += strlen(text) + 1)
        names[i] = text;
    return sort_nodes(network);
}
