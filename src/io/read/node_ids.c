#include "io/read/node_ids.h"

#include "base/bytes.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { FIRST_SLOT_COUNT = 64, MOST_SMALL_DIGITS = 10 };

bool pop_node_ids_init(pop_node_ids *ids, size_t file_size) {
    size_t words = file_size / 8 + 1024, most_words = POP_TICKET_HASHED / 64;
    if (words > most_words)
        words = most_words;
    *ids = (pop_node_ids){
        .small = calloc(words, sizeof *ids->small),
        .small_limit = (uint32_t)(words * 64),
        .slots = calloc(FIRST_SLOT_COUNT, sizeof *ids->slots),
        .slot_count = FIRST_SLOT_COUNT,
    };
    return ids->small && ids->slots;
}

void pop_node_ids_free(pop_node_ids *ids) {
    free(ids->small);
    free(ids->slots);
    free(ids->text);
    *ids = (pop_node_ids){0};
}

/* Only a number that prints back as it was written will do: 007 is not 7. */
static uint64_t plain_number(pop_field id) {
    if (!id.length || id.length > MOST_SMALL_DIGITS || (id.text[0] == '0' && id.length > 1))
        return UINT64_MAX;
    uint64_t value = 0;
    for (size_t i = 0; i < id.length; i++) {
        if (!pop_is_digit(id.text[i]))
            return UINT64_MAX;
        value = value * 10 + (uint64_t)(id.text[i] - '0');
    }
    return value;
}

static bool grow_slots(pop_node_ids *ids) {
    size_t count = ids->slot_count * 2;
    pop_id_slot *slots = calloc(count, sizeof *slots);
    if (!slots)
        return false;
    for (size_t i = 0; i < ids->slot_count; i++) {
        if (!ids->slots[i].ticket)
            continue;
        size_t at = ids->slots[i].hash & (count - 1);
        while (slots[at].ticket)
            at = (at + 1) & (count - 1);
        slots[at] = ids->slots[i];
    }
    free(ids->slots);
    ids->slots = slots;
    ids->slot_count = count;
    return true;
}

static bool keep_text(pop_node_ids *ids, pop_field id) {
    size_t needed = ids->text_size + id.length + 1;
    if (!pop_array_reserve((void *)&ids->text, &ids->text_capacity, needed, 1))
        return false;
    memcpy(ids->text + ids->text_size, id.text, id.length);
    ids->text[needed - 1] = '\0';
    ids->text_size = needed;
    return true;
}

static bool add_hashed(pop_node_ids *ids, pop_field id, uint32_t hash, uint32_t *ticket) {
    size_t mask = ids->slot_count - 1, at = hash & mask;
    for (; ids->slots[at].ticket; at = (at + 1) & mask) {
        const char *known = ids->text + ids->slots[at].offset;
        // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): a filled slot has its text.
        if (ids->slots[at].hash == hash && strncmp(known, id.text, id.length) == 0 &&
            !known[id.length]) {
            *ticket = ids->slots[at].ticket;
            return true;
        }
    }
    size_t offset = ids->text_size;
    if (ids->hashed_count == INT32_MAX || !keep_text(ids, id))
        return false;
    *ticket = POP_TICKET_HASHED | ids->hashed_count++;
    ids->slots[at] = (pop_id_slot){hash, *ticket, offset};
    ids->word_count += !pop_field_is_number(id);
    return ids->hashed_count <= ids->slot_count / 2 || grow_slots(ids);
}

bool pop_node_ids_flush(pop_node_ids *ids) {
    size_t count = ids->waiting_count, mask = ids->slot_count - 1;
    ids->waiting_count = 0;
    for (size_t i = 0; ids->text && i < count; i++) {
        size_t at = ids->waiting[i].hash & mask;
        while (ids->slots[at].ticket && ids->slots[at].hash != ids->waiting[i].hash)
            at = (at + 1) & mask;
        __builtin_prefetch(ids->text + ids->slots[at].offset);
    }
    for (const pop_waiting_id *id = ids->waiting; id < ids->waiting + count; id++)
        if (!add_hashed(ids, (pop_field){id->text, id->length}, id->hash, id->ticket))
            return false;
    return true;
}

static bool enqueue(pop_node_ids *ids, pop_field id, uint32_t *ticket) {
    uint32_t hash = (uint32_t)XXH3_64bits(id.text, id.length);
    pop_waiting_id *waiting = &ids->waiting[ids->waiting_count];
    if (id.length > sizeof waiting->text)
        return add_hashed(ids, id, hash, ticket);
    __builtin_prefetch(&ids->slots[hash & (ids->slot_count - 1)]);
    *waiting = (pop_waiting_id){.ticket = ticket, .hash = hash, .length = (uint32_t)id.length};
    memcpy(waiting->text, id.text, id.length);
    return ++ids->waiting_count < POP_ID_BATCH || pop_node_ids_flush(ids);
}

bool pop_node_ids_add(pop_node_ids *ids, pop_field id, uint32_t *ticket) {
    uint64_t value = plain_number(id);
    if (value >= ids->small_limit)
        return enqueue(ids, id, ticket);
    *ticket = (uint32_t)value;
    pop_node_ids_add_small(ids, *ticket);
    return true;
}

size_t pop_node_ids_count(const pop_node_ids *ids) {
    size_t count = ids->hashed_count;
    for (size_t word = 0; word * 64 < ids->small_end; word++)
        count += (size_t)__builtin_popcountll(ids->small[word]);
    return count;
}

const char *pop_node_ids_next(const pop_node_ids *ids, const char *previous) {
    if (!previous)
        return ids->text;
    const char *next = previous + strlen(previous) + 1;
    return next < ids->text + ids->text_size ? next : NULL;
}
