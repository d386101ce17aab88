#include "space/generate_loops.h"

#include "base/reals.h"

#include <math.h>
#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum { WORDS = POP_VECTOR_BYTES / 4, LONGS = POP_VECTOR_BYTES / 8 };
typedef uint32_t words __attribute__((vector_size(POP_VECTOR_BYTES)));
typedef pop_longs longs;
typedef pop_reals reals;

static void roll(const uint64_t *key, uint64_t sequence, uint64_t batch, uint64_t *rolled) {
    enum { HALF = POP_DICE_BATCH / 2 };
    const uint64_t k0 = key[0], k1 = key[1];
    longs steps;
    for (uint32_t i = 0; i < LONGS; i++)
        steps[i] = i;
#pragma GCC unroll 4
    for (uint32_t done = 0; done < HALF; done += LONGS) {
        longs low = steps + (batch * HALF + done), high = (longs){0} + sequence;
        POP__THREEFRY_2X64(low, high, k0, k1, false);
        memcpy(rolled + done, &low, sizeof low);
        memcpy(rolled + HALF + done, &high, sizeof high);
    }
}

static void exponentials(const uint64_t *key, uint64_t sequence, uint64_t batch, double *values) {
    longs rolled[POP_DICE_BATCH / LONGS];
    roll(key, sequence, batch, (uint64_t *)rolled);
    for (size_t i = 0; i < POP_DICE_BATCH / LONGS; i++) {
        reals drawn = pop_minus_logs(2 - (reals)(rolled[i] >> 12 | POP_BITS_OF_ONE));
        memcpy(values + i * LONGS, &drawn, sizeof drawn);
    }
}

static void split_pairs(const uint64_t *restrict pairs, uint32_t count, uint32_t *restrict lows,
                        uint32_t *restrict highs) {
    for (uint32_t i = 0; i < count; i++) {
        /* The root is within a half of `high`, so this guess is right or one too small. */
        uint32_t high = (uint32_t)(int32_t)(sqrt(2 * (double)(int64_t)pairs[i]) + 0.25);
        uint32_t low = (uint32_t)(pairs[i] - (uint64_t)high * (high - 1) / 2);
        lows[i] = low >= high ? low - high : low;
        highs[i] = high + (low >= high);
    }
}

static void turn(uint64_t coins, uint32_t count, uint32_t *sources, uint32_t *targets) {
    words bits;
    for (uint32_t i = 0; i < WORDS; i++)
        bits[i] = 1u << i;
    uint32_t done = 0;
    for (; done + WORDS <= count; done += WORDS, coins >>= WORDS) {
        words from, to;
        memcpy(&from, sources + done, sizeof from);
        memcpy(&to, targets + done, sizeof to);
        words change = (from ^ to) & (words)((bits & (uint32_t)coins) == bits);
        from ^= change, to ^= change;
        memcpy(sources + done, &from, sizeof from);
        memcpy(targets + done, &to, sizeof to);
    }
    for (; done < count; done++, coins >>= 1) {
        uint32_t change = coins & 1 ? sources[done] ^ targets[done] : 0;
        sources[done] ^= change, targets[done] ^= change;
    }
}

static inline uint64_t bits_at_most(reals values, reals limits) {
#if POP_VECTOR_BYTES == 64
    return _mm512_cmp_pd_mask(values, limits, _CMP_LE_OQ);
#elif POP_VECTOR_BYTES == 32
    return (uint64_t)_mm256_movemask_pd((reals)(values <= limits));
#elif defined(__x86_64__)
    return (uint64_t)_mm_movemask_pd((reals)(values <= limits));
#else
    return (uint64_t)(values[0] <= limits[0]) | (uint64_t)(values[1] <= limits[1]) << 1;
#endif
}

typedef struct {
    reals x[POP_NEAR_GROUP / LONGS], y[POP_NEAR_GROUP / LONGS], reach;
} members;

/* Byte j of the result has a bit for each member that is near point j. */
static inline uint64_t near_bits(const members *group, const pop_point *points) {
    uint64_t bits = 0;
#pragma GCC unroll 8
    for (uint32_t j = 0; j < POP_NEAR_GROUP; j++)
        for (uint32_t part = 0; part < POP_NEAR_GROUP / LONGS; part++) {
            reals dx = group->x[part] - (double)points[j].x;
            reals dy = group->y[part] - (double)points[j].y;
            bits |= bits_at_most(dx * dx + dy * dy, group->reach) << (8 * j + LONGS * part);
        }
    return bits;
}

static uint64_t join_near(const pop_point *points, const pop_near_group *group, double reach,
                          uint32_t *restrict sources, uint32_t *restrict targets) {
    _Static_assert(POP_NEAR_GROUP == 8 && POP_POINT_PADDING >= 8, "a word holds 8 by 8 pairs");
    const uint64_t each_byte = 0x0101010101010101u, earlier_members = 0x7F3F1F0F07030100u;
    const pop_point *own = points + group->first;
    members held = {.reach = (reals){0} + reach};
#pragma GCC unroll 8
    for (uint32_t i = 0; i < POP_NEAR_GROUP; i++) {
        held.x[i / LONGS][i % LONGS] = own[i].x;
        held.y[i / LONGS][i % LONGS] = own[i].y;
    }
    const uint32_t runs[2][2] = {{group->first, group->beside_end},
                                 {group->above, group->above_end}};
    uint64_t present = each_byte * ((1u << group->size) - 1), found = 0;
    uint64_t wanted = present & earlier_members;
    for (uint32_t run = 0; run < 2; run++)
        for (uint32_t at = runs[run][0], end = runs[run][1]; at < end; at += POP_NEAR_GROUP) {
            uint32_t past_end = end - at < POP_NEAR_GROUP ? POP_NEAR_GROUP - (end - at) : 0;
            uint64_t bits = near_bits(&held, points + at) & wanted & UINT64_MAX >> 8 * past_end;
            wanted = present;
            if (!sources)
                found += (uint64_t)__builtin_popcountll(bits);
            for (; sources && bits; bits &= bits - 1) {
                uint32_t bit = (uint32_t)__builtin_ctzll(bits);
                sources[found] = own[bit % 8].node;
                targets[found++] = points[at + bit / 8].node;
            }
        }
    return found;
}

const pop_generator_loops POP_VARIANT(pop_generator_loops) = {
    roll, exponentials, pop_minus_log, split_pairs, turn, join_near};
