#include "engine/hashlife/batch.h"

#include "engine/hashlife/slots.h"
#include "tree/index.h"

enum {
    /* Tasks of each stage in a round. All their requests fit one call of the store. */
    SPLITS = 32,
    REGROUPS = 40,
    JOINS = 64,
    KERNELS = 32,
    BATCH_TASKS = SPLITS + REGROUPS + JOINS,
    BATCH_QUERIES = SPLITS * PARTS_OF_SQUARE + REGROUPS * 4 + JOINS + 2,
    CELL_GENERATIONS_PER_TASK = 1 << 14, /* In Life, as slow as any other stage. */
    ROUND_WEIGHT = 1 << 13,              /* Limits are looked at only between rounds. */
    DETAIL_COUNT_BITS = MEMO_DETAIL_BITS - 2,
};

static const struct descent *descent_of(const struct worker *worker)
{
    return (const struct descent *)worker->tasks;
}

void descent_init(struct descent *descent, struct tree *tree, const mpz_t count, bool odd)
{
    const struct automaton *automaton = tree->automaton;
    unsigned level = tree->leaf_level + 1;
    uint64_t cells = UINT64_C(1) << (2 * level + automaton_step_log2(automaton, level));
    *descent = (struct descent){.tasks = {.tree = tree,
                                          .round = batch_round,
                                          .stages[STAGE_JOIN].is_last = true,
                                          .stage_count = BATCH_STAGES},
                                .count = count,
                                .odd = odd,
                                .count_bits = mpz_sizeinbase(count, 2),
                                .lowest_bit = mpz_scan1(count, 0)};
    descent->tasks.stages[STAGE_KERNEL].weight =
        cells * automaton->slowness / CELL_GENERATIONS_PER_TASK;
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

/* ---- Starting tasks ---- */

INLINE void start_full(struct worker *worker, unsigned level, node_id square,
                       const struct node *node)
{
    const struct tree *tree = worker->tasks->tree;
    if (level == tree->leaf_level + 1) {
        worker_start(worker, level, square, 0, STAGE_KERNEL);
        return;
    }
#pragma GCC unroll 4
    for (unsigned quadrant = 0; quadrant < 4; quadrant++)
        __builtin_prefetch(&tree_node(tree, level - 1, node->quad.child[quadrant])->quad.child[SW]);
    worker_start(worker, level, square, 0, stages_of(STAGE_SPLIT, STAGE_REGROUP));
}

void batch_start_full(struct worker *worker, unsigned level, node_id square)
{
    start_full(worker, level, square, tree_node(worker->tasks->tree, level, square));
}

void batch_start_short(struct worker *worker, unsigned level, node_id memo)
{
    const struct tree *tree = worker->tasks->tree;
    const unsigned stages[] = {[SHORT_THEN_NONE] = stages_of(STAGE_SPLIT_SHORT, STAGE_RECENTRE),
                               [FULL_THEN_NONE] = stages_of(STAGE_SPLIT, STAGE_RECENTRE),
                               [FULL_THEN_SHORT] = stages_of(STAGE_SPLIT, STAGE_REGROUP_SHORT)};
    worker_start(worker, level, tree_memo(tree, level, memo)->key.square, memo,
                 level == tree->leaf_level + 1 ? STAGE_KERNEL
                                               : stages[descent_halves(descent_of(worker), level)]);
}

INLINE void start_full_part(struct worker *worker, const struct query *part)
{
    start_full(worker, slot_owner(worker, part->slot)->level - 1U, part->id, part->item);
}

static void start_short_part(struct worker *worker, const struct query *part)
{
    batch_start_short(worker, slot_owner(worker, part->slot)->level - 1U, part->id);
}

/* ---- Listing keys. Each of these adds a task's queries at `end`, and gives the new end. ---- */

INLINE quad_vector ids_of(quad_vector results)
{
    return results & result_id(UINT32_MAX);
}

INLINE struct query *add_joined(struct level *level, const struct task *task, struct query *end)
{
    *(quad_vector *)&end->key = ids_of(*(const quad_vector *)&task->slots[FIRST_GROUP_SLOT]);
    end->store = &level[-1].squares;
    return end + 1;
}

INLINE struct query *add_groups(struct level *level, const struct task *task, slot_id slots,
                                struct query *end)
{
#pragma GCC unroll 4
    for (unsigned quadrant = 0; quadrant < 4; quadrant++)
        end = query_add(end, &level[-1].squares, ids_of(group_quarters(task->slots, quadrant)),
                        slots + FIRST_GROUP_SLOT + quadrant);
    return end;
}

/* The four corners have their ids already, and go below `*corners`, unless their results are known.
 */
INLINE struct query *add_parts(struct level *level, struct task *task, slot_id slots,
                               struct query *end, struct query **corners, bool asks_short,
                               bool notes_reuse)
{
    static const unsigned inner_parts[] = {1, 3, 4, 5, 7};
    struct node *below = level[-1].squares.items.data;
    struct quad quad = ((struct node *)level->squares.items.data)[task->square].quad;
    quad_vector parts[PARTS_OF_SQUARE];
    split_quad(below, quad, parts);
#pragma GCC unroll 5
    for (unsigned i = 0; i < 5; i++)
        end = query_add(end, &level[-1].squares, parts[inner_parts[i]], slots + inner_parts[i]);
#pragma GCC unroll 4
    for (unsigned quadrant = 0; quadrant < 4; quadrant++) {
        struct query *corner = *corners - 1;
        struct node *node = &below[corner->id = quad.child[quadrant]];
        corner->item = node;
        corner->slot = slots + corner_part(quadrant);
        *corners -=
            asks_short || !slot_fill(&task->slots[corner_part(quadrant)], node, true, notes_reuse);
    }
    return end;
}

/* ---- Split, regroup and join ---- */

/* The tasks of a round. The three stages go together, so that they wait for memory together. */
struct batch {
    size_t joins, count; /* The joins come first, and so do their queries. */
    struct query *end;
    struct query *corners; /* From here to the end of the array. */
};

INLINE struct batch take_batch(struct worker *worker, bool asks_short, task_id *taken,
                               struct query *queries)
{
    struct level *levels = worker->tasks->tree->levels;
    struct task *all = worker->all;
    bool notes_reuse = worker->tasks->notes_reuse;
    struct batch batch = {.end = queries, .corners = queries + BATCH_QUERIES};
    const task_id *ready;
    batch.joins = asks_short ? 0 : worker_take(worker, STAGE_JOIN, JOINS, &ready);
    while (batch.count < batch.joins) {
        task_id id = taken[batch.count++] = *ready++;
        batch.end = add_joined(&levels[all[id].level], &all[id], batch.end);
    }
    for (size_t left = worker_take(worker, asks_short ? STAGE_REGROUP_SHORT : STAGE_REGROUP,
                                   REGROUPS, &ready);
         left > 0; left--) {
        task_id id = taken[batch.count++] = *ready++;
        batch.end = add_groups(&levels[all[id].level], &all[id], slot_of(id, 0), batch.end);
    }
    for (size_t left =
             worker_take(worker, asks_short ? STAGE_SPLIT_SHORT : STAGE_SPLIT, SPLITS, &ready);
         left > 0; left--) {
        task_id id = taken[batch.count++] = *ready++;
        batch.end = add_parts(&levels[all[id].level], &all[id], slot_of(id, 0), batch.end,
                              &batch.corners, asks_short, notes_reuse);
    }
    return batch;
}

/* Add queries for the memos of the short results of squares. They may overwrite those for the
 * squares. */
static struct query *add_memos(const struct worker *worker, const struct query *square,
                               const struct query *last, struct query *end)
{
    for (; square < last; square++) {
        unsigned level = slot_owner(worker, square->slot)->level - 1U;
        struct memo_key key = descent_key(descent_of(worker), level, square->id);
        memcpy(&end->key, &key, sizeof key);
        end->store = tree_memos(worker->tasks->tree, level);
        end->slot = square->slot;
        end += key.square != 0;
    }
    return end;
}

__attribute__((noinline)) static struct store *ask_short(struct worker *worker)
{
    task_id taken[BATCH_TASKS];
    struct query queries[BATCH_QUERIES];
    struct batch batch = take_batch(worker, true, taken, queries);
    struct store *full = store_answer(queries, batch.end, worker->shared);
    if (!full) {
        batch.end = add_memos(worker, queries, batch.end, queries);
        batch.end = add_memos(worker, batch.corners, queries + BATCH_QUERIES, batch.end);
        full = store_answer(queries, batch.end, worker->shared);
    }
    if (full)
        return worker_put_back(worker, taken, batch.count, full);
    worker_ask(worker, taken, batch.count, queries, batch.end, start_short_part);
    return NULL;
}

/*
 * This is store_answer(), worker_finish() and worker_ask() with their passes merged. Most queries
 * find a square that has its result, and are done with after three.
 */
INLINE struct store *ask_full(struct worker *worker, bool shared)
{
    const struct access access = {sizeof(struct quad), sizeof(struct node), shared, worker->shared};
    task_id taken[BATCH_TASKS];
    struct query queries[BATCH_QUERIES];
    struct query *open[BATCH_QUERIES];
    struct query **last = open;
    const struct batch batch = take_batch(worker, false, taken, queries);
    for (struct query *query = queries; query < batch.end; query++)
        query_aim(access, query, &query->key);
    if (shared)
        worker_foresee_finish(worker, taken, batch.joins);
    for (struct query *query = queries; query < batch.end; query++)
        query_guess(access, query);
    bool notes_reuse = worker->tasks->notes_reuse;
    result_word *slots = slot_word(worker, 0);
    for (struct query *query = queries + batch.joins; query < batch.end; query++) {
        bool is_done = slot_fill(slots + query->slot, query->item,
                                 query_is_right(access, query, &query->key), notes_reuse);
        *last = query;
        last += !is_done;
    }
    for (struct query **query = open; query < last; query++)
        query_foresee(access, *query);
    for (struct query *query = queries; query < queries + batch.joins; query++) {
        if (!query_is_right(access, query, &query->key) &&
            !query_settle(access, query, &query->key))
            return worker_put_back(worker, taken, batch.count, query->store);
    }
    for (struct query **query = open; query < last; query++) {
        if (!query_settle(access, *query, &(*query)->key))
            return worker_put_back(worker, taken, batch.count, (*query)->store);
    }
    for (size_t i = 0; i < batch.joins; i++)
        task_finish(worker, shared, taken[i], queries[i].id);
    for (struct query *corner = batch.corners; corner < queries + BATCH_QUERIES; corner++)
        *last++ = corner;
    slots_await(worker, shared, taken + batch.joins, batch.count - batch.joins, open, last,
                start_full_part);
    return NULL;
}

static size_t full_askers(const struct worker *worker)
{
    const size_t *ready = worker->ready_counts;
    return ready[STAGE_SPLIT] + ready[STAGE_REGROUP] + ready[STAGE_JOIN];
}

/* Alone, a round of a few tasks is so short that several are done at a time. */
__attribute__((noinline)) static struct store *ask_full_alone(struct worker *worker)
{
    struct store *full;
    uint64_t enough = size_min(worker->weight_done + SPLITS, worker->weight_wanted);
    do
        full = ask_full(worker, false);
    while (!full && worker->weight_done < enough && full_askers(worker) > 0 &&
           worker->ready_counts[STAGE_KERNEL] == 0 && worker->free_count >= STORE_MAX_QUERIES);
    return full;
}

__attribute__((noinline)) static struct store *ask_full_shared(struct worker *worker)
{
    return ask_full(worker, true);
}

/* ---- The kernel ---- */

/* Advance squares of the kernel's level, given by their leaves, and intern the results. */
static struct store *advance_leaves(const struct worker *worker, const struct quad *quads,
                                    const unsigned *generations, size_t count, node_id *ids)
{
    const struct tree *tree = worker->tasks->tree;
    const struct automaton *automaton = tree->automaton;
    struct store *leaves = tree_squares(tree, tree->leaf_level);
    alignas(CACHE_LINE) char room[AUTOMATON_MAX_LEAF_BYTES];
    char *centres = leaf_room_borrow(automaton, room);
    size_t group = size_max(sizeof room / tree->leaf_bytes, 1);
    struct store *full = NULL;
    for (size_t first = 0; first < count && !full; first += group) {
        size_t size = size_min(count - first, group);
        for (size_t i = 0; i < size; i++) {
            const void *quarters[4];
            const struct quad *next = &quads[size_min(first + i + 2, count - 1)];
#pragma GCC unroll 4
            for (unsigned quadrant = 0; quadrant < 4; quadrant++) {
                const char *coming = store_item(leaves, next->child[quadrant]);
                __builtin_prefetch(coming);
                __builtin_prefetch(coming + tree->leaf_bytes - 1);
                quarters[quadrant] = store_item(leaves, quads[first + i].child[quadrant]);
            }
            automaton->kernel->advance_square(automaton, descent_of(worker)->odd,
                                              generations[first + i], quarters,
                                              centres + i * tree->leaf_bytes);
        }
        full = store_intern(leaves, centres, size, ids + first, worker->shared);
    }
    leaf_room_give_back(automaton, centres);
    return full;
}

/* `most`, unless the kernel is so slow that they would hold up a limit. */
static size_t kernels_in_round(const struct worker *worker, size_t most)
{
    size_t weight = worker->tasks->stages[STAGE_KERNEL].weight;
    return weight * most <= ROUND_WEIGHT ? most : divide_up(ROUND_WEIGHT, weight);
}

static struct store *run_kernel(struct worker *worker)
{
    const struct tree *tree = worker->tasks->tree;
    unsigned level = tree->leaf_level + 1;
    task_id taken[KERNELS];
    struct quad quads[KERNELS];
    unsigned generations[KERNELS];
    node_id results[KERNELS];
    const task_id *ready;
    size_t count = worker_take(worker, STAGE_KERNEL, kernels_in_round(worker, KERNELS), &ready);
    for (size_t i = 0; i < count; i++) {
        taken[i] = ready[i];
        quads[i] = tree_node(tree, level, worker->all[taken[i]].square)->quad;
        generations[i] =
            descent_kernel_generations(descent_of(worker), !worker->all[taken[i]].memo);
    }
    if (worker->shared)
        worker_foresee_finish(worker, taken, count);
    struct store *full = advance_leaves(worker, quads, generations, count, results);
    if (full)
        return worker_put_back(worker, taken, count, full);
    worker_finish(worker, taken, count, results);
    return NULL;
}

/* ---- Recentre ---- */

struct store *batch_recentre(const struct worker *worker, const struct recentring *squares,
                             size_t count)
{
    const struct tree *tree = worker->tasks->tree;
    struct query queries[4 * REGROUPS];
    struct query *end = queries;
    struct store *full = NULL;
    for (size_t i = 0; i < count && !full; i++) {
        unsigned level = squares[i].level - 2;
        struct quad groups[4];
        for (unsigned quadrant = 0; quadrant < 4; quadrant++)
            groups[quadrant] = quad_of(ids_of(group_quarters(squares[i].results, quadrant)));
        if (level == tree->leaf_level)
            full = advance_leaves(worker, groups, (const unsigned[4]){0}, 4, squares[i].centres);
        for (unsigned quadrant = 0; quadrant < 4 && level > tree->leaf_level; quadrant++) {
            quad_vector parts[PARTS_OF_SQUARE];
            split_quad(tree_node(tree, level, 0), groups[quadrant], parts);
            end->key = quad_of(parts[PARTS_OF_SQUARE / 2]);
            end->store = tree_squares(tree, level);
            end++->destination = &squares[i].centres[quadrant];
        }
    }
    full = full ? full : store_answer(queries, end, worker->shared);
    for (const struct query *query = queries; query < end && !full; query++)
        *query->destination = query->id;
    return full;
}

static struct store *recentre(struct worker *worker)
{
    task_id taken[REGROUPS];
    node_id centres[REGROUPS][4];
    struct recentring squares[REGROUPS] = {0};
    const task_id *ready;
    size_t count = worker_take(worker, STAGE_RECENTRE, kernels_in_round(worker, REGROUPS), &ready);
    memcpy(taken, ready, count * sizeof *ready);
    for (size_t i = 0; i < count; i++)
        squares[i] = (struct recentring){worker->all[taken[i]].level, worker->all[taken[i]].slots,
                                         centres[i]};
    struct store *full = batch_recentre(worker, squares, count);
    for (size_t i = 0; i < count && !full; i++) {
        struct task *task = &worker->all[taken[i]];
        for (unsigned quadrant = 0; quadrant < 4; quadrant++)
            task->slots[FIRST_GROUP_SLOT + quadrant] =
                result_make(centres[i][quadrant], RESULT_UNUSED);
        task->stages = STAGE_JOIN;
    }
    return worker_put_back(worker, taken, count, full);
}

/* Tasks that start no others go first, which keeps their number down. */
struct store *batch_round(struct worker *worker)
{
    const size_t *ready = worker->ready_counts;
    if (ready[STAGE_KERNEL] > 0)
        return run_kernel(worker);
    if (ready[STAGE_RECENTRE] > 0)
        return recentre(worker);
    if (full_askers(worker) > 0)
        return worker->shared ? ask_full_shared(worker) : ask_full_alone(worker);
    return ask_short(worker);
}
