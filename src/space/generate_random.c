/* G(n, p) and G(n, m).
 *
 * G(n, p) walks along the numbered pairs, skipping a geometric number of them before each edge.
 * Skips have no memory, so each chunk of pairs is walked on its own: once to count, once to write.
 *
 * G(n, m) takes a G(n, p) with a few edges too many and drops a uniform choice of them. Given its
 * size a G(n, p) is uniform, and so is what is left. No pair comes up twice, so there is no set to
 * consult, and a dense graph is as quick as a sparse one. */
#include "space/generate.h"

#include "base/parallel.h"

#include <math.h>

enum { DROPPING = 1, FIRST_WALK, CHUNK_EDGES = 4096 };

/* A chunk is short enough that a double holds any skip within it. */
#define MOST_CHUNK_PAIRS 0x1p44

typedef struct {
    pop_generator *generator;
    uint32_t purpose, chunks;
    uint64_t chunk_pairs;
    double scale;       /**< turns an exponential draw into a skip */
    pop_buffer starts;  /**< uint64_t: how many pairs are hit before each chunk */
    pop_buffer places;  /**< uint64_t: how many of those are kept */
    pop_buffer dropped; /**< a bit for each hit */
    bool writing;       /**< or else counting */
} walk;

/* 1 / -ln(1 - chance). The second factor makes up for the rounding of 1 - chance. */
static double scale_for(const pop_generator *generator, double chance) {
    double miss = 1 - chance;
    if (miss == 0)
        return 0;
    return 1 / (miss == 1 ? chance : generator->loops->minus_log(miss) * (chance / (1 - miss)));
}

/* Lists a batch of hits from the pair `*next` on. A short batch is the chunk's last. */
static uint32_t next_hits(const walk *job, pop_dice *dice, uint64_t *next, uint64_t end,
                          uint64_t *hits) {
    double skips[POP_DICE_BATCH];
    pop_dice_exponentials(dice, skips);
    uint64_t pair = *next;
    uint32_t count = 0;
    for (; count < POP_DICE_BATCH; count++) {
        double skip = skips[count] * job->scale;
        if (!(skip < MOST_CHUNK_PAIRS) || (pair += (uint64_t)(int64_t)skip) >= end)
            break;
        hits[count] = pair++;
    }
    *next = pair;
    return count;
}

/* Closes up a batch whose first hit is number `first` of all. Returns how many are left. */
static uint32_t drop_hits(const walk *job, uint64_t first, uint64_t *hits, uint32_t count) {
    _Static_assert(POP_DICE_BATCH <= 64, "a batch's bits lie within two words");
    const uint64_t *words = (const uint64_t *)job->dropped.data + first / 64;
    uint64_t dropped = (uint64_t)(((__uint128_t)words[1] << 64 | words[0]) >> first % 64);
    if (!dropped)
        return count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++, dropped >>= 1) {
        hits[kept] = hits[i];
        kept += !(dropped & 1);
    }
    return kept;
}

static void walk_chunks(void *context, uint32_t first, uint32_t end, POP_UNUSED uint32_t worker) {
    const walk *job = context;
    const pop_generator *generator = job->generator;
    uint64_t *starts = job->starts.data, *places = job->places.data;
    for (uint32_t chunk = first; chunk < end; chunk++) {
        pop_dice dice = pop_generator_dice(generator, job->purpose, chunk);
        uint64_t next = chunk * job->chunk_pairs, hits[POP_DICE_BATCH], seen = 0, written = 0;
        uint64_t last = chunk + 1 < job->chunks ? next + job->chunk_pairs : generator->pairs;
        for (uint32_t count = POP_DICE_BATCH; count == POP_DICE_BATCH; seen += count) {
            count = next_hits(job, &dice, &next, last, hits);
            if (!job->writing)
                continue;
            uint32_t kept = drop_hits(job, starts[chunk] + seen, hits, count);
            uint64_t at = places[chunk] + written;
            generator->loops->split_pairs(hits, kept, generator->sources + at,
                                          generator->targets + at);
            written += kept;
        }
        if (!job->writing)
            starts[chunk] = seen;
    }
}

static void walk_all(walk *job, bool writing) {
    job->writing = writing;
    double work = job->chunks > 1 ? 2.0 * CHUNK_EDGES * job->chunks : 0;
    pop_parallel_for(pop_sim_workers(job->generator->sim, work), job->chunks, 1, walk_chunks, job);
}

static bool plan_walk(walk *job, double chance) {
    const pop_generator *generator = job->generator;
    if (chance > 0) {
        job->scale = scale_for(generator, chance);
        job->chunk_pairs = (uint64_t)fmin(CHUNK_EDGES / chance, MOST_CHUNK_PAIRS);
        job->chunks = (uint32_t)((generator->pairs + job->chunk_pairs - 1) / job->chunk_pairs);
    }
    size_t bytes = ((size_t)job->chunks + 1) * sizeof(uint64_t);
    return pop_sim_reserve(generator->sim, &job->starts, bytes) &&
           pop_sim_reserve(generator->sim, &job->places, bytes);
}

static uint64_t count_hits(walk *job) {
    walk_all(job, false);
    uint64_t *starts = job->starts.data;
    return starts[job->chunks] = pop_counts_to_starts(starts, job->chunks);
}

/* Floyd's way to choose a uniform subset. */
static void choose_dropped(walk *job, uint64_t hits, uint64_t kept) {
    uint64_t *dropped = job->dropped.data;
    pop_dice dice = pop_generator_dice(job->generator, DROPPING, 0);
    for (uint64_t newest = kept; newest < hits; newest++) {
        uint64_t hit = pop_dice_below(&dice, newest + 1);
        hit = dropped[hit / 64] >> hit % 64 & 1 ? newest : hit;
        dropped[hit / 64] |= (uint64_t)1 << hit % 64;
    }
}

static void find_places(walk *job) {
    const uint64_t *starts = job->starts.data, *dropped = job->dropped.data;
    uint64_t *places = job->places.data, word = 0, gone = 0;
    for (uint32_t chunk = 0; chunk < job->chunks; chunk++) {
        for (; word < starts[chunk] / 64; word++)
            gone += (uint64_t)__builtin_popcountll(dropped[word]);
        uint64_t before = dropped[word] & (((uint64_t)1 << starts[chunk] % 64) - 1);
        places[chunk] = starts[chunk] - gone - (uint64_t)__builtin_popcountll(before);
    }
}

/* Joins each pair with `chance`, again until there are `least` hits, and keeps at most `most`. */
static void join_pairs(pop_generator *generator, double chance, uint64_t least, uint64_t most) {
    pop_sim *sim = generator->sim;
    walk job = {.generator = generator, .purpose = FIRST_WALK};
    if (plan_walk(&job, chance)) {
        uint64_t hits;
        while ((hits = count_hits(&job)) < least)
            job.purpose++;
        uint64_t kept = hits < most ? hits : most;
        if (pop_generator_make_edges(generator, kept) &&
            pop_sim_reserve(sim, &job.dropped, (hits / 64 + 2) * sizeof(uint64_t))) {
            pop_parallel_touch(1, job.dropped.data, kept < hits ? job.dropped.bytes : 0);
            choose_dropped(&job, hits, kept);
            find_places(&job);
            walk_all(&job, true);
        }
    }
    pop_buffer_free(&sim->heap, &job.starts);
    pop_buffer_free(&sim->heap, &job.places);
    pop_buffer_free(&sim->heap, &job.dropped);
    pop_generator_finish(generator);
}

void pop_generator_complete(pop_generator *generator) {
    if (pop_generator_admit(generator, generator->pairs))
        join_pairs(generator, 1, 0, UINT64_MAX);
}

void pop_graph_random(pop_sim *sim, pop_graph graph, uint64_t edge_count) {
    pop_generator generator;
    if (!pop_generator_begin(&generator, sim, graph))
        return;
    if (edge_count >= generator.pairs) {
        pop_generator_complete(&generator);
    } else if (pop_generator_admit(&generator, edge_count)) {
        /* With two standard deviations to spare, about one walk in forty falls short. */
        double mean = (double)edge_count + 2 * sqrt((double)edge_count);
        join_pairs(&generator, fmin(mean / (double)generator.pairs, 1), edge_count, edge_count);
    }
}

void pop_graph_random_pairs(pop_sim *sim, pop_graph graph, double chance) {
    pop_generator generator;
    if (!pop_generator_begin(&generator, sim, graph) ||
        !pop_generator_expect_chance(&generator, chance))
        return;
    /* Counting takes as long as the graph is large, so one that is sure not to fit stops here. */
    double mean = chance * (double)generator.pairs;
    if (pop_generator_admit(&generator, (uint64_t)fmax(mean - 10 * sqrt(mean), 0)))
        join_pairs(&generator, chance, 0, UINT64_MAX);
}
