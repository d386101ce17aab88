/* A libFuzzer target for a study's YAML, JSON, levels and measures, which `make fuzz` runs. */
#include <populace/search.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static pop_model *model;

static void require(bool holds) {
    if (!holds)
        abort();
}

static void check_last_point(const pop_study *study, const pop_study *again) {
    const pop_study_outline *outline = pop_study_describe(study);
    double values[POP_MAX_FACTORS], same[POP_MAX_FACTORS];
    pop_level_text room;
    pop_study_point(study, outline->point_count - 1, values);
    pop_study_point(again, outline->point_count - 1, same);
    require(pop_study_point_key(study, values) == pop_study_point_key(again, same));
    for (uint32_t factor = 0; factor < outline->factor_count; factor++)
        require(*pop_study_level(study, factor, values[factor], &room));
}

/* A plan that is accepted must come back whole from its own JSON. */
static void check(pop_spec *spec) {
    pop_study *study = NULL, *again = NULL;
    if (spec)
        pop_study_create(spec, model, &study, NULL);
    pop_spec_free(spec);
    if (!study)
        return;
    require(!pop_spec_parse(pop_study_json(study), &spec, NULL) &&
            !pop_study_create(spec, model, &again, NULL) &&
            strcmp(pop_study_json(study), pop_study_json(again)) == 0);
    if (!pop_study_describe(study)->is_search)
        check_last_point(study, again);
    pop_spec_free(spec);
    pop_study_free(study);
    pop_study_free(again);
}

static void try_option(const char *key, const char *prefix, const char *text, bool drawn) {
    pop_spec *spec;
    char value[512];
    snprintf(value, sizeof value, "%s%s", prefix, text);
    require(!pop_spec_create(&spec, NULL) && !pop_spec_add(spec, key, value, NULL));
    if (drawn)
        require(!pop_spec_add(spec, "design", "latin-hypercube", NULL) &&
                !pop_spec_add(spec, "samples", "5", NULL));
    check(spec);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    require(model || !pop_model_open("virus_network", NULL, &model, NULL));
    int file = memfd_create("study", 0);
    require(write(file, bytes, size) == (ssize_t)size);
    char path[32], *text = strndup((const char *)bytes, size);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    pop_spec *spec;
    pop_spec_read(path, &spec, NULL);
    check(spec);
    pop_spec_parse(text, &spec, NULL);
    check(spec);
    static const char *const factors[] = {
        "world_width=", "average_node_degree=", "network=", "recovery_chance=", "action.rewire="};
    for (size_t i = 0; i < sizeof factors / sizeof *factors; i++)
        try_option("vary", factors[i], text, size % 2);
    try_option("measure", "", text, false);
    try_option("measure", "infected.", text, false);
    free(text);
    close(file);
    return 0;
}
