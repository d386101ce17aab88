/* A checked descriptor, with what every simulation of it needs worked out once. */
#ifndef POP_ENGINE_MODEL_H
#define POP_ENGINE_MODEL_H

#include <populace/populace.h>

struct pop_model {
    pop_model_def def; /**< a copy, without the gaps at the end of its parts */
    pop_isa isa;
    uint32_t init, step, stats, view; /**< parts, or POP_NONE */
    uint32_t column_count;
    char **column_names;
    size_t params_bytes; /**< the struct, then the tables' cells */
    void *default_params;
    uint64_t counting_up[POP_BLOCK_ROWS];
    /* Set by whatever loaded it, and released with it. */
    char *source, *file, *folder; /**< a shipped model has no folder */
    const char *text;             /**< from pop_model_identify, or NULL */
    uint64_t headers_hash;        /**< of the user's own headers that the source includes */
    void *library;
};

/** Copies in where a model came from. On failure it closes the model. */
pop_status pop_model_keep_source(pop_model **model, const char *text, const char *file,
                                 const char *folder, pop_error *error);

pop_status pop_model_open_shipped(const char *id, pop_isa isa, pop_model **model, pop_error *error);

/** Refuses a descriptor that is not sound, naming the declaration. */
pop_status pop_model_validate(const pop_model_def *def, pop_error *error);

/** The graph that takes a given network: the one called `id` or, with NULL, the first. */
pop_status pop_model_find_graph(const pop_model *model, const char *id, uint32_t *part,
                                pop_error *error);

/** Resolves POP_ISA_BEST, and refuses what this processor lacks. */
pop_status pop_isa_choose(pop_isa *isa, pop_error *error);

/** The `nth` part of a kind, or NULL past the last. */
const pop_part *pop_model_nth(const pop_model *model, pop_part_kind kind, uint32_t nth);

/** What messages call a part of this kind. */
const char *pop_part_noun(pop_part_kind kind);

/** Reads a state's colour as 0xRRGGBBAA. */
bool pop_color_parse(const char *text, uint32_t *rgba);

/* ---- params.c ---- */

/** "int", "real" and so on. */
const char *pop_param_noun(pop_param_kind kind);

/** Fills in params_bytes and default_params. */
pop_status pop_params_prepare(pop_model *model, pop_error *error);

/** Checks a setting and, unless `params` is NULL, stores it. A failure changes nothing. */
pop_status pop_params_set(const pop_model *model, void *params, pop_setting setting, bool running,
                          pop_error *error);
double pop_params_get(const pop_param_def *param, const void *params, uint32_t cell);

/** The parameter that gives a population its starting size, or NULL. */
const pop_param_def *pop_params_size_of(const pop_model_def *def, const pop_part *population);

#endif
