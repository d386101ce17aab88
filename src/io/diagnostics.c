#include "io/diagnostics.h"

#include "base/error.h"

pop_status pop_diagnostics_explain(const pop_recipe *recipe, const char *compiler,
                                   const char *scratch, const char *log, pop_error *error) {
    (void)recipe, (void)compiler, (void)scratch;
    return pop_error_set(error, POP_EINPUT, "%s", log);
}
