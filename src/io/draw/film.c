#include <populace/film.h>

#include "base/error.h"
#include "io/draw/picture_scene.h"
#include "store/lanes.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

/* Enough to draw a newcomer in, and too few to stir the rest. */
enum { ITERATIONS_A_FRAME = 12 };

struct pop_film {
    pop_film_options options;
    uint64_t number;
    pop_layout *layout;
    pop_snapshot *snapshot;
    pop_framing framing;
    bool is_laid_out;
    uint64_t shape; /**< a hash of the edges when the layout last ran */
    char folder[];
};

typedef struct {
    char text[PATH_MAX + 32];
} frame_path;

static frame_path path_of(const pop_film *film, uint64_t number) {
    frame_path path;
    snprintf(path.text, sizeof path.text, "%.*s/frame-%06" PRIu64 ".png", PATH_MAX - 1,
             film->folder, number);
    return path;
}

pop_film_options pop_film_options_default(void) {
    return (pop_film_options){.picture = pop_picture_options_default()};
}

static pop_status make_folder(const char *folder, pop_error *error) {
    struct stat facts;
    if (mkdir(folder, 0777) == 0 ||
        (errno == EEXIST && stat(folder, &facts) == 0 && S_ISDIR(facts.st_mode)))
        return POP_OK;
    return pop_error_set(error, POP_EINPUT, "cannot make the folder \"%s\" for frames: %s", folder,
                         errno == EEXIST ? "a file has that name" : strerror(errno));
}

/* A resumed film finds the layout of its earlier frames in the VIEW lanes, if it has any. */
static bool goes_on(const pop_film *film, const pop_sim *sim) {
    const pop_snapshot *shown = film->snapshot;
    bool has_places = true;
    for (uint32_t i = 0; i < shown->edge_layer_count; i++) {
        uint32_t nodes = shown->agent_layers[shown->edge_layers[i].agent_layer].part;
        has_places &= pop_sim_find_real_lane(sim, nodes, "x", &(pop_lane){0});
    }
    return has_places && film->number && access(path_of(film, film->number - 1).text, F_OK) == 0;
}

pop_status pop_film_create(pop_sim *sim, const char *folder, const pop_film_options *options,
                           pop_film **result, pop_error *error) {
    pop_film *film = *result = calloc(1, sizeof *film + strlen(folder) + 1);
    if (!film)
        return pop_error_no_memory(error);
    memcpy(film->folder, folder, strlen(folder) + 1);
    film->options = options ? *options : pop_film_options_default();
    film->number = film->options.first_number;
    pop_status status;
    if ((status = make_folder(folder, error)) ||
        (status =
             pop_picture_check(path_of(film, film->number).text, &film->options.picture, error)) ||
        (status = pop_layout_create(sim, &film->layout, error)) ||
        (status = pop_snapshot_create(sim, &film->snapshot, error))) {
        pop_film_free(film);
        *result = NULL;
        return status;
    }
    film->is_laid_out = goes_on(film, sim);
    pop_snapshot_hold_colors(film->snapshot, film->options.low, film->options.high);
    return POP_OK;
}

/* A graph's version also rises when only its colours change. */
static uint64_t shape_of(const pop_snapshot *snapshot) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < snapshot->edge_layer_count; i++) {
        const pop_edge_layer *edges = &snapshot->edge_layers[i];
        sum = XXH3_64bits_withSeed(edges->sources, edges->count * sizeof(uint32_t), sum);
        sum = XXH3_64bits_withSeed(edges->targets, edges->count * sizeof(uint32_t), sum);
    }
    return sum;
}

pop_status pop_film_add_frame(pop_film *film, pop_error *error) {
    bool is_first = film->number == film->options.first_number;
    pop_status status =
        is_first && !film->is_laid_out ? pop_layout_settle(film->layout, error) : POP_OK;
    if (status || (status = pop_snapshot_refresh(film->snapshot, film->layout, error)))
        return status;
    uint64_t shape = shape_of(film->snapshot);
    if (!is_first && shape != film->shape &&
        ((status = pop_layout_run(film->layout, ITERATIONS_A_FRAME, error)) ||
         (status = pop_snapshot_refresh(film->snapshot, film->layout, error))))
        return status;
    film->shape = shape;
    if ((status = pop_picture_write(film->snapshot, path_of(film, film->number).text,
                                    &film->options.picture, &film->framing, error)))
        return status;
    film->number++;
    for (uint64_t stale = film->number; is_first && unlink(path_of(film, stale).text) == 0;)
        stale++;
    return POP_OK;
}

void pop_film_free(pop_film *film) {
    if (!film)
        return;
    pop_snapshot_free(film->snapshot);
    pop_layout_free(film->layout);
    free(film);
}
