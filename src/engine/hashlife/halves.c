#include "engine/hashlife/halves.h"

enum {
    DETAIL_COUNT_BITS = MEMO_DETAIL_BITS - 2,
};

void descent_set_count(struct descent *descent, const mpz_t count, bool odd)
{
    struct tree *tree = descent->tasks.tree;
    descent->count = count;
    descent->odd = odd;
    descent->count_bits = mpz_sizeinbase(count, 2);
    descent->lowest_bit = mpz_scan1(count, 0);
    if (descent->count_bits > DETAIL_COUNT_BITS && mpz_cmp(count, tree->long_count) != 0) {
        mpz_set(tree->long_count, count);
        tree->long_count_serial++;
    }
}

enum halves descent_halves(const struct descent *descent, unsigned level)
{
    unsigned half_bit = automaton_step_log2(descent->tasks.tree->automaton, level - 1);
    if (!mpz_tstbit(descent->count, half_bit))
        return SHORT_THEN_NONE;
    return descent->lowest_bit < half_bit ? FULL_THEN_SHORT : FULL_THEN_NONE;
}

unsigned descent_kernel_generations(const struct descent *descent, bool full)
{
    const struct tree *tree = descent->tasks.tree;
    unsigned full_step = 1U << automaton_step_log2(tree->automaton, tree->leaf_level + 1);
    return full ? full_step : (unsigned)mpz_get_ui(descent->count) % full_step;
}

uint64_t descent_detail(const struct descent *descent, unsigned level)
{
    const struct tree *tree = descent->tasks.tree;
    size_t bits = size_min(automaton_step_log2(tree->automaton, level), descent->count_bits);
    uint64_t count = bits <= DETAIL_COUNT_BITS
                         ? mpz_get_ui(descent->count) & ((UINT64_C(1) << bits) - 1)
                         : UINT64_C(1) << DETAIL_COUNT_BITS | tree->long_count_serial;
    return count << 1 | descent->odd;
}
