/* The thread that turns a snapshot into each viewer's frames. It shares one snapshot with the
 * simulation's thread, which never waits for it. */
#ifndef POP_APP_PAINTER_H
#define POP_APP_PAINTER_H

#include "app/work.h"

pop_status pop_painter_start(pop_desk *desk, pop_sim *sim, pop_painter **painter, pop_error *error);

/** Takes a "frame" command. */
pop_status pop_painter_request(pop_painter *self, json_t *command, pop_error *error);

/* The rest is for the simulation's thread. */

/** Whether anyone has asked for a frame since the snapshot was last refreshed. */
bool pop_painter_is_hungry(const pop_painter *self);

/** It may be read at any time, and refreshed while it is borrowed. */
pop_snapshot *pop_painter_snapshot(pop_painter *self);

/** False while a frame is being made; the desk is stirred when it is done. */
bool pop_painter_borrow(pop_painter *self);

/** Takes over `readout`, from pop_readout_make. */
void pop_painter_return(pop_painter *self, json_t *readout);

#endif
