#include "io/read/plain_edges.h"

#include "base/error.h"
#include "base/parallel.h"

#include <stdlib.h>

enum { PIECE_BYTES = 1 << 20, MOST_DIGITS = 10 };

typedef struct {
    const char *at, *end; /* whole lines; `at` moves up as they are read */
    size_t first, count;  /* of its edges */
} piece;

typedef struct {
    piece *pieces;
    const pop_network *network;
    uint32_t limit;
    char separator, other_separator;
} job;

/* What follows a number that is its own ticket, or NULL. */
static inline const char *read_number(const char *at, uint32_t limit, uint32_t *number) {
    const char *start = at;
    uint64_t value = 0;
    for (; pop_is_digit(*at); at++)
        value = value * 10 + (uint64_t)(*at - '0');
    *number = (uint32_t)value;
    size_t digits = (size_t)(at - start);
    return digits - 1 < MOST_DIGITS && value < limit && (*start != '0' || digits == 1) ? at : NULL;
}

/* The start of the next line, or NULL. */
static inline const char *read_line(const job *work, const char *at, uint32_t *source,
                                    uint32_t *target) {
    if (!(at = read_number(at, work->limit, source)) ||
        (*at != work->separator && *at != work->other_separator) ||
        !(at = read_number(at + 1, work->limit, target)))
        return NULL;
    at += *at == '\r';
    return *at == '\n' ? at + 1 : NULL;
}

static void count_lines(void *context, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    for (piece *part = ((job *)context)->pieces + first; first < end; first++, part++) {
        size_t lines = 0;
        for (const char *at = part->at; at < part->end; at++)
            lines += *at == '\n';
        part->count = lines;
    }
}

static void read_pieces(void *context, uint32_t first, uint32_t end, uint32_t worker) {
    const job work = *(job *)context;
    (void)worker;
    for (piece *part = work.pieces + first; first < end; first++, part++) {
        uint32_t *sources = work.network->sources + part->first;
        uint32_t *targets = work.network->targets + part->first;
        const char *at = part->at, *next;
        size_t done = 0, count = part->count;
        for (; done < count && (next = read_line(&work, at, &sources[done], &targets[done]));
             done++)
            at = next;
        part->at = at;
        part->count = done;
    }
}

static void cut(piece *pieces, uint32_t count, const char *at, const char *end) {
    for (uint32_t i = 0; i < count; at = pieces[i++].end) {
        size_t rest = (size_t)(end - at);
        const char *line_end =
            rest > PIECE_BYTES ? memchr(at + PIECE_BYTES, '\n', rest - PIECE_BYTES) : NULL;
        pieces[i] = (piece){.at = at, .end = line_end ? line_end + 1 : end};
    }
}

static void accept(pop_draft *draft, const piece *pieces, uint32_t count) {
    pop_network *network = draft->network;
    for (const piece *part = pieces; part < pieces + count; part++) {
        for (size_t e = part->first; e < part->first + part->count; e++) {
            pop_node_ids_add_small(&draft->ids, network->sources[e]);
            pop_node_ids_add_small(&draft->ids, network->targets[e]);
        }
        network->edge_count += (uint32_t)part->count;
        draft->records.next = (pop_records_place){part->at, draft->records.next.line + part->count};
        if (part->at < part->end)
            break;
    }
}

pop_status pop_plain_edges_read(pop_draft *draft) {
    const pop_records *records = &draft->records;
    char separator = records->separator;
    job work = {.network = draft->network,
                .limit = draft->ids.small_limit,
                .separator = separator,
                .other_separator = (char)(separator == ' ' ? '\t' : separator)};
    const char *start = records->next.at, *end = records->text + records->size;
    uint32_t count = (uint32_t)((size_t)(end - start) / PIECE_BYTES + 1), ends[2];
    if (!read_line(&work, start, &ends[0], &ends[1]))
        return POP_OK;
    if (!(work.pieces = calloc(count, sizeof *work.pieces)))
        return pop_error_no_memory(draft->error);
    cut(work.pieces, count, start, end);
    pop_parallel_for(draft->options->threads, count, 1, count_lines, &work);
    size_t total = draft->network->edge_count;
    for (uint32_t i = 0; i < count; total += work.pieces[i++].count)
        work.pieces[i].first = total;
    pop_status status = pop_draft_reserve_edges(draft, total);
    if (!status) {
        pop_parallel_for(draft->options->threads, count, 1, read_pieces, &work);
        accept(draft, work.pieces, count);
    }
    free(work.pieces);
    return status;
}
