#include "io/files/parallel_rows.h"

#include "base/memory_file.h"
#include "base/parallel.h"

#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/param.h>

enum { PIECE_ROWS = 4096, PIECES_A_WORKER = 4, MOST_PIECES = 64 };

typedef struct {
    pop_rows_task *task;
    const void *context;
    uint32_t first, count;
    struct {
        FILE *file;
        char *text;
        size_t size;
    } pieces[MOST_PIECES];
} batch;

static void fill_pieces(void *context, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    batch *job = context;
    for (uint32_t piece = first; piece < end; piece++) {
        uint32_t row = job->first + piece * PIECE_ROWS;
        FILE *file = job->pieces[piece].file;
        job->pieces[piece].size = 0;
        job->task(job->context, file, row,
                  job->count - row < PIECE_ROWS ? job->count : row + PIECE_ROWS);
    }
}

bool pop_parallel_rows(FILE *file, uint32_t threads, uint32_t count, pop_rows_task *task,
                       const void *context) {
    batch job = {task, context, .count = count};
    uint32_t left = (count + PIECE_ROWS - 1) / PIECE_ROWS, opened = 0;
    uint32_t at_once = MIN(left, MIN(PIECES_A_WORKER * threads, MOST_PIECES));
    for (; opened < at_once; opened++) {
        job.pieces[opened].file =
            pop_memory_file_open(&job.pieces[opened].text, &job.pieces[opened].size);
        if (!job.pieces[opened].file)
            break;
        __fsetlocking(job.pieces[opened].file, FSETLOCKING_BYCALLER);
    }
    bool fits = opened == at_once;
    while (left && fits && !ferror(file)) {
        uint32_t pieces = MIN(left, at_once);
        pop_parallel_for(MIN(threads, pieces), pieces, 1, fill_pieces, &job);
        for (uint32_t i = 0; i < pieces && fits; i++)
            if ((fits = fflush(job.pieces[i].file) == 0 && !ferror(job.pieces[i].file)) &&
                job.pieces[i].size)
                fwrite(job.pieces[i].text, 1, job.pieces[i].size, file);
        job.first += pieces * PIECE_ROWS;
        left -= pieces;
    }
    while (opened--) {
        fclose(job.pieces[opened].file);
        free(job.pieces[opened].text);
    }
    return fits;
}
