#include "cli/json.h"

#include "base/error.h"

#include <stdlib.h>

pop_status cli_json_print(json_t *value, pop_error *error) {
    char *text = value ? pop_json_dump(value) : NULL;
    json_decref(value);
    if (!text)
        return pop_error_no_memory(error);
    puts(text);
    free(text);
    return POP_OK;
}
