/*
 * Tasks: a memoised recursion turned inside out, so that many of its calls can be made at once.
 *
 * A task finds one result, in stages. A stage asks for other results, one for each slot. Those that
 * are not cached are claimed, and become tasks too, unless another has claimed them already. Either
 * way the asker waits, and is ready for its next stage when its last slot is filled.
 *
 * A worker takes ready tasks in rounds, the newest first, which keeps the number of tasks small. It
 * gives some away when another has none. That is the only meeting of threads: they stop together
 * only after a stint of many rounds, or for a store to grow, and only then can a collection happen.
 *
 * The slots that wait for a result form a list, which starts in the result's own word.
 */
#ifndef HL_ENGINE_HASHLIFE_TASKS_H
#define HL_ENGINE_HASHLIFE_TASKS_H

#include "base/arithmetic.h"
#include "base/bell.h"
#include "engine/hashlife/result.h"

#include <stdalign.h>
#include <string.h>

enum {
    TASK_STAGES = 16,
    LAST_STAGE = 0,
    STAGE_BITS = 4,
    FIRST_GROUP_SLOT = PARTS_OF_SQUARE,
    TASK_SLOTS = FIRST_GROUP_SLOT + 4,
    TASK_SLOT_BITS = 4,
    WORKER_READY_TASKS = 512, /* In each stage. */
    WORKER_FREE_TASKS = 4 * STORE_MAX_QUERIES,
};

typedef uint32_t task_id;

/* One slot of one task. Never 0, since there is no task 0. */
typedef uint32_t slot_id;

/* One cache line, of which a slot_id is the number of a word. */
struct task {
    /* For the nine parts and then the four groups. Those not asked for are 0. */
    alignas(CACHE_LINE) result_word slots[TASK_SLOTS];
    node_id square;
    node_id memo;            /* Where the result goes. If 0, into the square's node. */
    uint16_t level;          /* 0 while the task is free. */
    uint8_t stages;          /* Those still to be done: see stages_of(). */
    _Atomic uint8_t missing; /* Slots yet to be filled. */
};

/* What the tasks are like that have a stage before them. */
struct stage {
    size_t weight; /* What it costs, beside the usual 1. */
    enum {
        SLOTS_TWO_LEVELS_DOWN,
        SLOTS_WITH_MEMOS, /* The same, and each has a slot_memo(), one level down. */
        SLOTS_ONE_LEVEL_DOWN,
        SLOTS_OF_NUMBERS,
    } slots;
    bool is_last; /* They are waiting for their second halves. */
};

struct worker;

/* Do a round. If a store has no room, put the tasks back and give that store. */
typedef struct store *round_fn(struct worker *worker);

/* Start the task that finds the result of an item of `level`. */
typedef void task_start_fn(struct worker *worker, unsigned level, node_id item);

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it keeps threads apart. */
struct tasks {
    struct root_source roots;
    struct tree *tree;
    round_fn *round;
    void (*after_stint)(struct tasks *tasks); /* Or NULL. No worker is at work then. */
    hl_work *work;
    struct stage stages[TASK_STAGES];
    unsigned stage_count;
    unsigned goal_level;
    node_id goal; /* The memo that the whole step is for. */
    bool notes_reuse;
    bool is_narrow; /* One worker has a few tasks at a time. Only then are nurseries open. */

    struct block all, slot_memos; /* By id. */
    size_t capacity;
    size_t survivors; /* Of the last collection. */
    unsigned futile_collections;

    /* Between workers. */
    alignas(CACHE_LINE) atomic_bool stint_is_over;
    atomic_uint idle_workers;
    atomic_size_t spare_count;
    alignas(CACHE_LINE) pthread_mutex_t mutex;
    struct bell bell;
    struct block id_ranges;   /* For each worker. */
    struct block spare, free; /* Lists of tasks: the ready that no worker holds, and the unused. */
    size_t free_count, made_count;
    struct store *full_store;
    bool out_of_tasks;
    struct worker *first_worker;
    uint64_t weight_in_all;
    uint64_t weight_done, weight_seen, most_rounds; /* In the latest stint. */
};

struct worker {
    struct tasks *tasks;
    struct task *all;
    struct id_ranges *shared;                     /* NULL while it works alone. */
    uint64_t results, weight_done, weight_wanted; /* In this stint. */
    size_t ready_counts[TASK_STAGES], free_count;
    task_id ready[TASK_STAGES][WORKER_READY_TASKS];
    task_id free[WORKER_FREE_TASKS];
};

/* The two stages that come before LAST_STAGE. One stage by itself will do too. */
static inline unsigned stages_of(unsigned first, unsigned second)
{
    return first | second << STAGE_BITS;
}

static inline unsigned next_stage(unsigned stages)
{
    return stages % (1U << STAGE_BITS);
}

/* The ids in four slots. */
static inline quad_vector ids_of(quad_vector results)
{
    return results & result_id(UINT32_MAX);
}

static inline slot_id slot_of(task_id task, unsigned slot)
{
    return task << TASK_SLOT_BITS | slot;
}

static inline struct task *slot_owner(const struct worker *worker, slot_id slot)
{
    return &worker->all[slot >> TASK_SLOT_BITS];
}

/* Room for the memo that a slot asked for, if any stage has SLOTS_WITH_MEMOS. */
static inline node_id *slot_memo(const struct tasks *tasks, slot_id slot)
{
    return (node_id *)tasks->slot_memos.data + slot;
}

/* Where its result goes. */
static inline _Atomic result_word *task_result(const struct tree *tree, const struct task *task)
{
    return task->memo ? &tree_memo(tree, task->level, task->memo)->result
                      : &tree_node(tree, task->level, task->square)->result;
}

/* Up to `most` ready tasks of a stage, to be copied before any task is listed. Gives how many. */
static inline size_t worker_take(struct worker *worker, unsigned stage, size_t most,
                                 const task_id **taken)
{
    size_t count = size_min(worker->ready_counts[stage], most);
    *taken = &worker->ready[stage][worker->ready_counts[stage] -= count];
    worker->weight_done += count * (1 + worker->tasks->stages[stage].weight);
    return count;
}

/* Give away the oldest `count` of a stage's ready tasks. */
void worker_give_away(struct worker *worker, unsigned stage, size_t count);

/* Whether a task is ready cannot be predicted, so it is listed anyway, and counted only if it is.
 */
static inline void worker_add_if_ready(struct worker *worker, task_id task, unsigned stage,
                                       bool is_ready)
{
    size_t count = worker->ready_counts[stage];
    worker->ready[stage][count] = task;
    worker->ready_counts[stage] = count += is_ready;
    if (__builtin_expect(count == WORKER_READY_TASKS, false))
        worker_give_away(worker, stage, WORKER_READY_TASKS / 2);
}

static inline void worker_add_ready(struct worker *worker, task_id task)
{
    worker_add_if_ready(worker, task, next_stage(worker->all[task].stages), true);
}

/* For a round that has to give up. Gives `full`. */
struct store *worker_put_back(struct worker *worker, const task_id *taken, size_t count,
                              struct store *full);

/* A task that is ready. A round may start one for each of STORE_MAX_QUERIES queries. */
static inline void worker_start(struct worker *worker, unsigned level, node_id square, node_id memo,
                                unsigned stages)
{
    task_id id = worker->free[--worker->free_count];
    worker->all[id] = (struct task){
        .square = square, .memo = memo, .level = (uint16_t)level, .stages = (uint8_t)stages};
    worker_add_if_ready(worker, id, next_stage(stages), true);
}

/*
 * Put a query at `end`, for a slot, and give the new end. About a third of keys are empty, and are
 * left out, without a branch.
 */
static inline struct query *query_add(struct query *end, struct store *store, quad_vector key,
                                      slot_id slot)
{
    uint64_t halves[2];
    memcpy(halves, &key, sizeof halves);
    *(quad_vector *)&end->key = key;
    end->store = store;
    end->slot = slot;
    return end + ((halves[0] | halves[1]) != 0);
}

#endif
