#include "engine/streams/layers.h"

#include "engine/hashlife/centres.h"
#include "engine/hashlife/descent.h"
#include "engine/streams/rigid.h"
#include "engine/streams/ships.h"

enum {
    KERNEL_WEIGHT = 32,
    LEAST_MERGING_LEVEL = KERNEL_LEVEL + 2,
    RESULTS_PER_REVIEW = 1 << 16,
    /* For each pair that is nearly merged. A level changes that by up to 4 times. */
    FEWEST_RESULTS = 200,
    MOST_RESULTS = 6 * FEWEST_RESULTS,
};

static struct memo *memo_of(const struct round *round, size_t i)
{
    return tree_memo(round->tree, round_task(round, i)->level, round_task(round, i)->memo);
}

static bool is_full(const struct round *round, size_t i)
{
    return (memo_detail(memo_of(round, i)) & ~DETAIL_MERGES) == 0;
}

static enum halves halves_of(const struct round *round, size_t i)
{
    return is_full(round, i) ? FULL_THEN_FULL
                             : descent_halves(round->descent, round_task(round, i)->level);
}

static struct memo_key pair_key(const struct descent *descent, unsigned level,
                                const node_id pair[2])
{
    return memo_key_of(MEMO_PAIR_RESULT, pair[0], pair[1], descent_detail(descent, level));
}

/*
 * Want the results of the first `count` pairs that task `i` has found. A slot gets the first layer
 * of a result, and the second is read from the memo that it asked for.
 */
static void want_pairs(struct round *round, size_t i, unsigned first_slot, unsigned count,
                       bool full, bool merges)
{
    unsigned level = round_task(round, i)->level - 1U;
    uint64_t detail = (full ? 0 : descent_detail(round->descent, level)) | merges * DETAIL_MERGES;
    for (unsigned slot = 0; slot < count; slot++) {
        node_id first = round->found[i][0][slot];
        node_id second = round->found[i][1][slot];
        if (merges && (first == 0 || second == 0))
            round_want_result(round, i, first_slot + slot, level, first | second, full);
        else
            round_want_memo(round, i, first_slot + slot, level,
                            memo_key_of(MEMO_PAIR_RESULT, first, second, detail));
    }
}

/* The results in `count` slots of task `i`, by layer. */
static void read_pairs(const struct round *round, size_t i, unsigned first_slot, unsigned count,
                       node_id results[2][PARTS_OF_SQUARE])
{
    const struct task *task = round_task(round, i);
    const node_id *memos = slot_memo(round->worker->tasks, slot_of(round->taken[i], first_slot));
    for (unsigned slot = 0; slot < count; slot++) {
        results[0][slot] = result_id(task->slots[first_slot + slot]);
        results[1][slot] = tree_memo(round->tree, task->level - 1U, memos[slot])->partner_result;
    }
}

/* Each task's result is the first pair that it has found. */
static void finish_pairs(struct round *round)
{
    node_id firsts[ROUND_TASKS];
    for (size_t i = 0; i < round->count; i++) {
        firsts[i] = round->found[i][0][0];
        memo_of(round, i)->partner_result = round->found[i][1][0];
    }
    worker_finish(round->worker, round->taken, round->count, firsts);
}

/* ---- The stages of a pair ---- */

static struct store *ask_for_motions(struct round *round)
{
    for (size_t i = 0; i < round->count; i++) {
        unsigned level = round_task(round, i)->level;
        if (level <= MOTION_MAX_LEVEL) {
            rigid_want_motion(round, i, 0, level, memo_of(round, i)->key.square);
            rigid_want_motion(round, i, 1, level, memo_of(round, i)->key.partner);
        }
        round->next_stages[i] = STAGE_PAIR_SPLIT;
    }
    return round_ask(round);
}

/* A pair that is merged has one square for each result, and so goes on as a task of HashLife's. */
static unsigned stage_after_split(const struct round *round, size_t i)
{
    static const uint8_t merged[] = {[SHORT_THEN_NONE] = STAGE_RECENTRE,
                                     [FULL_THEN_NONE] = STAGE_RECENTRE,
                                     [FULL_THEN_SHORT] = STAGE_REGROUP_SHORT,
                                     [FULL_THEN_FULL] = STAGE_REGROUP};
    struct merging *merging = round->descent->context;
    const struct task *task = round_task(round, i);
    const struct memo *memo = memo_of(round, i);
    const struct motion *first = rigid_motion_in(round, task->slots[0]);
    bool merges = memo_detail(memo) & DETAIL_MERGES;
    if (!merges && task->level <= MOTION_MAX_LEVEL &&
        motions_keep_apart(first, rigid_motion_in(round, task->slots[1])))
        return STAGE_APART;
    if (first && first->has_others && task->level == merging->level + 1)
        atomic_fetch_add_explicit(&merging->nearly_merged, 1, memory_order_relaxed);
    merges |= first && first->has_others && task->level <= merging->level;
    if (merges && memo->key.partner == 0)
        return STAGE_APART;
    if (task->level == KERNEL_LEVEL)
        return STAGE_PAIR_KERNEL;
    return merges ? merged[halves_of(round, i)] : STAGE_PAIR_REGROUP;
}

static struct store *split(struct round *round)
{
    for (size_t i = 0; i < round->count; i++) {
        const struct memo_key *key = &memo_of(round, i)->key;
        unsigned stage = round->next_stages[i] = (uint8_t)stage_after_split(round, i);
        if (stage != STAGE_APART && stage != STAGE_PAIR_KERNEL) {
            round_want_parts(round, round_task(round, i)->level, key->square, round->found[i][0]);
            round_want_parts(round, round_task(round, i)->level, key->partner, round->found[i][1]);
        }
    }
    struct store *full = round_find_squares(round);
    for (size_t i = 0; i < round->count && !full; i++) {
        const struct memo_key *key = &memo_of(round, i)->key;
        unsigned stage = round->next_stages[i];
        if (stage == STAGE_APART) {
            round_want_result(round, i, 0, round_task(round, i)->level, key->square,
                              is_full(round, i));
            round_want_result(round, i, 1, round_task(round, i)->level, key->partner,
                              is_full(round, i));
        } else if (stage != STAGE_PAIR_KERNEL) {
            want_pairs(round, i, 0, PARTS_OF_SQUARE, halves_of(round, i) != SHORT_THEN_NONE,
                       stage != STAGE_PAIR_REGROUP);
        }
    }
    return full ? full : round_ask(round);
}

static struct store *finish_apart(struct round *round)
{
    for (size_t i = 0; i < 2 * round->count; i++)
        round->found[i / 2][i % 2][0] = result_id(round_task(round, i / 2)->slots[i % 2]);
    finish_pairs(round);
    return NULL;
}

static struct store *run_kernel(struct round *round)
{
    const struct tree *tree = round->tree;
    struct leaf_plane centres[ROUND_TASKS][2];
    node_id ids[ROUND_TASKS][2];
    for (size_t i = 0; i < round->count; i++) {
        const struct memo *memo = memo_of(round, i);
        const struct quad layers[2] = {tree_quad(tree, KERNEL_LEVEL, memo->key.square),
                                       tree_quad(tree, KERNEL_LEVEL, memo->key.partner)};
        ships_advance(tree, layers, descent_kernel_generations(round->descent, is_full(round, i)),
                      !(memo_detail(memo) & DETAIL_MERGES), centres[i]);
    }
    struct store *full = store_intern(tree_squares(tree, LEAF_LEVEL), centres, 2 * round->count,
                                      ids[0], round->worker->shared);
    for (size_t i = 0; i < 2 * round->count && !full; i++)
        round->found[i / 2][i % 2][0] = ids[i / 2][i % 2];
    if (!full)
        finish_pairs(round);
    return full;
}

static bool has_second_half(const struct round *round, size_t i)
{
    return halves_of(round, i) >= FULL_THEN_SHORT;
}

static struct store *regroup(struct round *round)
{
    for (size_t i = 0; i < round->count; i++) {
        node_id results[2][PARTS_OF_SQUARE];
        read_pairs(round, i, 0, PARTS_OF_SQUARE, results);
        for (unsigned j = 0, groups = has_second_half(round, i) ? 8 : 0; j < groups; j++)
            round_want_square(round, round_task(round, i)->level - 1U,
                              group_quarters(results[j / 4], j % 4),
                              &round->found[i][j / 4][j % 4]);
        round->next_stages[i] = STAGE_PAIR_JOIN;
    }
    struct store *full = round_find_squares(round);
    for (size_t i = 0; i < round->count && !full; i++) {
        if (has_second_half(round, i))
            want_pairs(round, i, FIRST_GROUP_SLOT, 4, is_full(round, i), false);
    }
    return full ? full : round_ask(round);
}

static struct store *join(struct round *round)
{
    for (size_t i = 0; i < round->count; i++) {
        unsigned level = round_task(round, i)->level;
        node_id results[2][PARTS_OF_SQUARE];
        bool recentres = !has_second_half(round, i);
        read_pairs(round, i, recentres ? 0 : FIRST_GROUP_SLOT, recentres ? PARTS_OF_SQUARE : 4,
                   results);
        struct recentring layers[2] = {{level, results[0], results[0]},
                                       {level, results[1], results[1]}};
        struct store *full = recentres ? centres_find(round->worker, layers, 2) : NULL;
        if (full)
            return full;
        for (unsigned layer = 0; layer < 2; layer++)
            round_want_square(round, level - 1, *(const quad_vector *)results[layer],
                              round->found[i][layer]);
    }
    struct store *full = round_find_squares(round);
    if (!full)
        finish_pairs(round);
    return full;
}

/* ---- The whole step ---- */

__attribute__((noinline)) static struct store *do_stage(struct worker *worker, unsigned stage)
{
    static stage_fn *const stages[LAYER_STAGES] = {[STAGE_APART] = finish_apart,
                                                   [STAGE_PAIR_JOIN] = join,
                                                   [STAGE_PAIR_KERNEL] = run_kernel,
                                                   [STAGE_MOTION_JOIN] = rigid_join,
                                                   [STAGE_PAIR] = ask_for_motions,
                                                   [STAGE_MOTION_SEAMS] = rigid_ask_seams,
                                                   [STAGE_MOTION_QUARTERS] = rigid_ask_quarters,
                                                   [STAGE_PAIR_REGROUP] = regroup,
                                                   [STAGE_PAIR_SPLIT] = split};
    struct round round;
    round.worker = worker;
    round.descent = (const struct descent *)worker->tasks;
    round.tree = worker->tasks->tree;
    const task_id *ready;
    round.count = worker_take(worker, stage, ROUND_TASKS, &ready);
    memcpy(round.taken, ready, round.count * sizeof *ready);
    round.end = round.queries;
    round.square_count = 0;
    struct store *full = stages[stage](&round);
    return full ? worker_put_back(worker, round.taken, round.count, full) : NULL;
}

/* The first stage with a full round, or else the fullest. HashLife's own count as one. */
static struct store *do_round(struct worker *worker)
{
    size_t most = 0;
    unsigned chosen = 0;
    for (unsigned stage = 0; stage < BATCH_STAGES; stage++)
        most += worker->ready_counts[stage];
    for (unsigned stage = BATCH_STAGES; stage < LAYER_STAGES && most < ROUND_TASKS; stage++) {
        if (worker->ready_counts[stage] > most)
            most = worker->ready_counts[chosen = stage];
    }
    return chosen == 0 ? batch_round(worker) : do_stage(worker, chosen);
}

static void review_merging(struct tasks *tasks)
{
    struct merging *merging = ((struct descent *)tasks)->context;
    uint64_t results = tasks->work->results - merging->results_before;
    if (results < RESULTS_PER_REVIEW)
        return;
    merging->level += results < merging->nearly_merged * FEWEST_RESULTS;
    merging->level -=
        results > merging->nearly_merged * MOST_RESULTS && merging->level > LEAST_MERGING_LEVEL;
    merging->results_before = tasks->work->results;
    merging->nearly_merged = 0;
}

static bool prepare(struct descent *descent)
{
    _Static_assert((int)LAYER_STAGES <= (int)TASK_STAGES, "");
    struct tasks *tasks = &descent->tasks;
    tasks->round = do_round;
    tasks->after_stint = review_merging;
    tasks->stage_count = LAYER_STAGES;
    for (unsigned stage = BATCH_STAGES; stage < LAYER_STAGES; stage++)
        tasks->stages[stage].slots = SLOTS_OF_NUMBERS;
    tasks->stages[STAGE_APART].slots = SLOTS_ONE_LEVEL_DOWN;
    tasks->stages[STAGE_PAIR_REGROUP].slots = SLOTS_WITH_MEMOS;
    tasks->stages[STAGE_PAIR_JOIN] = (struct stage){.slots = SLOTS_WITH_MEMOS, .is_last = true};
    tasks->stages[STAGE_PAIR_KERNEL].weight = KERNEL_WEIGHT;
    return rigid_prepare(tasks->tree);
}

static void start_pair(struct worker *worker, unsigned level, node_id memo)
{
    worker_start(worker, level, 0, memo, STAGE_PAIR);
}

hl_status layers_advance(struct cells layers[2], const mpz_t generations, struct merging *merging,
                         hl_work *work)
{
    const struct recursion on_pairs = {2, prepare, pair_key, start_pair, merging};
    unsigned level = (unsigned)size_max(descent_level_for(&layers[0], generations),
                                        descent_level_for(&layers[1], generations));
    if (merging->level == 0)
        *merging = (struct merging){.level = LEAST_MERGING_LEVEL, .results_before = work->results};
    hl_status status = descent_run(&on_pairs, layers, level, generations, false, work);
    rigid_trim(layers->tree);
    return status;
}
