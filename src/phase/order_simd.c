#include "phase/order.h"

POP_INLINE uint64_t joined(pop_words words) {
    return (uint64_t)words.high << 32 | words.low;
}

static void draw(pop_words key, const uint64_t *restrict keys, const uint64_t *restrict rows,
                 uint32_t count, uint64_t *restrict bits) {
    if (keys)
        for (uint32_t i = 0; i < count; i++)
            bits[i] = joined(pop_order_bits(key, keys, rows[i]));
    else
        for (uint32_t i = 0; i < count; i++)
            bits[i] = joined(pop_order_bits(key, NULL, rows[i]));
}

POP_INLINE uint64_t with_priority(pop_words key, const uint64_t *keys, uint64_t row) {
    return joined((pop_words){(uint32_t)row, pop_order_bits(key, keys, row).high});
}

static void prioritise(pop_words key, const uint64_t *restrict keys, uint64_t *restrict rows,
                       uint32_t count) {
    if (keys)
        for (uint32_t i = 0; i < count; i++)
            rows[i] = with_priority(key, keys, rows[i]);
    else
        for (uint32_t i = 0; i < count; i++)
            rows[i] = with_priority(key, NULL, rows[i]);
}

const pop_order_loops POP_VARIANT(pop_order_loops) = {draw, prioritise};
