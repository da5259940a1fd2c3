/*
 * One generation of a rule, in the form that the kernel runs on bit planes: plane p holds bit p of
 * every cell's state. Empty space always stays empty, because under B0 what is stored is the
 * difference from the background.
 */
#ifndef HL_RULE_TRANSITION_H
#define HL_RULE_TRANSITION_H

#include "rule/rule.h"

enum transition_kind {
    TRANSITION_LIFE,       /* B3/S23, which has a shorter formula. */
    TRANSITION_TOTALISTIC, /* Two states, by the count of all eight neighbours. */
    TRANSITION_CIRCUIT,    /* Anything else. */
};

/*
 * A circuit works on CIRCUIT_ROWS rows at once, in an array of rows. A wire is the index of the
 * first of its rows there. The inputs of one plane and column overlap, one row apart.
 */
enum {
    CIRCUIT_ROWS = 8,
    CIRCUIT_INPUT_ROWS = CIRCUIT_ROWS + 2,
    CIRCUIT_ZERO = 0,
    CIRCUIT_ONE = CIRCUIT_ROWS,
    CIRCUIT_INPUTS = 2 * CIRCUIT_ROWS,
    CIRCUIT_MAX_ROWS = 1664,
    CIRCUIT_MAX_GATES = 1024,
};

/* The wire for a neighbour: `column` and `row` are 0, 1 or 2, from the north-west. */
static inline unsigned circuit_input(unsigned plane, unsigned column, unsigned row)
{
    return CIRCUIT_INPUTS + (plane * 3 + column) * CIRCUIT_INPUT_ROWS + row;
}

/* Where an operand can be had without reading its wire, if anywhere. */
enum source {
    SOURCE_WIRE,
    SOURCE_PREVIOUS, /* The result of the gate before. */
    SOURCE_ZERO,
    SOURCE_ONE,
};

/* A select is never constant. */
#define GATE_FORM(select, if_set, if_clear) ((select) << 4 | (if_set) << 2 | (if_clear))

/* out = select ? if_set : if_clear. `out` lies past the inputs, and may be an operand too. */
struct gate {
    uint16_t out, select, if_set, if_clear;
    uint8_t form; /* The GATE_FORM() of the operands' sources. */
    bool kept;    /* False if only the next gate needs the result, as its SOURCE_PREVIOUS. */
};

struct transition {
    enum transition_kind kind;
    unsigned planes;
    uint16_t birth, survival; /* Unless a circuit: bit n is set for n live neighbours. */
    size_t gate_count;
    struct gate gates[CIRCUIT_MAX_GATES];
    uint16_t outputs[RULE_MAX_PLANES]; /* The wire of each plane of the next state. */
};

/*
 * The steps from an even generation and from an odd one, which are of one kind, and are equal
 * unless the rule alternates. A foreign rule fails, by name, with HL_ERR_UNSUPPORTED.
 */
hl_status transition_compile(struct transition by_parity[2], const struct rule *rule,
                             struct failure *failure);

#endif
