/*
 * A square's result is made from nine parts and then four. The four tile its centre. Of the nine, a
 * block of two by two tiles a square of the same size, a little off centre. So in each generation
 * the kernel's squares that are counted tile one region, and it is enough that the region holds the
 * pattern. Taking the block from opposite corners at alternate levels keeps the middle eighth of
 * the root's side inside it.
 */
#include "analysis/census.h"

#include "analysis/certificate.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    KERNEL_LOG2 = LEAF_LEVEL - 1, /* Of the generations in the kernel's step. */
    SERIES_LOG2 = 8,
    MARGIN_LEVELS = 5,
    SQUARES_PER_POLL = 1024,
    MOST_KEPT_BYTES = 32 << 20,
};

struct census {
    struct timeline *timeline;
    struct tree *tree;
    struct transition by_parity[2];

    /* The step under way, of 2^step_log2 generations. */
    unsigned step_log2;
    bool apart; /* A count for each generation, rather than their sum. */
    wide counts[1 << SERIES_LOG2];
    hl_status status;

    /* What is remembered of a square: its result, and where its counts lie. */
    struct map memo;
    struct block kept;
    size_t kept_count;
    uint64_t collections; /* When the memo was started. */
};

struct record {
    node_id result;
    uint32_t place; /* In `kept`. 0 if there are no counts: it is empty, or the step has failed. */
};

static void forget(struct census *census)
{
    map_clear(&census->memo);
    memory_release(census->memo.memory, &census->kept);
    census->kept_count = 1;
    census->collections = census->tree->forest->collections;
}

static bool has_failed(const struct census *census)
{
    return census->tree->exhausted || census->status != HL_OK;
}

static bool is_full(const struct census *census, unsigned level)
{
    return level - 2 <= census->step_log2;
}

static size_t counts_at(const struct census *census, unsigned level)
{
    assert(!census->apart || level - 2 <= SERIES_LOG2);
    return census->apart ? (size_t)1 << (level - 2) : 1;
}

static wide *kept_at(const struct census *census, size_t place)
{
    return (wide *)census->kept.data + place;
}

static uint32_t keep_zeros(struct census *census, size_t count)
{
    size_t place = census->kept_count;
    if (place + count > UINT32_MAX ||
        !memory_reserve(census->memo.memory, &census->kept, (place + count) * sizeof(wide))) {
        census->tree->exhausted = true;
        return 0;
    }
    memset(kept_at(census, place), 0, count * sizeof(wide));
    census->kept_count += count;
    return (uint32_t)place;
}

static void add_counts(struct census *census, wide *sums, struct record part, size_t count)
{
    for (size_t i = 0; part.place != 0 && i < count; i++) {
        if (__builtin_add_overflow(sums[i], *kept_at(census, part.place + i), &sums[i]))
            census->status = FAIL(timeline_failure(census->timeline), HL_ERR_TOO_LARGE,
                                  "the population is too large to sum");
    }
}

__attribute__((noinline)) static struct record count_kernel_square(struct census *census,
                                                                   node_id id)
{
    struct tree *tree = census->tree;
    const struct transition *const transitions[2] = {&census->by_parity[0], &census->by_parity[1]};
    const struct leaf_plane *quarters[4];
    struct leaf_plane centre[RULE_MAX_PLANES];
    uint32_t place = keep_zeros(census, counts_at(census, LEAF_LEVEL + 1));
    for (unsigned quadrant = 0; quadrant < 4; quadrant++)
        quarters[quadrant] = tree_leaf(tree, tree_quad(tree, LEAF_LEVEL + 1, id).child[quadrant]);
    for (unsigned generations = 0; generations <= KERNEL_MAX_GENERATIONS; generations++) {
        census->timeline->control->kernel->advance_square(transitions, generations, quarters,
                                                          centre);
        if (place == 0 || generations == KERNEL_MAX_GENERATIONS)
            continue;
        int population = 0;
        for (unsigned y = 0; y < LEAF_SIDE; y++)
            population += __builtin_popcount(leaf_live_row(centre, tree->planes, y));
        *kept_at(census, place + (census->apart ? generations : 0)) += population;
    }
    return (struct record){tree_make_leaf(tree, centre), place};
}

/* The part in `row` and `column` of the nine that overlap in a square. */
static node_id part_of(struct tree *tree, unsigned level, node_id id, unsigned row, unsigned column)
{
    struct quad outer = tree_quad(tree, level, id);
    struct quad part;
    for (unsigned quadrant = 0; quadrant < 4; quadrant++) {
        unsigned y = row + quadrant / 2;
        unsigned x = column + quadrant % 2;
        part.child[quadrant] =
            tree_quad(tree, level - 1, outer.child[y / 2 * 2 + x / 2]).child[y % 2 * 2 + x % 2];
    }
    return tree_make_node(tree, level - 1, part);
}

static node_id counted_part(struct tree *tree, unsigned level, node_id id, unsigned quadrant)
{
    return part_of(tree, level, id, level % 2 + quadrant / 2, level % 2 + quadrant % 2);
}

static struct record count_square(struct census *census, unsigned level, node_id id);

static struct record count_both_halves(struct census *census, unsigned level, node_id id)
{
    struct tree *tree = census->tree;
    struct record nine[3][3];
    struct record four[4];
    struct quad result;
    for (unsigned i = 0; i < 9; i++)
        nine[i / 3][i % 3] =
            count_square(census, level - 1, part_of(tree, level, id, i / 3, i % 3));
    for (unsigned i = 0; i < 4; i++) {
        struct quad joined;
        for (unsigned j = 0; j < 4; j++)
            joined.child[j] = nine[i / 2 + j / 2][i % 2 + j % 2].result;
        four[i] = count_square(census, level - 1, tree_make_node(tree, level - 1, joined));
        result.child[i] = four[i].result;
    }
    size_t half = counts_at(census, level - 1);
    uint32_t place = keep_zeros(census, counts_at(census, level));
    for (unsigned i = 0; place != 0 && i < 4; i++) {
        add_counts(census, kept_at(census, place), nine[level % 2 + i / 2][level % 2 + i % 2],
                   half);
        add_counts(census, kept_at(census, place + (census->apart ? half : 0)), four[i], half);
    }
    return (struct record){tree_make_node(tree, level - 1, result), place};
}

/* A square too large for the step is only the sum of its parts, and needs no result. */
static struct record sum_parts(struct census *census, unsigned level, node_id id)
{
    wide sum = 0;
    for (unsigned quadrant = 0; quadrant < 4; quadrant++)
        add_counts(census, &sum,
                   count_square(census, level - 1, counted_part(census->tree, level, id, quadrant)),
                   1);
    uint32_t place = keep_zeros(census, 1);
    if (place != 0)
        *kept_at(census, place) = sum;
    return (struct record){0, place};
}

static struct record count_square(struct census *census, unsigned level, node_id id)
{
    if (id == 0 || has_failed(census))
        return (struct record){0};
    struct map_key key = tree_key(level, id, is_full(census, level) ? 0 : census->step_log2);
    const uint64_t *known = map_find(&census->memo, key);
    if (known)
        return (struct record){(node_id)*known, (uint32_t)(*known >> 32)};
    struct record record = level == LEAF_LEVEL + 1  ? count_kernel_square(census, id)
                           : is_full(census, level) ? count_both_halves(census, level, id)
                                                    : sum_parts(census, level, id);
    tree_remember(census->tree, &census->memo, key, (uint64_t)record.place << 32 | record.result);
    if (!has_failed(census) && census->memo.count % SQUARES_PER_POLL == 0)
        census->status = timeline_poll(census->timeline);
    return record;
}

/* A series is too long to be worth remembering above the squares that the step fills. */
static void gather(struct census *census, unsigned level, node_id id)
{
    if (id == 0 || has_failed(census))
        return;
    if (!census->apart || is_full(census, level)) {
        add_counts(census, census->counts, count_square(census, level, id),
                   counts_at(census, level));
        return;
    }
    if (level > SERIES_LOG2 + MARGIN_LEVELS)
        census->status = timeline_poll(census->timeline);
    for (unsigned quadrant = 0; quadrant < 4; quadrant++)
        gather(census, level - 1, counted_part(census->tree, level, id, quadrant));
}

static hl_status try_step(void *context)
{
    struct census *census = context;
    struct tree *tree = census->tree;
    struct square root = census->timeline->now.cells.root;
    if (census->collections != tree->forest->collections ||
        (census->apart && census->kept_count * sizeof(wide) > MOST_KEPT_BYTES))
        forget(census);
    memset(census->counts, 0, sizeof census->counts);
    census->status = HL_OK;
    unsigned level = root.level > census->step_log2 ? root.level : census->step_log2;
    root = square_enlarge(tree, root, level + MARGIN_LEVELS);
    gather(census, root.level, root.id);
    if (has_failed(census))
        forget(census);
    TRY(tree_check(tree));
    return census->status;
}

/* Fill `counts` for as many generations from `time` as one step can take, up to `most`. */
static hl_status take_step(struct census *census, int64_t time, int64_t most, bool apart,
                           int64_t *taken)
{
    struct timeline *timeline = census->timeline;
    TRY(timeline_seek_to(timeline, time));
    if (apart != census->apart)
        forget(census);
    census->apart = apart;
    census->step_log2 = 63 - (unsigned)__builtin_clzl((uint64_t)most);
    if (census->step_log2 >= KERNEL_LOG2 &&
        mpz_divisible_ui_p(timeline->now.generation, timeline_beat(timeline))) {
        *taken = INT64_C(1) << census->step_log2;
        return tree_attempt(census->tree, try_step, census);
    }
    mpz_t population;
    mpz_init(population);
    hl_status status = cells_population(&timeline->now.cells, population);
    census->counts[0] = (wide)mpz_getlimbn(population, 1) << 64 | mpz_getlimbn(population, 0);
    *taken = 1;
    mpz_clear(population);
    return status;
}

hl_status census_total(struct census *census, int64_t time, int64_t count, mpz_t total)
{
    for (int64_t done = 0, taken; done < count; done += taken) {
        TRY(take_step(census, time + done, count - done, false, &taken));
        mp_limb_t limbs[2] = {(mp_limb_t)census->counts[0], (mp_limb_t)(census->counts[0] >> 64)};
        mpz_t sum;
        mpz_add(total, total, mpz_roinit_n(sum, limbs, 2));
    }
    return HL_OK;
}

hl_status census_series(struct census *census, int64_t time, size_t count, uint64_t *populations)
{
    for (size_t done = 0; done < count;) {
        int64_t taken;
        TRY(take_step(census, time + (int64_t)done, 1 << SERIES_LOG2, true, &taken));
        for (int64_t i = 0; i < taken && done < count; i++) {
            if (census->counts[i] > UINT64_MAX)
                return FAIL(timeline_failure(census->timeline), HL_ERR_TOO_LARGE,
                            "the population is too large to list");
            populations[done++] = (uint64_t)census->counts[i];
        }
    }
    return HL_OK;
}

hl_status census_new(struct timeline *timeline, struct census **out)
{
    struct census *census = *out = calloc(1, sizeof *census);
    if (!census)
        return FAIL_NO_MEMORY(timeline_failure(timeline));
    census->timeline = timeline;
    census->tree = timeline->now.cells.tree;
    census->memo.memory = &census->tree->forest->memory;
    forget(census);
    hl_status status =
        transition_compile(census->by_parity, &timeline->now.rule, timeline_failure(timeline));
    if (status != HL_OK) {
        census_free(census);
        *out = NULL;
    }
    return status;
}

void census_free(struct census *census)
{
    if (census)
        forget(census);
    free(census);
}
