#include "engine/hashlife/batch.h"

#include "engine/hashlife/centres.h"
#include "engine/hashlife/slots.h"
#include "tree/index.h"

enum {
    /* Tasks of each stage in a round. All their queries fit one call of the store. */
    SPLITS = 32,
    REGROUPS = 40,
    JOINS = 64,
    BATCH_TASKS = SPLITS + REGROUPS + JOINS,
    SPARE_QUERIES = 2, /* For two lists without branches. */
    BATCH_QUERIES = SPLITS * PARTS_OF_SQUARE + REGROUPS * 4 + JOINS + SPARE_QUERIES,
    CELL_GENERATIONS_PER_TASK = 1 << 14, /* In Life, as slow as any other stage. */
};

_Static_assert(BATCH_QUERIES - SPARE_QUERIES <= STORE_MAX_QUERIES, "A round starts no more tasks");

void descent_init(struct descent *descent, struct tree *tree, const mpz_t count, bool odd)
{
    const struct automaton *automaton = tree->automaton;
    unsigned level = tree->leaf_level + 1;
    uint64_t cells = UINT64_C(1) << (2 * level + automaton_step_log2(automaton, level));
    *descent = (struct descent){.tasks = {.tree = tree,
                                          .round = batch_round,
                                          .stages[STAGE_JOIN].is_last = true,
                                          .stage_count = BATCH_STAGES}};
    descent->tasks.stages[STAGE_KERNEL].weight =
        cells * automaton->slowness / CELL_GENERATIONS_PER_TASK;
    descent_set_count(descent, count, odd);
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

/* The corners have their ids already. Those without a result go below `*corners`. */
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
    unsigned split = asks_short ? STAGE_SPLIT_SHORT : STAGE_SPLIT;
    unsigned regroup = asks_short ? STAGE_REGROUP_SHORT : STAGE_REGROUP;
    const task_id *ready;
    batch.joins = asks_short ? 0 : worker_take(worker, STAGE_JOIN, JOINS, &ready);
    while (batch.count < batch.joins) {
        task_id id = taken[batch.count++] = *ready++;
        batch.end = add_joined(&levels[all[id].level], &all[id], batch.end);
    }
    for (size_t left = worker_take(worker, regroup, REGROUPS, &ready); left > 0; left--) {
        task_id id = taken[batch.count++] = *ready++;
        batch.end = add_groups(&levels[all[id].level], &all[id], slot_of(id, 0), batch.end);
    }
    for (size_t left = worker_take(worker, split, SPLITS, &ready); left > 0; left--) {
        task_id id = taken[batch.count++] = *ready++;
        batch.end = add_parts(&levels[all[id].level], &all[id], slot_of(id, 0), batch.end,
                              &batch.corners, asks_short, notes_reuse);
    }
    return batch;
}

/* Add queries for the memos of squares' short results. They may overwrite the squares' own. */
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

/* Squares that were made in turn are mostly found again in turn, when the same event recurs. */
INLINE void foresee_successors(const struct query *query)
{
    __builtin_prefetch((const char *)query->item + sizeof(struct quad) + CACHE_LINE);
    __builtin_prefetch((const char *)query->item + sizeof(struct quad) + (size_t)2 * CACHE_LINE);
}

/* It will be a quarter of a group, which may have to be split. */
INLINE void foresee_result(const struct query *query, result_word result)
{
    __builtin_prefetch(
        store_item(&((const struct level *)query->store)[-1].squares, result_id(result)));
}

/*
 * This is store_answer(), worker_finish() and worker_ask() with their passes merged. Most queries
 * find a square that has its result, and are done with after three.
 */
INLINE struct store *ask_full(struct worker *worker, bool shared, bool is_narrow)
{
    const struct access access = {sizeof(struct quad), sizeof(struct node), shared, worker->shared,
                                  is_narrow};
    task_id taken[BATCH_TASKS];
    struct query queries[BATCH_QUERIES];
    struct query *unknown[BATCH_QUERIES];
    struct query **last = unknown;
    const struct batch batch = take_batch(worker, false, taken, queries);
    for (struct query *query = queries; query < batch.end; query++)
        query_aim(access, query, &query->key);
    if (shared)
        worker_foresee_finish(worker, taken, batch.joins);
    for (struct query *query = queries; query < batch.end; query++) {
        query_guess(access, query);
        if (is_narrow)
            foresee_successors(query);
    }
    bool notes_reuse = worker->tasks->notes_reuse;
    result_word *slots = slot_word(worker, 0);
    for (struct query *query = queries + batch.joins; query < batch.end; query++) {
        bool is_done = slot_fill(slots + query->slot, query->item,
                                 query_is_right(access, query, &query->key), notes_reuse);
        if (is_narrow)
            foresee_result(query, slots[query->slot]);
        *last = query;
        last += !is_done;
    }
    for (struct query **query = unknown; query < last && !is_narrow; query++)
        query_foresee(access, *query);
    for (struct query *query = queries; query < queries + batch.joins; query++) {
        if (!query_is_right(access, query, &query->key) &&
            !query_settle(access, query, &query->key))
            return worker_put_back(worker, taken, batch.count, query->store);
    }
    for (struct query **query = unknown; query < last; query++) {
        if (!query_settle(access, *query, &(*query)->key))
            return worker_put_back(worker, taken, batch.count, (*query)->store);
    }
    for (size_t i = 0; i < batch.joins; i++)
        task_finish(worker, shared, taken[i], queries[i].id);
    for (struct query *corner = batch.corners; corner < queries + BATCH_QUERIES; corner++)
        *last++ = corner;
    slots_await(worker, shared, taken + batch.joins, batch.count - batch.joins, unknown, last,
                start_full_part);
    return NULL;
}

static size_t full_askers(const struct worker *worker)
{
    const size_t *ready = worker->ready_counts;
    return ready[STAGE_SPLIT] + ready[STAGE_REGROUP] + ready[STAGE_JOIN];
}

static void open_nursery(struct tree *tree, unsigned level)
{
    nursery_open(tree_squares(tree, level), tree->forest, tree_squares(tree, level - 1));
}

/* A round of a few tasks is so short that several are done at a time. */
__attribute__((noinline)) static struct store *ask_full_narrow(struct worker *worker)
{
    struct tree *tree = worker->tasks->tree;
    uint64_t enough = size_min(worker->weight_done + SPLITS, worker->weight_wanted);
    if (worker->ready_counts[STAGE_SPLIT] > 0)
        open_nursery(tree, worker->all[worker->ready[STAGE_SPLIT][0]].level - 1U);
    do {
        struct store *full = ask_full(worker, false, true);
        if (full && !nursery_close(full))
            return full;
        if (full)
            open_nursery(tree, tree_level_of(tree, full));
    } while (worker->weight_done < enough && full_askers(worker) > 0 &&
             worker->ready_counts[STAGE_KERNEL] == 0 && worker->free_count >= STORE_MAX_QUERIES);
    return NULL;
}

__attribute__((noinline)) static struct store *ask_full_wide(struct worker *worker)
{
    return worker->shared ? ask_full(worker, true, false) : ask_full(worker, false, false);
}

/* Tasks that start no others go first, which keeps their number down. */
struct store *batch_round(struct worker *worker)
{
    const size_t *ready = worker->ready_counts;
    if (ready[STAGE_KERNEL] > 0)
        return centres_advance(worker);
    if (ready[STAGE_RECENTRE] > 0)
        return centres_take(worker);
    if (full_askers(worker) > 0)
        return worker->tasks->is_narrow ? ask_full_narrow(worker) : ask_full_wide(worker);
    return ask_short(worker);
}
