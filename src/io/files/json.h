/* The engine's values as JSON. Each function gives NULL when memory runs out, and takes NULL for
 * the same, so that only the last has to be checked. */
#ifndef POP_IO_JSON_H
#define POP_IO_JSON_H

#include <populace/populace.h>

#include <jansson.h>

/** An integer where the value is whole, and null where it is not finite. */
json_t *pop_json_number(double value);
/** Text that is not UTF-8 has its other bytes replaced by "?". NULL gives "". */
json_t *pop_json_text(const char *text);
/** Strings, since most readers of JSON round an integer past 2^53. */
json_t *pop_json_seed(uint64_t seed);
json_t *pop_json_hash(uint64_t hash);
/** An integer up to 2^53, and for that reason a string past it. */
json_t *pop_json_count(uint64_t count);

/** A parameter's value in `sim`, or its default if `sim` is NULL. */
json_t *pop_json_param(const pop_model *model, const pop_sim *sim, uint32_t index);
/** Every parameter's value, by id. */
json_t *pop_json_params(const pop_sim *sim);

/** These take over `value`, and give back the container. */
json_t *pop_json_set(json_t *object, const char *key, json_t *value);
json_t *pop_json_append(json_t *array, json_t *value);

/** A model's title, parameters, actions and statistics. */
json_t *pop_json_model(const pop_model *model);

/** Use these two for json_loads and json_dumps, which may damage a text when memory is short.
 *  Text that is not JSON, or repeats a key, is POP_EINPUT. The printed text ends with free. */
pop_status pop_json_parse(const char *text, json_t **value, pop_error *error);
char *pop_json_print(const json_t *value, size_t flags);

/** One line, with no more digits than reading it back needs. Ends with free. */
char *pop_json_dump(const json_t *value);

#endif
