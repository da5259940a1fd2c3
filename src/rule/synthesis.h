/* The search for a small circuit that agrees with a list of cases, and is free elsewhere. */
#ifndef HL_RULE_SYNTHESIS_H
#define HL_RULE_SYNTHESIS_H

#include "rule/circuit.h"

enum {
    SYNTHESIS_MAX_CASES = 512,
    SYNTHESIS_MAX_INPUTS = 16,
};

/* Bit i of a case belongs to input or output i. Cases with equal inputs must not be listed. */
struct specification {
    unsigned input_count, output_count, case_count;
    struct {
        uint16_t inputs, outputs;
    } cases[SYNTHESIS_MAX_CASES];
};

/*
 * Make `circuit` meet `specification`, which should have its most telling input last. False if that
 * takes more than the hundred or so gates that the search can hold.
 */
bool synthesis_search(struct circuit *circuit, const struct specification *specification);

#endif
