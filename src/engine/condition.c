#include <populace/condition.h>

#include "base/error.h"
#include "base/text.h"
#include "engine/model.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\r\n"
#define SIGNS "<>=!"

typedef struct {
    char text[128];
} word;

/* A run of signs, or a run of anything else. Empty at the end. */
static word next_word(const char **text) {
    *text += strspn(*text, BLANKS);
    size_t signs = strspn(*text, SIGNS), length = signs ? signs : strcspn(*text, BLANKS SIGNS);
    word found;
    snprintf(found.text, sizeof found.text, "%.*s",
             (int)(length < sizeof found.text ? length : sizeof found.text), *text);
    *text += length;
    return found;
}

static bool read_relation(const char *sign, pop_comparison_term *term) {
    static const char *const signs[] = {"<", "<=", ">", ">=", "==", "=", "!="};
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
        if (strcmp(sign, signs[i]) == 0) {
            term->below = *sign == '<' || *sign == '!';
            term->above = *sign == '>' || *sign == '!';
            term->equal = *sign != '!' && strchr(sign, '=');
            return true;
        }
    return false;
}

static pop_status read_operand(const pop_model *model, const char *name, pop_operand *operand,
                               pop_error *error) {
    *operand = (pop_operand){.kind = POP_OPERAND_COLUMN};
    for (; operand->column < model->column_count; operand->column++)
        if (strcmp(name, model->column_names[operand->column]) == 0)
            return POP_OK;
    *operand = (pop_operand){.kind = strcmp(name, "tick") ? POP_OPERAND_NUMBER : POP_OPERAND_TICK};
    if (operand->kind == POP_OPERAND_TICK || pop_number_parse(name, &operand->number))
        return POP_OK;
    if (strchr("0123456789.+-", *name))
        return pop_error_set(error, POP_EINPUT,
                             "\"%s\" in a condition is not a number like 1500 or 0.25", name);
    pop_error_set(error, POP_EINPUT, "%s has no statistic \"%s\"", model->def.id, name);
    pop_error_suggest(error, name, (const char *const *)model->column_names, model->column_count);
    return POP_EINPUT;
}

pop_status pop_condition_parse(const pop_model *model, const char *text, pop_condition *condition,
                               pop_error *error) {
    const char *rest = text;
    bool after_or = false;
    for (condition->count = 0; condition->count < POP_MAX_CONDITION_TERMS;) {
        pop_comparison_term *term = &condition->terms[condition->count++];
        word left = next_word(&rest), sign = next_word(&rest), right = next_word(&rest);
        word joint = next_word(&rest);
        term->after_or = after_or;
        after_or = strcasecmp(joint.text, "or") == 0;
        if (!read_relation(sign.text, term) || !*right.text ||
            (*joint.text && !after_or && strcasecmp(joint.text, "and") != 0))
            return pop_error_set(error, POP_EINPUT,
                                 "\"%.200s\" is not a condition like \"infected >= 100\"; compare "
                                 "with <, <=, >, >=, == or !=, and join with \"and\" or \"or\"",
                                 text);
        if (read_operand(model, left.text, &term->left, error) ||
            read_operand(model, right.text, &term->right, error))
            return POP_EINPUT;
        if (!*joint.text)
            return POP_OK;
    }
    return pop_error_set(error, POP_EINPUT, "a condition may have at most %d comparisons",
                         POP_MAX_CONDITION_TERMS);
}

static double value_of(const pop_operand *operand, uint64_t tick, const double *columns) {
    if (operand->kind == POP_OPERAND_COLUMN)
        return columns[operand->column];
    return operand->kind == POP_OPERAND_TICK ? (double)tick : operand->number;
}

bool pop_condition_holds(const pop_condition *condition, uint64_t tick, const double *columns) {
    bool holds = true;
    for (uint32_t i = 0; i < condition->count; i++) {
        const pop_comparison_term *term = &condition->terms[i];
        if (term->after_or && holds)
            return true;
        double left = value_of(&term->left, tick, columns);
        double right = value_of(&term->right, tick, columns);
        holds = (holds || term->after_or) &&
                ((term->below && left < right) || (term->equal && left == right) ||
                 (term->above && left > right));
    }
    return holds;
}
