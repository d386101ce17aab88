/* No flaw: it frees what libc allocated, as a model that reads lines does. */
#include "base.h"

#include <stdio.h>
#include <stdlib.h>

POP_STEP {
    char text[] = "one line\n", *line = NULL;
    size_t size = 0;
    FILE *file = fmemopen(text, sizeof text, "r");
    g->total = getline(&line, &size, file);
    fclose(file);
    free(line);
}
