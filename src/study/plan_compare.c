/* Whether a study goes on from an earlier plan, or is another study. */
#include "study/plan.h"

#include "base/error.h"
#include "io/files/json.h"

#include <stdlib.h>
#include <string.h>

enum { KEYS_AT_ONCE = 1 << 20 };

bool pop_study_drop_paths(json_t *plan) {
    json_t *entries = json_object_get(plan, "scenario");
    json_object_del(plan, "model");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i);
        const char *name = json_object_iter_key(json_object_iter(entry));
        const pop_scenario_key *key = name ? pop_scenario_key_named(name) : NULL;
        json_t *value = key && key->names_file ? json_object_get(entry, name) : NULL;
        const char *text = json_string_value(value);
        if (key && text &&
            json_string_setn(value, text, strchr(key->form, '=') ? strcspn(text, "=") : 0))
            return false;
    }
    return true;
}

static char *text_of(const json_t *value) {
    return value ? pop_json_print(value, JSON_ENCODE_ANY) : strdup("absent");
}

/* As text, because the order of a search's factors counts. */
static pop_status expect_same(const json_t *then, const json_t *now, const char *key,
                              pop_error *error) {
    char *was = text_of(json_object_get(then, key)), *is = text_of(json_object_get(now, key));
    pop_status status = was && is ? POP_OK : pop_error_no_memory(error);
    if (!status && strcmp(was, is) != 0)
        status = pop_error_set(error, POP_EINPUT, "%s was %.600s, and is now %.600s", key, was, is);
    free(was);
    free(is);
    return status;
}

static pop_status expect_no_less(const json_t *then, const json_t *now, const char *key,
                                 pop_error *error) {
    bool less = json_integer_value(json_object_get(now, key)) <
                json_integer_value(json_object_get(then, key));
    return less ? expect_same(then, now, key, error) : POP_OK;
}

static pop_status compare_keys(json_t *then, json_t *now, pop_error *error) {
    static const char *const fixed[] = {"scenario", "steps",       "warmup",   "every",
                                        "seed",     "seeds",       "observed", "search",
                                        "vary",     "keep-series", "measures"};
    json_t *searched = json_object_get(then, "search"), *searching = json_object_get(now, "search");
    if (!searched != !searching)
        return pop_error_set(error, POP_EINPUT, "it was a %s, and is now a %s",
                             searched ? "search" : "sweep", searched ? "sweep" : "search");
    pop_status status = searching ? expect_no_less(searched, searching, "budget", error) : POP_OK;
    json_object_del(searched, "budget");
    json_object_del(searching, "budget");
    for (size_t i = 0; i < sizeof fixed / sizeof *fixed && !status; i++)
        status = expect_same(then, now, fixed[i], error);
    return status ? status : (searching ? expect_same : expect_no_less)(then, now, "reps", error);
}

static int compare_numbers(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static uint64_t key_at(const pop_study *study, uint64_t index) {
    double values[POP_MAX_FACTORS];
    pop_study_point(study, index, values);
    return pop_study_point_key(study, values);
}

static pop_status refuse_point(const pop_study *earlier, uint64_t index, pop_error *error) {
    double values[POP_MAX_FACTORS];
    pop_level_text room;
    pop_study_point(earlier, index, values);
    pop_error_set(error, POP_EINPUT, "the design has lost the point %s",
                  earlier->outline.factor_count ? "" : "that varied nothing");
    for (uint32_t i = 0; i < earlier->outline.factor_count; i++)
        pop_error_append(error, "%s%s=%s", i ? ", " : "", earlier->factor_names[i],
                         pop_study_level(earlier, i, values[i], &room));
    return POP_EINPUT;
}

typedef struct {
    uint64_t key; /**< first, for compare_numbers */
    uint64_t index;
    bool found;
} wanted_point;

static pop_status find_some(const pop_study *earlier, const pop_study *study, uint64_t first,
                            size_t count, wanted_point *wanted, pop_error *error) {
    for (size_t i = 0; i < count; i++)
        wanted[i] = (wanted_point){key_at(earlier, first + i), first + i, false};
    qsort(wanted, count, sizeof *wanted, compare_numbers);
    size_t distinct = 1, found = 0;
    for (size_t i = 1; i < count; i++)
        if (wanted[i].key != wanted[distinct - 1].key)
            wanted[distinct++] = wanted[i];
    for (uint64_t i = 0; i < study->outline.point_count && found < distinct; i++) {
        uint64_t key = key_at(study, i);
        wanted_point *point = bsearch(&key, wanted, distinct, sizeof *wanted, compare_numbers);
        if (point && !point->found) {
            point->found = true;
            found++;
        }
    }
    for (size_t i = 0; i < distinct; i++)
        if (!wanted[i].found)
            return refuse_point(earlier, wanted[i].index, error);
    return POP_OK;
}

static pop_status find_all(const pop_study *earlier, const pop_study *study, pop_error *error) {
    uint64_t count = earlier->outline.point_count;
    size_t room = count < KEYS_AT_ONCE ? count : KEYS_AT_ONCE;
    wanted_point *wanted = calloc(room, sizeof *wanted);
    pop_status status = wanted ? POP_OK : pop_error_no_memory(error);
    for (uint64_t first = 0; first < count && !status; first += room)
        status = find_some(earlier, study, first, count - first < room ? count - first : room,
                           wanted, error);
    free(wanted);
    return status;
}

/* The earlier blocks go into the present plan, whose files are where it says. */
static pop_status compare_points(const pop_study *study, json_t *blocks, pop_error *error) {
    json_t *plan;
    pop_json_parse(study->json, &plan, NULL);
    json_object_del(plan, "baseline");
    char *text = json_object_set(plan, "blocks", blocks) == 0 ? pop_json_print(plan, 0) : NULL;
    json_decref(plan);
    pop_spec *spec = NULL;
    pop_study *earlier = NULL;
    pop_status status = text ? pop_spec_parse(text, &spec, error) : pop_error_no_memory(error);
    if (!status && !(status = pop_study_create(spec, study->outline.model, &earlier, error)))
        status = find_all(earlier, study, error);
    pop_study_free(earlier);
    pop_spec_free(spec);
    free(text);
    return status;
}

static pop_status compare_plans(const pop_study *study, json_t *then, json_t *now, bool *extended,
                                pop_error *error) {
    if (json_integer_value(json_object_get(then, "version")) != POP_SPEC_VERSION)
        return pop_error_set(error, POP_EINPUT,
                             "the earlier plan is damaged, or of a later release");
    if (!pop_study_drop_paths(then) || !pop_study_drop_paths(now))
        return pop_error_no_memory(error);
    json_t *blocks = json_object_get(then, "blocks");
    pop_status blocks_differ = blocks ? expect_same(then, now, "blocks", NULL) : POP_OK;
    if (blocks_differ == POP_ENOMEM)
        return pop_error_no_memory(error);
    *extended = blocks_differ || !json_equal(then, now);
    pop_status status = compare_keys(then, now, error);
    return status || !blocks_differ ? status : compare_points(study, blocks, error);
}

pop_status pop_study_continues(const pop_study *study, const char *earlier_json, bool *extended,
                               pop_error *error) {
    json_t *then, *now = NULL;
    if (pop_json_parse(earlier_json, &then, NULL) != POP_ENOMEM)
        pop_json_parse(study->json, &now, NULL);
    *extended = false;
    pop_status status =
        now ? compare_plans(study, then, now, extended, error) : pop_error_no_memory(error);
    json_decref(then);
    json_decref(now);
    return status;
}
