/* An edit's value, which the page sends as a Value of web/src/protocol.ts. */
#ifndef POP_APP_EDIT_H
#define POP_APP_EDIT_H

#include <populace/populace.h>

#include <jansson.h>

/** As a setting's text, which ends with free. */
pop_status pop_edit_text(const json_t *value, char **text, pop_error *error);

/** Whether the model has this parameter, and it takes this value. */
pop_status pop_edit_check(const pop_model *model, const char *id, const json_t *value,
                          pop_error *error);

#endif
