/* Hexagons wrap from top to bottom only at an even height. */
#define RING_WRAP POP_TORUS
#include "lattices.c" // NOLINT(bugprone-suspicious-include)
