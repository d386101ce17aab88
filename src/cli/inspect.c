#include "cli/inspect.h"

#include "base/error.h"
#include "cli/format.h"
#include "cli/models.h"
#include "cli/scenario.h"

#include <populace/checkpoint.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name; /* for --as */
    /* Whether a file is surely of this kind. It leaves a pipe unread, and errno as ENOMEM if it
     * could not look. May be NULL. */
    bool (*recognise)(const char *path);
    cli_describer *describe;
} kinds[] = {
    {"checkpoint", pop_checkpoint_recognise, cli_inspect_checkpoint},
    {"network", NULL, cli_inspect_network},
    {"agents", NULL, cli_inspect_agents},
    {"contacts", NULL, cli_inspect_contacts},
    {"raster", cli_is_raster, cli_inspect_raster},
    {"series", cli_is_series, cli_inspect_series},
};

enum { KIND_COUNT = sizeof kinds / sizeof *kinds };

void cli_inspection_add(cli_inspection *inspection, const char *key, const char *label,
                        json_t *value) {
    if (label)
        inspection->rows =
            pop_json_append(inspection->rows, json_pack("[oO]", pop_json_text(label), value));
    if (key)
        inspection->facts = pop_json_set(inspection->facts, key, value);
    else
        json_decref(value);
}

void cli_inspection_note(cli_inspection *inspection, const char *lines) {
    for (size_t length; lines && *lines; lines += length + (lines[length] != '\0')) {
        char line[sizeof(pop_error)];
        length = strcspn(lines, "\n");
        snprintf(line, sizeof line, "%.*s", (int)length, lines);
        inspection->notes = pop_json_append(inspection->notes, pop_json_text(line));
    }
}

static pop_status print(const cli_inspection *inspection, bool json, pop_error *error) {
    if (!inspection->facts || !inspection->rows || !inspection->notes)
        return pop_error_no_memory(error);
    if (json)
        return cli_json_print(
            pop_json_set(json_incref(inspection->facts), "notes", json_incref(inspection->notes)),
            error);
    for (size_t i = 0; i < json_array_size(inspection->rows); i++) {
        const json_t *row = json_array_get(inspection->rows, i), *value = json_array_get(row, 1);
        printf("%-20s %s\n", json_string_value(json_array_get(row, 0)),
               json_is_string(value)    ? json_string_value(value)
               : json_is_number(value)  ? cli_format_number(json_number_value(value)).text
               : json_is_boolean(value) ? (json_is_true(value) ? "yes" : "no")
                                        : "none");
    }
    for (size_t i = 0; i < json_array_size(inspection->notes); i++)
        printf("%s%s\n", i ? "" : "\n", json_string_value(json_array_get(inspection->notes, i)));
    return POP_OK;
}

static cli_describer *choose_describer(const cli_inspection *inspection, unsigned chosen) {
    const char *path = inspection->path;
    const pop_scenario_entry *entry;
    for (size_t i = 0;
         chosen == KIND_COUNT && (entry = pop_scenario_entry_at(inspection->scenario, i)); i++)
        if (strncmp(entry->key->name, "contacts-", strlen("contacts-")) == 0)
            return cli_inspect_contacts;
        else if (strcmp(entry->key->name, "columns") == 0)
            return cli_inspect_network;
    if (chosen == KIND_COUNT && inspection->point)
        return cli_inspect_raster;
    for (unsigned kind = 0; kind < KIND_COUNT; kind++)
        if (chosen < KIND_COUNT ? kind == chosen
                                : kinds[kind].recognise && kinds[kind].recognise(path))
            return kinds[kind].describe;
    return cli_inspect_either;
}

static pop_status describe(cli_inspection *inspection, unsigned chosen, pop_error *error) {
    errno = 0;
    cli_describer *describer = choose_describer(inspection, chosen);
    pop_status status = errno == ENOMEM ? pop_error_no_memory(error) : describer(inspection, error);
    if (status || !inspection->model ||
        (status = pop_scenario_bind(inspection->scenario, inspection->model, error)) ||
        (status = pop_scenario_read(inspection->scenario, error)))
        return status;
    cli_inspection_note(inspection, pop_scenario_report(inspection->scenario));
    return POP_OK;
}

static pop_status inspect(const cli_command *command, int argc, char **argv, pop_error *error) {
    const char *names[KIND_COUNT + 1] = {0}, *model_name = NULL, *point = NULL;
    char help[200] = "what it is, if that is not plain:";
    for (unsigned kind = 0; kind < KIND_COUNT; kind++)
        snprintf(strchr(help, '\0'), sizeof help - strlen(help), "%s %s", kind ? "," : "",
                 names[kind] = kinds[kind].name);
    unsigned chosen = KIND_COUNT;
    bool json = false;
    const cli_option options[] = {
        CLI_CHOICE("--as", "KIND", help, &chosen, names),
        CLI_TEXT("--model", "MODEL", "also say what this model's lanes would get", &model_name),
        CLI_TEXT("--at", "X,Y", "also read a raster at this point of the map", &point),
        CLI_FLAG("--json", "print a JSON object", &json),
        {0}};
    cli_scenario given = {.data_only = true};
    pop_status status = cli_scenario_parse(&given, command, argc, argv, options, error);
    if (!status && model_name)
        status = cli_model_open(model_name, NULL, &given.model, error);
    cli_inspection inspection = {.path = given.model_name,
                                 .scenario = given.given,
                                 .model = given.model,
                                 .point = point,
                                 .facts = json_object(),
                                 .rows = json_array(),
                                 .notes = json_array()};
    if (!status && !(status = describe(&inspection, chosen, error)))
        status = print(&inspection, json, error);
    cli_scenario_close(&given);
    if (inspection.kept)
        inspection.release(inspection.kept);
    json_decref(inspection.facts);
    json_decref(inspection.rows);
    json_decref(inspection.notes);
    return status;
}

const cli_command cli_inspect = {
    .name = "inspect",
    .operand = "FILE",
    .summary = "Say what a data file holds, and what a model would get from it",
    .examples = "  populace inspect contacts.graphml\n"
                "  populace inspect timed_contacts.dat --contacts-tick 1h --json\n"
                "  populace inspect contacts.csv --agent-table people.csv --model virus_network\n",
    .run = inspect,
};
