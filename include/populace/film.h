/* Numbered pictures of one run, to be joined into a film (docs/pictures.md). From frame to frame
 * the layout moves only where the graph has changed, and the camera and the scales only widen. */
#ifndef POPULACE_FILM_H
#define POPULACE_FILM_H

#include <populace/view.h>

typedef struct pop_film pop_film;

typedef struct {
    pop_picture_options picture;
    uint64_t first_number;
    /** If `low` is below `high`, the fixed ends of the colours of every grid of plain numbers. */
    double low, high;
} pop_film_options;

/** The default picture, frames from 0, and colours that follow the values. */
POP_API pop_film_options pop_film_options_default(void);

/** Makes the folder if there is none. `options` may be NULL. Free the film before its simulation.
 */
POP_API pop_status pop_film_create(pop_sim *sim, const char *folder,
                                   const pop_film_options *options, pop_film **film,
                                   pop_error *error);

/** Draws the present state as the next frame: frame-000000.png and so on. The first also removes
 *  the frames that an older film has from there on, which a player would take for this one's. */
POP_API pop_status pop_film_add_frame(pop_film *film, pop_error *error);

/** Takes NULL. */
POP_API void pop_film_free(pop_film *film);

#endif
