#include "support/keepsakes.h"
#include "support/sample_files.h"
#include "support/sims.h"

#include "io/checkpoint/checkpoint.h"

#include <populace/export.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static pop_error error;
static pop_model *model;

static pop_sim *resume(const pop_model *into, const pop_checkpoint *checkpoint,
                       pop_options options) {
    pop_sim *sim;
    options.threads += !options.threads;
    expect_ok(pop_sim_resume(into, checkpoint, &options, &sim, &error), &error);
    return sim;
}

static pop_sim *keepsake_at(keepsake_kind kind, uint64_t tick) {
    pop_sim *sim = sim_build(model, keepsake_options(model, kind), "");
    expect_ok(keepsake_run(sim, tick, &error), &error);
    return sim;
}

/* All that a user can see, VIEW lanes, names, labels and histories included. Ends with free. */
static char *exported(pop_sim *sim) {
    char *text;
    size_t size;
    uint64_t records;
    FILE *file = open_memstream(&text, &size);
    expect_ok(pop_agents_write(file, sim, &error), &error);
    expect_ok(pop_history_write(file, sim, &records, &error), &error);
    pop_map map = pop_grid_map(sim);
    fprintf(file, "%g %g %d %s", pop_map_y(&map, 3), map.nodata, map.is_nodata && map.is_nodata[3],
            map.projection ? map.projection : "");
    fclose(file);
    return text;
}

static void expect_alike(pop_sim *a, pop_sim *b) {
    assert_int_equal(sim_hash(a), sim_hash(b));
    char *first = exported(a), *second = exported(b);
    assert_string_equal(first, second);
    free(first);
    free(second);
}

static void expect_one_future(pop_sim *a, pop_sim *b) {
    expect_alike(a, b);
    for (pop_sim *sim = a; sim; sim = sim == a ? b : NULL) {
        sim_act(sim, "stir");
        expect_ok(keepsake_run(sim, pop_tick(sim) + 4, &error), &error);
    }
    expect_alike(a, b);
}

TEST(a_run_resumes_from_any_tick_with_its_draws_schedule_and_data) {
    for (keepsake_kind kind = 0; kind < KEEPSAKE_KINDS; kind++)
        for (uint64_t tick = 0; tick < 14; tick++) {
            pop_sim *whole = keepsake_at(kind, tick);
            pop_sim_prepare_view(whole, NULL);
            pop_checkpoint *first = sim_save(whole);
            pop_sim *once = resume(model, first, (pop_options){0}), *copy = sim_copy(once);
            pop_sim_free(once);
            pop_checkpoint *second = sim_save(copy);
            assert_int_equal(first->archive.checksum, second->archive.checksum);
            pop_options again = tick % 2 ? keepsake_options(model, kind) : (pop_options){0};
            pop_sim *twice = resume(model, second, again);
            expect_one_future(whole, twice);
            pop_sim_free(whole);
            pop_sim_free(copy);
            pop_sim_free(twice);
            pop_checkpoint_free(first);
            pop_checkpoint_free(second);
        }
}

static void expect_same_series(pop_sim *a, pop_sim *b, int ticks) {
    for (int tick = 0; tick <= ticks; tick++) {
        double columns[2][256] = {{0}};
        sim_step(a, tick > 0);
        sim_step(b, tick > 0);
        sim_stats(a, columns[0]);
        sim_stats(b, columns[1]);
        assert_memory_equal(columns[0], columns[1], sizeof columns[0]);
    }
    assert_int_equal(sim_hash(a), sim_hash(b));
}

/* The files must be the same too, whatever wrote them. */
static void expect_to_resume(const char *name, const char *settings, uint64_t ticks) {
    pop_model *opened = model_shipped(name, POP_ISA_BEST);
    pop_sim *whole = sim_build(opened, (pop_options){.seed = 9, .threads = 3}, settings);
    sim_step(whole, ticks);
    pop_checkpoint *checkpoint = sim_save(whole);
    pop_sim *resumed = resume(opened, checkpoint, (pop_options){.threads = 2});
    expect_same_series(whole, resumed, 3);
    pop_checkpoint *last[] = {sim_save(whole), sim_save(resumed)};
    assert_int_equal(last[0]->archive.checksum, last[1]->archive.checksum);
    pop_sim_free(resumed);
    sim_close(whole);
    pop_checkpoint_free(checkpoint);
    pop_checkpoint_free(last[0]);
    pop_checkpoint_free(last[1]);
}

TEST(every_model_resumes_bit_for_bit) {
    for (size_t i = 0; pop_shipped_id(i); i++)
        expect_to_resume(pop_shipped_id(i),
                         strcmp(pop_shipped_id(i), "boids") ? "" : "num_agents=3000", 9);
    expect_to_resume("team_assembly", "team_size=7 max_downtime=300", 900);
    expect_to_resume("virus_network", "num_agents=3000 directed=true keep_rewiring=true", 200);
    expect_to_resume("boltzmann_wealth", "num_agents=3500001", 1);
    expect_to_resume("insect_individuals", "initial_adults=500 capacity=50000", 40);
}

TEST(a_seed_or_a_setting_changes_only_the_future) {
    pop_sim *whole = keepsake_at(GENERATED, KEEPSAKE_TICK);
    pop_checkpoint *checkpoint = sim_save(whole);
    const pop_setting settings[] = {{"mixing", "-0,1"}, {"num_agents", "4e1"}};
    pop_options options = {.seed = 5, .settings = settings, .setting_count = 2};
    pop_sim *kept = resume(model, checkpoint, options);
    options.reseed = true;
    pop_sim *other = resume(model, checkpoint, options);
    assert_int_equal(pop_sim_seed(kept), pop_sim_seed(whole));
    assert_int_equal(sim_hash(other), sim_hash(whole));
    sim_set(whole, "mixing", "-0,1");
    expect_one_future(whole, kept);
    sim_step(other, 4);
    assert_int_not_equal(sim_hash(other), sim_hash(whole));
    sim_reset(kept, 5);
    assert_int_equal(pop_tick(kept), KEEPSAKE_TICK);
    sim_step(kept, 4);
    assert_int_equal(sim_hash(kept), sim_hash(other));
    pop_checkpoint *later = sim_save(kept);
    bool same = false;
    pop_checkpoint_has_value(later, model, settings[0], &same, NULL);
    assert_true(same);
    pop_checkpoint_has_value(later, model, (pop_setting){"mixing", "0,1"}, &same, NULL);
    assert_false(same);
    pop_sim_free(whole);
    pop_sim_free(kept);
    pop_sim_free(other);
    pop_checkpoint_free(checkpoint);
    pop_checkpoint_free(later);
}

static void expect_refusal(const pop_model *into, const pop_checkpoint *checkpoint,
                           pop_options options, const char *words) {
    pop_sim *sim;
    assert_int_equal(pop_sim_resume(into, checkpoint, &options, &sim, &error), POP_EINPUT);
    assert_null(sim);
    expect_contains(error.message, words);
}

TEST(other_data_and_reload_parameters_are_refused) {
    pop_sim *sim = keepsake_at(GIVEN, 1);
    pop_checkpoint *checkpoint = sim_save(sim);
    expect_refusal(model, checkpoint, keepsake_options(model, TIMED), "not the data");
    expect_refusal(model, checkpoint,
                   (pop_options){.settings = &(pop_setting){"grid_width", "8"}, .setting_count = 1},
                   "grid_width is a reload parameter");
    pop_model *other = model_shipped("sir", POP_ISA_BEST);
    expect_refusal(other, checkpoint, (pop_options){0}, "from the model keepsake, not sir");
    pop_model_close(other);
    pop_checkpoint_free(checkpoint);
    pop_sim_free(sim);
}

/* The model with other lanes in its population, which it may load but not run. */
static pop_model *with_lanes(const pop_lane_def *lanes, uint32_t count) {
    static const pop_part *parts[POP_MAX_PARTS];
    static pop_part changed;
    pop_model_def def = *pop_model_describe(model);
    memcpy((void *)parts, (const void *)def.parts, def.part_count * sizeof(pop_part *));
    changed = *parts[person.part];
    changed.lanes = lanes;
    changed.lane_count = count;
    parts[person.part] = &changed;
    def.parts = parts;
    return model_from(&def, POP_ISA_BEST);
}

TEST(lanes_are_matched_by_name_and_type) {
    enum { AGE = 7, FIRST, GLOW, COUNT };
    pop_sim *sim = keepsake_at(GENERATED, 3);
    pop_checkpoint *checkpoint = sim_save(sim);
    const pop_lane_def *own = pop_model_describe(model)->parts[person.part]->lanes;
    static const pop_state_def swapped[] = {{"ILL", "#FF0000"}, {"WELL", "#0000FF"}};
    const char *const words[] = {"lane person.glow, and the model does not",
                                 "the model has the lane person.extra", "person.age is (u16) in",
                                 "(u8 of ILL, WELL) in the model"};
    for (uint32_t change = 0; change <= LENGTH_OF(words); change++) {
        pop_lane_def lanes[COUNT + 1] = {[COUNT] = {.id = "extra"}};
        memcpy(lanes, own, COUNT * sizeof *own);
        lanes[AGE] = own[FIRST];
        lanes[FIRST] = own[AGE];
        lanes[FIRST].type = change == 2 ? POP_I16 : POP_U16;
        lanes[0].states = change == 3 ? swapped : own[0].states;
        pop_model *changed = with_lanes(lanes, COUNT - (change == 0) + (change == 1));
        if (change < LENGTH_OF(words)) {
            expect_refusal(changed, checkpoint, (pop_options){0}, words[change]);
        } else {
            pop_sim *resumed = resume(changed, checkpoint, (pop_options){0});
            assert_true(pop_sum(sim, person_first) > 0);
            assert_true(pop_sum(resumed, model_lane(changed, "person", "first")) ==
                        pop_sum(sim, person_first));
            pop_sim_free(resumed);
        }
        pop_model_close(changed);
    }
    pop_checkpoint_free(checkpoint);
    pop_sim_free(sim);
}

static void expect_unread(const void *bytes, size_t size, const char *words) {
    pop_checkpoint *checkpoint;
    assert_int_equal(pop_checkpoint_from_bytes(bytes, size, &checkpoint, &error), POP_EINPUT);
    assert_null(checkpoint);
    expect_contains(error.message, words);
}

TEST(every_cut_and_every_flipped_byte_is_refused) {
    pop_sim *sim = keepsake_at(GIVEN, KEEPSAKE_TICK);
    void *memory;
    size_t size;
    expect_ok(pop_sim_save_bytes(sim, &memory, &size, &error), &error);
    uint8_t *bytes = memory;
    for (size_t at = 0; at < size; at++) {
        expect_unread(bytes, at, at ? "cut short" : "empty");
        bytes[at] ^= 1 << at % 8;
        expect_unread(bytes, size,
                      at < 12             ? "not a Populace checkpoint"
                      : size - 9 - at < 8 ? "end is damaged"
                                          : "corrupt");
        bytes[at] ^= 1 << at % 8;
    }
    bytes[12] = 2;
    pop_little_store(bytes + size - 8, 8, XXH3_64bits(bytes, size - 8));
    expect_unread(bytes, size, "format version 2");
    pop_checkpoint_bytes_free(bytes);
    pop_sim_free(sim);
}

#define DROP UINT64_MAX

/* The same arrays under a true checksum, with one value changed or one array dropped. */
static pop_checkpoint *forge(const pop_checkpoint *from, const char *name, uint64_t index,
                             uint64_t value) {
    char *bytes;
    size_t size;
    pop_archive_writer writer = {open_memstream(&bytes, &size), .threads = 1};
    pop_unpacker unpacker = {.threads = 1};
    assert_non_null(pop_archive_find(&from->archive, name));
    pop_archive_begin(&writer, 1);
    for (size_t i = 0; i < from->archive.entry_count; i++) {
        const pop_archive_entry *entry = &from->archive.entries[i];
        bool chosen = strcmp(entry->name, name) == 0;
        void *values = malloc(entry->count * entry->width + 1);
        assert_int_equal(pop_archive_unpack(&unpacker, entry, values), POP_OK);
        if (chosen && index != DROP) {
            assert_true(index < entry->count);
            pop__store(values, entry->width, index, (int64_t)value);
        }
        if (!chosen || index != DROP)
            pop_archive_put(&writer, (pop_array){values, entry->width, entry->count, NULL}, "%s",
                            entry->name);
        free(values);
    }
    assert_true(pop_archive_end(&writer));
    fclose(writer.file);
    pop_unpacker_free(&unpacker);
    pop_checkpoint *forged;
    expect_ok(pop_checkpoint_from_bytes(bytes, size, &forged, &error), &error);
    free(bytes);
    return forged;
}

TEST(impossible_contents_are_refused) {
    pop_sim *sims[] = {keepsake_at(GENERATED, 11), keepsake_at(GIVEN, 1), keepsake_at(TIMED, 1)};
    uint32_t dead = 0, alive = 0, other;
    while (pop_alive(sims[0], person, dead))
        dead++;
    while (!pop_alive(sims[0], person, alive))
        alive++;
    for (other = alive + 1; !pop_alive(sims[0], person, other);)
        other++;
    assert_true(dead < pop_slots(sims[0], person));
    const struct {
        keepsake_kind kind;
        const char *name;
        uint64_t index, value;
        const char *words;
    } cases[] = {
        {0, "lane/ties.source", 0, 1000, "does not join two living agents"},
        {0, "lane/ties.target", 0, dead, "does not join two living agents"},
        {0, "lane/ties.target", 0, (uint64_t)pop_get(sims[0], ties_source, 0), "does not join"},
        {0, "halves/ties", 0, 0x7FFFFFFF, "do not agree with its edges"},
        {0, "halves/ties", 0, 0, "do not agree with its edges"},
        {0, "rows/ties", 0, 5000, "do not agree with its edges"},
        {0, "graph/ties", 1, 1, "does not agree with the network"},
        {0, "order/person", 0, dead, "does not list each slot once"},
        {0, "order/person", 0, POP_NONE, "does not list each slot once"},
        {0, "ids/person", alive, pop_id(sims[0], person, other), "an id that is repeated"},
        {0, "ids/person", alive, 9999, "never given out"},
        {0, "keys/person", DROP, 0, "missing"},
        {0, "order/person", DROP, 0, "person has no possible size"},
        {0, "lane/person.state", alive, 2, "person.state cannot hold 2"},
        {0, "lane/land.water", 34, 0x7FC00000, "land.water cannot hold nan"},
        {0, "lane/person.cell", alive, 35, "a row that land never had"},
        {0, "lane/person.idol", alive, 9999, "a row that person never had"},
        {0, "lane/fish.count", 0, (uint64_t)-1, "a cohort of -1"},
        {0, "lane/fish.count", 1, INT64_MAX, "cannot have a cohort"},
        {0, "lane/queue.when", DROP, 0, "missing"},
        {0, "held/table/person", POP_SAVED_ROWS, (uint64_t)1 << 40, "no possible size"},
        {0, "held/table/person", POP_SAVED_ROWS, pop_slots(sims[0], person) + 1, "wrong size"},
        {0, "held/table/land", POP_SAVED_ROWS, 36, "no possible size"},
        {0, "record/person.first/1/values", DROP, 0, "no possible values"},
        {0, "applied", DROP, 0, "missing"},
        {0, "text/agenda", DROP, 0, "missing"},
        {0, "text/streams", DROP, 0, "what has been drawn"},
        {GIVEN, "held/sources", 0, 8, "given data"},
        {GIVEN, "held/mutual", 0, 2, "given data"},
        {GIVEN, "held/roster/person", 0, 9, "given data"},
        {GIVEN, "held/map", 0, 70, "given data"},
        {GIVEN, "held/backward/ties.weight", 0, 0x7FC00000, "values that it can hold"},
        {TIMED, "held/timeline/edges", 0, 8, "given data"},
        {TIMED, "held/timeline/ticks", 0, 8, "given data"},
    };
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        pop_checkpoint *sound = sim_save(sims[cases[i].kind]);
        pop_checkpoint *forged = forge(sound, cases[i].name, cases[i].index, cases[i].value);
        expect_refusal(model, forged, (pop_options){0}, cases[i].words);
        pop_checkpoint_free(forged);
        pop_checkpoint_free(sound);
    }
    pop__write(sims[0], person_cell, alive, 35);
    assert_int_equal(pop_sim_save(sims[0], "never.pop", &error), POP_EMODEL);
    expect_contains(error.message, "cannot be saved: person.cell");
    for (size_t i = 0; i < LENGTH_OF(sims); i++)
        pop_sim_free(sims[i]);
}

/* These files are never made again: each must open in every later release. */
TEST(files_of_format_1_open_whole) {
    static const uint64_t hashes[] = {0x41ac375826603f97, 0xb501e6b265a2cc48, 0xc719209f93476f38};
    for (keepsake_kind kind = 0; kind < KEEPSAKE_KINDS; kind++) {
        char path[4096];
        snprintf(path, sizeof path, POP_SOURCE_DIR "/tests/fixtures/keepsake-v1-%c.pop",
                 'a' + kind);
        pop_sim *fresh = keepsake_at(kind, KEEPSAKE_TICK);
        pop_checkpoint *checkpoint;
        expect_ok(pop_checkpoint_read(path, &checkpoint, &error), &error);
        assert_int_equal(pop_checkpoint_describe(checkpoint)->version, 1);
        pop_sim *resumed = resume(model, checkpoint, (pop_options){0});
        assert_int_equal(sim_hash(resumed), hashes[kind]);
        expect_one_future(fresh, resumed);
        pop_sim_free(fresh);
        pop_sim_free(resumed);
        pop_checkpoint_free(checkpoint);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_resumes_from_any_tick_with_its_draws_schedule_and_data),
        cmocka_unit_test(every_model_resumes_bit_for_bit),
        cmocka_unit_test(a_seed_or_a_setting_changes_only_the_future),
        cmocka_unit_test(other_data_and_reload_parameters_are_refused),
        cmocka_unit_test(lanes_are_matched_by_name_and_type),
        cmocka_unit_test(every_cut_and_every_flipped_byte_is_refused),
        cmocka_unit_test(impossible_contents_are_refused),
        cmocka_unit_test(files_of_format_1_open_whole)};
    if (pop_model_from_def(&pop_model_export, POP_ISA_BEST, &model, &error))
        return fprintf(stderr, "%s\n", error.message), 1;
    int failures = cmocka_run_group_tests(tests, sample_folder_enter, sample_folder_leave);
    pop_model_close(model);
    return failures;
}
