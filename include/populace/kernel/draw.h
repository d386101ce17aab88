/* A draw is one random number that has not been looked at yet. A kernel gets its draws by name
 * (`draw.infect`) and serial code from a stream (`pop_next(stream)`); both hand them to the same
 * functions. A named draw is spent once: in a loop, use pop_nth. */
#ifndef POPULACE_KERNEL_DRAW_H
#define POPULACE_KERNEL_DRAW_H

#include <populace/kernel/arithmetic.h>
#include <populace/kernel/threefry.h>

enum { POP_MAX_DRAWS = 16 }; /**< in one kernel, or one turn */

/** Why an agent's turn cannot stand. */
enum {
    POP_FAULT_NONE,
    POP_FAULT_UNDECIDED, /* not an error: the leading bits tied, so the turn is taken again */
    POP_FAULT_DRAW_REUSED,
    POP_FAULT_CHANCE,   /* a chance that is not a number */
    POP_FAULT_ARGUMENT, /* an argument outside a distribution's domain */
    POP_FAULT_ROW,      /* a read of a row that does not exist */
    POP_FAULT_RETIRED,  /* a read of an agent that has died */
    POP_FAULT_TABLE,    /* a read outside a table parameter */
    POP_FAULT_CENTER,   /* an AROUND whose cell is not on the grid */
    POP_FAULT_AROUND,   /* an offset of more than one cell */
    POP_FAULT_OBSERVER, /* a change to the state while observing */
    POP_FAULT_EVENT,    /* a value that does not fit a log's field */
    POP_FAULT_LANE      /* plus a lane's index: a value that does not fit that lane */
};

/** What one turn of one agent, or one stream, has spent and got wrong. */
typedef struct {
    uint32_t fault;
    uint32_t spent;
    uint8_t is_void; /* the row stays as it was; a byte, so that a vector holds many */
} pop_ledger;

enum {
    POP__DRAW_READY,   /* from a stream: `agent` is already random */
    POP__DRAW_INDEXED, /* from pop_nth */
    POP__DRAW_DIRECT,  /* named, in a pair kernel, where no leading bits are made */
    POP__DRAW_MADE,    /* named, in a turn of serial code: `agent` is already random */
    POP__DRAW_NAMED,
    POP__DRAW_LED,    /* named, and `lead` is filled in */
    POP__DRAW_STAGED, /* the same, in a vector loop, where a tie is left undecided */
    POP__DRAW_WIDE /* the same, in a loop that has nothing narrower than 32 bits (around_loop.h) */
};

/** Opaque. Everything that takes one is inlined, so `mode` costs nothing at run time. */
typedef struct {
    pop_words key, lead_key, agent;
    int32_t lead;
    uint32_t name_bit;
    int32_t mode;
    pop_ledger *ledger;
} pop_draw;

/** Fails the simulation with `fault` if `wrong`. Has no branch, so kernels still vectorise. */
POP_INLINE void pop_draw_fault(pop_draw draw, bool wrong, uint32_t fault) {
    draw.ledger->fault = wrong ? fault : draw.ledger->fault;
}

/* In a vector loop, leaves the turn to be taken singly. */
POP_INLINE void pop__defer_if(pop_ledger *ledger, int32_t mode, bool must) {
    if (mode == POP__DRAW_WIDE)
        ledger->fault = must ? POP_FAULT_UNDECIDED : ledger->fault;
    else
        ledger->is_void |= must;
}

POP_INLINE void pop__spend(pop_draw draw) {
    if (draw.mode >= POP__DRAW_DIRECT) {
        pop_draw_fault(draw, (draw.ledger->spent & draw.name_bit) != 0, POP_FAULT_DRAW_REUSED);
        draw.ledger->spent |= draw.name_bit;
    }
}

/** The `index`th of any number of independent draws that stand behind one. */
POP_INLINE pop_draw pop_nth(pop_draw draw, uint32_t index) {
    pop_words counter = {index, 0};
    draw.key = pop_threefry20(counter, draw.key);
    draw.mode = POP__DRAW_INDEXED;
    return draw;
}

/** 64 uniform bits. */
POP_INLINE pop_words pop_bits(pop_draw draw) {
    pop__spend(draw);
    bool made = draw.mode == POP__DRAW_READY || draw.mode == POP__DRAW_MADE;
    return made ? draw.agent : pop_threefry13(draw.agent, draw.key);
}

/** Uniform on [0, 1). Rounded from 62 bits, so small values are as fine as a float allows. */
POP_INLINE float pop_uniform(pop_draw draw) {
    pop_words bits = pop_bits(draw);
    float coarse = (float)(int32_t)(bits.high >> 1);
    float fine = (float)(int32_t)(bits.low >> 1) * 0x1p-31f;
    float value = (coarse + fine) * 0x1p-31f;
    return value < 0x1.fffffep-1f ? value : 0x1.fffffep-1f;
}

#ifdef POP_HOST
/* pop_below's value in one product, which no vector unit has. */
POP_INLINE uint32_t pop__scale(uint64_t bits, uint32_t count) {
    return (uint32_t)((__uint128_t)bits * count >> 64);
}

/* The ledger of a turn of serial code. The engine fetches what later turns will pick. */
typedef struct {
    pop_ledger ledger;
    uint32_t bounds[POP_MAX_DRAWS]; /* the count that each draw last chose below */
} pop__turn_ledger;
#endif

/** Uniform on 0 to count - 1, to within count / 2^64. A count of 0 is an error. */
POP_INLINE uint32_t pop_below(pop_draw draw, uint32_t count) {
    pop_draw_fault(draw, count == 0, POP_FAULT_ARGUMENT);
    pop_words bits = pop_bits(draw);
#ifdef POP_HOST
    /* Only a hint. Where the mode is not known, gcc would warn of other, shorter ledgers. */
    if (__builtin_constant_p(draw.mode) && draw.mode == POP__DRAW_MADE)
        ((pop__turn_ledger *)draw.ledger)->bounds[__builtin_ctz(draw.name_bit)] = count;
    if (draw.mode == POP__DRAW_READY || draw.mode == POP__DRAW_MADE)
        return pop__scale((uint64_t)bits.high << 32 | bits.low, count);
#endif
    uint64_t carry = (uint64_t)bits.low * count >> 32;
    return (uint32_t)(((uint64_t)bits.high * count + carry) >> 32);
}

/* The first 16 bits of a chance. Four agents with neighbouring keys share one block of the
 * generator, and nearly every chance is settled by these bits alone. */
POP_INLINE int32_t pop__lead(pop_words agent, pop_words lead_key) {
    pop_words four = {agent.low >> 2 | agent.high << 30, agent.high >> 2};
    pop_words bits = pop_threefry13(four, lead_key);
    uint32_t word = (agent.low & 2) ? bits.high : bits.low;
    return (int32_t)((agent.low & 1) ? word >> 16 : word & 0xFFFFu);
}

/* In its low 16 bits, the lead that ties: the chance holds for all below it, and for none above.
 * A loop works it out once if the chance does not change, and then compares 16 bits a row. */
POP_INLINE uint32_t pop__tying_lead(float chance) {
    const int32_t bits = (int32_t)pop_float_to_bits(pop__cap(chance, 1.0f - 0x1p-17f));
    const float share = pop_float_from_bits((uint32_t)(bits > 0 ? bits : 0));
    return pop_float_to_bits(share - 0x1p-17f + 0x1p-16f * POP__ROUNDER);
}

/** True with the given chance: never at 0 or below, always at 1 or above. For one draw, a larger
 *  chance is true wherever a smaller one is, which keeps scenarios paired. */
POP_INLINE bool pop_chance(pop_draw draw, float chance) {
    if (draw.mode >= POP__DRAW_STAGED) {
        const uint32_t tie = pop__tying_lead(chance), lead = (uint32_t)draw.lead;
        const bool is_wide = draw.mode == POP__DRAW_WIDE;
        const bool ties = is_wide ? lead == (tie & 0xFFFFu) : (uint16_t)lead == (uint16_t)tie;
        pop__spend(draw);
        pop__defer_if(draw.ledger, draw.mode, ties | (chance != chance));
        /* A tied turn runs on, so it must not be told that a certainty failed: it might divide by
         * zero, or loop for ever. */
        const uint16_t narrow = (uint16_t)lead < 0xFFFEu ? (uint16_t)lead : 0xFFFEu;
        const int32_t wide = draw.lead < 0xFFFE ? draw.lead : 0xFFFE;
        return is_wide ? wide < (int32_t)(tie & 0xFFFFu) : narrow < (uint16_t)tie;
    }
    if (draw.mode == POP__DRAW_READY || draw.mode == POP__DRAW_MADE) {
        /* Comparing whole numbers lets the branch that follows be settled sooner. */
        uint64_t bits = (uint64_t)draw.agent.high << 32 | draw.agent.low;
        pop__spend(draw);
        uint32_t form = pop_float_to_bits(chance), halvings = 127 - (form >> 23);
        if (__builtin_expect(halvings - 1 < 63, 1)) /* from 2^-63 to just under 1 */
            return bits >> 1 < ((uint64_t)form << 40 | 1ul << 63) >> halvings;
        pop_draw_fault(draw, chance != chance, POP_FAULT_CHANCE);
        return chance >= 1.0f;
    }
    pop_draw_fault(draw, chance != chance, POP_FAULT_CHANCE);
    if (draw.mode >= POP__DRAW_NAMED) {
        int32_t lead =
            draw.mode == POP__DRAW_LED ? draw.lead : pop__lead(draw.agent, draw.lead_key);
        chance = chance * 65536.0f - (float)lead;
        if (__builtin_expect((chance <= 0.0f) | (chance >= 1.0f), 1)) {
            pop__spend(draw);
            return chance >= 1.0f;
        }
    }
    return pop_uniform(draw) < chance;
}

#endif
