#include "engine/hashlife/centres.h"

#include "engine/hashlife/slots.h"

enum {
    KERNELS = 32, /* Tasks in a round. */
    RECENTRES = 40,
    ROUND_WEIGHT = 1 << 13, /* Limits are looked at only between rounds. */
};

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

struct store *centres_advance(struct worker *worker)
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

struct store *centres_find(const struct worker *worker, const struct recentring *squares,
                           size_t count)
{
    const struct tree *tree = worker->tasks->tree;
    struct query queries[4 * RECENTRES];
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

struct store *centres_take(struct worker *worker)
{
    task_id taken[RECENTRES];
    node_id centres[RECENTRES][4];
    struct recentring squares[RECENTRES] = {0};
    const task_id *ready;
    size_t count = worker_take(worker, STAGE_RECENTRE, kernels_in_round(worker, RECENTRES), &ready);
    memcpy(taken, ready, count * sizeof *ready);
    for (size_t i = 0; i < count; i++)
        squares[i] = (struct recentring){worker->all[taken[i]].level, worker->all[taken[i]].slots,
                                         centres[i]};
    struct store *full = centres_find(worker, squares, count);
    for (size_t i = 0; i < count && !full; i++) {
        struct task *task = &worker->all[taken[i]];
        for (unsigned quadrant = 0; quadrant < 4; quadrant++)
            task->slots[FIRST_GROUP_SLOT + quadrant] =
                result_make(centres[i][quadrant], RESULT_UNUSED);
        task->stages = STAGE_JOIN;
    }
    return worker_put_back(worker, taken, count, full);
}
