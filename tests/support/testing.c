#include "support/testing.h"

#include <string.h>

void expect_ok(pop_status status, const pop_error *error) {
    if (status != POP_OK)
        fail_msg("status %d: %s", (int)status, error->message);
}

void expect_contains(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_msg("\"%s\" is not in \"%s\"", part, text);
}
