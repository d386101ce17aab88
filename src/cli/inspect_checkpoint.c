#include "cli/inspect.h"

#include "base/text.h"

#include <populace/checkpoint.h>

#include <string.h>

static void add_tables(cli_inspection *inspection, const pop_checkpoint_info *info) {
    json_t *tables = json_array();
    for (const pop_saved_table *table = info->tables; table < info->tables + info->table_count;
         table++) {
        json_t *lanes = json_array();
        for (uint32_t lane = 0; lane < table->lane_count; lane++)
            lanes = pop_json_append(lanes, pop_json_text(table->lanes[lane]));
        // clang-format off
        tables = pop_json_append(tables, json_pack("{so so sI so}",
            "id", pop_json_text(table->id),
            "kind", pop_json_text(table->kind),
            "rows", (json_int_t)table->living,
            "lanes", lanes));
        // clang-format on
        char label[128], text[2 * sizeof(pop_phrase) + 4];
        snprintf(label, sizeof label, "%s %s", table->kind, table->id);
        snprintf(text, sizeof text, "%s of %s", pop_count_format(table->living, "row").text,
                 pop_count_format(table->lane_count, "lane").text);
        cli_inspection_add(inspection, NULL, label, pop_json_text(text));
    }
    cli_inspection_add(inspection, "tables", NULL, tables);
}

static void add_params(cli_inspection *inspection, const pop_checkpoint_info *info) {
    json_t *params = json_object();
    for (const pop_setting *param = info->params; param < info->params + info->param_count;
         param++) {
        char line[160];
        snprintf(line, sizeof line, "%.60s = %.80s%s", param->id, param->value,
                 strlen(param->value) > 80 ? "..." : "");
        cli_inspection_note(inspection, line);
        json_t *id = pop_json_text(param->id);
        params = pop_json_set(params, json_string_value(id), pop_json_text(param->value));
        json_decref(id);
    }
    cli_inspection_add(inspection, "params", NULL, params);
}

pop_status cli_inspect_checkpoint(cli_inspection *inspection, pop_error *error) {
    pop_checkpoint *checkpoint;
    pop_status status = pop_checkpoint_read(inspection->path, &checkpoint, error);
    if (status)
        return status;
    const pop_checkpoint_info *info = pop_checkpoint_describe(checkpoint);
    cli_inspection_add(inspection, "format", "format", pop_json_text("checkpoint"));
    cli_inspection_add(inspection, "version", "version", json_integer(info->version));
    cli_inspection_add(inspection, "model", "model", pop_json_text(info->model));
    cli_inspection_add(inspection, "tick", "tick", pop_json_count(info->tick));
    cli_inspection_add(inspection, "seed", "seed", pop_json_seed(info->seed));
    cli_inspection_add(inspection, "file_bytes", "bytes in the file",
                       pop_json_count(info->file_bytes));
    cli_inspection_add(inspection, "state_bytes", "bytes unpacked",
                       pop_json_count(info->state_bytes));
    add_tables(inspection, info);
    add_params(inspection, info);
    pop_checkpoint_free(checkpoint);
    return inspection->model
               ? pop_scenario_add(inspection->scenario, "resume", inspection->path, error)
               : POP_OK;
}
