/* What the samplers of distributions.h share. */
#ifndef POPULACE_KERNEL_SAMPLING_H
#define POPULACE_KERNEL_SAMPLING_H

#include <populace/kernel/draw.h>
#include <populace/kernel/maths.h>

/* Starts a sampler that has a loop: it would not vectorise, so it need not be inlined. */
#define POP__SAMPLER static inline POP_UNUSED

POP_INLINE bool pop__require(pop_draw draw, bool valid) {
    pop_draw_fault(draw, !valid, POP_FAULT_ARGUMENT);
    return valid;
}

/* Spends the draw, and gives one with the same bits that can be looked at again. */
POP_INLINE pop_draw pop__settle(pop_draw draw) {
    draw.agent = pop_bits(draw);
    draw.mode = POP__DRAW_READY;
    return draw;
}

/* The `index`th further number behind a settled draw. Unlike pop_nth, it is none of the draws that
 * the modeller can reach, and takes 13 rounds in place of 33. */
POP_INLINE pop_draw pop__further(pop_draw settled, uint32_t index) {
    pop_words counter = {index, 0};
    settled.agent = pop_threefry13(counter, settled.agent);
    return settled;
}

/* Uniform on (0, 1]: never 0, so that it has a logarithm. */
POP_INLINE float pop__positive_unit(uint32_t high, uint32_t low) {
    return ((float)(int32_t)(high >> 1) + (float)(int32_t)(low >> 1 | 1) * 0x1p-31f) * 0x1p-31f;
}

#endif
