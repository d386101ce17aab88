#include "io/load/build.h"

#include "base/embedded.h"
#include "base/error.h"
#include "io/files/text_file.h"
#include "io/load/build_key.h"
#include "io/load/diagnostics.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The POP_FLAGS lists come from cmake/flags.cmake and cmake/variants.cmake. */
#define COMMON_FLAGS                                                          \
    "-std=gnu17 -shared -fPIC -fvisibility=hidden -fdiagnostics-color=never " \
    "-Wfloat-conversion " POP_FLAGS_MODEL
#define CLANG_FLAGS "-fmacro-backtrace-limit=1 " POP_FLAGS_CLANG

/* Names that a model's own #include "..." will not meet, though it looks beside the copy first. */
#define SOURCE "populace-source.c"
#define HEADERS "populace-"

static const char *const isa_flags[] = {[POP_ISA_BEST] = POP_FLAGS_NATIVE,
                                        [POP_ISA_BASELINE] = "",
                                        [POP_ISA_AVX2] = POP_FLAGS_AVX2,
                                        [POP_ISA_AVX512] = POP_FLAGS_AVX512};

static const char every_flag[] =
    COMMON_FLAGS CLANG_FLAGS POP_FLAGS_GCC POP_FLAGS_NATIVE POP_FLAGS_AVX2 POP_FLAGS_AVX512;

static pop_status read_file(const pop_folder *folder, const char *name, char **text,
                            pop_error *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder->path, name);
    return pop_text_file_read(path, text, &(size_t){0}, error);
}

/* Gives the file's path, and marks it as just used. False if it is not there. */
static bool use_file(const pop_folder *folder, const char *name, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s/%s", folder->path, name);
    return utimensat(AT_FDCWD, path, NULL, 0) == 0;
}

static bool look_up(const pop_folder *cache, pop_cache_name list, pop_build *build) {
    char *headers = NULL;
    bool found = use_file(cache, list.text, build->library) &&
                 !read_file(cache, list.text, &headers, NULL) &&
                 !pop_headers_hash(headers, &build->headers_hash, &(int64_t){0}, NULL) &&
                 use_file(cache, pop_key_of_library(list, headers, build->headers_hash).text,
                          build->library);
    free(headers);
    return found;
}

/* The compiler gets a copy, so that it builds the very text that was hashed. */
static pop_status write_source(const pop_recipe *recipe, const pop_folder *scratch,
                               pop_error *error) {
    char name[4 * PATH_MAX + 1], *end = name, *head;
    for (const char *c = recipe->name; *c && end + 4 < name + sizeof name; c++)
        end += (unsigned char)*c < ' ' || *c == '"' || *c == '\\' ? sprintf(end, "\\%03o", *c)
                                                                  : sprintf(end, "%c", *c);
    if (asprintf(&head, "%s\n#line 1 \"%.*s\"\n", recipe->prelude ? recipe->prelude : "",
                 (int)(end - name), name) < 0)
        return pop_error_no_memory(error);
    pop_status status = pop_scratch_write(scratch, SOURCE, head, recipe->text, error);
    free(head);
    return status;
}

static pop_status write_headers(const pop_folder *scratch, pop_error *error) {
    pop_status status = POP_OK;
    for (const pop_embedded_file *file = pop_embedded_files; file->path && !status; file++) {
        char name[200];
        snprintf(name, sizeof name, HEADERS "%s", file->path);
        if (strncmp(file->path, "include/", 8) == 0)
            status = pop_scratch_write(scratch, name, "", file->text, error);
    }
    return status;
}

static void add_arguments(pop_command *command, const pop_recipe *recipe, bool is_clang,
                          const char *scratch) {
    const char *more = is_clang ? recipe->clang_flags : recipe->gcc_flags;
    pop_command_add_words(command, COMMON_FLAGS);
    pop_command_add_words(command, is_clang ? CLANG_FLAGS : POP_FLAGS_GCC);
    pop_command_add_words(command, isa_flags[recipe->options.isa]);
    pop_command_add_words(command, more ? more : "");
    if (recipe->last_argument)
        pop_command_add(command, "%s", recipe->last_argument);
    if (recipe->folder)
        pop_command_add(command, "-iquote%s", recipe->folder);
    pop_command_add(command, "-I%s/" HEADERS "include", scratch);
    pop_command_add_words(command, "-MMD -MT model -MF");
    pop_command_add(command, "%s/rule", scratch);
    pop_command_add(command, "-o%s/model.so", scratch);
    pop_command_add(command, "%s/" SOURCE, scratch);
    pop_command_add(command, "-lm");
}

static pop_status compile(const pop_recipe *recipe, pop_command *command, pop_build *build,
                          pop_error *error) {
    bool is_clang, succeeded;
    pop_status status;
    if ((status = pop_compiler_is_clang(recipe->options.compiler, &is_clang, error)) ||
        (status = write_headers(&build->scratch, error)) ||
        (status = write_source(recipe, &build->scratch, error)))
        return status;
    add_arguments(command, recipe, is_clang, build->scratch.path);
    if ((status = pop_command_run(command, &build->log, &succeeded, error)))
        return status;
    bool truncates = pop_diagnostics_refuse_truncation(build->log, build->scratch.path);
    if (succeeded && !truncates && use_file(&build->scratch, "model.so", build->library))
        return POP_OK;
    return pop_diagnostics_explain(recipe, command->words[0], build->scratch.path, build->log,
                                   error);
}

/* A build that cannot be kept, as when a header was edited meanwhile, is used from its scratch. */
static void keep(const pop_folder *cache, pop_cache_name list, const char *headers,
                 int64_t changed_at, pop_build *build) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" SOURCE, build->scratch.path);
    struct stat source;
    pop_cache_name library = pop_key_of_library(list, headers, build->headers_hash);
    pop_cache_trim(cache);
    if (stat(path, &source) == 0 && changed_at <= pop_changed_at(&source) &&
        pop_scratch_write(&build->scratch, "list", "", headers, NULL) == POP_OK &&
        pop_cache_adopt(cache, list.text, &build->scratch, "list") &&
        pop_cache_adopt(cache, library.text, &build->scratch, "model.so"))
        use_file(cache, library.text, build->library);
}

pop_status pop_build_make(const pop_recipe *recipe, pop_build *build, pop_error *error) {
    *build = (pop_build){0};
    pop_command command = {0};
    pop_status status = pop_compiler_find(recipe->options.compiler, &command, error);
    if (status)
        return status;
    pop_folder cache;
    pop_cache_name list = pop_key_of_recipe(recipe, &command, every_flag);
    bool has_cache = pop_cache_find(&cache);
    if (has_cache && !recipe->afresh && look_up(&cache, list, build))
        return POP_OK;
    has_cache = has_cache && pop_scratch_make(&cache, &build->scratch, NULL) == POP_OK;
    if ((!has_cache && (status = pop_scratch_make(NULL, &build->scratch, error))) ||
        (status = compile(recipe, &command, build, error)))
        return status;
    char *headers;
    int64_t changed_at;
    if ((status = read_file(&build->scratch, "rule", &headers, error)))
        return status;
    pop_headers_from_rule(headers, build->scratch.path);
    if (!(status = pop_headers_hash(headers, &build->headers_hash, &changed_at, error)) &&
        has_cache)
        keep(&cache, list, headers, changed_at, build);
    free(headers);
    return status;
}

void pop_build_release(pop_build *build) {
    if (build->scratch.path[0])
        pop_scratch_remove(build->scratch.path);
    free(build->log);
    *build = (pop_build){0};
}
