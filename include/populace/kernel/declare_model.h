/* POP_MODEL: a model's name, parameters and globals. It comes first in a model's file.
 *
 *   POP_MODEL(id, "Title", "What it models.", item, ...);
 *
 *   AGENTS(population, default)                    num_agents
 *   SIZE(population, id, "Label", default)         the starting size of a further population
 *   WORLD(width, height)                           world_width and world_height
 *   GRID(width, height)                            grid_width and grid_height
 *   INT(id, "Label", default, min, max, ...)
 *   REAL(id, "Label", default, min, max, ...)
 *   CHANCE(id, "Label", default, ...)              a REAL from 0 to 1, shown as a percentage
 *   BOOL(id, "Label", default, ...)
 *   CHOICE(id, "Label", default, ("A", "B"), ...)
 *   TABLE(id, "Label", rows, columns, min, max, (cell, cell), ...)
 *   GLOBAL(type, id)    GLOBALS(type, id, length)
 *
 * The dots take `.reload = true`, `.percent = true` and `.step = 0.01`. Code reads parameters as
 * `p->id` and globals as `g->id`. */
#ifndef POPULACE_KERNEL_DECLARE_MODEL_H
#define POPULACE_KERNEL_DECLARE_MODEL_H

#include <populace/kernel/each.h>
#include <populace/kernel/lane_types.h>

/* Each item is first rewritten as P(C type, id, kind, descriptor fields) or G(type, id, ...). */
#define POP__ITEM(macros, item) POP__ITEM_APPLY(macros, POP__ITEM_##item)
#define POP__ITEM_APPLY(macros, form) POP__ITEM_RUN(macros, form)
#define POP__ITEM_RUN(macros, which, ...) macros##_##which(__VA_ARGS__)

#define POP__ITEM_INT(id, text, value, low, high, ...)                                       \
    P, int32_t, id, POP_INT, .label = text, .initial = (value), .min = (low), .max = (high), \
                             __VA_ARGS__
#define POP__ITEM_REAL(id, text, value, low, high, ...)                                     \
    P, float, id, POP_REAL, .label = text, .initial = (value), .min = (low), .max = (high), \
                            __VA_ARGS__
#define POP__ITEM_CHANCE(id, text, value, ...) \
    POP__ITEM_REAL(id, text, value, 0, 1, .percent = true, __VA_ARGS__)
#define POP__ITEM_BOOL(id, text, value, ...) \
    P, int32_t, id, POP_BOOL, .label = text, .initial = (value), .max = 1, __VA_ARGS__
#define POP__ITEM_CHOICE(id, text, value, list, ...)                                               \
    P, int32_t, id, POP_CHOICE,                                                                    \
        .label = text, .initial = (value), .choices = POP__ARRAY(char *const, list),               \
        .choice_count = POP__LENGTH(char *const, list), .max = POP__LENGTH(char *const, list) - 1, \
        __VA_ARGS__
#define POP__ITEM_TABLE(id, text, height, width, low, high, list, ...)                            \
    P, pop_matrix, id, POP_TABLE, .label = text, .rows = (height), .columns = (width),            \
                                  .min = (low), .max = (high), .cells = POP__ARRAY(double, list), \
                                  .cell_count = POP__LENGTH(double, list), __VA_ARGS__
#define POP__ITEM_SIZE(population, id, text, value) \
    POP__ITEM_INT(id, text, value, 0, POP_MAX_ROWS, .reload = true, .sizes = #population)
#define POP__ITEM_AGENTS(population, value)                                               \
    POP__ITEM_INT(num_agents, "Number of agents", value, 1, POP_MAX_ROWS, .reload = true, \
                  .sizes = #population)
#define POP__ITEM_WORLD(width, height)                                                \
    PP,                                                                               \
        (float, world_width, POP_REAL, .label = "World width", .initial = (width),    \
         POP__WORLD_SIDE),                                                            \
        (float, world_height, POP_REAL, .label = "World height", .initial = (height), \
         POP__WORLD_SIDE)
#define POP__WORLD_SIDE .min = 1, .max = 1e7, .step = 1, .reload = true
#define POP__ITEM_GRID(width, height)                                                              \
    PP, (int32_t, grid_width, POP_INT, .label = "Grid width", .initial = (width), POP__GRID_SIDE), \
        (int32_t, grid_height, POP_INT, .label = "Grid height", .initial = (height),               \
         POP__GRID_SIDE)
#define POP__GRID_SIDE .min = 1, .max = POP_MAX_ROWS, .reload = true
#define POP__ITEM_GLOBAL(type, id) G, type, id, id, 1
#define POP__ITEM_GLOBALS(type, id, length) G, type, id, id[length], length

#define POP__ARRAY(type, list) ((const type[]){POP__OPEN list})
#define POP__LENGTH(type, list) ((uint32_t)(sizeof(POP__ARRAY(type, list)) / sizeof(type)))

#define POP__PARAM_FIELD_P(type, id, ...) type id;
#define POP__PARAM_FIELD_PP(a, b) POP__PARAM_FIELD_P a POP__PARAM_FIELD_P b
#define POP__PARAM_FIELD_G(...)
#define POP__GLOBAL_FIELD_P(...)
#define POP__GLOBAL_FIELD_PP(...)
#define POP__GLOBAL_FIELD_G(type, id, declarator, length) pop__stored_##type declarator;

#define POP__MODEL_STRUCTS(...)                              \
    typedef struct {                                         \
        POP__EACH(POP__ITEM, POP__PARAM_FIELD, __VA_ARGS__)  \
        int32_t pop__end;                                    \
    } pop_params;                                            \
    typedef struct {                                         \
        POP__EACH(POP__ITEM, POP__GLOBAL_FIELD, __VA_ARGS__) \
        int32_t pop__end;                                    \
    } pop_globals

#ifndef POP_HOST
#define POP_MODEL(name, title, description, ...) POP__MODEL_STRUCTS(__VA_ARGS__)
#else
#include <populace/descriptor.h>

#define POP__PARAM_DEF_P(type, name, param_kind, ...) \
    {.id = #name, .kind = param_kind, .offset = offsetof(pop_params, name), __VA_ARGS__},
#define POP__PARAM_DEF_PP(a, b) POP__PARAM_DEF_P a POP__PARAM_DEF_P b
#define POP__PARAM_DEF_G(...)
#define POP__GLOBAL_DEF_P(...)
#define POP__GLOBAL_DEF_PP(...)
#define POP__GLOBAL_DEF_G(type, id, declarator, length) \
    {#id, (pop_type)pop__type_##type, offsetof(pop_globals, id), length},

/* A declaration joins the model by defining pop__part_N for the next N that __COUNTER__ gives.
 * All are declared here, and C zeroes those that are never defined, so there is no list to keep. */
#define POP__PART_NUMBERS                                                                         \
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, \
        26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47,   \
        48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63
#define POP__PART_DECLARATION(unused, number) static pop_part pop__part_##number;
#define POP__PART_ADDRESS(unused, number) &pop__part_##number,
#define POP__PART(number, part_kind, name, ...)                                      \
    _Static_assert((number) < POP_MAX_PARTS, "a model has at most 64 declarations"); \
    static pop_part pop__part_##number = {                                           \
        .kind = part_kind, .id = name, .line = __LINE__, __VA_ARGS__}

#ifdef POP_SHIPPED_ISA
#define POP__MODEL_SYMBOL(name) \
    const pop_model_def POP__JOIN(pop_shipped_##name##_, POP_SHIPPED_ISA)
#else
#define POP__MODEL_SYMBOL(name) POP_API const pop_model_def pop_model_export
#endif

#define POP_MODEL(name, model_title, model_description, ...)                                   \
    POP__MODEL_STRUCTS(__VA_ARGS__);                                                           \
    POP__EACH(POP__PART_DECLARATION, , POP__PART_NUMBERS)                                      \
    static const pop_part *const pop__parts[] = {                                              \
        POP__EACH(POP__PART_ADDRESS, , POP__PART_NUMBERS)};                                    \
    static const pop_param_def pop__params[] = {                                               \
        POP__EACH(POP__ITEM, POP__PARAM_DEF, __VA_ARGS__){0}};                                 \
    static const pop_global_def pop__globals[] = {                                             \
        POP__EACH(POP__ITEM, POP__GLOBAL_DEF, __VA_ARGS__){0}};                                \
    POP__MODEL_SYMBOL(name) = {.abi_version = POP_ABI_VERSION,                                 \
                               .id = #name,                                                    \
                               .title = model_title,                                           \
                               .description = model_description,                               \
                               .params = pop__params,                                          \
                               .globals = pop__globals,                                        \
                               .parts = pop__parts,                                            \
                               .param_count = sizeof pop__params / sizeof *pop__params - 1,    \
                               .global_count = sizeof pop__globals / sizeof *pop__globals - 1, \
                               .part_count = POP_MAX_PARTS,                                    \
                               .params_size = sizeof(pop_params),                              \
                               .globals_size = sizeof(pop_globals)}
#endif

#endif
