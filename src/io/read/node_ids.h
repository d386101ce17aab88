/* Gives the ids of a file their node numbers.
 *
 * While a file is read each id stands as a 32-bit ticket. A small whole number is its own ticket,
 * and costs one bit; any other id goes into a hash table. Once all ids are known they are sorted,
 * and the tickets are exchanged for node numbers. */
#ifndef POP_IO_NODE_IDS_H
#define POP_IO_NODE_IDS_H

#include <populace/network.h>

#include "io/files/field.h"

/** Set in the ticket of an id in the hash table; the other bits count such ids from 0. */
#define POP_TICKET_HASHED 0x80000000u

typedef struct {
    uint32_t hash, ticket; /**< the ticket is 0 in an empty slot */
    size_t offset;         /**< of the id in `text` */
} pop_id_slot;

/** Look-ups wait in a batch, so that their cache misses overlap. */
typedef struct {
    uint32_t *ticket;
    uint32_t hash, length;
    char text[48];
} pop_waiting_id;

enum { POP_ID_BATCH = 64 };

typedef struct {
    uint64_t *small; /**< a bit for each number below `small_limit` */
    uint32_t small_limit, small_end;

    pop_id_slot *slots;
    size_t slot_count;
    char *text; /**< the hashed ids in ticket order, each with a terminator */
    size_t text_size, text_capacity;
    uint32_t hashed_count;
    uint32_t word_count; /**< ids that are not numbers */

    pop_waiting_id waiting[POP_ID_BATCH];
    size_t waiting_count;
    uint32_t threads; /**< that may exchange its tickets for places; 0 is one */
} pop_node_ids;

/** `file_size` bounds the memory spent on small numbers. Free `ids` even if this fails. */
bool pop_node_ids_init(pop_node_ids *ids, size_t file_size);
void pop_node_ids_free(pop_node_ids *ids);

/** Gives `id`, which holds no NUL, its ticket, by the next flush at the latest. `ticket` must stay
 *  valid until then. Both calls fail if memory or tickets run out. */
bool pop_node_ids_add(pop_node_ids *ids, pop_field id, uint32_t *ticket);
bool pop_node_ids_flush(pop_node_ids *ids);

/** For a number below `small_limit`, which is its own ticket. */
static inline void pop_node_ids_add_small(pop_node_ids *ids, uint32_t number) {
    ids->small[number / 64] |= UINT64_C(1) << number % 64;
    if (number >= ids->small_end)
        ids->small_end = number + 1;
}

size_t pop_node_ids_count(const pop_node_ids *ids);

/** Walks the hashed ids: pass NULL for the first. Returns NULL after the last. */
const char *pop_node_ids_next(const pop_node_ids *ids, const char *previous);

#endif
