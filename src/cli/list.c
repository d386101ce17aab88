#include "cli/format.h"
#include "cli/json.h"
#include "cli/options.h"

static json_t *entry_as_json(const pop_model_def *def) {
    return json_pack("{ss so so}", "id", def->id, "title", pop_json_text(def->title), "description",
                     pop_json_text(def->description));
}

static pop_status list_models(const cli_command *command, int argc, char **argv, pop_error *error) {
    bool json = false;
    const cli_option options[] = {CLI_FLAG("--json", "print a JSON array", &json), {0}};
    pop_status status = cli_parse(command, argc, argv, options, NULL, NULL, error);
    int width = 0;
    for (size_t i = 0; pop_shipped_id(i); i++)
        width = cli_widen(width, pop_shipped_id(i));
    json_t *entries = json_array();
    for (size_t i = 0; pop_shipped_id(i) && !status; i++) {
        pop_model *model;
        if ((status = pop_model_open(pop_shipped_id(i), NULL, &model, error)))
            break;
        const pop_model_def *def = pop_model_describe(model);
        if (json)
            entries = pop_json_append(entries, entry_as_json(def));
        else
            printf("%-*s  %s\n", width, def->id, def->title);
        pop_model_close(model);
    }
    if (json && !status)
        return cli_json_print(entries, error);
    json_decref(entries);
    return status;
}

const cli_command cli_list = {
    .name = "list",
    .summary = "List the shipped models",
    .examples = "  populace list\n"
                "  populace list --json\n",
    .run = list_models,
};
