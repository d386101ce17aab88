#include "baseline.h"

#include <math.h>
#include <stdio.h>

enum { NOBODY, QUIET, ACTIVE, COP, JAILED, MOST_VISION = 20, SIDE = 2 * MOST_VISION + 1 };
#define NONE UINT32_MAX

typedef struct {
    uint32_t cell;
    float hardship, caution;
    uint16_t term;
    uint8_t role;
} person;

const char model_columns[] = "active,jailed";
static person *people;
static uint8_t *holds;
static uint32_t count, *occupants, *order, longest_term;
static int width, height, vision; /* the grid must be wider and higher than what one sees */
static int *columns, *rows;       /* wrapped, from -vision on; a row as its first cell */
static float legitimacy, threshold;

static void stand(uint32_t who, uint32_t cell) {
    people[who].cell = cell;
    holds[cell] = people[who].role;
    occupants[cell] = who;
}

static int *wrapped(int side, int scale) {
    int *places = zeroed((size_t)side + 2 * (size_t)vision, sizeof *places);
    for (int i = 0; i < side + 2 * vision; i++)
        places[i] = (i - vision + side) % side * scale;
    return places;
}

void model_build(void) {
    width = (int)setting("grid_width", 40);
    height = (int)setting("grid_height", 40);
    count = (uint32_t)setting("num_agents", 1184);
    vision = (int)setting("vision", 7);
    legitimacy = (float)setting("legitimacy", 0.82);
    threshold = (float)setting("threshold", 0.1);
    longest_term = (uint32_t)setting("longest_term", 30);
    const double police = setting("police", 0.054);
    const uint32_t cells = (uint32_t)(width * height);
    columns = wrapped(width, 1);
    rows = wrapped(height, width);
    people = zeroed(count, sizeof *people);
    order = zeroed(count, sizeof *order);
    holds = zeroed(cells, 1);
    occupants = zeroed(cells, sizeof *occupants);
    for (uint32_t who = 0; who < count; who++) {
        order[who] = who;
        people[who].role = uniform(&serial_stream) < police ? COP : QUIET;
        people[who].hardship = (float)uniform(&serial_stream);
        people[who].caution = (float)uniform(&serial_stream);
        uint32_t cell = below(cells);
        while (holds[cell])
            cell = below(cells);
        stand(who, cell);
    }
}

static uint32_t pick_near(uint32_t cell, uint8_t role) {
    const int *xs = columns + cell % width, *ys = rows + cell / width, side = 2 * vision + 1;
    uint32_t found[SIDE * SIDE], matches = 0;
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++) {
            const uint32_t other = found[matches] = (uint32_t)(ys[y] + xs[x]);
            matches += (holds[other] == role) & (other != cell);
        }
    return matches ? found[below(matches)] : NONE;
}

/* The citizen's cell is still empty. */
static bool rebels(const person *self, uint32_t cell) {
    const float grievance = self->hardship * (1 - legitimacy);
    if (grievance <= threshold)
        return false;
    const int *xs = columns + cell % width, *ys = rows + cell / width, side = 2 * vision + 1;
    int cops = 0, actives = 1;
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++) {
            cops += holds[ys[y] + xs[x]] == COP;
            actives += holds[ys[y] + xs[x]] == ACTIVE;
        }
    const int ratio = cops / actives;
    return grievance - self->caution * (1 - expf(-2.3f * (float)ratio)) > threshold;
}

static void take_turn(uint32_t who) {
    person *self = &people[who];
    if (self->role == JAILED && self->term) {
        self->term--;
        return;
    }
    uint32_t to = pick_near(self->cell, NOBODY);
    if (self->role != JAILED)
        holds[self->cell] = NOBODY;
    else if (to == NONE)
        return;
    to = to == NONE ? self->cell : to;
    if (self->role != COP) {
        self->role = rebels(self, to) ? ACTIVE : QUIET;
    } else {
        const uint32_t seen = pick_near(to, ACTIVE);
        if (seen != NONE) {
            people[occupants[seen]].role = JAILED;
            people[occupants[seen]].term = (uint16_t)below(longest_term + 1);
            holds[seen] = NOBODY;
        }
    }
    stand(who, to);
}

void model_step(uint32_t tick_reached) {
    (void)tick_reached;
    shuffle(order, count);
    for (uint32_t i = 0; i < count; i++)
        take_turn(order[i]);
}

void model_print_statistics(void) {
    uint32_t counts[JAILED + 1] = {0};
    for (uint32_t who = 0; who < count; who++)
        counts[people[who].role]++;
    printf(",%u,%u", counts[ACTIVE], counts[JAILED]);
}
