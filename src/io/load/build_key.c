#include "io/load/build_key.h"

#include "base/embedded.h"
#include "base/error.h"
#include "io/files/file_hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define XXH_STATIC_LINKING_ONLY
#include <errno.h>
#include <sys/param.h>
#include <xxhash.h>

static void add_text(XXH3_state_t *sum, const char *text) {
    XXH3_128bits_update(sum, text ? text : "", text ? strlen(text) + 1 : 1);
}

static pop_cache_name name_of(const XXH3_state_t *sum, const char *extension) {
    XXH128_hash_t hash = XXH3_128bits_digest(sum);
    pop_cache_name name;
    snprintf(name.text, sizeof name.text, "%016" PRIx64 "%016" PRIx64 ".%s", hash.high64,
             hash.low64, extension);
    return name;
}

/* Any word may be a program, as in "ccache gcc". An upgrade changes its size or its time. */
static void add_compiler(XXH3_state_t *sum, const pop_command *compiler) {
    for (size_t i = 0; i < compiler->count; i++) {
        char path[PATH_MAX];
        struct stat file;
        add_text(sum, compiler->words[i]);
        if (!pop_program_find(compiler->words[i], path) || stat(path, &file) != 0)
            continue;
        int64_t facts[] = {(int64_t)file.st_ino, file.st_size, file.st_mtim.tv_sec,
                           file.st_mtim.tv_nsec};
        XXH3_128bits_update(sum, facts, sizeof facts);
    }
    add_text(sum, getenv("CPATH"));
    add_text(sum, getenv("C_INCLUDE_PATH"));
}

/* The nodes of a cluster share a home folder, and not always a kind of processor. */
static void add_processor(XXH3_state_t *sum) {
    static const char *const facts[] = {"vendor_id", "cpu family", "model",   "flags",
                                        "Features",  "CPU part",   "CPU impl"};
    add_text(sum, pop_isa_name(pop_isa_best()));
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return;
    for (char line[8192]; fgets(line, sizeof line, file) && line[0] != '\n';)
        for (size_t i = 0; i < sizeof facts / sizeof *facts; i++)
            if (strncmp(line, facts[i], strlen(facts[i])) == 0)
                add_text(sum, line);
    fclose(file);
}

pop_cache_name pop_key_of_recipe(const pop_recipe *recipe, const pop_command *compiler,
                                 const char *flags) {
    XXH3_state_t sum = {0};
    XXH3_128bits_reset(&sum);
    const char *texts[] = {recipe->name,
                           recipe->folder,
                           recipe->text,
                           recipe->gcc_flags,
                           recipe->clang_flags,
                           recipe->last_argument,
                           recipe->prelude,
                           flags,
                           pop_isa_name(recipe->options.isa)};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        add_text(&sum, texts[i]);
    for (const pop_embedded_file *file = pop_embedded_files; file->path; file++)
        add_text(&sum, file->text);
    add_compiler(&sum, compiler);
    add_processor(&sum);
    return name_of(&sum, "headers");
}

pop_cache_name pop_key_of_library(pop_cache_name list, const char *headers, uint64_t headers_hash) {
    XXH3_state_t sum = {0};
    XXH3_128bits_reset(&sum);
    add_text(&sum, list.text);
    add_text(&sum, headers);
    XXH3_128bits_update(&sum, &headers_hash, sizeof headers_hash);
    return name_of(&sum, "so");
}

pop_status pop_headers_hash(const char *headers, uint64_t *hash, int64_t *changed_at,
                            pop_error *error) {
    *hash = 0;
    *changed_at = 0;
    for (const char *end; (end = strchr(headers, '\n')); headers = end + 1) {
        char path[PATH_MAX];
        struct stat file;
        snprintf(path, sizeof path, "%.*s", (int)(end - headers), headers);
        if (!pop_file_hash(path, hash) || stat(path, &file) != 0)
            return pop_error_set(error, errno == ENOMEM ? POP_ENOMEM : POP_EIO,
                                 "cannot read %s: %s", path, strerror(errno));
        *changed_at = MAX(*changed_at, pop_changed_at(&file));
    }
    return POP_OK;
}

void pop_headers_from_rule(char *rule, const char *scratch) {
    char *out = rule, *word = rule;
    const char *in = strchr(rule, ':');
    for (in = in ? in + 1 : ""; *in; in++) {
        bool escaped = (in[0] == '\\' && (in[1] == ' ' || in[1] == '\t' || in[1] == '#')) ||
                       (in[0] == '$' && in[1] == '$');
        if (escaped || !(*in == ' ' || *in == '\n' || (in[0] == '\\' && in[1] == '\n'))) {
            *out++ = *(in += escaped);
        } else if (out > word) {
            *out++ = '\n';
            bool ours = (size_t)(out - word) > strlen(scratch) &&
                        strncmp(word, scratch, strlen(scratch)) == 0;
            word = out = ours ? word : out;
        }
    }
    *word = '\0';
}
