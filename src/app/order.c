#include "app/order.h"

#include "app/edit.h"
#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A model's file may have changed since the edits were made. */
static pop_status drop_unfit_edits(pop_order *order, json_t *edits, pop_error *error) {
    json_t *value;
    const char *id;
    void *next;
    order->dropped = json_object();
    json_object_foreach_safe(edits, next, id, value) {
        pop_error why;
        pop_status status = pop_edit_check(order->model, id, value, &why);
        if (status == POP_ENOMEM)
            return pop_error_no_memory(error);
        if (status) {
            order->dropped = pop_json_set(order->dropped, id, pop_json_text(why.message));
            json_object_del(edits, id);
        }
    }
    return order->dropped ? POP_OK : pop_error_no_memory(error);
}

static bool is_overridden(const char *key, const char *value, const json_t *edits) {
    bool sets = strcmp(key, "table") == 0 || (strcmp(key, "set") == 0 && !strchr(value, '@'));
    return sets && json_object_getn(edits, value, strcspn(value, "="));
}

static pop_status add_edit(pop_scenario *scenario, const char *id, const json_t *value,
                           pop_error *error) {
    char *text, *entry;
    pop_status status = pop_edit_text(value, &text, error);
    if (status)
        return status;
    int length = asprintf(&entry, "%s=%s", id, text);
    free(text);
    if (length < 0)
        return pop_error_no_memory(error);
    status = pop_scenario_add(scenario, "set", entry, error);
    free(entry);
    return status;
}

static pop_status apply_edits(pop_order *order, const pop_scenario *base, json_t *edits,
                              pop_error *error) {
    pop_status status = drop_unfit_edits(order, edits, error);
    if (!status)
        status = pop_scenario_create(&order->scenario, error);
    const pop_scenario_entry *entry;
    for (size_t i = 0; !status && (entry = pop_scenario_entry_at(base, i)); i++)
        if (!is_overridden(entry->key->name, entry->value, edits))
            status = pop_scenario_add(order->scenario, entry->key->name, entry->value, error);
    const char *id;
    json_t *value;
    json_object_foreach(edits, id, value) {
        status = status ? status : add_edit(order->scenario, id, value, error);
    }
    return status;
}

static pop_status open_model(pop_order *order, const json_t *opened, pop_error *error) {
    pop_isa isa = (pop_isa)order->fixed->isa;
    if (opened)
        return pop_opened_check_model(opened, order->name, isa, &order->model, error);
    if (order->model)
        return POP_OK;
    pop_model *model;
    pop_status status =
        pop_model_open(order->name, &(pop_model_options){.isa = isa}, &model, error);
    order->model = model;
    return status;
}

pop_status pop_order_take(pop_order *order, const pop_message *message, const pop_model *brought,
                          pop_error *error) {
    const pop_build_order *fixed = (const pop_build_order *)message->data;
    *order = (pop_order){.fixed = fixed,
                         .name = (const char *)(fixed + 1),
                         .model = fixed->is_first_model ? brought : NULL};
    const char *edits_text = pop_next_string(order->name),
               *opened_text = pop_next_string(edits_text);
    json_t *edits, *opened = NULL;
    pop_scenario *given = NULL, *recorded = NULL;
    pop_status status = pop_json_parse(edits_text, &edits, error);
    if (!status && *opened_text)
        status = pop_json_parse(opened_text, &opened, error);
    if (!status)
        status = pop_scenario_create(&given, error);
    for (const char *key = pop_next_string(opened_text);
         key < message->data + message->size && !status;
         key = pop_next_string(pop_next_string(key)))
        status = pop_scenario_add(given, key, pop_next_string(key), error);
    if (!status && opened)
        status = pop_opened_scenario(opened, given, &recorded, error);
    if (!status && !(status = open_model(order, opened, error)))
        status = apply_edits(order, opened ? recorded : given, edits, error);
    pop_scenario_free(given);
    pop_scenario_free(recorded);
    json_decref(edits);
    json_decref(opened);
    return status;
}
