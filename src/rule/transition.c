#include "rule/transition.h"

#include "rule/states.h"
#include "rule/table.h"

enum {
    ALL_CELLS = RULE_NEIGHBOURHOODS - 1,
    LIFE_BIRTH = 1 << 3,
    LIFE_SURVIVAL = 1 << 2 | 1 << 3,
};

/* The table for what is stored, the difference from the background, in a step from `parity`. */
static void stored_table(bool table[RULE_NEIGHBOURHOODS], const struct rule *rule, unsigned parity)
{
    bool live_before = rule_alternates(rule) ? parity : rule->table[0];
    unsigned background = live_before ? ALL_CELLS : 0;
    for (unsigned cells = 0; cells < RULE_NEIGHBOURHOODS; cells++)
        table[cells] = rule->table[cells ^ background] != rule->table[background];
}

/* False unless the table depends only on the centre and the count of all eight neighbours. */
static bool compile_totalistic(struct transition *transition, const bool table[RULE_NEIGHBOURHOODS])
{
    uint16_t counts[2][2] = {0}; /* By the centre now and next. */
    for (unsigned cells = 0; cells < RULE_NEIGHBOURHOODS; cells++)
        counts[cells >> CELL_CENTRE & 1][table[cells]] |=
            (uint16_t)(1U << cells_count(cells & NEIGHBOURS_MOORE));
    if ((counts[0][0] & counts[0][1]) || (counts[1][0] & counts[1][1]))
        return false;
    bool life = counts[0][1] == LIFE_BIRTH && counts[1][1] == LIFE_SURVIVAL;
    *transition = (struct transition){
        .kind = life ? TRANSITION_LIFE : TRANSITION_TOTALISTIC,
        .planes = 1,
        .birth = counts[0][1],
        .survival = counts[1][1],
    };
    return true;
}

static void compile_two_states(struct transition *transition, const struct rule *rule,
                               unsigned parity)
{
    bool table[RULE_NEIGHBOURHOODS];
    stored_table(table, rule, parity);
    if (compile_totalistic(transition, table))
        return;
    signal_id live[CELL_COUNT];
    for (unsigned cell = 0; cell < CELL_COUNT; cell++)
        live[cell] = circuit_cell(0, cell);
    struct circuit circuit;
    circuit_init(&circuit, CELL_COUNT);
    circuit_output(&circuit, table_build(&circuit, live, table, rule->neighbours));
    circuit_emit(&circuit, transition);
}

static void compile_many_states(struct transition *transition, const struct rule *rule)
{
    struct circuit circuit;
    circuit_init(&circuit, rule_planes(rule) * CELL_COUNT);
    if (rule->family == RULE_GENERATIONS)
        states_build_generations(&circuit, rule);
    else if (rule->family == RULE_HISTORY)
        states_build_history(&circuit, rule);
    else
        states_build_super(&circuit, rule);
    circuit_emit(&circuit, transition);
}

hl_status transition_compile(struct transition by_parity[2], const struct rule *rule,
                             struct failure *failure)
{
    if (rule->family == RULE_FOREIGN)
        return FAIL(failure, HL_ERR_UNSUPPORTED,
                    "unknown rule %.200s: its patterns can be converted but not run. Rules that "
                    "run are written like B36/S23, 345/2/4 or LifeHistory",
                    rule->name);
    if (rule->states > 2)
        compile_many_states(&by_parity[0], rule);
    else
        compile_two_states(&by_parity[0], rule, 0);

    if (!rule_alternates(rule)) {
        by_parity[1] = by_parity[0];
        return HL_OK;
    }
    compile_two_states(&by_parity[1], rule, 1);
    if (by_parity[0].kind != by_parity[1].kind)
        by_parity[0].kind = by_parity[1].kind = TRANSITION_TOTALISTIC;
    return HL_OK;
}
