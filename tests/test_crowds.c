/* The primitives on crowds and doses: exact results against plain loops, and laws against
 * enumeration. Each law is also shown to reject a slightly unfair rule. */
#include "support/dice.h"
#include "support/laws.h"
#include "support/sims.h"

#include <populace/export.h>
#include <populace/model.h>
#include <populace/view.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

POP_MODEL(fair, "Fair", "Agents that meet.", GRID(3, 3), AGENTS(cat, 5),
          SIZE(mouse, mice, "Mice", 4), SIZE(house, houses, "Houses", 4));
POP_GRID(floor_plan, POP_TORUS, PLAIN(u32, tally), PLAIN(u8, lit));
POP_POPULATION(house, PLAIN(u8, sick), PLAIN(f32, load), PLAIN(f32, dose), PLAIN(u32, source),
               PLAIN(f32, x), PLAIN(f32, y));
POP_GRAPH(roads, house, PLAIN(f32, weight));
POP_POPULATION(cat, PLACE(floor_plan, cell), PLAIN(u8, keen), PLAIN(u8, won), PLAIN(u32, other));
POP_POPULATION(mouse, PLACE(floor_plan, cell), PLAIN(u8, keen), PLAIN(u32, other));
POP_POPULATION(guest, PLACE(house, at), PLAIN(u8, sick), PLAIN(u32, contacts));

POP_KERNEL(travel, guest, DRAWS(road)) {
    me.at = pop_random_out_neighbor(roads, draw.road, me.at);
}

POP_KERNEL(catch_it, house, DRAWS(infect), WHERE(!me.sick)) {
    me.sick = pop_exposed(draw.infect, 0.3f, me.dose);
}

POP_STEP {
    pop_run(sim, travel);
    pop_run(sim, catch_it);
}

static pop_sim *open_fair(const char *settings) {
    return sim_open(&pop_model_export, (pop_options){0}, settings);
}

static pop_stream *luck(pop_sim *sim) {
    return pop_stream_named(sim, "luck");
}

static uint32_t get(pop_sim *sim, pop_lane lane, uint32_t row) {
    return (uint32_t)pop_get(sim, lane, row);
}

static void set_rows(pop_sim *sim, pop_lane lane, const char *digits) {
    for (uint32_t row = 0; digits[row]; row++)
        pop_set(sim, lane, row, digits[row] - '0');
}

/* ---- Laws ---- */

enum { MOST_OUTCOMES = 256, TRIALS = 20000 };

/* One run of a primitive, told as a number. */
typedef uint32_t trial(pop_sim *sim);

/* The unfair rule gives the first possible outcome 6% of the time, and is otherwise right. */
static void expect_only_law(const char *what, pop_sim *sim, trial *run, const double *chances,
                            size_t outcomes) {
    uint64_t counts[MOST_OUTCOMES] = {0}, unfair[MOST_OUTCOMES] = {0};
    uint32_t favourite = 0;
    while (chances[favourite] == 0)
        favourite++;
    dice rolls = {1};
    for (uint32_t i = 0; i < TRIALS; i++) {
        uint32_t outcome = run(sim);
        assert_in_range(outcome, 0, outcomes - 1);
        counts[outcome]++;
        unfair[dice_chance(&rolls, 0.06) ? favourite : outcome]++;
    }
    expect_running(sim);
    expect_law(what, counts, chances, outcomes);
    assert_true(law_misfit(unfair, chances, outcomes) > 4.75);
    sim_close(sim);
}

static uint32_t marked_winners(pop_sim *sim) {
    pop_mark_winners(sim, pop_all_at(cat_cell), cat_won, luck(sim));
    uint32_t outcome = 0;
    for (uint32_t slot = 0; slot < 5; slot++)
        outcome |= get(sim, cat_won, slot) << slot;
    return outcome;
}

static uint32_t picked_winners(pop_sim *sim) {
    pop_pick_winners(sim, pop_all_at(cat_cell), floor_plan_tally, luck(sim));
    return 1u << get(sim, floor_plan_tally, 2) | 1u << get(sim, floor_plan_tally, 7);
}

TEST(winners_are_uniform_and_independent_between_places) {
    double chances[32] = {0};
    for (uint32_t a = 0; a < 5; a += 2)
        for (uint32_t b = 1; b < 5; b += 2)
            chances[1 << a | 1 << b] = 1.0 / 6;
    for (uint32_t form = 0; form < 2; form++) {
        pop_sim *sim = open_fair("");
        set_rows(sim, cat_cell, "27272");
        expect_only_law("winners", sim, form ? marked_winners : picked_winners, chances, 32);
    }
}

static uint32_t catches(pop_sim *sim) {
    pop_claim(sim, pop_all_at(cat_cell), pop_all_at(mouse_cell), cat_other, mouse_other, luck(sim));
    return 5 * (get(sim, cat_other, 0) * 3 + get(sim, cat_other, 1)) + get(sim, mouse_other, 3);
}

/* Two cats have three mice, and three cats have one. */
TEST(every_pairing_of_a_claim_is_as_likely) {
    double chances[45] = {0};
    for (uint32_t first = 0; first < 3; first++)
        for (uint32_t second = 0; second < 3; second++)
            for (uint32_t lucky = 2; lucky < 5 && first != second; lucky++)
                chances[5 * (first * 3 + second) + lucky] = 1.0 / 18;
    pop_sim *sim = open_fair("");
    set_rows(sim, cat_cell, "11444");
    set_rows(sim, mouse_cell, "1114");
    expect_only_law("claims", sim, catches, chances, 45);
}

static uint32_t mates(pop_sim *sim) {
    pop_pick_mates(sim, pop_those_at(cat_cell, cat_keen, 1), pop_all_at(cat_cell), cat_other,
                   luck(sim));
    return 5 * get(sim, cat_other, 1) + get(sim, cat_other, 2);
}

static uint32_t occupant(pop_sim *sim) {
    return pop_pick_occupant(pop_sort_by_place(sim, pop_those_at(cat_cell, cat_keen, 1)), 0,
                             luck(sim));
}

TEST(a_random_member_is_uniform_and_never_the_asker) {
    const double third = 1.0 / 3, members[5] = {third, 0, third, third, 0};
    double pairs[25] = {0};
    for (size_t slot = 0; slot < 5; slot++)
        pairs[5 * slot] = pairs[5 * slot + 3] = members[slot] / 2;
    for (uint32_t form = 0; form < 2; form++) {
        pop_sim *sim = open_fair("");
        set_rows(sim, cat_keen, "10110");
        expect_only_law("members", sim, form ? mates : occupant, form ? pairs : members,
                        form ? 25 : 5);
    }
}

/* House 0 is well, and has roads of weight 0.5, 2 and 1 to the others, of which 1 and 2 are sick.
 */
static pop_sim *open_village(void) {
    static const float weights[] = {0.5f, 2, 1};
    pop_sim *sim = open_fair("");
    for (uint32_t other = 1; other < 4; other++) {
        pop_set_real(sim, roads_weight, pop_graph_add_edge(sim, roads, other, 0),
                     weights[other - 1]);
        pop_set_real(sim, house_load, other, (float)other);
    }
    pop_spawn(sim, guest);
    return sim;
}

static uint32_t infector(pop_sim *sim) {
    pop_doses doses = pop_weighted_by(pop_from_those(roads, house_sick, 1), roads_weight);
    set_rows(sim, house_sick, "0110");
    pop_sum_neighbors(sim, doses, house_dose);
    pop_pick_sources(sim, doses, house_sick, 0, house_source, luck(sim));
    sim_step(sim, 1);
    assert_int_equal(get(sim, house_source, 3), POP_NONE);
    return get(sim, house_sick, 0) ? get(sim, house_source, 0) : 0;
}

static uint32_t source_by_load(pop_sim *sim) {
    pop_pick_sources(sim, pop_from_amounts(roads, house_load), house_sick, 0, house_source,
                     luck(sim));
    return get(sim, house_source, 0);
}

static uint32_t destination(pop_sim *sim) {
    pop_set(sim, guest_at, 0, 0);
    sim_step(sim, 1);
    return get(sim, guest_at, 0);
}

TEST(exposure_follows_the_sum_of_weights_and_blames_in_proportion) {
    double escape = pow(0.7, 2.5);
    expect_only_law("infectors", open_village(), infector,
                    (const double[]){escape, (1 - escape) * 0.2, (1 - escape) * 0.8, 0}, 4);
    expect_only_law("sources", open_village(), source_by_load,
                    (const double[]){0, 1.0 / 6, 2.0 / 6, 0.5}, 4);
}

TEST(a_move_on_a_graph_takes_a_uniform_edge_or_stays) {
    expect_only_law("moves", open_village(), destination,
                    (const double[]){0, 1.0 / 3, 1.0 / 3, 1.0 / 3}, 4);
    pop_sim *sim = open_village();
    pop_graph_set_directed(sim, roads, true);
    assert_int_equal(destination(sim), 0);
    pop_set(sim, guest_at, 0, POP_NONE);
    pop_graph_set_directed(sim, roads, false);
    pop_run(sim, travel);
    assert_int_equal(pop_get(sim, guest_at, 0), POP_NONE);
    sim_close(sim);
}

/* ---- Exact results ---- */

enum { CATS = 2500, MICE = 3500 };

typedef struct {
    pop_sim *sim;
    uint32_t cells, cats[1 << 17], mice[1 << 17]; /* the keen cats and all mice, where it is lit */
} census;

static void stir(pop_sim *sim, pop_population who, pop_lane cell, pop_lane keen, uint32_t cells,
                 dice *rolls) {
    for (uint32_t slot = 0; slot < pop_slots(sim, who); slot++) {
        if (!pop_alive(sim, who, slot))
            continue;
        uint32_t range = dice_chance(rolls, 0.3) && cells > 50 ? 50 : cells;
        pop_set(sim, cell, slot, dice_chance(rolls, 0.02) ? POP_NONE : dice_below(rolls, range));
        pop_set(sim, keen, slot, dice_chance(rolls, 0.6));
        if (dice_chance(rolls, slot < 1024 ? 0.7 : 0.05))
            pop_retire(sim, who, slot);
    }
}

/* The cell at which a slot counts, or POP_NONE. */
static uint32_t counted_at(pop_sim *sim, bool is_cat, uint32_t slot) {
    if (!pop_alive(sim, is_cat ? cat : mouse, slot) || (is_cat && !get(sim, cat_keen, slot)))
        return POP_NONE;
    uint32_t cell = get(sim, is_cat ? cat_cell : mouse_cell, slot);
    return cell != POP_NONE && get(sim, floor_plan_lit, cell) ? cell : POP_NONE;
}

static void check_counts(const census *known, pop_crowd cats) {
    pop_sim *sim = known->sim;
    pop_count_per_place(sim, cats, floor_plan_tally);
    const pop_occupancy *sorted = pop_sort_by_place(sim, cats);
    uint32_t empty = 0;
    for (uint32_t cell = 0; cell < known->cells; cell++) {
        pop_occupants here = pop_occupants_at(sorted, cell);
        assert_true(get(sim, floor_plan_tally, cell) == known->cats[cell] &&
                    here.count == known->cats[cell]);
        for (uint32_t i = 0; i < here.count; i++)
            assert_true(counted_at(sim, true, here.slots[i]) == cell &&
                        (!i || here.slots[i - 1] < here.slots[i]));
        empty += !here.count;
    }
    assert_int_equal(pop_count(sim, floor_plan_tally, 0), empty);
    pop_count_mates(sim, cats, cat_cell, cat_other);
    pop_pick_mates(sim, cats, pop_all_at(mouse_cell), mouse_other, luck(sim));
    for (uint32_t slot = 0; slot < CATS; slot++) {
        uint32_t cell = pop_alive(sim, cat, slot) ? get(sim, cat_cell, slot) : POP_NONE;
        if (cell != POP_NONE)
            assert_int_equal(get(sim, cat_other, slot),
                             known->cats[cell] - (counted_at(sim, true, slot) == cell));
    }
    for (uint32_t slot = 0; slot < MICE; slot++) {
        if (!pop_alive(sim, mouse, slot))
            continue;
        uint32_t cell = get(sim, mouse_cell, slot), mate = get(sim, mouse_other, slot);
        assert_int_equal(mate != POP_NONE, cell != POP_NONE && known->cats[cell]);
        assert_true(mate == POP_NONE || counted_at(sim, true, mate) == cell);
    }
}

static void check_winners(const census *known, pop_crowd cats) {
    pop_sim *sim = known->sim, *twin = sim_copy(sim);
    pop_pick_winners(sim, cats, floor_plan_tally, luck(sim));
    pop_mark_winners(twin, cats, cat_won, luck(twin));
    uint32_t winners = 0;
    for (uint32_t cell = 0; cell < known->cells; cell++) {
        uint32_t slot = get(sim, floor_plan_tally, cell);
        assert_true(known->cats[cell]
                        ? counted_at(sim, true, slot) == cell && get(twin, cat_won, slot)
                        : slot == POP_NONE);
        winners += slot != POP_NONE;
    }
    assert_int_equal(pop_count(twin, cat_won, 1), winners);
    pop_sim_free(twin);
}

static void check_claims(const census *known, pop_crowd cats) {
    pop_sim *sim = known->sim;
    pop_claim(sim, cats, pop_all_at(mouse_cell), cat_other, mouse_other, luck(sim));
    uint32_t pairs = 0;
    for (uint32_t cell = 0; cell < known->cells; cell++)
        pairs += known->cats[cell] < known->mice[cell] ? known->cats[cell] : known->mice[cell];
    assert_int_equal(pop_count(sim, cat_other, POP_NONE), pop_size(sim, cat) - pairs);
    assert_int_equal(pop_count(sim, mouse_other, POP_NONE), pop_size(sim, mouse) - pairs);
    for (uint32_t slot = 0; slot < CATS; slot++) {
        uint32_t prey = pop_alive(sim, cat, slot) ? get(sim, cat_other, slot) : POP_NONE;
        assert_true(prey == POP_NONE ||
                    (get(sim, mouse_other, prey) == slot &&
                     get(sim, mouse_cell, prey) == counted_at(sim, true, slot)));
    }
}

static uint64_t check_all(pop_isa isa, pop_options options, const char *settings) {
    census *known = malloc(sizeof *known);
    pop_sim *sim = sim_build(model_from(&pop_model_export, isa), options, settings);
    pop_crowd cats = pop_standing_on(pop_those_at(cat_cell, cat_keen, 1), floor_plan_lit, 1);
    dice rolls = {7};
    uint64_t hash = 0;
    pop_fill(sim, floor_plan_lit, 1);
    for (uint32_t round = 0; round < 4; round++) {
        memset(known, 0, sizeof *known);
        known->sim = sim;
        known->cells = (uint32_t)(pop_grid_width(sim) * pop_grid_height(sim));
        stir(sim, cat, cat_cell, cat_keen, known->cells, &rolls);
        stir(sim, mouse, mouse_cell, mouse_keen, known->cells, &rolls);
        pop_set(sim, floor_plan_lit, dice_below(&rolls, 6), 0);
        pop_set(sim, floor_plan_tally, dice_below(&rolls, known->cells), 77);
        for (uint32_t slot = 0; slot < CATS + MICE; slot++) {
            uint32_t cell = counted_at(sim, slot < CATS, slot < CATS ? slot : slot - CATS);
            if (cell != POP_NONE)
                (slot < CATS ? known->cats : known->mice)[cell]++;
        }
        if (round != 3)
            check_counts(known, cats);
        if (round >= 2)
            check_winners(known, cats);
        check_claims(known, cats);
        hash = 3 * hash + sim_hash(sim);
    }
    sim_close(sim);
    free(known);
    return hash;
}

TEST(crowded_and_sparse_places_match_plain_loops_on_any_threads) {
    static const char *const sizes[] = {"num_agents=2500 mice=3500 grid_width=3 grid_height=2",
                                        "num_agents=2500 mice=3500 grid_width=41 grid_height=37",
                                        "num_agents=2500 mice=3500 grid_width=300 grid_height=301"};
    for (size_t i = 0; i < LENGTH_OF(sizes); i++) {
        uint64_t hash = check_all(POP_ISA_BASELINE, (pop_options){.plain = true}, sizes[i]);
        assert_int_equal(check_all(pop_isa_best(), (pop_options){.threads = 1}, sizes[i]), hash);
        assert_int_equal(check_all(pop_isa_best(), (pop_options){.threads = 3}, sizes[i]), hash);
    }
}

static uint64_t claim_in_a_large_world(pop_options options) {
    pop_sim *sim = sim_open(&pop_model_export, options,
                            "num_agents=280000 mice=200000 grid_width=801 grid_height=703");
    dice rolls = {3};
    /* One in 500 joins a throng in the last cell. */
    for (uint32_t slot = 0, cells = 801 * 703; slot < 280000; slot++) {
        pop_set(sim, cat_cell, slot, slot % 500 ? dice_below(&rolls, cells) : cells - 1);
        if (slot < 200000)
            pop_set(sim, mouse_cell, slot, slot % 500 ? dice_below(&rolls, cells) : cells - 1);
    }
    pop_retire(sim, cat, 7);
    for (int round = 0; round < 2; round++)
        pop_claim(sim, pop_all_at(cat_cell), pop_all_at(mouse_cell), cat_other, mouse_other,
                  luck(sim));
    assert_in_range(pop_count(sim, mouse_other, POP_NONE), 120000, 140000);
    uint64_t hash = sim_hash(sim);
    sim_close(sim);
    return hash;
}

TEST(claims_dealt_into_piles_match_the_plain_way) {
    uint64_t hash = claim_in_a_large_world((pop_options){.plain = true});
    assert_int_equal(claim_in_a_large_world((pop_options){.threads = 1}), hash);
    assert_int_equal(claim_in_a_large_world((pop_options){.threads = 3}), hash);
}

TEST(sums_match_a_loop_over_the_edges) {
    enum { HOUSES = 1500 };
    pop_sim *sim = sim_open(&pop_model_export, (pop_options){.threads = 3}, "houses=1500");
    dice rolls = {3};
    pop_graph_random(sim, roads, 5000);
    for (uint32_t node = 0; node < HOUSES; node++)
        pop_set(sim, house_sick, node, dice_below(&rolls, 4));
    for (uint32_t edge = 0; edge < 5000; edge++)
        pop_set_real(sim, roads_weight, edge, (float)dice_below(&rolls, 16) / 4);
    for (uint32_t directed = 0; directed < 2; directed++) {
        float sums[HOUSES] = {0};
        pop_graph_set_directed(sim, roads, directed);
        for (uint32_t edge = 0; edge < 5000; edge++) {
            uint32_t from = get(sim, roads_source, edge), to = get(sim, roads_target, edge);
            sums[to] += (float)get(sim, house_sick, from) * pop_get_real(sim, roads_weight, edge);
            if (!directed)
                sums[from] +=
                    (float)get(sim, house_sick, to) * pop_get_real(sim, roads_weight, edge);
        }
        pop_sum_neighbors(sim, pop_weighted_by(pop_from_amounts(roads, house_sick), roads_weight),
                          house_dose);
        for (uint32_t node = 0; node < HOUSES; node++)
            assert_true(pop_get_real(sim, house_dose, node) == sums[node]);
    }
    sim_close(sim);
}

TEST(a_household_of_any_size_is_counted_exactly) {
    pop_sim *sim = open_fair("");
    for (uint32_t i = 0; i < 70002; i++)
        pop_spawn(sim, guest);
    pop_fill(sim, guest_sick, 1);
    set_rows(sim, guest_sick, "0");
    set_rows(sim, guest_at, "03");
    pop_count_mates(sim, pop_those_at(guest_at, guest_sick, 1), guest_at, guest_contacts);
    assert_int_equal(get(sim, guest_contacts, 0), 70000);
    assert_int_equal(get(sim, guest_contacts, 1), 0);
    assert_int_equal(get(sim, guest_contacts, 2), 69999);
    sim_close(sim);
}

TEST(a_bystander_changes_no_other_places_winner) {
    pop_sim *sim = open_fair(""), *other = open_fair("");
    set_rows(sim, cat_cell, "02222");
    set_rows(other, cat_cell, "02222");
    pop_retire(other, cat, 0);
    for (uint32_t i = 0; i < 50; i++) {
        pop_pick_winners(sim, pop_all_at(cat_cell), floor_plan_tally, luck(sim));
        pop_pick_winners(other, pop_all_at(cat_cell), floor_plan_tally, luck(other));
        assert_int_equal(get(sim, floor_plan_tally, 2), get(other, floor_plan_tally, 2));
    }
    sim_close(sim);
    sim_close(other);
}

TEST(misuse_is_explained) {
    pop_sim *sim = open_fair("");
    pop_count_per_place(sim, pop_all_at(cat_other), floor_plan_tally);
    expect_broken(sim, "declare it as PLACE");
    pop_count_per_place(sim, pop_all_at(cat_cell), floor_plan_lit);
    expect_broken(sim, "u32 lane of floor_plan");
    pop_count_mates(sim, pop_all_at(cat_cell), guest_at, guest_contacts);
    expect_broken(sim, "hold different places");
    pop_mark_winners(sim, pop_those_at(cat_cell, mouse_keen, 1), cat_won, luck(sim));
    expect_broken(sim, "lanes of one table");
    pop_mark_winners(sim, pop_those_at(cat_cell, cat_won, 1), cat_won, luck(sim));
    expect_broken(sim, "needs another lane");
    pop_mark_winners(sim, pop_standing_on(pop_all_at(cat_cell), house_sick, 1), cat_won, luck(sim));
    expect_broken(sim, "no lane of the places");
    pop_claim(sim, pop_all_at(cat_cell), pop_all_at(cat_cell), cat_won, cat_won, luck(sim));
    expect_broken(sim, "another for the taken");
    pop__write(sim, cat_cell, 3, 9);
    assert_int_equal(pop_occupants_at(pop_sort_by_place(sim, pop_all_at(cat_cell)), 0).count, 0);
    expect_broken(sim, "cat_cell of slot 3 is no row of floor_plan");
    pop_sum_neighbors(sim, pop_from_amounts(roads, house_load), house_source);
    expect_broken(sim, "must be f32");
    pop_graph_add_edge(sim, roads, 0, 1);
    pop_fill(sim, house_load, -1);
    source_by_load(sim);
    expect_broken(sim, "not negative");
    sim_close(sim);
}

TEST(placed_agents_are_drawn_and_exported_where_they_stand) {
    pop_sim *sim = open_village();
    pop_set_real(sim, house_x, 2, 700);
    pop_set_real(sim, house_y, 2, 1.5f);
    pop_set(sim, guest_at, 0, 2);
    pop_set(sim, guest_at, pop_spawn(sim, guest), POP_NONE);
    set_rows(sim, cat_cell, "7");
    pop_error error;
    pop_snapshot *snapshot;
    expect_ok(pop_snapshot_create(sim, &snapshot, &error), &error);
    expect_ok(pop_snapshot_refresh(snapshot, NULL, &error), &error);
    const pop_agent_layer *guests = &snapshot->agent_layers[3];
    assert_true(fabsf(guests->x[0] - 700) < 0.05f * snapshot->width &&
                fabsf(guests->y[0] - 1.5f) < 0.05f * snapshot->height);
    assert_true(isnan(guests->x[1]));
    pop_snapshot_free(snapshot);
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    expect_ok(pop_agents_write(file, sim, &error), &error);
    fclose(file);
    expect_contains(text, ",y,cell,cell.x,cell.y,keen,won,other,at,at.x,at.y,contacts\n");
    expect_contains(text, "\ncat,0,,,,,,,7,1,2,0,0,0,,,,\n");
    expect_contains(text, ",2,700,1.5,0\n");
    expect_contains(text, "\nguest,1,0,,,,,,,,,,,,,,,0\n");
    free(text);
    sim_close(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(winners_are_uniform_and_independent_between_places),
        cmocka_unit_test(every_pairing_of_a_claim_is_as_likely),
        cmocka_unit_test(a_random_member_is_uniform_and_never_the_asker),
        cmocka_unit_test(exposure_follows_the_sum_of_weights_and_blames_in_proportion),
        cmocka_unit_test(a_move_on_a_graph_takes_a_uniform_edge_or_stays),
        cmocka_unit_test(crowded_and_sparse_places_match_plain_loops_on_any_threads),
        cmocka_unit_test(claims_dealt_into_piles_match_the_plain_way),
        cmocka_unit_test(sums_match_a_loop_over_the_edges),
        cmocka_unit_test(a_household_of_any_size_is_counted_exactly),
        cmocka_unit_test(a_bystander_changes_no_other_places_winner),
        cmocka_unit_test(misuse_is_explained),
        cmocka_unit_test(placed_agents_are_drawn_and_exported_where_they_stand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
