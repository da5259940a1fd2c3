/*
 * A round of the tasks of layers.h. It goes through these in order: finding squares, wanting
 * results, and asking for them. Until the last has succeeded, its tasks have not changed.
 */
#ifndef HL_ENGINE_STREAMS_ROUND_H
#define HL_ENGINE_STREAMS_ROUND_H

#include "engine/hashlife/batch.h"
#include "engine/hashlife/slots.h"

/* In the order that they are preferred, which is those first that start the fewest others. */
enum layer_stage {
    STAGE_APART = BATCH_STAGES, /* The layers' own results are the pair's. */
    STAGE_PAIR_JOIN,
    STAGE_PAIR_KERNEL,
    STAGE_MOTION_JOIN,
    STAGE_PAIR, /* Ask for the layers' motions. */
    STAGE_MOTION_SEAMS,
    STAGE_MOTION_QUARTERS,
    STAGE_PAIR_REGROUP,
    STAGE_PAIR_SPLIT, /* Ask for the results of its parts, or else of its layers. */
    LAYER_STAGES,
};

enum {
    ROUND_TASKS = 48, /* The parts of both their layers fit one call of the store. */
    KERNEL_LEVEL = LEAF_LEVEL + 1,
};

/* The detail of a pair's memo is a short step's, or else 0, with this bit if it is to be merged. */
static const uint64_t DETAIL_MERGES = 1;

struct round {
    struct worker *worker;
    const struct descent *descent;
    struct tree *tree;
    size_t count;
    task_id taken[ROUND_TASKS];
    uint8_t next_stages[ROUND_TASKS];
    node_id found[ROUND_TASKS][2][PARTS_OF_SQUARE]; /* By layer. */

    struct query *end;   /* Of the queries. */
    size_t square_count; /* Those whose full results are wanted. */
    struct wanted_square {
        node_id id;
        slot_id slot;
        unsigned level;
    } squares[ROUND_TASKS * PARTS_OF_SQUARE];
    struct query queries[STORE_MAX_QUERIES + 1];
};

/* Like a round_fn. */
typedef struct store *stage_fn(struct round *round);

static inline struct task *round_task(const struct round *round, size_t i)
{
    return &round->worker->all[round->taken[i]];
}

/* `*id` is set by round_find_squares(). */
static inline void round_want_square(struct round *round, unsigned level, quad_vector key,
                                     node_id *id)
{
    struct query *query = round->end;
    *id = 0;
    round->end = query_add(query, tree_squares(round->tree, level), key, 0);
    query->destination = id;
}

/* The same for the nine parts of a square. */
void round_want_parts(struct round *round, unsigned level, node_id square, node_id *ids);

struct store *round_find_squares(struct round *round);

/* For a slot of task `i`, which stays 0 if the squares are empty. */
static inline void round_want_memo(struct round *round, size_t i, unsigned slot, unsigned level,
                                   struct memo_key key)
{
    struct query *query = round->end;
    memcpy(&query->key, &key, sizeof key);
    query->store = tree_memos(round->tree, level);
    query->slot = slot_of(round->taken[i], slot);
    round->end += (key.square | key.partner) != 0;
}

/* The same for HashLife's own result. */
void round_want_result(struct round *round, size_t i, unsigned slot, unsigned level, node_id square,
                       bool full);

/* Move each task on to its next stages, and start tasks for what nobody has asked for before. */
struct store *round_ask(struct round *round);

#endif
