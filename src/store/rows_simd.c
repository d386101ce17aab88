#include "store/rows.h"

#include "store/flags.h"

#include <string.h>

enum { WORDS = POP_VECTOR_BYTES / 4, LONGS = POP_VECTOR_BYTES / 8 };
typedef uint32_t words __attribute__((vector_size(POP_VECTOR_BYTES)));
typedef uint64_t longs __attribute__((vector_size(POP_VECTOR_BYTES)));

#define MATCH(type)                      \
    for (uint32_t i = 0; i < count; i++) \
    flags[i] = ((const type *)values)[i] == (type)value

static void match(const void *restrict values, uint32_t size, int64_t value, uint32_t count,
                  uint8_t *restrict flags) {
    if (size == 1)
        MATCH(uint8_t);
    else if (size == 2)
        MATCH(uint16_t);
    else if (size == 4)
        MATCH(uint32_t);
    else
        MATCH(uint64_t);
}

static uint32_t pack(uint8_t *restrict flags, const uint8_t *restrict alive, uint32_t count,
                     uint64_t *restrict bits) {
    if (alive)
        for (uint32_t i = 0; i < count; i++)
            flags[i] &= alive[i];
    if (count < POP_BLOCK_ROWS)
        memset(flags + count, 0, POP_BLOCK_ROWS - count);
    uint32_t set = 0;
    for (size_t word = 0; word < POP_BLOCK_WORDS; word++) {
        bits[word] = pop_pack_flags(flags + 64 * word);
        set += (uint32_t)__builtin_popcountll(bits[word]);
    }
    return set;
}

static uint32_t list(const uint64_t *bits, uint32_t first, uint32_t *rows) {
    uint32_t *next = rows;
    uint32_t words_in_use = 0;
    for (uint32_t word = 0; word < POP_BLOCK_WORDS; word++)
        words_in_use |= (uint32_t)(bits[word] != 0) << word;
    for (; words_in_use; words_in_use &= words_in_use - 1) {
        uint32_t word = (uint32_t)__builtin_ctz(words_in_use);
        uint64_t rest = bits[word];
        uint32_t *at = next;
        next += __builtin_popcountll(rest);
#ifdef __AVX512F__
        if (next - at > 4) {
            words numbers =
                (words){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} + (first + 64 * word);
            for (uint32_t i = 0; i < 4; i++, rest >>= 16, numbers += 16) {
                /* Merging into `numbers` avoids a false dependency on some processors. */
                _mm512_storeu_si512(at, _mm512_mask_compress_epi32(
                                            (__m512i)numbers, (__mmask16)rest, (__m512i)numbers));
                at += __builtin_popcount((uint16_t)rest);
            }
            continue;
        }
#endif
        /* Four at a time, wanted or not, so that the loop's end is rarely mispredicted. */
        do {
            for (uint32_t i = 0; i < 4; i++, rest &= rest - 1)
                *at++ = first + 64 * word + (uint32_t)__builtin_ctzll(rest | 1ull << 63);
        } while (rest);
    }
    return (uint32_t)(next - rows);
}

static uint32_t differ(uint64_t *restrict kept, const uint64_t *restrict now,
                       uint64_t *restrict flips) {
    uint32_t count = 0;
    for (uint32_t word = 0; word < POP_BLOCK_WORDS; word++) {
        flips[word] = kept[word] ^ now[word];
        kept[word] = now[word];
        count += (uint32_t)__builtin_popcountll(flips[word]);
    }
    return count;
}

#if POP_VECTOR_BYTES == 64
#define FRONT 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23
#define BACK 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31
#elif POP_VECTOR_BYTES == 32
#define FRONT 0, 8, 1, 9, 2, 10, 3, 11
#define BACK 4, 12, 5, 13, 6, 14, 7, 15
#else
#define FRONT 0, 4, 1, 5
#define BACK 2, 6, 3, 7
#endif

/* Four chains, taken round by round, hide the latency of the rounds. */
enum { CHAINS = 4, CHAIN_LEADS = 4 * WORDS };
#define EACH_CHAIN for (uint32_t chain = 0; chain < CHAINS; chain++)

static void leads_from(pop_words key, uint64_t first, uint32_t count, uint16_t *leads) {
    words steps;
    for (uint32_t i = 0; i < WORDS; i++)
        steps[i] = i;
    pop_words start = pop_words_from(first / 4);
    for (uint32_t done = 0; done < count; done += CHAINS * CHAIN_LEADS) {
        words low[CHAINS], high[CHAINS];
        EACH_CHAIN {
            low[chain] = steps + (start.low + done / 4 + chain * WORDS);
            high[chain] = (words){0} + start.high;
        }
        POP__THREEFRY_2X32_EACH(EACH_CHAIN, low[chain], high[chain], key.low, key.high, false);
        EACH_CHAIN {
            words front = __builtin_shufflevector(low[chain], high[chain], FRONT);
            words back = __builtin_shufflevector(low[chain], high[chain], BACK);
            uint16_t *at = leads + done + (size_t)chain * CHAIN_LEADS;
            memcpy(at, &front, sizeof front);
            memcpy(at + CHAIN_LEADS / 2, &back, sizeof back);
        }
    }
}

static void leads_of(pop_words key, const uint64_t *restrict keys, uint32_t count,
                     uint16_t *restrict leads) {
    for (uint32_t i = 0; i < count; i++)
        leads[i] = (uint16_t)pop__lead(pop_words_from(keys[i]), key);
}

static bool absorb(uint32_t *restrict counts, int8_t *restrict deltas, uint32_t count) {
    int8_t any = 0;
    for (uint32_t i = 0; i < count; i++) {
        any = (int8_t)(any | deltas[i]);
        counts[i] += (uint32_t)deltas[i];
        deltas[i] = 0;
    }
    return any != 0;
}

#define WIDEN(type)                                   \
    for (uint32_t i = 0; i < count; i++)              \
        terms[i] = (double)((const type *)values)[i]; \
    break

static double sum(const void *values, uint32_t type, const uint8_t *alive, uint32_t count) {

    _Alignas(64) double terms[POP_BLOCK_ROWS], parts[POP_SUM_PARTS] = {0};
    switch (type) {
    case POP_U8:
        WIDEN(uint8_t);
    case POP_U16:
        WIDEN(uint16_t);
    case POP_U32:
        WIDEN(uint32_t);
    case POP_I8:
        WIDEN(int8_t);
    case POP_I16:
        WIDEN(int16_t);
    case POP_I32:
        WIDEN(int32_t);
    case POP_I64:
        WIDEN(int64_t);
    default:
        WIDEN(float);
    }
    if (alive)
        for (uint32_t i = 0; i < count; i++)
            terms[i] = alive[i] ? terms[i] : 0;
    while (count % POP_SUM_PARTS)
        terms[count++] = 0;
    for (size_t done = 0; done < count; done += POP_SUM_PARTS)
        for (size_t i = 0; i < POP_SUM_PARTS; i++)
            parts[i] += terms[done + i];
    for (size_t half = POP_SUM_PARTS / 2; half; half /= 2)
        for (size_t i = 0; i < half; i++)
            parts[i] += parts[half + i];
    return parts[0];
}

static void stream_batch(const uint64_t *key, uint64_t tick, uint64_t batch, uint64_t *values) {
    enum { HALF = POP__STREAM_BATCH / 2 };
    const uint64_t k0 = key[0], k1 = key[1];
    for (uint32_t done = 0; done < HALF; done += LONGS) {
        longs low, high = (longs){0} + tick;
        for (uint32_t i = 0; i < LONGS; i++)
            low[i] = batch * HALF + done + i;
        POP__THREEFRY_2X64(low, high, k0, k1, false);
        memcpy(values + done, &low, sizeof low);
        memcpy(values + HALF + done, &high, sizeof high);
    }
}

static uint16_t sum_of_bytes(uint64_t word) {
    const uint64_t even = 0x00FF00FF00FF00FF;
    return (uint16_t)(((word & even) + (word >> 8 & even)) * 0x0001000100010001 >> 48);
}

/* Each byte of a sum takes 128 bits at most, so none carries into the next. */
static void tally(const uint8_t *states, uint16_t *counts) {
    const uint64_t lowest = 0x0101010101010101;
    uint64_t odd = 0, high = 0, both = 0;
    for (size_t i = 0; i < POP_BLOCK_ROWS; i += 8) {
        uint64_t word;
        memcpy(&word, states + i, sizeof word);
        odd += word & lowest;
        high += word >> 1 & lowest;
        both += word & word >> 1 & lowest;
    }
    counts[3] = sum_of_bytes(both);
    counts[2] = sum_of_bytes(high - both);
    counts[1] = sum_of_bytes(odd - both);
    counts[0] = (uint16_t)(POP_BLOCK_ROWS - counts[1] - counts[2] - counts[3]);
}

const pop_row_loops POP_VARIANT(pop_row_loops) = {match,    pack,   list, differ,       leads_from,
                                                  leads_of, absorb, sum,  stream_batch, tally};
