/* A libFuzzer target for checkpoints. An input is a list of patches to a sound one, or a whole
 * file; either way it is given a true checksum, so that what lies behind that is reached. */
#include "../support/keepsakes.h"

#include "io/checkpoint/checkpoint.h"

#include <populace/export.h>

#include <stdlib.h>
#include <string.h>

static pop_model *model;
static FILE *sink;
static struct {
    char *bytes;
    size_t size;
} originals[2 * KEEPSAKE_KINDS];

static void require(bool holds) {
    if (!holds)
        abort();
}

static void make_originals(void) {
    require(!pop_model_from_def(&pop_model_export, POP_ISA_BEST, &model, NULL));
    require((sink = fopen("/dev/null", "w")));
    for (int i = 0; i < 2 * KEEPSAKE_KINDS; i++) {
        pop_options options = keepsake_options(model, i / 2);
        pop_sim *sim = NULL;
        FILE *file = open_memstream(&originals[i].bytes, &originals[i].size);
        require(file && !pop_sim_create(model, &options, &sim, NULL) &&
                !keepsake_run(sim, KEEPSAKE_TICK, NULL) &&
                !pop_sim_save_to(sim, file, (pop_save_options){.uncompressed = i % 2}, NULL));
        fclose(file);
        pop_sim_free(sim);
    }
}

/* What is accepted must run, or fail as a model may, and must save again to the same state. */
static void use(pop_sim *sim, const pop_options *options) {
    uint64_t hash, again, records;
    void *bytes = NULL;
    size_t size;
    pop_checkpoint *second = NULL;
    pop_sim *twin = NULL;
    require(!pop_sim_hash(sim, &hash, NULL) && !pop_sim_save_bytes(sim, &bytes, &size, NULL) &&
            !pop_checkpoint_from_bytes(bytes, size, &second, NULL) &&
            !pop_sim_resume(model, second, options, &twin, NULL) &&
            !pop_sim_hash(twin, &again, NULL) && hash == again);
    pop_sim_free(twin);
    pop_checkpoint_free(second);
    pop_checkpoint_bytes_free(bytes);
    pop_agents_write(sink, sim, NULL);
    pop_history_write(sink, sim, &records, NULL);
    pop_sim_act(sim, 0, NULL);
    for (int i = 0; i < 4; i++) {
        pop_sim_set(sim, "directed", i % 2 ? "true" : "false", NULL);
        pop_sim_step(sim, 1, NULL);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t length) {
    if (!model)
        make_originals();
    if (!length)
        return 0;
    size_t choice = input[0] % (2 * KEEPSAKE_KINDS + 1);
    bool is_whole = choice == 2 * (size_t)KEEPSAKE_KINDS;
    size_t size = is_whole ? POP_ARCHIVE_HEAD_BYTES + length - 1 + POP_ARCHIVE_TAIL_BYTES
                           : originals[choice].size;
    uint8_t *file = malloc(size);
    require(file);
    memcpy(file, originals[is_whole ? 0 : choice].bytes, is_whole ? POP_ARCHIVE_HEAD_BYTES : size);
    if (is_whole)
        memcpy(file + POP_ARCHIVE_HEAD_BYTES, input + 1, length - 1);
    for (size_t at = 1; !is_whole && at + 3 <= length; at += 3)
        file[pop_little_load(input + at, 2) % size] = input[at + 2];
    pop_little_store(file + size - 16, 8, size);
    pop_little_store(file + size - 8, 8, XXH3_64bits(file, size - 8));
    pop_options options = {.threads = 1, .memory_limit = 32 << 20};
    pop_checkpoint *checkpoint;
    pop_sim *sim = NULL;
    pop_status status = pop_checkpoint_from_bytes(file, size, &checkpoint, NULL);
    if (!status && !(status = pop_sim_resume(model, checkpoint, &options, &sim, NULL)))
        use(sim, &options);
    require(!status || status == POP_EINPUT || status == POP_ENOMEM);
    pop_sim_free(sim);
    pop_checkpoint_free(checkpoint);
    free(file);
    return 0;
}
