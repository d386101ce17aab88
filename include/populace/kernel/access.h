/* What a kernel's body may read beyond its own row. */
#ifndef POPULACE_KERNEL_ACCESS_H
#define POPULACE_KERNEL_ACCESS_H

#include <populace/kernel/near_cells.h>

/* An index out of range is a fault, and reads row 0, which always has storage. */
POP_INLINE uint32_t pop__checked(pop_ledger *ledger, uint32_t index, uint32_t count,
                                 uint32_t fault) {
    ledger->fault = index < count ? ledger->fault : fault;
    return index < count ? index : 0;
}

#define POP__IS_OWN(part) (sizeof *draw.pop__own == (part) + 1)

/* So is a retired slot. A vector loop cannot gather the bytes that tell, so while the table has any
 * such slot it leaves the row to be taken singly. */
POP_INLINE uint32_t pop__living(pop__scope in, uint32_t part, uint32_t row, int32_t mode,
                                pop_ledger *ledger) {
    POP_GLOBAL const pop__view *view = &in.views[part];
    row = pop__checked(ledger, row, view->rows, POP_FAULT_ROW);
    if (mode >= POP__DRAW_STAGED)
        ledger->fault |= view->rows - view->live;
    else if (view->alive && !((POP_GLOBAL const uint8_t *)pop__at(in.heap, view->alive))[row])
        ledger->fault = ledger->fault ? ledger->fault : POP_FAULT_RETIRED;
    return row;
}

POP_INLINE bool pop__is_visited(const pop__visit *visit, uint32_t part, uint32_t row) {
    return visit && visit->is_unrolled && visit->grid == part && row == visit->cell;
}

POP_INLINE uint32_t pop__row_to_read(pop__scope in, const pop__visit *visit, uint32_t part,
                                     uint32_t row, int32_t mode, pop_ledger *ledger) {
    return pop__is_visited(visit, part, row) ? row : pop__living(in, part, row, mode, ledger);
}

POP_INLINE bool pop__ring_holds(const pop__visit *visit, uint32_t part, uint32_t row) {
    return pop__is_visited(visit, part, row) && visit->is_swept;
}

POP_INLINE uint32_t pop__ring_bits(pop__scope in, const pop__visit *visit, uint32_t lane) {
    return in.sweep.rings[lane].toward[visit->direction]; // NOLINT(*Dereference): set in a sweep
}

POP_INLINE pop_address pop__before(pop__scope in, uint32_t part, uint32_t lane) {
    return in.sweep.table ? in.sweep.before[lane] : in.views[part].before[lane];
}

#define POP__ARRAY_OF(lane)                                                                   \
    ((void)sizeof(struct {                                                                    \
         _Static_assert(lane##__dual || !POP__IS_OWN(lane##__part),                           \
                        "declare " #lane " DUAL to read it in other rows of the same table"); \
         char unused;                                                                         \
     }),                                                                                      \
     (POP_GLOBAL const lane##__stored *)pop__at(                                              \
         pop__in.heap, POP__IS_OWN(lane##__part)                                              \
                           ? pop__before(pop__in, lane##__part, lane##__index)                \
                           : pop__in.views[lane##__part].lanes[lane##__index]))

#define POP__FROM_ARRAY(lane, row)                                                   \
    (POP__ARRAY_OF(lane)[pop__row_to_read(pop__in, pop__visiting, lane##__part, row, \
                                          draw.pop__none.mode, pop__ledger)])
#define POP__FROM_RING(lane) \
    POP__FROM_BITS(lane, pop__ring_bits(pop__in, pop__visiting, lane##__index))
#define POP__FROM_BITS(lane, bits)                                             \
    __builtin_choose_expr(__builtin_types_compatible_p(lane##__stored, float), \
                          pop_float_from_bits(bits), (lane##__stored)(uint64_t)(bits))

/** The value of `lane` in another row, as it was when the pass began. A lane of the kernel's own
 *  table must be DUAL. A row that does not exist or is retired is an error. */
#define pop_of(lane, row)                                                               \
    ({                                                                                  \
        const uint32_t pop__wanted = (row);                                             \
        POP__IN_RING(lane) && pop__ring_holds(pop__visiting, lane##__part, pop__wanted) \
            ? POP__FROM_RING(lane)                                                      \
            : POP__FROM_ARRAY(lane, pop__wanted);                                       \
    })

/** The condition, with a promise that it seldom holds. The vector loop then leaves out what it
 *  guards, and takes those turns singly. It changes no result. */
#define pop_rarely(condition)                                            \
    ({                                                                   \
        const bool pop__holds_now = (condition);                         \
        if (draw.pop__none.mode >= POP__DRAW_STAGED && pop__holds_now) { \
            pop__defer_if(pop__ledger, draw.pop__none.mode, true);       \
            return;                                                      \
        }                                                                \
        draw.pop__none.mode < POP__DRAW_STAGED &&pop__holds_now;         \
    })

/** A cell of a TABLE parameter: pop_lookup(p->contacts, me.age, other_age). */
#define pop_lookup(matrix, row, column)                                                            \
    pop__in                                                                                        \
        .cells[(matrix).first_cell +                                                               \
               pop__checked(pop__ledger, row, (matrix).rows, POP_FAULT_TABLE) * (matrix).columns + \
               pop__checked(pop__ledger, column, (matrix).columns, POP_FAULT_TABLE)]

POP_INLINE pop__span pop__span_at(pop__scope in, uint32_t graph, uint32_t side, uint32_t node) {
    return ((POP_GLOBAL const pop__span *)pop__at(in.heap, in.views[graph].spans[side]))[node];
}

#define POP__OWN_SPAN(graph, side)                                                                \
    ((void)sizeof(struct {                                                                        \
         _Static_assert(POP__IS_OWN(graph##__nodes), #graph " does not join this kernel's rows"); \
         char unused;                                                                             \
     }),                                                                                          \
     pop__span_at(pop__in, graph##__part, side, slot))

/** The number of edges to this agent, or from it. On an undirected graph both count every edge. */
#define pop_in_degree(graph) POP__OWN_SPAN(graph, POP__TARGET).count
#define pop_out_degree(graph) POP__OWN_SPAN(graph, POP__SOURCE).count

#define POP__FOR_NEIGHBORS(graph, side, other)                                         \
    for (uint32_t other POP_UNUSED = 0, other##__graph = graph##__part,                \
                        other##__at = POP__OWN_SPAN(graph, side).start,                \
                        other##__end = other##__at + POP__OWN_SPAN(graph, side).count; \
         other##__at < other##__end &&                                                 \
         (other = ((POP_GLOBAL const uint32_t *)pop__at(                               \
              pop__in.heap, pop__in.views[other##__graph].neighbors))[other##__at],    \
         true);                                                                        \
         other##__at++)

/** Loops with `other` as the slot of each agent that has an edge to this one, or from it. The order
 *  follows from the graph's history and means nothing. */
#define POP_FOR_IN_NEIGHBORS(graph, other) POP__FOR_NEIGHBORS(graph, POP__TARGET, other)
#define POP_FOR_OUT_NEIGHBORS(graph, other) POP__FOR_NEIGHBORS(graph, POP__SOURCE, other)

POP_INLINE uint32_t pop__random_out_neighbor(pop__scope in, uint32_t graph, uint32_t nodes,
                                             pop_draw draw, uint32_t node) {
    uint32_t known =
        pop__checked(draw.ledger, node == POP_NONE ? 0 : node, in.views[nodes].rows, POP_FAULT_ROW);
    pop__span span = pop__span_at(in, graph, POP__SOURCE, known);
    uint32_t at = span.start + pop_below(draw, span.count + (span.count == 0));
    return span.count && node != POP_NONE
               ? ((POP_GLOBAL const uint32_t *)pop__at(in.heap, in.views[graph].neighbors))[at]
               : node;
}

/** Where a uniformly chosen one of the edges from `node` leads, or `node` if there is none or it is
 * POP_NONE. The kernel may be any population's: me.at = pop_random_out_neighbor(roads, draw.step,
 * me.at). */
#define pop_random_out_neighbor(graph, draw, node) \
    pop__random_out_neighbor(pop__in, graph##__part, graph##__nodes, draw, node)

POP_INLINE uint32_t pop__edge_at(pop__scope in, uint32_t graph, uint32_t at) {
    pop_address halves = in.views[graph].halves;
    return halves ? ((POP_GLOBAL const uint32_t *)pop__at(in.heap, halves))[at] / 2 : POP_NONE;
}

/** Inside such a loop, the edge that leads to `other`: pop_of(contacts_weight, pop_edge(other)).
 *  The graph must have a lane that is not VIEW. */
#define pop_edge(other) pop__edge_at(pop__in, other##__graph, other##__at)

#endif
