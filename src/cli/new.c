#include "base/embedded.h"
#include "base/error.h"
#include "cli/options.h"
#include "io/files/output.h"
#include "io/load/build.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Each is templates/NAME.c, in which the model's id and title are PLACEHOLDER. */
static const char *const templates[] = {"network", "agents", "grid", "plane", NULL};
#define PLACEHOLDER "my_model"

enum { LONGEST_ID = 48 };

/* "2nd Wave" gives model_2nd_wave. Lower case keeps it clear of the headers' macros. */
static void make_id(const char *name, size_t length, char *id) {
    char letters[LONGEST_ID];
    size_t used = 0;
    for (size_t i = 0; i < length && used < sizeof letters - 1; i++)
        if (isalnum((unsigned char)name[i]))
            letters[used++] = (char)tolower((unsigned char)name[i]);
        else if (used && letters[used - 1] != '_')
            letters[used++] = '_';
    letters[used - (used && letters[used - 1] == '_')] = '\0';
    sprintf(id, "%s%s",
            !used                              ? "model"
            : isdigit((unsigned char)*letters) ? "model_"
                                               : "",
            letters);
}

static pop_status refuse_path(const char *path, int cause, pop_error *error) {
    if (cause == EEXIST)
        return pop_error_set(error, POP_EINPUT, "%s already exists; choose another name", path);
    return pop_error_set(error, cause == ENOSPC || cause == EDQUOT ? POP_EIO : POP_EINPUT,
                         "cannot write %s: %s", path,
                         cause == ENOENT ? "its folder does not exist" : strerror(cause));
}

static pop_status write_model(const char *path, const char *text, const char *id,
                              pop_error *error) {
    FILE *file = fopen(path, "wx");
    if (!file)
        return refuse_path(path, errno, error);
    for (const char *at; (at = strstr(text, PLACEHOLDER)); text = at + strlen(PLACEHOLDER))
        fprintf(file, "%.*s%s", (int)(at - text), text, id);
    fputs(text, file);
    bool failed = ferror(file);
    if (fclose(file) == 0 && !failed)
        return POP_OK;
    pop_error_set(error, POP_EIO, "cannot write %s: %s", path, strerror(errno));
    unlink(path);
    return POP_EIO;
}

static pop_status new_model(const cli_command *command, int argc, char **argv, pop_error *error) {
    unsigned template = 0;
    const char *name = "";
    const cli_option options[] = {CLI_CHOICE("--template", "KIND",
                                             "network (default), agents, grid or plane", &template,
                                             templates),
                                  {0}};
    pop_status status = cli_parse(command, argc, argv, options, NULL, &name, error);
    if (status)
        return status;
    const char *stem = basename(name);
    bool has_suffix = pop_names_model_file(stem);
    size_t length = strlen(stem) - (has_suffix ? strlen(".c") : 0);
    if (strspn(stem, ".") >= length)
        return pop_error_set(error, POP_EINPUT, "\"%s\" names no file; try \"populace new flu\"",
                             name);
    char path[PATH_MAX], source[64], id[LONGEST_ID + sizeof "model_"];
    if (snprintf(path, sizeof path, "%s%s", name, has_suffix ? "" : ".c") >= PATH_MAX)
        return refuse_path(name, ENAMETOOLONG, error);
    snprintf(source, sizeof source, "templates/%s.c", templates[template]);
    make_id(stem, length, id);
    if ((status = write_model(path, pop_embedded_text(source), id, error)))
        return status;
    printf("Wrote %s. Run it with:\n  populace run %s", path, *path == '-' ? "./" : "");
    pop_output_shell_word(stdout, path);
    puts(" --chart");
    return POP_OK;
}

const cli_command cli_new = {
    .name = "new",
    .operand = "NAME",
    .summary = "Write NAME.c, a working model to start from",
    .examples = "  populace new flu\n"
                "  populace new models/herd --template agents\n",
    .run = new_model,
};
