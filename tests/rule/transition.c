/* Every compiled transition against the naive rule, by interpreting it as the kernel would. */
#include "rule/transition.h"
#include "support/naive.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

enum {
    COLUMNS = 64, /* Each bit of a row is a separate strip of cells, three wide. */
};

struct strips {
    uint8_t cells[COLUMNS][CIRCUIT_INPUT_ROWS][3];
};

struct compiled {
    struct rule rule;
    struct transition by_parity[2];
};

/* The gates' forms must say what their wires do, and no gate may write over an input. */
static void check_wires(const struct transition *transition)
{
    unsigned implied[] = {[SOURCE_PREVIOUS] = CIRCUIT_MAX_ROWS,
                          [SOURCE_ZERO] = CIRCUIT_ZERO,
                          [SOURCE_ONE] = CIRCUIT_ONE};
    for (size_t g = 0; g < transition->gate_count; g++) {
        struct gate gate = transition->gates[g];
        const unsigned wires[] = {gate.if_clear, gate.if_set, gate.select};
        bool sound = gate.form >> 4 <= SOURCE_PREVIOUS &&
                     gate.out >= circuit_input(transition->planes, 0, 0) &&
                     gate.out + CIRCUIT_ROWS <= CIRCUIT_MAX_ROWS;
        for (unsigned i = 0; i < 3; i++) {
            unsigned source = gate.form >> 2 * i & 3;
            sound &= source == SOURCE_WIRE || wires[i] == implied[source];
        }
        if (!sound)
            cr_assert_fail("gate %zu is miswired", g);
        implied[SOURCE_PREVIOUS] = gate.out;
    }
}

static void compile(struct compiled *compiled, const char *text)
{
    struct grid grid = {0};
    struct failure failure = {""};
    cr_assert(rule_parse(&compiled->rule, &grid, text, &failure) == HL_OK, "%s", failure.message);
    cr_assert(transition_compile(compiled->by_parity, &compiled->rule, &failure) == HL_OK);
    cr_assert_eq(compiled->by_parity[0].kind, compiled->by_parity[1].kind, "%s", text);
    cr_assert_eq(compiled->by_parity[0].planes, rule_planes(&compiled->rule), "%s", text);
    check_wires(&compiled->by_parity[0]);
    check_wires(&compiled->by_parity[1]);
}

static void run_gate(uint64_t *rows, uint64_t result[CIRCUIT_ROWS], const struct gate *gate)
{
    const uint64_t *select = gate->form >> 4 == SOURCE_PREVIOUS ? result : rows + gate->select;
    const uint64_t *if_set =
        (gate->form >> 2 & 3) == SOURCE_PREVIOUS ? result : rows + gate->if_set;
    const uint64_t *if_clear = (gate->form & 3) == SOURCE_PREVIOUS ? result : rows + gate->if_clear;
    for (unsigned i = 0; i < CIRCUIT_ROWS; i++)
        result[i] = (select[i] & if_set[i]) | (~select[i] & if_clear[i]);
    if (gate->kept)
        memcpy(rows + gate->out, result, CIRCUIT_ROWS * sizeof *rows);
}

static void run_gates(uint64_t rows[CIRCUIT_MAX_ROWS], const struct transition *transition,
                      const struct strips *strips)
{
    memset(rows, 0x5A, CIRCUIT_MAX_ROWS * sizeof *rows);
    memset(rows, 0, circuit_input(transition->planes, 0, 0) * sizeof *rows);
    memset(rows + CIRCUIT_ONE, 0xFF, CIRCUIT_ROWS * sizeof *rows);
    for (unsigned strip = 0; strip < COLUMNS; strip++)
        for (unsigned i = 0; i < 3 * CIRCUIT_INPUT_ROWS; i++)
            for (unsigned plane = 0; plane < transition->planes; plane++)
                rows[circuit_input(plane, i % 3, i / 3)] |=
                    (uint64_t)(strips->cells[strip][i / 3][i % 3] >> plane & 1) << strip;

    uint64_t result[CIRCUIT_ROWS] = {0};
    for (size_t g = 0; g < transition->gate_count; g++)
        run_gate(rows, result, &transition->gates[g]);
}

static unsigned counted_state(const struct transition *transition, const uint8_t cells[9])
{
    unsigned count = 0;
    for (unsigned i = 0; i < 9; i++)
        count += i != 4 && cells[i];
    if (transition->kind == TRANSITION_LIFE)
        return count == 3 || (count == 2 && cells[4]);
    return (unsigned)(cells[4] ? transition->survival : transition->birth) >> count & 1;
}

static void check_strips(const struct compiled *compiled, unsigned parity,
                         const struct strips *strips)
{
    const struct transition *transition = &compiled->by_parity[parity];
    uint64_t rows[CIRCUIT_MAX_ROWS];
    run_gates(rows, transition, strips);
    for (unsigned i = 0; i < COLUMNS * CIRCUIT_ROWS; i++) {
        unsigned strip = i % COLUMNS;
        unsigned row = i / COLUMNS;
        uint8_t c[9];
        memcpy(c, (const uint8_t *)strips->cells[strip] + 3 * row, sizeof c);
        unsigned state = 0;
        if (transition->kind != TRANSITION_CIRCUIT)
            state = counted_state(transition, c);
        else
            for (unsigned plane = 0; plane < transition->planes; plane++)
                state |= (unsigned)(rows[transition->outputs[plane] + row] >> strip & 1) << plane;
        unsigned expected = naive_next_state(&compiled->rule, c, parity);
        if (state != expected)
            cr_assert_fail("%s, parity %u: %u %u %u / %u %u %u / %u %u %u gives %u, not %u",
                           compiled->rule.name, parity, c[0], c[1], c[2], c[3], c[4], c[5], c[6],
                           c[7], c[8], state, expected);
    }
}

/* Every neighbourhood of the states 0 and 1. */
static void check_live_and_dead(const struct compiled *compiled)
{
    for (unsigned first = 0; first < RULE_NEIGHBOURHOODS; first += 3 * COLUMNS) {
        struct strips strips = {0};
        for (unsigned i = 0; i < 3 * COLUMNS; i++)
            for (unsigned cell = 0; cell < 9; cell++)
                strips.cells[i / 3][i % 3 * 3 + cell / 3][cell % 3] = (first + i) >> cell & 1;
        check_strips(compiled, 0, &strips);
        check_strips(compiled, 1, &strips);
    }
}

/* Each strip draws on a few states only, or rare sets of neighbours would never come up. */
static void check_mixed_states(const struct compiled *compiled, struct random *random,
                               unsigned rounds)
{
    for (unsigned round = 0; round < rounds; round++) {
        struct strips strips;
        for (unsigned strip = 0; strip < COLUMNS; strip++) {
            uint8_t palette[6] = {0, random_chance(random, 50)};
            for (unsigned i = 2; i < sizeof palette; i++)
                palette[i] = (uint8_t)random_below(random, compiled->rule.states);
            unsigned colours = 3 + random_below(random, 4);
            for (unsigned i = 0; i < 3 * CIRCUIT_INPUT_ROWS; i++)
                strips.cells[strip][i / 3][i % 3] = palette[random_below(random, colours)];
        }
        check_strips(compiled, round % 2, &strips);
    }
}

Test(transition, random_rules_of_every_family)
{
    struct random random = {1};
    for (unsigned i = 0; i < 20 * RANDOM_FAMILIES; i++) {
        char text[RULE_TEXT_BYTES];
        random_rule(&random, i % RANDOM_FAMILIES, text);
        struct compiled compiled;
        compile(&compiled, text);
        check_live_and_dead(&compiled);
        check_mixed_states(&compiled, &random, compiled.rule.states > 2 ? 16 : 2);
    }
}

Test(transition, every_state_of_every_generations_length)
{
    for (unsigned states = 2; states <= RULE_MAX_STATES; states++) {
        char text[32];
        (void)snprintf(text, sizeof text, "1/1/%uV", states);
        struct compiled compiled;
        compile(&compiled, text);
        /* Each state, with a live neighbour or without. */
        for (unsigned i = 0; i < 2 * states; i += COLUMNS) {
            struct strips strips = {0};
            for (unsigned strip = 0; strip < COLUMNS; strip++) {
                strips.cells[strip][1][1] = (uint8_t)((i + strip) / 2 % states);
                strips.cells[strip][0][1] = strip % 2;
            }
            check_strips(&compiled, 0, &strips);
        }
    }
}

Test(transition, history_and_super_in_depth)
{
    static const char *const rules[] = {"LifeHistory", "LifeSuper", "B1234/S0123Super"};
    struct random random = {2};
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        struct compiled compiled;
        compile(&compiled, rules[i]);
        check_mixed_states(&compiled, &random, 600);
    }
}

Test(transition, the_table_decides_the_kind)
{
    static const struct {
        const char *text;
        enum transition_kind kind;
    } rules[] = {
        {"B3/S23", TRANSITION_LIFE},
        {"B3aceijknqry/S2aceikn3", TRANSITION_LIFE},
        {"B0123478/S01234678", TRANSITION_LIFE},
        {"23/3/2", TRANSITION_LIFE},
        {"MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAA"
         "A",
         TRANSITION_LIFE},
        {"B36/S23", TRANSITION_TOTALISTIC},
        {"B03/S23", TRANSITION_TOTALISTIC},
        {"B01245678/S0145678", TRANSITION_TOTALISTIC},
        {"B01245678/S014567", TRANSITION_TOTALISTIC},
        {"B056/S5", TRANSITION_TOTALISTIC},
        {"B3/S23H", TRANSITION_CIRCUIT},
        {"B3/S2-i34q", TRANSITION_CIRCUIT},
        {"LifeHistory", TRANSITION_CIRCUIT},
    };
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        struct compiled compiled;
        compile(&compiled, rules[i].text);
        cr_expect_eq(compiled.by_parity[0].kind, rules[i].kind, "%s", rules[i].text);
        check_live_and_dead(&compiled);
    }
}

Test(transition, a_foreign_rule_is_refused_by_name)
{
    struct compiled compiled;
    struct grid grid = {0};
    struct failure failure;
    cr_assert(rule_parse(&compiled.rule, &grid, "MoonGarden", &failure) == HL_OK);
    cr_assert(transition_compile(compiled.by_parity, &compiled.rule, &failure) ==
              HL_ERR_UNSUPPORTED);
    cr_assert(strstr(failure.message, "unknown rule MoonGarden"));
}
