#include "io/read/node_order.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { SMALL_NAME_SIZE = sizeof "2147483647", TICKETS_AT_ONCE = 1 << 18 };

typedef struct {
    char *name;
    uint32_t unsorted; /* its place with the small numbers first, then the hashed ids */
} node;

static int compare_text(const void *a, const void *b) {
    return strcmp(((const node *)a)->name, ((const node *)b)->name);
}

static int compare_digits_by_value(const void *a, const void *b) {
    return strverscmp(((const node *)a)->name, ((const node *)b)->name);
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
            text = pop_whole_put(text, word * 64 + __builtin_ctzll(bits));
            *text++ = '\0';
        }
    }
    return count;
}

typedef struct {
    const uint64_t *small;
    const uint32_t *before, *sorted; /* the second is NULL if the order is right already */
    uint32_t small_count;
    uint32_t *tickets;
} exchange;

static void exchange_tickets(void *context, uint32_t first, uint32_t end, uint32_t worker) {
    const exchange job = *(exchange *)context;
    (void)worker;
    for (uint32_t i = first; i < end; i++) {
        uint32_t ticket = job.tickets[i], place;
        if (ticket & POP_TICKET_HASHED) {
            place = job.small_count + (ticket & ~POP_TICKET_HASHED);
        } else {
            uint64_t word = job.small[ticket / 64],
                     lower = word & ((UINT64_C(1) << ticket % 64) - 1);
            place = job.before[ticket / 64] +
                    (~word ? (uint32_t)__builtin_popcountll(lower) : ticket % 64);
        }
        job.tickets[i] = job.sorted ? job.sorted[place] : place;
    }
}

/* Gives each name's new place, or NULL. */
static uint32_t *sort_names(char **names, uint32_t count, pop_text_order order) {
    node *nodes = calloc((size_t)count + 1, sizeof *nodes);
    uint32_t *sorted = nodes ? calloc((size_t)count + 1, sizeof *sorted) : NULL;
    if (sorted) {
        bool whole = true;
        for (uint32_t i = 0; i < count; i++) {
            nodes[i] = (node){names[i], i};
            whole = whole && pop_field_is_whole(pop_field_of(names[i]));
        }
        qsort(nodes, count, sizeof *nodes,
              whole                   ? compare_numbers
              : order == POP_BY_BYTES ? compare_text
                                      : compare_digits_by_value);
        for (uint32_t i = 0; i < count; i++) {
            names[i] = nodes[i].name;
            sorted[nodes[i].unsorted] = i;
        }
    }
    free(nodes);
    return sorted;
}

char **pop_ids_number(const pop_node_ids *ids, pop_text_order order, const pop_tickets *lists,
                      size_t list_count, uint32_t *count) {
    size_t total = pop_node_ids_count(ids);
    size_t text_size = ids->text_size + (total - ids->hashed_count) * SMALL_NAME_SIZE;
    uint32_t *before = calloc(ids->small_end / 64 + 1, sizeof *before), *sorted = NULL;
    char **names = before ? (char **)malloc(total * sizeof *names + text_size + 1) : NULL;
    if (!names) {
        free(before);
        return NULL;
    }
    char *text = (char *)(names + total);
    uint32_t small_count = name_small(ids, names, text + ids->text_size, before);
    if (ids->hashed_count) {
        memcpy(text, ids->text, ids->text_size);
        for (size_t i = small_count; i < total; i++, text += strlen(text) + 1)
            names[i] = text;
        if (!(sorted = sort_names(names, (uint32_t)total, order))) {
            free((void *)names);
            names = NULL;
        }
    }
    for (size_t i = 0; names && i < list_count; i++)
        pop_parallel_for(ids->threads, (uint32_t)lists[i].count, TICKETS_AT_ONCE, exchange_tickets,
                         &(exchange){ids->small, before, sorted, small_count, lists[i].tickets});
    free(before);
    free(sorted);
    *count = (uint32_t)total;
    return names;
}

char **pop_names_unite(pop_name_list *lists, size_t list_count, uint32_t *count) {
    pop_tickets tickets[2];
    pop_node_ids ids;
    bool made = pop_node_ids_init(&ids, (size_t)lists[0].count * 8);
    for (size_t i = 0; i < list_count; i++) {
        uint32_t *places = lists[i].places = calloc((size_t)lists[i].count + 1, sizeof *places);
        tickets[i] = (pop_tickets){places, lists[i].count};
        made = made && places;
        for (uint32_t row = 0; made && row < lists[i].count; row++)
            made = pop_node_ids_add(&ids, pop_field_of(lists[i].names[row]), &places[row]);
    }
    char **names = made && pop_node_ids_flush(&ids)
                       ? pop_ids_number(&ids, POP_BY_BYTES, tickets, list_count, count)
                       : NULL;
    pop_node_ids_free(&ids);
    return names;
}

uint32_t *pop_places_invert(const uint32_t *places, uint32_t rows, uint32_t count,
                            uint32_t *repeated) {
    uint32_t *inverse = malloc(((size_t)count + 1) * sizeof *inverse);
    *repeated = UINT32_MAX;
    if (!inverse)
        return NULL;
    memset(inverse, 0xFF, ((size_t)count + 1) * sizeof *inverse);
    for (uint32_t row = 0; row < rows; row++)
        if (inverse[places[row]] == UINT32_MAX)
            inverse[places[row]] = row;
        else if (*repeated == UINT32_MAX)
            *repeated = row;
    return inverse;
}

pop_status pop_names_sort(pop_name_list *list, const char *owner, char ***sorted, uint32_t **order,
                          pop_error *error) {
    uint32_t count, repeated;
    if (!(*sorted = pop_names_unite(list, 1, &count)) ||
        !(*order = pop_places_invert(list->places, list->count, count, &repeated)))
        return pop_error_no_memory(error);
    return repeated == UINT32_MAX
               ? POP_OK
               : pop_error_set(error, POP_EINPUT, "%s has the id \"%.120s\" twice", owner,
                               list->names[repeated]);
}

char **pop_names_copy(char *const *names, uint32_t count) {
    size_t size = 1;
    for (uint32_t i = 0; i < count; i++)
        size += sizeof *names + strlen(names[i]) + 1;
    char **copy = (char **)malloc(size), *text = copy ? (char *)(copy + count) : NULL;
    for (uint32_t i = 0; copy && i < count; i++)
        text = stpcpy(copy[i] = text, names[i]) + 1;
    return copy;
}
