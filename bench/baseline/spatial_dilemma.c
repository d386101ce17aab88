#include "baseline.h"

#include <stdio.h>

const char model_columns[] = "cooperators,mean_score";
static int width, height;
static uint8_t *defects, *spare;
static float *scores, temptation;

void model_build(void) {
    width = (int)setting("grid_width", 100);
    height = (int)setting("grid_height", 100);
    temptation = (float)setting("temptation", 1.4);
    double defectors = setting("defectors", 0.1);
    size_t cells = (size_t)width * height;
    defects = zeroed(cells, 1);
    spare = zeroed(cells, 1);
    scores = zeroed(cells, sizeof *scores);
    for (size_t cell = 0; cell < cells; cell++)
        defects[cell] = uniform(&serial_stream) < defectors;
}

typedef struct {
    int cells[6];
} ring;

/* Odd rows lie half a cell to the right. */
static inline ring ring_of(int x, int y, int w, int h) {
    int above = (y ? y - 1 : h - 1) * w, row = y * w, below = (y + 1 < h ? y + 1 : 0) * w;
    int left = x ? x - 1 : w - 1, right = x + 1 < w ? x + 1 : 0;
    int first = y % 2 ? x : left, second = y % 2 ? right : x;
    return (ring){
        {above + first, above + second, row + left, row + right, below + first, below + second}};
}

void model_step(uint32_t tick_reached) {
    (void)tick_reached;
    const int w = width, h = height;
    const float gains[] = {1, temptation};
    uint8_t *restrict now = defects, *restrict next = spare;
    float *restrict score = scores;
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++) {
            const ring near = ring_of(x, y, w, h);
            int helpers = 6;
            for (int i = 0; i < 6; i++)
                helpers -= now[near.cells[i]];
            score[y * w + x] = (float)helpers * gains[now[y * w + x]];
        }
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++) {
            const ring near = ring_of(x, y, w, h);
            int best = y * w + x;
            float most = score[best];
            for (int i = 0; i < 6; i++) {
                best = score[near.cells[i]] > most ? near.cells[i] : best;
                most = score[near.cells[i]] > most ? score[near.cells[i]] : most;
            }
            next[y * w + x] = now[best];
        }
    defects = next;
    spare = now;
}

void model_print_statistics(void) {
    int cooperators = 0;
    double total = 0;
    for (int cell = 0; cell < width * height; cell++) {
        cooperators += !defects[cell];
        total += scores[cell];
    }
    printf(",%d,%.9g", cooperators, total / (width * height));
}
