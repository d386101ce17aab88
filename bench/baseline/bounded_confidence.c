/* Each tick sorts the people into cells as wide as the earshot, and each reads nine cells. */
#include "baseline.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    float x, y, opinion;
} person;

const char model_columns[] = "mean,opinions.0,opinions.1,opinions.2,opinions.3,opinions.4";
static person *people, *sorted;
static int count, columns, rows, *starts;
static float width, height, earshot, confidence, pace;

void model_build(void) {
    count = (int)setting("num_agents", 2000);
    width = (float)setting("world_width", 200);
    height = (float)setting("world_height", 200);
    earshot = (float)setting("earshot", 10);
    confidence = (float)setting("confidence", 0.12);
    pace = (float)setting("pace", 0.5);
    columns = (int)(width / earshot);
    rows = (int)(height / earshot);
    if (columns < 3 || rows < 3) {
        fputs("baseline: the world must be three earshots across\n", stderr);
        exit(2);
    }
    people = zeroed(count, sizeof *people);
    sorted = zeroed(count, sizeof *sorted);
    starts = zeroed((size_t)columns * rows + 2, sizeof *starts);
    for (int i = 0; i < count; i++) {
        people[i].x = (float)uniform(&serial_stream) * width;
        people[i].y = (float)uniform(&serial_stream) * height;
        people[i].opinion = (float)uniform(&serial_stream);
    }
}

static int cell_of(person who) {
    int x = (int)(who.x / width * (float)columns), y = (int)(who.y / height * (float)rows);
    return (y < rows ? y : rows - 1) * columns + (x < columns ? x : columns - 1);
}

static void sort_people(void) {
    memset(starts, 0, ((size_t)columns * rows + 2) * sizeof *starts);
    for (int i = 0; i < count; i++)
        starts[cell_of(people[i]) + 2]++;
    for (int cell = 0; cell < columns * rows; cell++)
        starts[cell + 2] += starts[cell + 1];
    for (int i = 0; i < count; i++)
        sorted[starts[cell_of(people[i]) + 1]++] = people[i];
}

/* The mean includes the listener. */
static float mean_heard(person who, int column, int row) {
    float total = 0;
    int heard = 0;
    for (int y = row - 1; y <= row + 1; y++)
        for (int x = column - 1; x <= column + 1; x++) {
            int laps_x = (x >= columns) - (x < 0), laps_y = (y >= rows) - (y < 0);
            int cell = (y - laps_y * rows) * columns + x - laps_x * columns;
            float from_x = who.x - (float)laps_x * width, from_y = who.y - (float)laps_y * height;
            for (int i = starts[cell]; i < starts[cell + 1]; i++) {
                float dx = sorted[i].x - from_x, dy = sorted[i].y - from_y;
                int hears = (dx * dx + dy * dy <= earshot * earshot) &
                            (fabsf(sorted[i].opinion - who.opinion) <= confidence);
                total += (float)hears * sorted[i].opinion;
                heard += hears;
            }
        }
    return total / (float)heard;
}

static float wrap(float at, float side) {
    return at < 0 ? at + side : at >= side ? at - side : at;
}

void model_step(uint32_t tick_reached) {
    (void)tick_reached;
    sort_people();
    for (int cell = 0; cell < columns * rows; cell++)
        for (int i = starts[cell]; i < starts[cell + 1]; i++) {
            float heading = (float)(uniform(&serial_stream) * 2 * M_PI);
            people[i] = (person){wrap(sorted[i].x + pace * cosf(heading), width),
                                 wrap(sorted[i].y + pace * sinf(heading), height),
                                 mean_heard(sorted[i], cell % columns, cell / columns)};
        }
}

void model_print_statistics(void) {
    int bins[5] = {0};
    double total = 0;
    for (int i = 0; i < count; i++) {
        total += people[i].opinion;
        bins[people[i].opinion < 1 ? (int)(people[i].opinion * 5.0) : 4]++;
    }
    printf(",%.9g", total / count);
    for (int bin = 0; bin < 5; bin++)
        printf(",%d", bins[bin]);
}
