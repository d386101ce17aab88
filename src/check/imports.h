/* The functions that a built model takes from elsewhere: its undefined symbols. */
#ifndef POP_CHECK_IMPORTS_H
#define POP_CHECK_IMPORTS_H

#include "check/trial.h"

typedef void pop_import_visitor(void *context, const char *name);

/** Builds the trial's model from its source and visits each. If it cannot, the check is skipped. */
bool pop_imports_visit(const pop_trial *trial, pop_import_visitor *visit, void *context,
                       pop_finding *finding);

/** Whether the first `length` characters of `name` stand between spaces in `list`. */
bool pop_import_is_listed(const char *list, const char *name, size_t length);

#endif
