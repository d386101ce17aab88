/* A condition on the statistics, such as "infected >= 100 and tick > 5". */
#ifndef POPULACE_CONDITION_H
#define POPULACE_CONDITION_H

#include <populace/populace.h>

enum { POP_MAX_CONDITION_TERMS = 16 };

/** A column of statistics, the tick or a number. */
typedef struct {
    enum { POP_OPERAND_NUMBER, POP_OPERAND_COLUMN, POP_OPERAND_TICK } kind;
    uint32_t column;
    double number;
} pop_operand;

typedef struct {
    pop_operand left, right;
    bool below, equal, above; /**< where `left` may stand */
    bool after_or;            /**< whether "or" comes before it */
} pop_comparison_term;

typedef struct {
    uint32_t count;
    pop_comparison_term terms[POP_MAX_CONDITION_TERMS];
} pop_condition;

/** Reads comparisons by <, <=, >, >=, == and !=, joined by "and" and "or", of which "and" binds
 *  first. A failure names the nearest statistic. */
POP_API pop_status pop_condition_parse(const pop_model *model, const char *text,
                                       pop_condition *condition, pop_error *error);

/** `columns` is what pop_sim_stats gave. No comparison with a missing value holds. */
POP_API bool pop_condition_holds(const pop_condition *condition, uint64_t tick,
                                 const double *columns);

#endif
