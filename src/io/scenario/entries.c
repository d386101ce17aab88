/* A scenario's entries: adding them, and looking them up. */
#include "io/scenario/scenario.h"

#include "base/bytes.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>

const char *pop_scenario_value(const pop_scenario *scenario, const char *key) {
    for (size_t i = 0; i < scenario->item_count; i++)
        if (strcmp(scenario->items[i]->entry.key->name, key) == 0)
            return scenario->items[i]->entry.value;
    return NULL;
}

const char *pop_scenario_value_for(const pop_scenario *scenario, const char *key, const char *id) {
    for (size_t i = 0; i < scenario->item_count; i++)
        if (strcmp(scenario->items[i]->entry.key->name, key) == 0 &&
            strcmp(scenario->items[i]->id, id) == 0)
            return scenario->items[i]->text;
    return NULL;
}

const pop_scenario_entry *pop_scenario_entry_at(const pop_scenario *scenario, size_t index) {
    return index < scenario->item_count ? &scenario->items[index]->entry : NULL;
}

pop_status pop_scenario_refuse_form(const pop_scenario_entry *entry, pop_error *error) {
    return pop_error_set(error, POP_EINPUT, "--%s takes %s, not \"%s\"", entry->key->name,
                         entry->key->form ? entry->key->form : "no value", entry->value);
}

static const pop_scenario_rule *find_rule(const char *key, pop_error *error) {
    const char *names[pop_scenario_rule_count];
    for (size_t i = 0; i < pop_scenario_rule_count; i++) {
        names[i] = pop_scenario_rules[i].key.name;
        if (strcmp(key, names[i]) == 0)
            return &pop_scenario_rules[i];
    }
    pop_error_set(error, POP_EINPUT, "a scenario has no key \"%s\"", key);
    pop_error_suggest(error, key, names, pop_scenario_rule_count);
    return NULL;
}

/* The item and both copies of its value are one allocation. */
static pop_scenario_item *make_item(const pop_scenario_rule *rule, const char *value) {
    size_t size = strlen(value) + 1;
    pop_scenario_item *item = malloc(sizeof *item + 2 * size);
    if (!item)
        return NULL;
    char *given = memcpy(item + 1, value, size);
    *item = (pop_scenario_item){.entry = {.key = &rule->key, .value = given},
                                .rule = rule,
                                .text = memcpy(given + size, value, size)};
    return item;
}

static pop_status take_item(pop_scenario *scenario, pop_scenario_item *item, pop_error *error) {
    const pop_scenario_key *key = item->entry.key;
    const char *text = item->text;
    bool has_id = key->form && strchr(key->form, '=');
    if (has_id ? !strchr(text, '=') : !key->form && *text)
        return pop_scenario_refuse_form(&item->entry, error);
    if (has_id)
        item->id = strsep(&item->text, "=");
    if (key->names_file)
        item->entry.file = item->entry.value + (item->text - text);
    return item->rule->take ? item->rule->take(scenario, item, error) : POP_OK;
}

pop_status pop_scenario_add(pop_scenario *scenario, const char *key, const char *value,
                            pop_error *error) {
    const pop_scenario_rule *rule = find_rule(key, error);
    if (!rule)
        return POP_EINPUT;
    if (scenario->model)
        return pop_error_set(error, POP_EINPUT, "a bound scenario takes no more entries");
    if (!rule->key.repeats && pop_scenario_value(scenario, key))
        return pop_error_set(error, POP_EINPUT, "--%s is given twice; it takes %s %s", key,
                             rule->key.form ? "one" : "no",
                             rule->key.form ? rule->key.form : "value");
    if (!pop_array_reserve((void *)&scenario->items, &scenario->item_room, scenario->item_count + 1,
                           sizeof(void *)))
        return pop_error_no_memory(error);
    pop_scenario_item *item = make_item(rule, value);
    pop_status status = item ? take_item(scenario, item, error) : pop_error_no_memory(error);
    if (status)
        free(item);
    else
        scenario->items[scenario->item_count++] = item;
    return status;
}

pop_status pop_scenario_check_needs(const pop_scenario *scenario, pop_error *error) {
    for (size_t i = 0; i < scenario->item_count; i++) {
        const pop_scenario_rule *rule = scenario->items[i]->rule;
        if (rule->needs && !pop_scenario_value(scenario, rule->needs) &&
            !(scenario->network_is_read && strcmp(rule->needs, "network") == 0))
            return pop_error_set(error, POP_EINPUT, "--%s needs --%s %s", rule->key.name,
                                 rule->needs, find_rule(rule->needs, NULL)->key.form);
        const char *id = scenario->items[i]->id;
        if (rule->needs && rule->same_id && !pop_scenario_value_for(scenario, rule->needs, id))
            return pop_error_set(error, POP_EINPUT, "--%s %s=... needs --%s %s=FILE",
                                 rule->key.name, id, rule->needs, id);
    }
    return POP_OK;
}
