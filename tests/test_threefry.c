#include "support/draws.h"
#include "support/testing.h"

#include <Random123/threefry.h>

enum { CASES = 20000 };

/* All zeros, all ones, and then random words. */
static uint64_t word(uint32_t position, uint32_t index) {
    pop_words bits = random_words(position, index);
    if (index < 16)
        return index >> position & 1 ? UINT64_MAX : 0;
    return (uint64_t)bits.high << 32 | bits.low;
}

TEST(words_of_32_bits_match_random123) {
    for (uint32_t i = 0; i < CASES; i++) {
        pop_words counter = {(uint32_t)word(0, i), (uint32_t)word(1, i)};
        pop_words key = {(uint32_t)word(2, i), (uint32_t)word(3, i)};
        for (int rounds = 13; rounds <= 20; rounds += 7) {
            threefry2x32_ctr_t expected =
                threefry2x32_R(rounds, (threefry2x32_ctr_t){{counter.low, counter.high}},
                               (threefry2x32_key_t){{key.low, key.high}});
            pop_words ours =
                rounds == 13 ? pop_threefry13(counter, key) : pop_threefry20(counter, key);
            assert_int_equal(ours.low, expected.v[0]);
            assert_int_equal(ours.high, expected.v[1]);
        }
    }
}

TEST(words_of_64_bits_match_random123) {
    for (uint32_t i = 0; i < CASES; i++) {
        for (int rounds = 13; rounds <= 20; rounds += 7) {
            uint64_t a = word(0, i), b = word(1, i), key_a = word(2, i), key_b = word(3, i);
            threefry2x64_ctr_t expected = threefry2x64_R(rounds, (threefry2x64_ctr_t){{a, b}},
                                                         (threefry2x64_key_t){{key_a, key_b}});
            POP__THREEFRY_2X64(a, b, key_a, key_b, rounds == 20);
            assert_int_equal(a, expected.v[0]);
            assert_int_equal(b, expected.v[1]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words_of_32_bits_match_random123),
        cmocka_unit_test(words_of_64_bits_match_random123),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
