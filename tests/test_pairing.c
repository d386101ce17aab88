/* Draws have names: one more draw, pass, action or birth shifts nobody else's. */
#include "support/laws.h"
#include "support/sims.h"

#include <populace/model.h>

#include <stdlib.h>

POP_MODEL(paired, "Paired", "Records its draws.", AGENTS(person, 2000),
          SIZE(pet, pets, "Pets", 2000), BOOL(extra, "Extra", false),
          CHANCE(chance, "Chance", 0.3));
POP_POPULATION(person, PLAIN(u32, drawn), PLAIN(u32, other), PLAIN(u8, hit));
POP_POPULATION(pet, PLAIN(u32, drawn));

POP_KERNEL(noise, person, DRAWS(value)) {
    me.other = pop_bits(draw.value).low;
}

POP_KERNEL(record, person, DRAWS(spare, value, hit)) {
    if (p->extra)
        me.other = pop_bits(draw.spare).low;
    me.drawn = pop_bits(draw.value).low;
    me.hit = pop_chance(draw.hit, p->chance);
}

POP_KERNEL(record_pets, pet, DRAWS(value)) {
    me.drawn = pop_bits(draw.value).low;
}

static uint32_t next_word(pop_sim *sim, const char *stream) {
    return pop_bits(pop_next(pop_stream_named(sim, stream))).low;
}

static uint32_t step_word, action_word;

POP_STEP {
    if (p->extra) {
        pop_run(sim, noise);
        next_word(sim, "noise");
    }
    pop_run(sim, record);
    pop_run(sim, record_pets);
    step_word = next_word(sim, "main");
    for (uint32_t i = 0; p->extra && i < 40; i++)
        next_word(sim, "main");
}

POP_ACTION(meddle, "Meddle") {
    pop_run(sim, record);
    action_word = next_word(sim, "main");
}

POP_STATS(SCALAR(word, "Word")) {
    out->word = next_word(sim, "main");
}

static pop_sim *open_paired(const char *settings) {
    return sim_open(&pop_model_export, (pop_options){0}, settings);
}

static uint32_t count_equal(pop_sim *a, pop_sim *b) {
    uint32_t equal = 0;
    for (uint32_t slot = 0; slot < 2000; slot++)
        equal += pop_alive(b, person, slot) &&
                 pop_get(a, person_drawn, slot) == pop_get(b, person_drawn, slot);
    return equal;
}

TEST(extra_draws_passes_actions_and_births_shift_nothing) {
    pop_sim *quiet = open_paired(""), *busy = open_paired("extra=true num_agents=2500 chance=0.31");
    for (uint32_t tick = 0; tick < 4; tick++) {
        sim_act(busy, "meddle");
        pop_spawn(busy, person);
        pop_retire(busy, person, 100 * tick);
        pop_spawn_child(busy, person, 7);
        pop_run(busy, record);
        sim_step(quiet, 1);
        uint32_t quiet_word = step_word;
        sim_step(busy, 1);
        assert_int_equal(step_word, quiet_word);
        assert_int_equal(count_equal(quiet, busy), 2000 - (tick + 1));
        for (uint32_t slot = 0; slot < 2000; slot++)
            assert_true(pop_id(busy, person, slot) != slot ||
                        pop_get(busy, person_hit, slot) >= pop_get(quiet, person_hit, slot));
    }
    sim_close(quiet);
    sim_close(busy);
}

TEST(draws_follow_names_and_not_the_order_of_declarations) {
    pop_model_def shifted = pop_model_export;
    const pop_part *parts[POP_MAX_PARTS];
    for (uint32_t i = 0; i < POP_MAX_PARTS; i++)
        parts[i] = shifted.parts[i];
    shifted.parts = parts;
    pop_sim *first = open_paired("");
    uint32_t step = pop_model_part(pop_sim_model(first), POP_STEP_PART, 0);
    parts[40] = parts[step];
    parts[step] = parts[noise.part] = parts[63];
    pop_sim *second = sim_open(&shifted, (pop_options){0}, "");
    sim_step(first, 2);
    sim_step(second, 2);
    assert_int_equal(sim_hash(first), sim_hash(second));
    sim_close(first);
    sim_close(second);
}

TEST(a_childs_draws_derive_from_its_parent_alone) {
    pop_sim *sims[2] = {open_paired(""), open_paired("")};
    int64_t draws[2][3];
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t family[3];
        for (uint32_t member = 0; member < 3; member++) {
            if (i) {
                /* The next newborn takes the slot of someone who had a child. */
                uint32_t stranger = pop_spawn_child(sims[i], person, pop_spawn(sims[i], person));
                pop_spawn_child(sims[i], person, stranger);
                pop_retire(sims[i], person, stranger);
            }
            family[member] = pop_spawn_child(sims[i], person, member == 2 ? family[0] : 5);
        }
        sim_step(sims[i], 1);
        for (uint32_t member = 0; member < 3; member++)
            draws[i][member] = pop_get(sims[i], person_drawn, family[member]);
        sim_close(sims[i]);
    }
    assert_memory_equal(draws[0], draws[1], sizeof draws[0]);
}

static int compare_words(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void expect_distinct(uint64_t *words, size_t count) {
    qsort(words, count, sizeof *words, compare_words);
    for (size_t i = 1; i < count; i++)
        assert_int_not_equal(words[i], words[i - 1]);
}

TEST(no_two_agents_share_their_draws) {
    static uint64_t words[3100];
    pop_sim *sim = open_paired("num_agents=100");
    for (uint32_t tick = 0; tick < 10; tick++) {
        for (uint32_t i = 0; i < 100; i++) {
            pop_spawn_child(sim, person, pop_spawn(sim, person));
            pop_spawn_child(sim, person, i % 10);
        }
        sim_step(sim, 1);
    }
    pop_run(sim, noise);
    for (uint32_t slot = 0; slot < LENGTH_OF(words); slot++)
        words[slot] = (uint64_t)pop_get(sim, person_drawn, slot) << 32 |
                      (uint64_t)pop_get(sim, person_other, slot);
    expect_distinct(words, LENGTH_OF(words));
    expect_share("newborns' chances", pop_count(sim, person_hit, 1), LENGTH_OF(words), 0.3);
    sim_close(sim);
}

TEST(each_seed_tick_hook_call_and_table_draws_afresh) {
    uint64_t words[128];
    size_t count = 0;
    pop_sim *sim = open_paired("num_agents=1 pets=1");
    for (uint32_t i = 0; i < 6; i++) {
        if (i == 3)
            sim_reset(sim, 1);
        for (uint32_t repeat = 0; repeat < 2; repeat++) {
            sim_act(sim, "meddle");
            words[count++] = action_word;
            words[count++] = (uint64_t)pop_get(sim, person_drawn, 0);
            pop_run(sim, record);
            words[count++] = (uint64_t)pop_get(sim, person_drawn, 0);
            words[count++] = next_word(sim, "main");
            words[count++] = next_word(sim, "other");
        }
        double once, twice;
        sim_stats(sim, &once);
        sim_stats(sim, &twice);
        assert_true(once == twice);
        words[count++] = (uint64_t)once;
        sim_step(sim, 1);
        words[count++] = step_word;
        words[count++] = (uint64_t)pop_get(sim, person_drawn, 0);
        words[count++] = (uint64_t)pop_get(sim, pet_drawn, 0);
    }
    expect_distinct(words, count);
    sim_close(sim);
}

TEST(a_copy_carries_on_its_streams_and_calls) {
    pop_sim *sim = open_paired("");
    sim_step(sim, 1);
    sim_act(sim, "meddle");
    pop_sim *copy = sim_copy(sim);
    for (uint32_t press = 0; press < 20; press++) {
        sim_act(sim, "meddle");
        uint32_t word = action_word;
        sim_act(copy, "meddle");
        assert_int_equal(action_word, word);
        assert_int_equal(count_equal(sim, copy), 2000);
    }
    pop_sim_free(copy);
    sim_close(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(extra_draws_passes_actions_and_births_shift_nothing),
        cmocka_unit_test(draws_follow_names_and_not_the_order_of_declarations),
        cmocka_unit_test(a_childs_draws_derive_from_its_parent_alone),
        cmocka_unit_test(no_two_agents_share_their_draws),
        cmocka_unit_test(each_seed_tick_hook_call_and_table_draws_afresh),
        cmocka_unit_test(a_copy_carries_on_its_streams_and_calls)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
