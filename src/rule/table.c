/*
 * Most tables have structure that a few gates can take out: they depend only on a count, or not on
 * the orientation. A summary is such a first stage, after which there are fewer cases to tell
 * apart. Each summary that loses nothing that the table needs is tried, and the smallest wins.
 */
#include "rule/table.h"

#include "rule/synthesis.h"

/* Adds outputs to `summary`, the one to decide on first coming last. It may change `cells`. */
typedef void summarise_fn(struct circuit *summary, signal_id cells[CELL_COUNT]);

static void output_cells(struct circuit *summary, signal_id cells[CELL_COUNT])
{
    static const enum compass order[] = {CELL_NW, CELL_NE, CELL_SE, CELL_SW, CELL_CENTRE,
                                         CELL_N,  CELL_W,  CELL_S,  CELL_E};
    for (unsigned i = 0; i < CELL_COUNT; i++)
        circuit_output(summary, cells[order[i]]);
}

/* ---- Counts --------------------------------------------------------------------------------- */

struct sum {
    signal_id ones, twos;
};

static struct sum add(struct circuit *circuit, signal_id a, signal_id b, signal_id c)
{
    signal_id differ = circuit_mux(circuit, a, circuit_not(circuit, b), b);
    signal_id twos = circuit_mux(circuit, differ, c, a);
    return (struct sum){circuit_mux(circuit, differ, circuit_not(circuit, c), c), twos};
}

static void output_count(struct circuit *summary, signal_id cells[CELL_COUNT])
{
    struct sum a = add(summary, cells[CELL_N], cells[CELL_W], cells[CELL_E]);
    struct sum b = add(summary, cells[CELL_NW], cells[CELL_SE], cells[CELL_S]);
    struct sum c = add(summary, cells[CELL_NE], cells[CELL_SW], SIGNAL_ZERO);
    struct sum ones = add(summary, a.ones, b.ones, c.ones);
    struct sum twos = add(summary, a.twos, b.twos, c.twos);
    circuit_output(summary, cells[CELL_CENTRE]);
    circuit_output(summary, ones.ones);
    circuit_output(summary, ones.twos);
    circuit_output(summary, twos.ones);
    circuit_output(summary, twos.twos);
}

/* ---- Orientations --------------------------------------------------------------------------- */

static void swap_if(struct circuit *circuit, signal_id select, signal_id *a, signal_id *b)
{
    signal_id old_a = *a;
    *a = circuit_mux(circuit, select, *b, old_a);
    *b = circuit_mux(circuit, select, old_a, *b);
}

/* Mirror the neighbourhood until west is no more live than east, and north than south. */
static void mirror(struct circuit *summary, signal_id cells[CELL_COUNT])
{
    signal_id west = cells[CELL_W];
    signal_id north = cells[CELL_N];
    swap_if(summary, west, &cells[CELL_W], &cells[CELL_E]);
    swap_if(summary, west, &cells[CELL_NW], &cells[CELL_NE]);
    swap_if(summary, west, &cells[CELL_SW], &cells[CELL_SE]);
    swap_if(summary, north, &cells[CELL_N], &cells[CELL_S]);
    swap_if(summary, north, &cells[CELL_NW], &cells[CELL_SW]);
    swap_if(summary, north, &cells[CELL_NE], &cells[CELL_SE]);
}

/* Transpose as well, until the row is no more live than the column: six arrangements of edges. */
static void output_oriented(struct circuit *summary, signal_id cells[CELL_COUNT])
{
    mirror(summary, cells);
    signal_id transpose = circuit_mux(summary, cells[CELL_S], cells[CELL_W], SIGNAL_ONE);
    swap_if(summary, transpose, &cells[CELL_N], &cells[CELL_W]);
    swap_if(summary, transpose, &cells[CELL_S], &cells[CELL_E]);
    swap_if(summary, transpose, &cells[CELL_NE], &cells[CELL_SW]);
    output_cells(summary, cells);
}

/* ---- Choosing ------------------------------------------------------------------------------- */

static unsigned evaluate(const struct circuit *summary, unsigned cells)
{
    bool values[CIRCUIT_MAX_SIGNALS];
    values[SIGNAL_ZERO] = false;
    values[SIGNAL_ONE] = true;
    for (unsigned cell = 0; cell < CELL_COUNT; cell++)
        values[SIGNAL_INPUTS + cell] = cells >> cell & 1;
    for (unsigned signal = summary->first_gate; signal < summary->signal_count; signal++) {
        struct mux gate = summary->nodes[signal];
        values[signal] = values[values[gate.select] ? gate.if_set : gate.if_clear];
    }
    unsigned outputs = 0;
    for (unsigned i = 0; i < summary->output_count; i++)
        outputs |= (unsigned)values[summary->outputs[i]] << i;
    return outputs;
}

/* List the table's cases as the summary sees them. False if it merges two that differ. */
static bool specify(struct specification *specification, const struct circuit *summary,
                    const bool table[RULE_NEIGHBOURHOODS])
{
    bool seen[2][RULE_NEIGHBOURHOODS] = {0};
    *specification =
        (struct specification){.input_count = summary->output_count, .output_count = 1};
    for (unsigned cells = 0; cells < RULE_NEIGHBOURHOODS; cells++) {
        unsigned inputs = evaluate(summary, cells);
        if (seen[!table[cells]][inputs])
            return false;
        if (seen[table[cells]][inputs])
            continue;
        seen[table[cells]][inputs] = true;
        specification->cases[specification->case_count].inputs = (uint16_t)inputs;
        specification->cases[specification->case_count++].outputs = table[cells];
    }
    return true;
}

static bool build_through(struct circuit *whole, summarise_fn *summarise,
                          const bool table[RULE_NEIGHBOURHOODS], unsigned neighbours)
{
    signal_id cells[CELL_COUNT];
    for (unsigned cell = 0; cell < CELL_COUNT; cell++)
        cells[cell] = (neighbours | CENTRE_BIT) >> cell & 1 ? circuit_cell(0, cell) : SIGNAL_ZERO;
    circuit_init(whole, CELL_COUNT);
    summarise(whole, cells);

    struct specification specification;
    struct circuit rest;
    if (!specify(&specification, whole, table) || !synthesis_search(&rest, &specification))
        return false;
    circuit_include(whole, &rest, whole->outputs, whole->outputs);
    whole->output_count = 1;
    return true;
}

signal_id table_build(struct circuit *circuit, const signal_id live[CELL_COUNT],
                      const bool table[RULE_NEIGHBOURHOODS], unsigned neighbours)
{
    static summarise_fn *const summaries[] = {output_count, output_oriented, output_cells};
    /* The plain decision diagram always exists, and has at most 141 gates. */
    struct circuit best;
    circuit_init(&best, CELL_COUNT);
    signal_id cells[CELL_COUNT];
    for (unsigned cell = 0; cell < CELL_COUNT; cell++)
        cells[cell] = circuit_cell(0, cell);
    circuit_output(&best, circuit_decide(&best, cells, CELL_COUNT, table));

    for (size_t i = 0; i < sizeof summaries / sizeof *summaries; i++) {
        struct circuit candidate;
        if (build_through(&candidate, summaries[i], table, neighbours) &&
            circuit_size(&candidate) < circuit_size(&best))
            best = candidate;
    }
    signal_id next;
    circuit_include(circuit, &best, live, &next);
    return next;
}
