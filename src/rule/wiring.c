/* From a circuit's signals to the kernel's gates and wires. */
#include "rule/circuit.h"

#include <assert.h>

struct wiring {
    const struct circuit *circuit;
    struct transition *transition;
    signal_id previous; /* The latest gate placed. */
    bool placed[CIRCUIT_MAX_SIGNALS];
    uint16_t wire[CIRCUIT_MAX_SIGNALS];
    uint16_t readers[CIRCUIT_MAX_SIGNALS]; /* Those still to come. */
    /* The wire freed last is used first, which keeps the rows in use few and in the cache. */
    uint16_t free[CIRCUIT_MAX_ROWS / CIRCUIT_ROWS];
    unsigned free_count;
    unsigned first_unused;
};

static void count_readers(struct wiring *wiring)
{
    const struct circuit *circuit = wiring->circuit;
    for (unsigned i = 0; i < circuit->output_count; i++)
        wiring->readers[circuit->outputs[i]]++;
    for (unsigned signal = circuit->signal_count; signal-- > circuit->first_gate;) {
        if (wiring->readers[signal] == 0)
            continue;
        wiring->readers[circuit->nodes[signal].select]++;
        wiring->readers[circuit->nodes[signal].if_set]++;
        wiring->readers[circuit->nodes[signal].if_clear]++;
    }
}

static bool is_gate(const struct wiring *wiring, signal_id signal)
{
    return signal >= wiring->circuit->first_gate;
}

static uint16_t read_wire(struct wiring *wiring, signal_id signal)
{
    if (--wiring->readers[signal] == 0 && is_gate(wiring, signal))
        wiring->free[wiring->free_count++] = wiring->wire[signal];
    return wiring->wire[signal];
}

static uint16_t take_wire(struct wiring *wiring)
{
    if (wiring->free_count > 0)
        return wiring->free[--wiring->free_count];
    wiring->first_unused += CIRCUIT_ROWS;
    assert(wiring->first_unused <= CIRCUIT_MAX_ROWS);
    return (uint16_t)(wiring->first_unused - CIRCUIT_ROWS);
}

static enum source source_of(const struct wiring *wiring, signal_id signal)
{
    if (signal < SIGNAL_INPUTS)
        return signal == SIGNAL_ONE ? SOURCE_ONE : SOURCE_ZERO;
    return signal == wiring->previous ? SOURCE_PREVIOUS : SOURCE_WIRE;
}

static void place(struct wiring *wiring, signal_id signal)
{
    struct mux mux = wiring->circuit->nodes[signal];
    struct gate *gate = &wiring->transition->gates[wiring->transition->gate_count++];
    gate->form = (uint8_t)GATE_FORM(source_of(wiring, mux.select), source_of(wiring, mux.if_set),
                                    source_of(wiring, mux.if_clear));
    gate->select = read_wire(wiring, mux.select);
    gate->if_set = read_wire(wiring, mux.if_set);
    gate->if_clear = read_wire(wiring, mux.if_clear);
    gate->out = wiring->wire[signal] = take_wire(wiring);
    gate->kept = true;
    if (is_gate(wiring, wiring->previous))
        gate[-1].kept = wiring->readers[wiring->previous] > 0;
    wiring->previous = signal;
    wiring->placed[signal] = true;
}

static bool is_pending(const struct wiring *wiring, signal_id signal)
{
    return is_gate(wiring, signal) && !wiring->placed[signal];
}

/*
 * Depth first, so that a gate mostly follows one of its operands and finds it in registers. An
 * operand that nothing else reads goes last, and then is never stored at all.
 */
static void place_with_operands(struct wiring *wiring, signal_id signal)
{
    if (!is_pending(wiring, signal))
        return;
    struct mux mux = wiring->circuit->nodes[signal];
    const signal_id operands[] = {mux.select, mux.if_set, mux.if_clear};
    for (unsigned i = 0; i < 3; i++)
        if (wiring->readers[operands[i]] > 1)
            place_with_operands(wiring, operands[i]);
    for (unsigned i = 0; i < 3; i++)
        place_with_operands(wiring, operands[i]);
    place(wiring, signal);
}

void circuit_emit(const struct circuit *circuit, struct transition *transition)
{
    unsigned planes = circuit->output_count;
    *transition = (struct transition){.kind = TRANSITION_CIRCUIT, .planes = planes};
    struct wiring wiring = {
        .circuit = circuit,
        .transition = transition,
        .wire = {CIRCUIT_ZERO, CIRCUIT_ONE},
        .first_unused = circuit_input(planes, 0, 0),
    };
    for (unsigned plane = 0; plane < planes; plane++)
        for (unsigned cell = 0; cell < CELL_COUNT; cell++)
            wiring.wire[circuit_cell(plane, cell)] =
                (uint16_t)circuit_input(plane, 2 - cell % 3, 2 - cell / 3);
    count_readers(&wiring);
    for (unsigned plane = 0; plane < planes; plane++) {
        place_with_operands(&wiring, circuit->outputs[plane]);
        transition->outputs[plane] = wiring.wire[circuit->outputs[plane]];
    }
}
