/* Sorts the ids of a file, so that a node's number does not depend on the order of the lines. */
#ifndef POP_IO_NODE_ORDER_H
#define POP_IO_NODE_ORDER_H

#include "io/read/node_ids.h"

typedef struct {
    uint32_t *tickets;
    size_t count;
} pop_tickets;

/** Whole numbers are always sorted by value. This is for a set that holds anything else. */
typedef enum { POP_BY_BYTES, POP_DIGITS_BY_VALUE } pop_text_order;

/** Gives the sorted ids (one block, for one call of free) and their number, and exchanges each
 *  ticket in `lists` for its id's place. NULL if memory runs out. */
char **pop_ids_number(const pop_node_ids *ids, pop_text_order order, const pop_tickets *lists,
                      size_t list_count, uint32_t *count);

typedef struct {
    char *const *names;
    uint32_t count;
    /** Out: each name's place among all. The caller frees it, whatever happens. */
    uint32_t *places;
} pop_name_list;

/** The sorted union of one or two lists, as pop_ids_number gives it. */
char **pop_names_unite(pop_name_list *lists, size_t list_count, uint32_t *count);

/** Sorts a list whose names must be distinct. `*order` gets the row of each sorted name; the caller
 *  frees both results, whatever happens. `owner` is for the message. */
pop_status pop_names_sort(pop_name_list *list, const char *owner, char ***sorted, uint32_t **order,
                          pop_error *error);

/** For each of `count` places, the row that `places` puts there, or UINT32_MAX. `*repeated` gets
 *  a row whose place an earlier one has, or UINT32_MAX. NULL if memory runs out. */
uint32_t *pop_places_invert(const uint32_t *places, uint32_t rows, uint32_t count,
                            uint32_t *repeated);

/** A copy in one block, or NULL. */
char **pop_names_copy(char *const *names, uint32_t count);

#endif
