#include "app/replay.h"

#include "app/channel.h"
#include "base/memory_file.h"
#include "engine/schedule.h"
#include "io/files/output.h"
#include "io/scenario/scenario.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool is_printable(const char *word) {
    bool is_ascii = true;
    for (const unsigned char *at = (const unsigned char *)word; *at; at++) {
        if (*at < ' ')
            return false;
        is_ascii &= *at < 128;
    }
    if (is_ascii)
        return true;
    json_t *utf8 = json_string(word);
    bool valid = utf8 != NULL;
    json_decref(utf8);
    return valid;
}

/* Bytes that a page cannot show need $'...', which bash, zsh and POSIX.1-2024 know. */
static void write_word(FILE *file, const char *word) {
    fputc(' ', file);
    if (is_printable(word)) {
        pop_output_shell_word(file, word);
        return;
    }
    fputs("$'", file);
    for (const unsigned char *at = (const unsigned char *)word; *at; at++)
        if (*at < ' ' || *at > '~' || *at == '\'' || *at == '\\')
            fprintf(file, "\\%03o", *at);
        else
            fputc(*at, file);
    fputc('\'', file);
}

/* Leaves out the space before the first word. */
static json_t *finish(FILE *file, char **text, bool whole) {
    whole &= !ferror(file);
    json_t *command = fclose(file) == 0 && whole ? pop_json_text(*text + 1) : NULL;
    free(*text);
    return command;
}

json_t *pop_command_line(const json_t *words) {
    char *text = NULL;
    size_t size;
    FILE *file = json_array_size(words) ? pop_memory_file_open(&text, &size) : NULL;
    if (!file)
        return NULL;
    for (size_t i = 0; i < json_array_size(words); i++)
        write_word(file, json_string_value(json_array_get(words, i)));
    return finish(file, &text, true);
}

/* The log stands for the schedule. A resumed run may also have passed over a setting. */
static bool is_left_out(const pop_scenario *scenario, const pop_scenario_item *item) {
    const char *key = item->entry.key->name;
    if (strcmp(key, "set") != 0 && strcmp(key, "table") != 0)
        return strcmp(key, "stop") == 0 || strcmp(key, "act") == 0 ||
               strcmp(key, "new-schedule") == 0;
    for (size_t i = 0; i < scenario->setting_count; i++)
        if (scenario->settings[i].id == item->id)
            return false;
    return true;
}

/* The marks of the events that a checkpoint ended with, less those that a series will claim. */
static json_t *list_unclaimed(const pop_scenario *scenario, const pop_sim *sim) {
    json_t *marks = json_array();
    for (size_t i = 0; i < pop_sim_applied_count(sim); i++)
        marks = pop_json_append(marks, json_integer(((json_int_t *)sim->applied.buffer.data)[i]));
    for (size_t event = 0; event < pop_scenario_series_event_count(scenario); event++)
        for (size_t i = 0; i < json_array_size(marks); i++)
            if (json_integer_value(json_array_get(marks, i)) ==
                (json_int_t)pop_event_mark(&scenario->events[event])) {
                json_array_remove(marks, i);
                break;
            }
    return marks;
}

json_t *pop_replay_start(const char *model, const pop_scenario *scenario, const pop_sim *sim) {
    char *text = NULL;
    size_t size;
    FILE *file = pop_memory_file_open(&text, &size);
    if (!file)
        return NULL;
    write_word(file, model);
    const pop_scenario_entry *entry;
    for (size_t i = 0; (entry = pop_scenario_entry_at(scenario, i)); i++) {
        if (is_left_out(scenario, scenario->items[i]))
            continue;
        fprintf(file, " --%s", entry->key->name);
        if (entry->key->form)
            write_word(file, entry->value);
    }
    fprintf(file, " --seed %" PRIu64, pop_sim_seed(sim));
    if (scenario->checkpoint)
        fputs(" --new-schedule", file);
    return json_pack("{so so}", "words", finish(file, &text, true), "applied",
                     list_unclaimed(scenario, sim));
}

static bool write_event(FILE *file, const json_t *event) {
    const char *value = json_string_value(json_object_get(event, "value"));
    char *word;
    if (asprintf(&word, "%s%s%s@%lld", pop_json_text_at(event, "id"), value ? "=" : "",
                 value ? value : "", json_integer_value(json_object_get(event, "tick"))) < 0)
        return false;
    fputs(value ? " --set" : " --act", file);
    write_word(file, word);
    free(word);
    return true;
}

/* A resumed run passes over the events that its checkpoint ended with. If the user began with one
 * of those, it must be given once more. */
static bool write_passed_over(FILE *file, json_int_t mark, const json_t *log) {
    for (size_t i = 0; i < json_array_size(log); i++) {
        const json_t *entry = json_array_get(log, i);
        pop_event event = {.tick = (uint64_t)json_integer_value(json_object_get(entry, "tick")),
                           .id = pop_json_text_at(entry, "id"),
                           .value = pop_json_text_at(entry, "value")};
        if ((json_int_t)pop_event_mark(&event) == mark)
            return write_event(file, entry);
    }
    return true;
}

json_t *pop_replay_command(char *const *program, const json_t *start, const json_t *log,
                           uint64_t tick) {
    char *text = NULL;
    size_t size;
    FILE *file = pop_memory_file_open(&text, &size);
    if (!file)
        return NULL;
    while (*program)
        write_word(file, *program++);
    fprintf(file, " run %s --steps %" PRIu64, pop_json_text_at(start, "words"), tick);
    bool whole = true;
    const json_t *applied = json_object_get(start, "applied");
    for (size_t i = 0; i < json_array_size(applied); i++)
        whole &= write_passed_over(file, json_integer_value(json_array_get(applied, i)), log);
    for (size_t i = 0; i < json_array_size(log); i++)
        whole &= write_event(file, json_array_get(log, i));
    return finish(file, &text, whole);
}
