/* How validate.c and validate_parts.c complain about a descriptor. */
#ifndef POP_ENGINE_REVIEW_H
#define POP_ENGINE_REVIEW_H

#include "base/error.h"
#include "engine/model.h"

#include <string.h>

typedef struct {
    const pop_model_def *def;
    pop_error *error;
    bool failed;
} review;

/** Keeps the first complaint. Returns whether all is well so far. */
static inline bool require(review *check, bool holds, const char *noun, const char *id,
                           const char *complaint) {
    if (!holds && !check->failed)
        pop_error_set(check->error, POP_EINPUT, "%s: %s \"%s\" %s",
                      check->def->id ? check->def->id : "a model", noun, id ? id : "", complaint);
    check->failed |= !holds;
    return !check->failed;
}

static inline bool require_array(review *check, const void *array, size_t count, const char *noun,
                                 const char *id) {
    return require(check, array || !count, noun, id, "has an array or an entry that is NULL");
}

static inline bool require_id(review *check, const char *noun, const char *id) {
    static const char allowed[] = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return require(
        check, id && *id && !id[strspn(id, allowed)] && !strspn(id, "0123456789"), noun, id,
        "needs an id of letters, digits and underscores that does not start with a digit");
}

static inline void require_distinct(review *check, const char *noun, const char *id,
                                    const char *earlier) {
    require(check, strcmp(id, earlier) != 0, noun, id, "is declared twice");
}

/** No part may be NULL. */
void pop_review_part(review *check, uint32_t index);

#endif
