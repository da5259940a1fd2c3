#include "rule/circuit.h"

#include <assert.h>
#include <string.h>

void circuit_init(struct circuit *circuit, unsigned input_count)
{
    circuit->first_gate = circuit->signal_count = SIGNAL_INPUTS + input_count;
    circuit->output_count = 0;
}

signal_id circuit_mux(struct circuit *circuit, signal_id select, signal_id if_set,
                      signal_id if_clear)
{
    if (select == SIGNAL_ZERO || select == SIGNAL_ONE)
        return select == SIGNAL_ONE ? if_set : if_clear;
    if (if_set == if_clear)
        return if_set;
    struct mux gate = {select, if_set == select ? SIGNAL_ONE : if_set,
                       if_clear == select ? SIGNAL_ZERO : if_clear};
    if (gate.if_set == gate.if_clear)
        return gate.if_set;
    if (gate.if_set == SIGNAL_ONE && gate.if_clear == SIGNAL_ZERO)
        return select;

    /* A twin would come after the operands, which are mostly recent: too few gates to hash. */
    unsigned earliest = circuit->first_gate;
    earliest = select > earliest ? select : earliest;
    earliest = if_set > earliest ? if_set : earliest;
    earliest = if_clear > earliest ? if_clear : earliest;
    for (unsigned signal = earliest; signal < circuit->signal_count; signal++)
        if (memcmp(&circuit->nodes[signal], &gate, sizeof gate) == 0)
            return (signal_id)signal;

    assert(circuit->signal_count < circuit->first_gate + CIRCUIT_MAX_GATES);
    circuit->nodes[circuit->signal_count] = gate;
    return (signal_id)circuit->signal_count++;
}

signal_id circuit_decide(struct circuit *circuit, const signal_id *inputs, unsigned input_count,
                         const bool *table)
{
    if (input_count == 0)
        return *table ? SIGNAL_ONE : SIGNAL_ZERO;
    unsigned top = input_count - 1;
    signal_id if_clear = circuit_decide(circuit, inputs, top, table);
    signal_id if_set = circuit_decide(circuit, inputs, top, table + (1U << top));
    return circuit_mux(circuit, inputs[top], if_set, if_clear);
}

unsigned circuit_mark_needed(const struct circuit *circuit, bool needed[CIRCUIT_MAX_SIGNALS])
{
    memset(needed, 0, circuit->signal_count);
    for (unsigned i = 0; i < circuit->output_count; i++)
        needed[circuit->outputs[i]] = true;
    unsigned gates = 0;
    for (unsigned signal = circuit->signal_count; signal-- > circuit->first_gate;) {
        if (!needed[signal])
            continue;
        struct mux gate = circuit->nodes[signal];
        needed[gate.select] = needed[gate.if_set] = needed[gate.if_clear] = true;
        gates++;
    }
    return gates;
}

unsigned circuit_size(const struct circuit *circuit)
{
    bool needed[CIRCUIT_MAX_SIGNALS];
    return circuit_mark_needed(circuit, needed);
}

void circuit_include(struct circuit *circuit, const struct circuit *part, const signal_id *inputs,
                     signal_id *outputs)
{
    bool needed[CIRCUIT_MAX_SIGNALS];
    circuit_mark_needed(part, needed);
    signal_id image[CIRCUIT_MAX_SIGNALS] = {SIGNAL_ZERO, SIGNAL_ONE};
    memcpy(image + SIGNAL_INPUTS, inputs, (part->first_gate - SIGNAL_INPUTS) * sizeof *inputs);
    for (unsigned signal = part->first_gate; signal < part->signal_count; signal++) {
        struct mux gate = part->nodes[signal];
        if (needed[signal])
            image[signal] =
                circuit_mux(circuit, image[gate.select], image[gate.if_set], image[gate.if_clear]);
    }
    for (unsigned i = 0; i < part->output_count; i++)
        outputs[i] = image[part->outputs[i]];
}
