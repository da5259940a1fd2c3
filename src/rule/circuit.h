/*
 * A circuit of multiplexers while it is being built. A signal is an index into `nodes`, and comes
 * after its operands. No two gates are alike, and no gate is made where an operand would do.
 */
#ifndef HL_RULE_CIRCUIT_H
#define HL_RULE_CIRCUIT_H

#include "rule/neighbourhood.h"
#include "rule/transition.h"

typedef uint16_t signal_id;

enum {
    SIGNAL_ZERO,
    SIGNAL_ONE,
    SIGNAL_INPUTS,
    CIRCUIT_MAX_SIGNALS = SIGNAL_INPUTS + RULE_MAX_PLANES * CELL_COUNT + CIRCUIT_MAX_GATES,
};

struct mux {
    signal_id select, if_set, if_clear;
};

struct circuit {
    unsigned first_gate, signal_count, output_count;
    signal_id outputs[16];
    struct mux nodes[CIRCUIT_MAX_SIGNALS];
};

/* The inputs are the signals from SIGNAL_INPUTS on. */
void circuit_init(struct circuit *circuit, unsigned input_count);

signal_id circuit_mux(struct circuit *circuit, signal_id select, signal_id if_set,
                      signal_id if_clear);

static inline signal_id circuit_not(struct circuit *circuit, signal_id a)
{
    return circuit_mux(circuit, a, SIGNAL_ZERO, SIGNAL_ONE);
}

static inline signal_id circuit_and(struct circuit *circuit, signal_id a, signal_id b)
{
    return circuit_mux(circuit, a, b, SIGNAL_ZERO);
}

static inline signal_id circuit_or(struct circuit *circuit, signal_id a, signal_id b)
{
    return circuit_mux(circuit, a, SIGNAL_ONE, b);
}

/* a, unless b. */
static inline signal_id circuit_unless(struct circuit *circuit, signal_id a, signal_id b)
{
    return circuit_mux(circuit, b, SIGNAL_ZERO, a);
}

static inline void circuit_output(struct circuit *circuit, signal_id signal)
{
    circuit->outputs[circuit->output_count++] = signal;
}

/* The decision diagram for `table`, in whose index bit i is inputs[i]. */
signal_id circuit_decide(struct circuit *circuit, const signal_id *inputs, unsigned input_count,
                         const bool *table);

/* Mark the signals that the outputs depend on, and count the gates among them. */
unsigned circuit_mark_needed(const struct circuit *circuit, bool needed[CIRCUIT_MAX_SIGNALS]);

unsigned circuit_size(const struct circuit *circuit);

/* Add the needed gates of `part` to `circuit`, fed by `inputs`, and list its outputs there. */
void circuit_include(struct circuit *circuit, const struct circuit *part, const signal_id *inputs,
                     signal_id *outputs);

/* In the circuit of a whole rule: the input for one bit of one cell's state. */
static inline signal_id circuit_cell(unsigned plane, unsigned cell)
{
    return (signal_id)(SIGNAL_INPUTS + plane * CELL_COUNT + cell);
}

/* Give wires to the circuit of a whole rule, whose outputs are the planes of the next state. */
void circuit_emit(const struct circuit *circuit, struct transition *transition);

#endif
