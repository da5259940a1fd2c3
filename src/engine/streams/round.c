#include "engine/streams/round.h"

void round_want_parts(struct round *round, unsigned level, node_id square, node_id *ids)
{
    struct quad quad = tree_node(round->tree, level, square)->quad;
    quad_vector parts[PARTS_OF_SQUARE];
    split_quad(tree_node(round->tree, level - 1, 0), quad, parts);
#pragma GCC unroll 4
    for (unsigned quadrant = 0; quadrant < 4; quadrant++) {
        ids[corner_part(quadrant)] = quad.child[quadrant];
        round_want_square(round, level - 1, parts[2 * quadrant + 1], &ids[2 * quadrant + 1]);
    }
    round_want_square(round, level - 1, parts[PARTS_OF_SQUARE / 2], &ids[PARTS_OF_SQUARE / 2]);
}

struct store *round_find_squares(struct round *round)
{
    struct store *full = store_answer(round->queries, round->end, round->worker->shared);
    for (const struct query *query = round->queries; query < round->end && !full; query++)
        *query->destination = query->id;
    round->end = round->queries;
    return full;
}

void round_want_result(struct round *round, size_t i, unsigned slot, unsigned level, node_id square,
                       bool full)
{
    if (!full)
        round_want_memo(round, i, slot, level, descent_key(round->descent, level, square));
    else if (square != 0)
        round->squares[round->square_count++] =
            (struct wanted_square){square, slot_of(round->taken[i], slot), level};
}

static void start_claimed(struct worker *worker, const struct query *query)
{
    const struct tree *tree = worker->tasks->tree;
    unsigned level = tree_level_of(tree, query->store);
    node_id id = query->id;
    const struct memo *memo = query->item;
    if (query->store == tree_squares(tree, level))
        batch_start_full(worker, level, id);
    else if (memo_kind(memo) == MEMO_SHORT_RESULT)
        batch_start_short(worker, level, id);
    else if (memo_kind(memo) == MEMO_MOTION)
        worker_start(worker, level, memo->key.square, id,
                     level == KERNEL_LEVEL ? STAGE_MOTION_JOIN : STAGE_MOTION_QUARTERS);
    else
        worker_start(worker, level, 0, id,
                     memo_detail(memo) & DETAIL_MERGES ? STAGE_PAIR_SPLIT : STAGE_PAIR);
}

struct store *round_ask(struct round *round)
{
    struct worker *worker = round->worker;
    struct query *end = round->end;
    struct store *full = store_answer(round->queries, end, worker->shared);
    if (full)
        return full;
    for (size_t i = 0; i < round->count; i++) {
        struct task *task = round_task(round, i);
        /* Its motions give way to results. */
        if (task->stages == STAGE_PAIR_SPLIT) {
            task->slots[0] = task->slots[1] = 0;
            memset(slot_memo(worker->tasks, slot_of(round->taken[i], 0)), 0,
                   TASK_SLOTS * sizeof(node_id));
        }
        task->stages = (uint8_t)stages_of(0, round->next_stages[i]);
    }
    for (const struct query *query = round->queries; query < end; query++)
        *slot_memo(worker->tasks, query->slot) = query->id;
    for (size_t i = 0; i < round->square_count; i++, end++) {
        end->id = round->squares[i].id;
        end->store = tree_squares(round->tree, round->squares[i].level);
        end->item = store_item(end->store, end->id);
        end->slot = round->squares[i].slot;
    }
    worker_ask(worker, round->taken, round->count, round->queries, end, start_claimed);
    return NULL;
}
