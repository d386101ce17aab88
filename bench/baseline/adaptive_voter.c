#include "baseline.h"

#include <stdio.h>

typedef struct {
    uint32_t *nodes;
    uint32_t count, room;
} friends;

const char model_columns[] = "red,discord";
static friends *ties;
static uint8_t *red;
static uint32_t count, *order;
static double rewiring;

static void add(friends *list, uint32_t node) {
    if (list->count == list->room)
        list->nodes = resized(list->nodes, list->room = 2 * list->room + 5, sizeof *list->nodes);
    list->nodes[list->count++] = node;
}

/* The list's length if `node` is not in it. */
static uint32_t find(const friends *list, uint32_t node) {
    uint32_t at = 0;
    while (at < list->count && list->nodes[at] != node)
        at++;
    return at;
}

static bool may_join(uint32_t a, uint32_t b) {
    return a != b && find(&ties[a], b) == ties[a].count;
}

void model_build(void) {
    count = (uint32_t)setting("num_agents", 1000);
    rewiring = setting("rewiring", 0.3);
    ties = zeroed(count, sizeof *ties);
    red = zeroed(count, 1);
    order = zeroed(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = i;
        red[i] = i < count / 2;
    }
    for (uint64_t left = count * (uint64_t)setting("mean_degree", 4) / 2; left;) {
        uint32_t a = below(count), b = below(count);
        if (may_join(a, b)) {
            add(&ties[a], b);
            add(&ties[b], a);
            left--;
        }
    }
}

static void take_turn(uint32_t who) {
    if (!ties[who].count)
        return;
    uint32_t *other = &ties[who].nodes[below(ties[who].count)];
    if (red[*other] == red[who])
        return;
    if (uniform(&serial_stream) >= rewiring) {
        red[who] = red[*other];
        return;
    }
    uint32_t ally = below(count);
    while (red[ally] != red[who])
        ally = below(count);
    if (!may_join(who, ally))
        return;
    friends *dropped = &ties[*other];
    uint32_t at = find(dropped, who);
    dropped->nodes[at] = dropped->nodes[--dropped->count];
    *other = ally;
    add(&ties[ally], who);
}

void model_step(uint32_t tick_reached) {
    (void)tick_reached;
    shuffle(order, count);
    for (uint32_t i = 0; i < count; i++)
        take_turn(order[i]);
}

void model_print_statistics(void) {
    uint64_t reds = 0, discord = 0;
    for (uint32_t who = 0; who < count; who++) {
        reds += red[who];
        for (uint32_t i = 0; red[who] && i < ties[who].count; i++)
            discord += !red[ties[who].nodes[i]];
    }
    printf(",%ju,%ju", (uintmax_t)reds, (uintmax_t)discord);
}
