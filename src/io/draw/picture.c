/* From a simulation or a snapshot to a PNG file. */
#include "io/draw/picture_scene.h"

#include "base/error.h"
#include "io/files/output.h"

#include <errno.h>
#include <png.h>
#include <sys/stat.h>

pop_picture_options pop_picture_options_default(void) {
    return (pop_picture_options){1600, 1600, true};
}

static bool side_fits(uint32_t side) {
    return side >= POP_MIN_PICTURE_SIDE && side <= POP_MAX_PICTURE_SIDE;
}

static pop_status check_size(const pop_picture_options *options, pop_error *error) {
    if (!options || (side_fits(options->width) && side_fits(options->height)))
        return POP_OK;
    return pop_error_set(
        error, POP_EINPUT, "a picture cannot be %u by %u pixels; each side must be from %d to %d",
        options->width, options->height, POP_MIN_PICTURE_SIDE, POP_MAX_PICTURE_SIDE);
}

pop_status pop_picture_check(const char *path, const pop_picture_options *options,
                             pop_error *error) {
    pop_output output = {0};
    struct stat file;
    /* Opening and closing a pipe would tell its reader that the picture has ended. */
    bool is_pipe = stat(path, &file) == 0 && S_ISFIFO(file.st_mode);
    pop_status status = check_size(options, error);
    if (!status && !is_pipe)
        status = pop_output_open(path, &output, error);
    pop_output_discard(&output);
    return status;
}

/* A failed write is left in the file's error flag, for whoever knows the file's name. */
static pop_status encode(pop_canvas *canvas, FILE *file, pop_error *error) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = canvas->width,
                       .height = canvas->height,
                       .format = PNG_FORMAT_RGB,
                       .flags = PNG_IMAGE_FLAG_FAST};
    if (png_image_write_to_stdio(&image, file, 0, pop_canvas_finish(canvas), 0, NULL) ||
        ferror(file))
        return POP_OK;
    if (errno == ENOMEM)
        return pop_error_no_memory(error);
    return pop_error_set(error, POP_EIO, "cannot encode the picture: %s", image.message);
}

static pop_status write_png(const pop_snapshot *snapshot, FILE *file,
                            const pop_picture_options *options, pop_framing *framing,
                            pop_error *error) {
    pop_picture_options chosen = options ? *options : pop_picture_options_default();
    pop_canvas canvas = {0};
    pop_status status = check_size(options, error);
    if (!status)
        status =
            pop_canvas_init(&canvas, chosen.width, chosen.height, POP_PICTURE_BACKGROUND, error);
    if (!status) {
        uint32_t strip = chosen.legend ? pop_legend_draw(snapshot, &canvas) : 0;
        framing->strip = strip > framing->strip ? strip : framing->strip;
        uint32_t height = canvas.height - framing->strip;
        height -= pop_cohorts_draw_bars(snapshot, &canvas, height, framing);
        if (height)
            status = pop_scene_draw(snapshot, &canvas, height, framing, error);
    }
    if (!status)
        status = encode(&canvas, file, error);
    pop_canvas_free(&canvas);
    return status;
}

pop_status pop_picture_write(const pop_snapshot *snapshot, const char *path,
                             const pop_picture_options *options, pop_framing *framing,
                             pop_error *error) {
    pop_output output;
    pop_status status = pop_output_open(path, &output, error);
    if (!status)
        status = write_png(snapshot, output.file, options, framing, error);
    if (!status)
        status = pop_output_commit(&output, error);
    pop_output_discard(&output);
    return status;
}

pop_status pop_snapshot_write_picture(const pop_snapshot *snapshot, const char *path,
                                      const pop_picture_options *options, pop_error *error) {
    return pop_picture_write(snapshot, path, options, &(pop_framing){0}, error);
}

static pop_status take_settled_snapshot(pop_sim *sim, pop_snapshot **snapshot, pop_error *error) {
    pop_layout *layout = NULL;
    pop_status status = pop_layout_create(sim, &layout, error);
    if (!status)
        status = pop_layout_settle(layout, error);
    if (!status)
        status = pop_snapshot_create(sim, snapshot, error);
    if (!status)
        status = pop_snapshot_refresh(*snapshot, layout, error);
    pop_layout_free(layout);
    return status;
}

pop_status pop_sim_write_picture(pop_sim *sim, const char *path, const pop_picture_options *options,
                                 pop_error *error) {
    pop_snapshot *snapshot = NULL;
    pop_status status = pop_picture_check(path, options, error);
    if (!status)
        status = take_settled_snapshot(sim, &snapshot, error);
    if (!status)
        status = pop_snapshot_write_picture(snapshot, path, options, error);
    pop_snapshot_free(snapshot);
    return status;
}

pop_status pop_sim_write_png(pop_sim *sim, FILE *file, const pop_picture_options *options,
                             pop_error *error) {
    pop_snapshot *snapshot = NULL;
    pop_status status = take_settled_snapshot(sim, &snapshot, error);
    if (!status)
        status = write_png(snapshot, file, options, &(pop_framing){0}, error);
    pop_snapshot_free(snapshot);
    return status;
}
