/* Each family's definition, for one cell. */
#include "naive.h"

enum {
    CENTRE = 4,
    WALL = 6,
};

static bool two_state_next(const struct rule *rule, const uint8_t cells[9], uint64_t generation)
{
    unsigned index = 0;
    for (unsigned i = 0; i < 9; i++)
        index = index << 1 | cells[i];
    if (!rule->table[0])
        return rule->table[index];
    if (rule->table[511])
        return !rule->table[511 - index];
    return generation % 2 ? rule->table[511 - index] : !rule->table[index];
}

static unsigned generations_next(const struct rule *rule, const uint8_t cells[9])
{
    unsigned index = 0;
    for (unsigned i = 0; i < 9; i++)
        index = index << 1 | (cells[i] == 1);
    unsigned state = cells[CENTRE];
    if (state <= 1 && rule->table[index])
        return 1;
    return state == 0 ? 0 : (state + 1) % rule->states;
}

/* Where odd states are alive. */
static bool lives_next(const struct rule *rule, const uint8_t cells[9])
{
    unsigned index = 0;
    for (unsigned i = 0; i < 9; i++)
        index = index << 1 | (cells[i] & 1U);
    return rule->table[index];
}

#define STATE(n) (UINT32_C(1) << (n))

/* The set of the neighbours' states. */
static uint32_t states_around(const struct rule *rule, const uint8_t cells[9])
{
    uint32_t states = 0;
    for (unsigned i = 0; i < 9; i++)
        if (rule->neighbours >> (8 - i) & 1)
            states |= STATE(cells[i]);
    return states;
}

static unsigned history_next(const struct rule *rule, const uint8_t cells[9])
{
    static const uint8_t on_birth_or_death[] = {1, 2, 1, 4, 3, 4, WALL};
    unsigned state = cells[CENTRE];
    bool live = state % 2;
    bool next = lives_next(rule, cells) && !(live && (states_around(rule, cells) & STATE(WALL)));
    return next == live ? state : on_birth_or_death[state];
}

static const uint32_t odd_states = 0xAAAAAAAA;

static unsigned super_death(unsigned state)
{
    if (state >= 13)
        return 0;
    return state == 5 ? 4 : state + 1;
}

static unsigned super_birth(unsigned state, uint32_t parents)
{
    if (state == 4 || state == 8)
        return state - 1;
    for (unsigned s = 9; s <= 25; s += 2)
        if (parents == STATE(s) || parents == (STATE(s) | STATE(s >= 13 ? 3 : 7)))
            return s;
    return parents & (STATE(13) - 1) & ~STATE(7) ? 1 : 13;
}

static unsigned super_unborn(unsigned state, uint32_t around)
{
    switch (state) {
    case 14:
        return 0;
    case 16:
        return around & (odd_states | STATE(14)) ? 14 : state;
    case 24:
        return around & (odd_states | STATE(14) | STATE(18)) ? 18 : state;
    case 18:
        return around & STATE(22) ? 22 : state;
    case 20:
        return around & STATE(18) ? 18 : state;
    case 22:
        return around & STATE(20) ? 20 : state;
    default:
        return state;
    }
}

static unsigned super_next(const struct rule *rule, const uint8_t cells[9])
{
    unsigned state = cells[CENTRE];
    uint32_t around = states_around(rule, cells);
    bool walled = around & STATE(WALL);
    if (state == WALL)
        return WALL;
    if (walled && (state == 7 || state == 8 || state >= 13))
        return 0;
    if (state % 2)
        return lives_next(rule, cells) && !walled ? state : super_death(state);
    if (lives_next(rule, cells))
        return super_birth(state, around & odd_states);
    return super_unborn(state, around);
}

unsigned naive_next_state(const struct rule *rule, const uint8_t cells[9], uint64_t generation)
{
    switch (rule->family) {
    case RULE_GENERATIONS:
        return generations_next(rule, cells);
    case RULE_HISTORY:
        return history_next(rule, cells);
    case RULE_SUPER:
        return super_next(rule, cells);
    default:
        return two_state_next(rule, cells, generation);
    }
}
