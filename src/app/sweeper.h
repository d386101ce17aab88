/* The worker that estimates or runs a sweep of the present model. It may be killed at any moment,
 * which is how a sweep is stopped. */
#ifndef POP_APP_SWEEPER_H
#define POP_APP_SWEEPER_H

#include "app/channel.h"

/** `order` is a pop_build_order. The next message is the absolute path of the folder for studies, a
 *  zero, and {options, starts, name, shown, program, crew, modelText}. With a `name` it resumes.
 *
 *  An estimate is one POP_APP_ANSWER. A sweep sends one with {name, command} once it has its
 *  folder, then a POP_APP_REPORT about twice a second, and then POP_APP_ENDED. */
void pop_sweeper_serve(int channel, const pop_message *order, const pop_model *brought);

#endif
