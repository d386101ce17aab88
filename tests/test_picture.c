#include "support/dots.h"
#include "support/sample_files.h"
#include "support/sims.h"

#include "io/draw/picture_scene.h"

#include <populace/film.h>

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <unistd.h>

enum { WIDTH = 600, HEIGHT = 400 };
static const pop_picture_options bare = {WIDTH, HEIGHT, false};

typedef struct {
    uint8_t bytes[HEIGHT][WIDTH][3];
} picture;

static picture *read_back(const char *path) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, path));
    assert_int_equal(image.width, WIDTH);
    assert_int_equal(image.height, HEIGHT);
    image.format = PNG_FORMAT_RGB;
    picture *read = malloc(sizeof *read);
    assert_true(png_image_finish_read(&image, NULL, read, 0, NULL));
    return read;
}

static picture *draw(const pop_snapshot *snapshot, pop_picture_options options) {
    pop_error error;
    expect_ok(pop_snapshot_write_picture(snapshot, "out.png", &options, &error), &error);
    return read_back("out.png");
}

static uint32_t color_at(const picture *shown, float x, float y) {
    const uint8_t *pixel = shown->bytes[(int)y][(int)x];
    return (uint32_t)pixel[0] << 24 | pixel[1] << 16 | pixel[2] << 8 | 0xFF;
}

static uint32_t count_color(const picture *shown, uint32_t rgba) {
    uint32_t count = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            count += color_at(shown, (float)x, (float)y) == rgba;
    return count;
}

TEST(nodes_have_their_states_colours) {
    dots world;
    dots_open_shipped(&world, "team_assembly", NULL, 1, POP_ISA_BEST);
    assert_int_equal(pop_sim_step(world.sim, 300, NULL), POP_OK);
    assert_int_equal(pop_sim_write_picture(world.sim, "teams.png", &bare, NULL), POP_OK);
    picture *shown = read_back("teams.png");
    const pop_agent_layer *people = dots_look(&world);
    pop_camera camera = pop_camera_frame(world.snapshot, WIDTH, HEIGHT, &(pop_framing){0});
    for (uint32_t slot = 0; slot < people->slots; slot++) {
        pop_spot at = pop_camera_project(&camera, people, slot);
        if (!isnan(at.x))
            assert_int_equal(color_at(shown, at.x, at.y),
                             people->palette.swatches[people->colors[slot]].rgba);
    }
    free(shown);
    dots_close(&world);
}

TEST(hand_made_snapshot_is_drawn_upright) {
    const pop_swatch swatches[] = {
        {"red", 0xFF0000FF}, {"green", 0x00FF00FF}, {"blue", 0x0000FFFF}, {"clear", 0xFFFFFF00}};
    const pop_palette palette = {"lane", swatches, 4, .numeric = false};
    pop_agent_layer agents = {.slots = 5,
                              .living = 4,
                              .x = (float[]){0, 100, 100, NAN, INFINITY},
                              .y = (float[]){0, 0, 100, NAN, 5},
                              .colors = (uint8_t[]){0, 0, 1, 0, 0},
                              .palette = palette};
    pop_edge_layer edges = {.count = 3,
                            .sources = (uint32_t[]){0, 1, 0},
                            .targets = (uint32_t[]){2, 2, 4},
                            .colors = (uint8_t[]){2, 3, 2},
                            .palette = palette};
    pop_snapshot snapshot = {.width = 100,
                             .height = 100,
                             .agent_layer_count = 1,
                             .edge_layer_count = 1,
                             .agent_layers = &agents,
                             .edge_layers = &edges};
    /* The square of the nodes is centred, 14 pixels clear of the top and the bottom. */
    picture *shown = draw(&snapshot, bare);
    assert_int_equal(color_at(shown, 114, 386), 0xFF0000FF);
    assert_int_equal(color_at(shown, 486, 14), 0x00FF00FF);
    assert_int_equal(color_at(shown, 114, 14), POP_PICTURE_BACKGROUND);
    assert_int_equal(color_at(shown, 486, 200), POP_PICTURE_BACKGROUND);
    const uint8_t *on_edge = shown->bytes[199][300], *beside = shown->bytes[200][300];
    assert_true(on_edge[2] > 150 && on_edge[0] < 20 && beside[2] < on_edge[2]);
    assert_int_equal(count_color(shown, 0x0000FFFF), 0);

    edges.directed = true;
    picture *arrowed = draw(&snapshot, bare);
    assert_int_equal(color_at(arrowed, 480, 19), 0x0000FFFF);
    assert_memory_equal(arrowed->bytes[100], shown->bytes[100], 300 * sizeof shown->bytes[0]);
    free(arrowed);
    free(shown);
}

TEST(legend_shows_a_state_that_no_node_has) {
    dots world;
    dots_open_shipped(&world, "virus_network", (pop_setting[]){{"num_agents", "20"}, {0}}, 1,
                      POP_ISA_BEST);
    dots_look(&world);
    picture *with = draw(world.snapshot, (pop_picture_options){WIDTH, HEIGHT, true});
    picture *without = draw(world.snapshot, bare);
    uint32_t resistant = world.snapshot->agent_layers->palette.swatches[2].rgba;
    assert_true(count_color(with, resistant) > count_color(without, resistant) + 15);
    free(with);
    free(without);
    dots_close(&world);
}

TEST(one_seed_gives_one_picture_of_a_real_network) {
    pop_error error;
    pop_network *network;
    pop_model *model;
    expect_ok(pop_network_read(sample_public_file("asoiaf-all-edges.csv"), NULL, &network, &error),
              &error);
    expect_ok(pop_model_open("virus_network", NULL, &model, &error), &error);
    picture *shown[2];
    for (uint32_t i = 0; i < 2; i++) {
        pop_options options = pop_options_default();
        options.network = network;
        options.threads = 1 + i;
        pop_sim *sim;
        expect_ok(pop_sim_create(model, &options, &sim, &error), &error);
        expect_ok(pop_sim_write_picture(sim, "real.png", &bare, &error), &error);
        shown[i] = read_back("real.png");
        pop_sim_free(sim);
    }
    assert_true(count_color(shown[0], 0x007AF5FF) > 500);
    assert_memory_equal(shown[0], shown[1], sizeof(picture));
    free(shown[0]);
    free(shown[1]);
    pop_model_close(model);
    pop_network_free(network);
}

TEST(no_agents_or_one_still_make_a_picture) {
    for (uint32_t count = 0; count < 2; count++) {
        dots world;
        dots_open(&world, dots_plain_places, 2, count);
        dots_look(&world);
        picture *shown = draw(world.snapshot, bare);
        assert_int_equal(count_color(shown, POP_PICTURE_BACKGROUND) < WIDTH * HEIGHT, count);
        free(shown);
        dots_close(&world);
    }
}

TEST(bad_sizes_and_paths_are_refused_and_leave_nothing) {
    dots world;
    pop_error error;
    dots_open(&world, dots_view_places, 2, 10);
    pop_picture_options flat = {800, 0, true};
    assert_int_equal(pop_sim_write_picture(world.sim, "no.png", &flat, &error), POP_EINPUT);
    expect_contains(error.message, "from 16 to 16384");
    assert_int_equal(pop_sim_write_picture(world.sim, "absent/no.png", NULL, &error), POP_EINPUT);
    expect_contains(error.message, "absent/no.png");
    expect_ok(pop_picture_check("no.png", NULL, &error), &error);
    assert_int_not_equal(access("no.png", F_OK), 0);
    assert_int_equal(pop_sim_write_picture(world.sim, "/dev/full", &bare, &error), POP_EIO);
    dots_close(&world);
}

static bool inks(const char *text, uint32_t x, uint32_t y) {
    pop_canvas canvas;
    assert_int_equal(pop_canvas_init(&canvas, 100, 110, 0x000000FF, NULL), POP_OK);
    pop_canvas_text(&canvas, (pop_spot){10, 100}, 90, text, 0xFFFFFFFF);
    bool inked = *pop_canvas_pixel(&canvas, x, y) == 0xFFFFFF;
    pop_canvas_free(&canvas);
    return inked;
}

TEST(numbers_keep_their_points_and_signs) {
    assert_true(inks(".", 40, 99) && !inks(".", 40, 60));
    assert_true(inks("-", 25, 60) && !inks("-", 40, 45) && !inks("-", 40, 99));
    assert_true(inks("+", 25, 60) && inks("+", 40, 45) && !inks("+", 40, 99));
}

/* The first frame, and one after `ticks` more. */
static void shoot(const char *model, const char *settings, uint64_t ticks, picture **frames) {
    pop_sim *sim = sim_build(model_shipped(model, POP_ISA_BEST), (pop_options){0}, settings);
    pop_film *film;
    pop_error error;
    expect_ok(pop_film_create(sim, ".", &(pop_film_options){.picture = bare}, &film, &error),
              &error);
    for (int frame = 0; frame < 2; frame++) {
        expect_ok(pop_film_add_frame(film, &error), &error);
        frames[frame] = read_back(frame ? "frame-000001.png" : "frame-000000.png");
        sim_step(sim, ticks);
    }
    pop_film_free(film);
    sim_close(sim);
}

TEST(a_film_stands_still_while_nothing_happens) {
    picture *frames[2];
    shoot("virus_network", "num_agents=200 virus_spread_chance=0 recovery_chance=0", 3, frames);
    assert_memory_equal(frames[0], frames[1], sizeof(picture));
    free(frames[0]);
    free(frames[1]);
}

TEST(cohorts_are_bars_on_one_scale) {
    const uint32_t adult = 0x007AF5FF;
    picture *frames[2];
    shoot("insect_cohorts", "initial_adults=100000 lay_prob=0 adult_survival=0.25", 1, frames);
    assert_true(count_color(frames[0], adult) > WIDTH * HEIGHT / 20);
    assert_float_equal((double)count_color(frames[1], adult) / count_color(frames[0], adult), 0.25,
                       0.01);
    free(frames[0]);
    free(frames[1]);
}

TEST(held_colours_widen_seldom_and_never_narrow) {
    pop_sim *sim = sim_build(model_shipped("sugarscape", POP_ISA_BEST), (pop_options){0}, "");
    pop_snapshot *snapshot;
    assert_int_equal(pop_snapshot_create(sim, &snapshot, NULL), POP_OK);
    pop_snapshot_hold_colors(snapshot, 0, 0);
    assert_int_equal(pop_snapshot_refresh(snapshot, NULL, NULL), POP_OK);
    const pop_grid_layer *grid = &snapshot->grid_layers[0];
    pop_lane lane = model_lane(pop_sim_model(sim), grid->id, grid->palette.lane);
    double high = grid->palette.high;
    const double values[] = {1, high + 1, high + 2, 0}, wider = 1.5 * high + 1;
    for (size_t i = 0; i < LENGTH_OF(values); i++) {
        pop_fill(sim, lane, values[i]);
        assert_int_equal(pop_snapshot_refresh(snapshot, NULL, NULL), POP_OK);
        assert_true(grid->palette.low == 0 && grid->palette.high == (i ? wider : high));
        assert_int_equal(grid->colors[0], lround(255 * values[i] / grid->palette.high));
    }
    pop_snapshot_hold_colors(snapshot, -1, 4);
    assert_int_equal(pop_snapshot_refresh(snapshot, NULL, NULL), POP_OK);
    assert_int_equal(grid->colors[0], 51);
    pop_snapshot_free(snapshot);
    sim_close(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_film_stands_still_while_nothing_happens),
        cmocka_unit_test(cohorts_are_bars_on_one_scale),
        cmocka_unit_test(held_colours_widen_seldom_and_never_narrow),
        cmocka_unit_test(nodes_have_their_states_colours),
        cmocka_unit_test(hand_made_snapshot_is_drawn_upright),
        cmocka_unit_test(numbers_keep_their_points_and_signs),
        cmocka_unit_test(legend_shows_a_state_that_no_node_has),
        cmocka_unit_test(one_seed_gives_one_picture_of_a_real_network),
        cmocka_unit_test(no_agents_or_one_still_make_a_picture),
        cmocka_unit_test(bad_sizes_and_paths_are_refused_and_leave_nothing),
    };
    return cmocka_run_group_tests(tests, sample_folder_enter, sample_folder_leave);
}
