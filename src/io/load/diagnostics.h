/* Turns a compiler's output into a message for the modeller. */
#ifndef POP_IO_DIAGNOSTICS_H
#define POP_IO_DIAGNOSTICS_H

#include "io/load/build.h"

/** Fails with the first errors of `log`. It is POP_EINPUT if they are in the model, and POP_EIO if
 *  the compiler failed for another reason. Our own headers lie under `scratch`. */
pop_status pop_diagnostics_explain(const pop_recipe *recipe, const char *compiler,
                                   const char *scratch, const char *log, pop_error *error);

/** Rewrites as an error each warning in `log` that the modeller's code turns a real number into an
 *  integer without a cast, and says whether there was one. */
bool pop_diagnostics_refuse_truncation(char *log, const char *scratch);

#endif
