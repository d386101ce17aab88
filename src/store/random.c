#include "store/random.h"

#include <string.h>
#include <xxhash.h>

typedef struct pop_named_stream {
    pop_stream stream;
    const pop_row_loops *loops;
    uint64_t key[2], tick, batch;
    /* The first batch of the tick after, made early so that its first draw need not wait. */
    uint64_t ahead[POP__STREAM_BATCH], ahead_tick;
    pop_buffer memory; /**< that it lies in */
    struct pop_named_stream *next;
    char name[];
} named_stream;

uint64_t pop_hash_name(const char *name, uint64_t within) {
    return XXH3_64bits_withSeed(name, strlen(name), within);
}

static void derive_key(const pop_sim *sim, uint64_t purpose, uint64_t tick, uint64_t use,
                       uint64_t *key) {
    uint64_t seed = sim->options.seed;
    purpose ^= sim->name_hashes[sim->hook];
    key[0] = tick;
    key[1] = use;
    POP__THREEFRY_2X64(key[0], key[1], seed, purpose, true);
}

void pop_sim_derive_key(const pop_sim *sim, uint64_t purpose, uint64_t use, uint64_t *key) {
    derive_key(sim, purpose, sim->head.tick, use, key);
}

static void rewind_stream(named_stream *stream, uint64_t tick) {
    stream->tick = tick;
    stream->batch = 0;
    stream->stream.next = POP__STREAM_ROOM;
}

static void start_tick(named_stream *stream, uint64_t tick) {
    rewind_stream(stream, tick);
    if (stream->ahead_tick == tick) {
        stream->stream.next = POP__STREAM_ROOM - POP__STREAM_BATCH;
        memcpy(stream->stream.values + stream->stream.next, stream->ahead, sizeof stream->ahead);
        stream->batch = 1;
    }
    stream->ahead_tick = tick + 1;
    stream->loops->stream_batch(stream->key, tick + 1, 0, stream->ahead);
}

static named_stream *add_stream(pop_sim *sim, uint32_t hook, const char *name) {
    pop_buffer memory = {0};
    if (!pop_sim_reserve(sim, &memory, sizeof(named_stream) + strlen(name) + 1))
        return NULL;
    named_stream *stream = memory.data;
    *stream = (named_stream){.stream.ledger = &sim->ledger,
                             .loops = sim->loops,
                             .memory = memory,
                             .next = sim->streams[hook]};
    memcpy(stream->name, name, strlen(name) + 1);
    return sim->streams[hook] = stream;
}

pop_stream *pop_stream_named(pop_sim *sim, const char *name) {
    named_stream *stream = sim->streams[sim->hook];
    while (stream && strcmp(stream->name, name) != 0)
        stream = stream->next;
    if (!stream) {
        stream = add_stream(sim, sim->hook, name);
        if (!stream) {
            sim->spare_stream = (pop_stream){.ledger = &sim->ledger, .is_spare = true};
            return &sim->spare_stream;
        }
        derive_key(sim, pop_hash_name(name, 0), 0, 0, stream->key);
        rewind_stream(stream, sim->head.tick);
    }
    if (stream->tick != sim->head.tick)
        start_tick(stream, sim->head.tick);
    return &stream->stream;
}

void pop__stream_refill(pop_stream *stream) {
    stream->next = 0;
    if (stream->is_spare) {
        /* The run has failed, but a loop that waits for some value should still end. */
        for (uint32_t i = 0; i < POP__STREAM_ROOM; i++)
            stream->values[i] = pop_hash_name("", stream->values[i] + i);
        return;
    }
    named_stream *named = (named_stream *)stream;
    for (uint32_t done = 0; done < POP__STREAM_ROOM; done += POP__STREAM_BATCH)
        named->loops->stream_batch(named->key, named->tick, named->batch++, stream->values + done);
}

void pop_shuffle(pop_stream *stream, uint32_t *values, uint32_t count) {
    for (uint32_t i = 0; i + 1 < count; i++) {
        uint32_t other = i + pop_below(pop_next(stream), count - i), value = values[i];
        values[i] = values[other];
        values[other] = value;
    }
}

void pop_random_rewind(pop_sim *sim, uint32_t hook) {
    memset(&sim->cursors[(size_t)hook * sim->part_count], 0, sim->part_count * sizeof(pop_cursor));
    for (named_stream *stream = sim->streams[hook]; stream; stream = stream->next)
        rewind_stream(stream, sim->head.tick);
}

const char *pop_random_tell(const pop_sim *sim, uint32_t hook, size_t nth, uint64_t *position) {
    const named_stream *stream = sim->streams[hook];
    while (stream && nth--)
        stream = stream->next;
    if (!stream)
        return NULL;
    *position = stream->tick == sim->head.tick
                    ? stream->batch * POP__STREAM_BATCH - (POP__STREAM_ROOM - stream->stream.next)
                    : 0;
    return stream->name;
}

void pop_random_seek(pop_sim *sim, uint32_t hook, const char *name, uint64_t position) {
    uint32_t outer = sim->hook;
    sim->hook = hook;
    pop_stream *stream = pop_stream_named(sim, name);
    sim->hook = outer;
    if (stream->is_spare)
        return;
    ((named_stream *)stream)->batch = position / POP__STREAM_BATCH;
    pop__stream_refill(stream);
    stream->next = position % POP__STREAM_BATCH;
}

bool pop_random_copy(pop_sim *to, const pop_sim *from) {
    size_t hooks = (size_t)from->part_count + 1;
    memcpy(to->cursors, from->cursors, hooks * from->part_count * sizeof(pop_cursor));
    for (uint32_t hook = 0; hook < hooks; hook++)
        for (const named_stream *stream = from->streams[hook]; stream; stream = stream->next) {
            named_stream *copy = add_stream(to, hook, stream->name);
            if (!copy)
                return false;
            copy->stream = stream->stream;
            copy->stream.ledger = &to->ledger;
            memcpy(copy->key, stream->key, sizeof copy->key);
            copy->tick = stream->tick;
            copy->batch = stream->batch;
        }
    return true;
}

void pop_random_free(pop_sim *sim) {
    for (uint32_t hook = 0; hook <= sim->part_count; hook++) {
        while (sim->streams[hook]) {
            pop_buffer memory = sim->streams[hook]->memory;
            sim->streams[hook] = sim->streams[hook]->next;
            pop_buffer_free(&sim->heap, &memory);
        }
        pop_random_rewind(sim, hook);
    }
}
