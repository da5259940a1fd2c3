/*
 * Each family finds which cells are live, asks the two-state table, and sums up anything else about
 * the neighbours in a few flags. The next state is then a small function of the state and flags,
 * written here in C and turned into gates by the search.
 */
#include "rule/states.h"

#include "rule/synthesis.h"
#include "rule/table.h"

#include <assert.h>

enum flag {
    LIVES = 1,   /* The two-state table says that the cell is live next. */
    WALLED = 2,  /* A neighbour is a wall. */
    STIRRED = 4, /* Super: a neighbour is of the kind that moves this dead state on. */
};

typedef unsigned next_state_fn(const struct rule *rule, unsigned state, unsigned flags);

/* Add the gates for `next_state`. States that the rule lacks never occur, so they are left free. */
static void build_next_state(struct circuit *circuit, const struct rule *rule,
                             next_state_fn *next_state, const signal_id *flags, unsigned flag_count,
                             unsigned output_count)
{
    unsigned planes = rule_planes(rule);
    struct specification specification = {
        .input_count = flag_count + planes,
        .output_count = output_count,
        .case_count = rule->states << flag_count,
    };
    for (unsigned i = 0; i < specification.case_count; i++) {
        specification.cases[i].inputs = (uint16_t)i;
        specification.cases[i].outputs =
            (uint16_t)next_state(rule, i >> flag_count, i % (1U << flag_count));
    }
    signal_id inputs[SYNTHESIS_MAX_INPUTS];
    for (unsigned i = 0; i < specification.input_count; i++)
        inputs[i] = i < flag_count ? flags[i] : circuit_cell(i - flag_count, CELL_CENTRE);

    /* These functions depend only on the number of states, and the tests try every number. */
    struct circuit part;
    bool found = synthesis_search(&part, &specification);
    assert(found);
    (void)found;
    circuit_include(circuit, &part, inputs, circuit->outputs);
    circuit->output_count = output_count;
}

/* Where the odd states are alive. */
static signal_id odd_lives(struct circuit *circuit, const struct rule *rule)
{
    signal_id live[CELL_COUNT];
    for (unsigned cell = 0; cell < CELL_COUNT; cell++)
        live[cell] = circuit_cell(0, cell);
    return table_build(circuit, live, rule->table, rule->neighbours);
}

/* ---- Generations ---------------------------------------------------------------------------- */

static unsigned generations_next(const struct rule *rule, unsigned state, unsigned flags)
{
    if (state <= 1 && (flags & LIVES))
        return 1;
    return state == 0 ? 0 : (state + 1) % rule->states;
}

void states_build_generations(struct circuit *circuit, const struct rule *rule)
{
    signal_id live[CELL_COUNT];
    for (unsigned cell = 0; cell < CELL_COUNT; cell++) {
        live[cell] = circuit_cell(0, cell);
        /* Of three states only 1 is odd; and the table's answer for a dying centre is ignored. */
        if (rule->states == 3 || cell == CELL_CENTRE)
            continue;
        for (unsigned plane = 1; plane < rule_planes(rule); plane++)
            live[cell] = circuit_unless(circuit, live[cell], circuit_cell(plane, cell));
    }
    signal_id lives = table_build(circuit, live, rule->table, rule->neighbours);
    build_next_state(circuit, rule, generations_next, &lives, 1, rule_planes(rule));
}

/* ---- History -------------------------------------------------------------------------------- */

enum {
    WALL = 6
};

static unsigned after_death(unsigned state)
{
    if (state >= 13)
        return 0;
    return state == 5 ? 4 : state + 1;
}

static unsigned history_next(const struct rule *rule, unsigned state, unsigned flags)
{
    (void)rule;
    if (state % 2)
        return (flags & (LIVES | WALLED)) == LIVES ? state : after_death(state);
    if (state == WALL || !(flags & LIVES))
        return state;
    return state == 4 ? 3 : 1;
}

void states_build_history(struct circuit *circuit, const struct rule *rule)
{
    signal_id walled = SIGNAL_ZERO;
    for (unsigned cell = 0; cell < CELL_COUNT; cell++) {
        if (!(rule->neighbours >> cell & 1))
            continue;
        /* There is no state 7, so two bits tell a wall. */
        signal_id wall = circuit_and(circuit, circuit_cell(1, cell), circuit_cell(2, cell));
        walled = circuit_or(circuit, wall, walled);
    }
    signal_id flags[] = {odd_lives(circuit, rule), walled};
    build_next_state(circuit, rule, history_next, flags, 2, rule_planes(rule));
}

/* ---- Super ---------------------------------------------------------------------------------- */

enum {
    SUPER_PLANES = 5,
    /* In place of a state: the cell is born, and its live neighbours decide the rest. */
    INHERITS = 1 << SUPER_PLANES,
};

/* What a cell may need to know of a neighbour. Live states from 9 up are hereditary. */
enum trait {
    IS_WALL,
    IS_PLAIN,
    IS_3,
    IS_7,
    IS_9_OR_11,
    IS_13_UP,
    IS_LIVE_OR_14,
    IS_18,
    IS_20,
    IS_22,
    TRAIT_COUNT,
};

#define STATE(n) (UINT32_C(1) << (n))
#define ODD_STATES UINT32_C(0xAAAAAAAA)

static const uint32_t trait_states[TRAIT_COUNT] = {
    [IS_WALL] = STATE(WALL),
    [IS_PLAIN] = STATE(1) | STATE(5),
    [IS_3] = STATE(3),
    [IS_7] = STATE(7),
    [IS_9_OR_11] = STATE(9) | STATE(11),
    [IS_13_UP] = ODD_STATES & ~(STATE(13) - 1),
    [IS_LIVE_OR_14] = ODD_STATES | STATE(14),
    [IS_18] = STATE(18),
    [IS_20] = STATE(20),
    [IS_22] = STATE(22),
};

/* Sums over the neighbours. */
struct survey {
    signal_id any[TRAIT_COUNT];
    /* By plane: whether some hereditary state has that bit set, and whether some has it clear. */
    signal_id some_set[SUPER_PLANES], some_clear[SUPER_PLANES];
};

/* The circuit from a state's planes to its traits. */
static void build_traits(struct circuit *traits, const struct rule *rule)
{
    struct specification specification = {
        .input_count = SUPER_PLANES, .output_count = TRAIT_COUNT, .case_count = rule->states};
    for (uint16_t state = 0; state < rule->states; state++) {
        specification.cases[state].inputs = state;
        for (unsigned trait = 0; trait < TRAIT_COUNT; trait++)
            specification.cases[state].outputs |=
                (uint16_t)((trait_states[trait] >> state & 1) << trait);
    }
    bool found = synthesis_search(traits, &specification);
    assert(found);
    (void)found;
}

static void survey_cell(struct circuit *circuit, struct survey *survey,
                        const struct circuit *traits, unsigned cell)
{
    signal_id planes[SUPER_PLANES];
    for (unsigned plane = 0; plane < SUPER_PLANES; plane++)
        planes[plane] = circuit_cell(plane, cell);
    signal_id is[TRAIT_COUNT];
    circuit_include(circuit, traits, planes, is);
    for (unsigned trait = 0; trait < TRAIT_COUNT; trait++)
        survey->any[trait] = circuit_or(circuit, is[trait], survey->any[trait]);

    signal_id hereditary = circuit_or(circuit, is[IS_9_OR_11], is[IS_13_UP]);
    for (unsigned plane = 1; plane < SUPER_PLANES; plane++) {
        signal_id set = circuit_and(circuit, hereditary, planes[plane]);
        signal_id clear = circuit_unless(circuit, hereditary, planes[plane]);
        survey->some_set[plane] = circuit_or(circuit, set, survey->some_set[plane]);
        survey->some_clear[plane] = circuit_or(circuit, clear, survey->some_clear[plane]);
    }
}

/* Right for the states that it matters to: 16, 18, 20, 22 and 24. */
static signal_id build_stirred(struct circuit *circuit, const signal_id any[TRAIT_COUNT])
{
    signal_id twos = circuit_cell(1, CELL_CENTRE);
    signal_id for_16_or_18 = circuit_mux(circuit, twos, any[IS_22], any[IS_LIVE_OR_14]);
    signal_id for_20_or_22 = circuit_mux(circuit, twos, any[IS_20], any[IS_18]);
    signal_id for_24 = circuit_or(circuit, any[IS_LIVE_OR_14], any[IS_18]);
    signal_id below_24 =
        circuit_mux(circuit, circuit_cell(2, CELL_CENTRE), for_20_or_22, for_16_or_18);
    return circuit_mux(circuit, circuit_cell(3, CELL_CENTRE), for_24, below_24);
}

static unsigned super_next(const struct rule *rule, unsigned state, unsigned flags)
{
    static const uint8_t when_stirred[26] = {[16] = 14, [18] = 22, [20] = 18, [22] = 20, [24] = 18};
    if ((flags & WALLED) && (state == 7 || state == 8 || state >= 13))
        return 0;
    if (state % 2 || state == WALL)
        return history_next(rule, state, flags);
    if (flags & LIVES)
        return state == 4 || state == 8 ? state - 1 : INHERITS | 1;
    if ((flags & STIRRED) && when_stirred[state])
        return when_stirred[state];
    return state == 14 ? 0 : state;
}

/* Turn the state 1 of a cell that inherits into its parents' one hereditary state, or into 13. */
static void build_inheritance(struct circuit *circuit, const struct survey *survey)
{
    const signal_id *any = survey->any;
    signal_id unfit = circuit_mux(circuit, any[IS_9_OR_11], any[IS_3],
                                  circuit_mux(circuit, any[IS_13_UP], any[IS_7], SIGNAL_ONE));
    for (unsigned plane = 1; plane < SUPER_PLANES; plane++) {
        signal_id mixed = circuit_and(circuit, survey->some_set[plane], survey->some_clear[plane]);
        unfit = circuit_or(circuit, mixed, unfit);
    }
    signal_id takes_13 = circuit_not(circuit, circuit_or(circuit, any[IS_3], any[IS_9_OR_11]));
    signal_id inherits = circuit_unless(circuit, circuit->outputs[SUPER_PLANES], any[IS_PLAIN]);
    for (unsigned plane = 1; plane < SUPER_PLANES; plane++) {
        signal_id fallback = 13 >> plane & 1 ? takes_13 : SIGNAL_ZERO;
        signal_id bit = circuit_mux(circuit, unfit, fallback, survey->some_set[plane]);
        circuit->outputs[plane] = circuit_mux(circuit, inherits, bit, circuit->outputs[plane]);
    }
    circuit->output_count = SUPER_PLANES;
}

void states_build_super(struct circuit *circuit, const struct rule *rule)
{
    signal_id lives = odd_lives(circuit, rule);
    struct circuit traits;
    build_traits(&traits, rule);
    struct survey survey = {0};
    for (unsigned cell = 0; cell < CELL_COUNT; cell++)
        if (rule->neighbours >> cell & 1)
            survey_cell(circuit, &survey, &traits, cell);
    signal_id flags[] = {lives, survey.any[IS_WALL], build_stirred(circuit, survey.any)};
    build_next_state(circuit, rule, super_next, flags, 3, SUPER_PLANES + 1);
    build_inheritance(circuit, &survey);
}
