/* Populations, graphs, grids and lists: tables with one array for each lane.
 *
 *   POP_POPULATION(person, PLAIN(health, state), DUAL(f32, opinion), VIEW(f32, x), VIEW(f32, y));
 *   POP_GRAPH(contacts, person, PLAIN(f32, weight, .initial = 1));
 *   POP_GRID(land, POP_TORUS, PLAIN(u8, grass));
 *   POP_POPULATION(sheep, PLACE(land, cell));     a u32 lane that says where each one stands
 *   POP_COHORTS(fish, PLAIN(u8, age), SCRATCH(f32, chance));     see host/cohorts.h
 *   POP_LIST(queue, PLAIN(u32, who));
 *
 * Each yields a handle (`person`), a handle for each lane (`person_state`), and the struct that a
 * kernel sees as `me` (`struct person`). A graph also has the lanes `source` and `target`. */
#ifndef POPULACE_KERNEL_DECLARE_TABLES_H
#define POPULACE_KERNEL_DECLARE_TABLES_H

#include <populace/kernel/around_loop.h>
#include <populace/kernel/lane_types.h>
#include <populace/kernel/pair_rows.h>

/* Each lane reaches the macros below as (table, kind, type, id, descriptor fields). */
#define POP__LANE_PLAIN(type, ...) PLAIN, type, __VA_ARGS__,
#define POP__LANE_DUAL(type, ...) DUAL, type, __VA_ARGS__,
#define POP__LANE_VIEW(type, ...) VIEW, type, __VA_ARGS__,
#define POP__LANE_PLACE(space, id) AT(space), u32, id, .place = space##__part + 1,
#define POP__LANE_AGENT(population, id) POP__LANE_PLACE(population, id)
#define POP__LANE_SCRATCH(type, ...) PLAIN, type, __VA_ARGS__, .scratch = true,
#define POP__LANE_REF(population, id) PLAIN, REF(population), id, .refers = #population,
#define POP__LANE_DUAL_REF(population, id) DUAL, REF(population), id, .refers = #population,
#define POP__LANE_END(id) END, u32, id,
#define POP__LANE_MEMBERS(id) END, i64, id,
#define POP__LANE(context, lane) POP__LANE_APPLY(POP__OPEN context, POP__LANE_##lane)
#define POP__LANE_APPLY(...) POP__CALL(__VA_ARGS__)
#define POP__LANES(macro, table, ...) POP__EACH(POP__LANE, (macro, table), __VA_ARGS__)

#define POP__CONST_PLAIN
#define POP__CONST_DUAL
#define POP__CONST_VIEW
#define POP__CONST_END const
#define POP__CONST_AT(space)
#define POP__IS_DUAL_PLAIN 0
#define POP__IS_DUAL_DUAL 1
#define POP__IS_DUAL_VIEW 0
#define POP__IS_DUAL_END 0
#define POP__IS_DUAL_AT(space) 0
#define POP__KIND_PLAIN POP_PLAIN
#define POP__KIND_DUAL POP_DUAL
#define POP__KIND_VIEW POP_VIEW
#define POP__KIND_END POP_END
#define POP__KIND_AT(space) POP_PLAIN
/* The part whose rows a lane holds, plus 1. */
#define POP__PLACE_PLAIN 0
#define POP__PLACE_DUAL 0
#define POP__PLACE_VIEW 0
#define POP__PLACE_END 0
#define POP__PLACE_AT(space) (space##__part + 1)

POP_INLINE uint32_t pop__place_count(pop__scope in, uint32_t place) {
    return place ? in.views[place - 1].rows : 0;
}

#define POP__LANE_INDEX(table, kind, type, id, ...) table##_##id##__index,
#define POP__LANE_FACTS(table, kind, type, id, ...)                                            \
    enum { table##_##id##__part = table##__part, table##_##id##__dual = POP__IS_DUAL_##kind }; \
    typedef pop__stored_##type table##_##id##__stored;
/* Each has a word to itself. Otherwise gcc makes `me.a == 1 && me.b == 2` one test of 64 bits, the
 * row stays in memory, and the loop is not vectorised. */
#define POP__LANE_FIELD(table, kind, type, id, ...) \
    POP__CONST_##kind pop__wide_##type id POP__HOST_ONLY(__attribute__((aligned(8))));
#define POP__LANE_COLUMN(table, kind, type, id, ...) \
    POP_GLOBAL pop__stored_##type *id;               \
    uint32_t id##__places;
#define POP__LANE_OPEN(table, kind, type, id, ...)                                 \
    (POP_GLOBAL pop__stored_##type *)pop__at(                                      \
        pop__in.heap, pop__in.views[table##__part].lanes[table##_##id##__index]) + \
        pop__first,                                                                \
        pop__place_count(pop__in, POP__PLACE_##kind),
#define POP__LANE_LOAD(table, kind, type, id, ...) pop__read_##type(pop__columns->id[pop__i]),

/* Once a kernel is inlined the compiler knows which lanes it never assigns, and those cost
 * nothing. Where it cannot tell, the lane is stored back as it was. An unchanged place is not
 * checked; saying so with "or" would stop gcc vectorising. */
#define POP__LANE_MISFIT(table, kind, type, id, ...)                                               \
    const bool pop__same_##id##_value = pop__same_##type(pop__old->id, pop__new->id);              \
    const bool pop__keeps_##id =                                                                   \
        __builtin_constant_p(pop__same_##id##_value) && pop__same_##id##_value;                    \
    if (!pop__keeps_##id)                                                                          \
        pop__fault =                                                                               \
            (POP__PLACE_##kind ? pop__is_place(pop__select_bits(pop__same_##id##_value, POP_NONE,  \
                                                                (uint32_t)(uint64_t)pop__new->id), \
                                               pop__columns->id##__places)                         \
                               : pop__fits_##type(pop__new->id))                                   \
                ? pop__fault                                                                       \
                : POP_FAULT_LANE + table##_##id##__index;
#define POP__LANE_STORE(table, kind, type, id, ...)                                   \
    if (!pop__keeps_##id) {                                                           \
        pop__columns->id[pop__i] =                                                    \
            (pop__stored_##type)(pop__ledger->is_void ? pop__old->id : pop__new->id); \
        pop__changed |= (uint32_t)!pop__same_##id##_value << table##_##id##__index;   \
    }

#define POP__TABLE_CODE(table, number, ...)                                                        \
    enum { table##__part = (number) };                                                             \
    enum { POP__LANES(POP__LANE_INDEX, table, __VA_ARGS__) table##__lane_count };                  \
    POP__LANES(POP__LANE_FACTS, table, __VA_ARGS__)                                                \
    struct table {                                                                                 \
        POP__LANES(POP__LANE_FIELD, table, __VA_ARGS__)                                            \
    };                                                                                             \
    typedef struct {                                                                               \
        POP__LANES(POP__LANE_COLUMN, table, __VA_ARGS__)                                           \
    } table##__columns;                                                                            \
    POP__TABLE_PAIR_CODE(table, __VA_ARGS__)                                                       \
    POP_INLINE table##__columns table##__open(pop__scope pop__in, size_t pop__first) {             \
        return (table##__columns){POP__LANES(POP__LANE_OPEN, table, __VA_ARGS__)};                 \
    }                                                                                              \
    POP_INLINE struct table table##__load(const table##__columns *pop__columns, size_t pop__i) {   \
        return (struct table){POP__LANES(POP__LANE_LOAD, table, __VA_ARGS__)};                     \
    }                                                                                              \
    /* A turn with a fault leaves its row as it was. Returns a bit for each lane it set. */        \
    POP_INLINE uint32_t table##__store(const table##__columns *pop__columns, size_t pop__i,        \
                                       const struct table *pop__old, const struct table *pop__new, \
                                       pop_ledger *pop__ledger) {                                  \
        uint32_t pop__fault = 0, pop__changed = 0;                                                 \
        POP__LANES(POP__LANE_MISFIT, table, __VA_ARGS__)                                           \
        pop__ledger->fault = pop__ledger->fault ? pop__ledger->fault : pop__fault;                 \
        pop__ledger->is_void |= pop__ledger->fault != 0;                                           \
        POP__LANES(POP__LANE_STORE, table, __VA_ARGS__)                                            \
        return pop__changed;                                                                       \
    }

#ifdef POP_HOST
#define POP__LANE_DEF(table, lane_kind, lane_type, name, ...) \
    {.id = #name,                                             \
     .kind = POP__KIND_##lane_kind,                           \
     .type = (pop_type)pop__type_##lane_type,                 \
     .states = pop__states_##lane_type,                       \
     .state_count = pop__state_count_##lane_type,             \
     __VA_ARGS__},
#define POP__LANE_HANDLE(table, kind, type, id, ...)                                            \
    POP_UNUSED static const pop_lane table##_##id = {table##__part, table##_##id##__index,      \
                                                     pop__type_##type, pop__state_count_##type, \
                                                     POP__PLACE_##kind};

#define POP__TABLE(number, kind, handle, table, table_form, table_owner, ...)                     \
    POP__TABLE_CODE(table, number, __VA_ARGS__)                                                   \
    enum { table##__is_grid = (kind) == POP_GRID_PART };                                          \
    POP__TABLE_RING_CODE(table, table_form, __VA_ARGS__)                                          \
    POP__STRIP_COLUMNS(table, __VA_ARGS__)                                                        \
    _Static_assert((int)table##__lane_count <= POP_MAX_LANES, "at most 32 lanes fit in a table"); \
    POP_UNUSED static const handle table = {number};                                              \
    POP__LANES(POP__LANE_HANDLE, table, __VA_ARGS__)                                              \
    static const pop_lane_def table##__lanes[] = {POP__LANES(POP__LANE_DEF, table, __VA_ARGS__)}; \
    POP__PART(number, kind, #table, .lanes = table##__lanes, .lane_count = table##__lane_count,   \
              .form = (table_form), .owner = (table_owner))
#else
/* The engine defines POP_PART_name for each table, since the device sees only half of the file. */
#define POP__TABLE(number, kind, handle, table, table_form, table_owner, ...) \
    POP__TABLE_CODE(table, POP_PART_##table, __VA_ARGS__) struct pop__end
#endif

#define POP_POPULATION(name, ...) \
    POP__TABLE(__COUNTER__, POP_POPULATION_PART, pop_population, name, 0, 0, __VA_ARGS__)
#define POP_LIST(name, ...) \
    POP__TABLE(__COUNTER__, POP_LIST_PART, pop_list, name, 0, 0, __VA_ARGS__)
#define POP_COHORTS(name, ...)                                                         \
    POP__TABLE(__COUNTER__, POP_COHORTS_PART, pop_cohorts, name, 0, 0, MEMBERS(count), \
               ##__VA_ARGS__)
#define POP_GRID(name, grid_form, ...)   \
    enum { name##__form = (grid_form) }; \
    POP__TABLE(__COUNTER__, POP_GRID_PART, pop_grid, name, grid_form, 0, __VA_ARGS__)
#define POP_GRAPH(name, population, ...)                                                         \
    enum { name##__nodes = population##__part };                                                 \
    POP__TABLE(__COUNTER__, POP_GRAPH_PART, pop_graph, name, 0, population##__part, END(source), \
               END(target), ##__VA_ARGS__)

#endif
