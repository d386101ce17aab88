#include "io/files/file_hash.h"

#include <stdio.h>

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

bool pop_file_hash(const char *path, uint64_t *hash) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    XXH3_state_t sum = {0};
    XXH3_64bits_reset_withSeed(&sum, *hash);
    char piece[1 << 16];
    for (size_t got; (got = fread(piece, 1, sizeof piece, file));)
        XXH3_64bits_update(&sum, piece, got);
    *hash = XXH3_64bits_digest(&sum);
    bool sound = !ferror(file);
    fclose(file);
    return sound;
}
