#include "store/memo.h"

typedef struct pop_memo {
    const pop_memo_kind *kind;
    uint64_t key;
    pop_buffer memory; /**< that it lies in */
    struct pop_memo *next;
    _Alignas(64) pop_buffer contents[];
} pop_memo;

void *pop_sim_memo(pop_sim *sim, const pop_memo_kind *kind, uint64_t key) {
    for (pop_memo *memo = sim->memos; memo; memo = memo->next)
        if (memo->kind == kind && memo->key == key)
            return memo->contents;
    pop_buffer memory = {0};
    if (!pop_sim_reserve(sim, &memory, sizeof(pop_memo) + kind->size))
        return NULL;
    pop_memo *memo = memory.data;
    *memo = (pop_memo){kind, key, memory, sim->memos};
    sim->memos = memo;
    return memo->contents;
}

void pop_sim_forget_memos(pop_sim *sim) {
    while (sim->memos) {
        pop_memo *memo = sim->memos;
        pop_buffer memory = memo->memory;
        sim->memos = memo->next;
        for (uint32_t i = 0; i < memo->kind->buffer_count; i++)
            pop_buffer_free(&sim->heap, &memo->contents[i]);
        pop_buffer_free(&sim->heap, &memory);
    }
}
