/* Filling the slots of tasks: at once, from a cached result, or by the task that finds it. */
#ifndef HL_ENGINE_HASHLIFE_SLOTS_H
#define HL_ENGINE_HASHLIFE_SLOTS_H

#include "base/inline.h"
#include "base/prefetch.h"
#include "engine/hashlife/tasks.h"

/* Start the task that finds the result of a query's item. */
typedef void query_start_fn(struct worker *worker, const struct query *query);

/*
 * Ask for the results of the items that queries have found, which ends the stage of `askers`, whose
 * slots they are for. `start` is called for those that nobody has asked for before.
 */
void worker_ask(struct worker *worker, const task_id *askers, size_t count, struct query *first,
                const struct query *end, query_start_fn *start);

/* Start fetching what worker_finish() will write to, which another core may have. */
void worker_foresee_finish(const struct worker *worker, const task_id *finishing, size_t count);

/* Cache the tasks' results, pass them to the slots that wait, and free the tasks. */
void worker_finish(struct worker *worker, const task_id *finished, size_t count,
                   const node_id *results);

/* ---- The same, inline for the round of batch.c. `shared` is a constant. ---- */

INLINE result_word *slot_word(const struct worker *worker, slot_id slot)
{
    _Static_assert(sizeof(struct task) == sizeof(result_word) << TASK_SLOT_BITS, "");
    return (result_word *)worker->all + slot;
}

/* Nodes and memos keep their results in the same place. */
INLINE _Atomic result_word *result_in(void *item)
{
    _Static_assert(offsetof(struct node, result) == offsetof(struct memo, result), "");
    return (_Atomic result_word *)((char *)item + offsetof(struct node, result));
}

/* For a task that no other worker can reach. Gives the new count. */
INLINE uint8_t add_missing(struct task *task, int change)
{
    uint8_t missing =
        (uint8_t)(atomic_load_explicit(&task->missing, memory_order_relaxed) + change);
    atomic_store_explicit(&task->missing, missing, memory_order_relaxed);
    return missing;
}

INLINE void slot_deliver(struct worker *worker, bool shared, slot_id slot, result_word result)
{
    struct task *task = slot_owner(worker, slot);
    unsigned stage = next_stage(task->stages);
    *slot_word(worker, slot) = result;
    bool is_last = shared ? atomic_fetch_sub_explicit(&task->missing, 1, memory_order_acq_rel) == 1
                          : add_missing(task, -1) == 0;
    worker_add_if_ready(worker, slot >> TASK_SLOT_BITS, stage, is_last);
}

/* For the collector. `word` is what the result was seen to be. */
INLINE void note_reuse(_Atomic result_word *result, result_word word)
{
    if (result_is_known(word) && result_age(word) != RESULT_USED)
        atomic_store_explicit(result, result_make(result_id(word), RESULT_USED),
                              memory_order_release);
}

/* True if the item is the right one and has its result, which is then in the slot. No branch. */
INLINE bool slot_fill(result_word *slot, void *item, bool is_right, bool notes_reuse)
{
    result_word word =
        atomic_load_explicit(result_in(item), memory_order_acquire) & -(result_word)is_right;
    if (notes_reuse)
        note_reuse(result_in(item), word);
    *slot = word;
    return result_is_known(word);
}

/*
 * Fill the slot if the result is known by now, or else join the list of those that wait. True if
 * that was empty. Among other workers the slot has been counted as missing, and otherwise it is
 * here.
 */
INLINE bool join_waiters(struct worker *worker, bool shared, slot_id slot,
                         _Atomic result_word *result)
{
    result_word seen = atomic_load_explicit(result, memory_order_acquire);
    for (*slot_word(worker, slot) = seen; !result_is_known(seen); *slot_word(worker, slot) = seen) {
        if (!shared) {
            add_missing(slot_owner(worker, slot), 1);
            atomic_store_explicit(result, slot, memory_order_relaxed);
        }
        if (!shared || atomic_compare_exchange_weak_explicit(
                           result, &seen, slot, memory_order_acq_rel, memory_order_acquire))
            return seen == 0;
    }
    if (worker->tasks->notes_reuse)
        note_reuse(result, seen);
    if (shared)
        slot_deliver(worker, shared, slot, seen);
    return false;
}

INLINE void end_stages(struct worker *worker, const task_id *askers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct task *task = &worker->all[askers[i]];
        unsigned stages = task->stages >> STAGE_BITS;
        task->stages = (uint8_t)stages;
        worker_add_if_ready(worker, askers[i], stages,
                            atomic_load_explicit(&task->missing, memory_order_relaxed) == 0);
    }
}

/* End the stage of `askers`. The slots that are not filled are those of the queries listed. */
INLINE void slots_await(struct worker *worker, bool shared, const task_id *askers, size_t count,
                        struct query *const *first, struct query *const *end, query_start_fn *start)
{
    /* Other workers can reach a task as soon as it waits, so it must be in order before that. */
    for (struct query *const *query = first; query < end && shared; query++) {
        add_missing(slot_owner(worker, (*query)->slot), 1);
        prefetch_to_write(result_in((*query)->item));
    }
    if (shared)
        end_stages(worker, askers, count);
    for (struct query *const *query = first; query < end; query++) {
        if (join_waiters(worker, shared, (*query)->slot, result_in((*query)->item)))
            start(worker, *query);
    }
    if (!shared)
        end_stages(worker, askers, count);
}

INLINE void task_finish(struct worker *worker, bool shared, task_id id, node_id result)
{
    struct task *task = &worker->all[id];
    _Atomic result_word *cached = task_result(worker->tasks->tree, task);
    result_word word = result_make(result, RESULT_UNUSED);
    slot_id waiter;
    if (shared) {
        waiter = atomic_exchange_explicit(cached, word, memory_order_acq_rel);
    } else {
        waiter = atomic_load_explicit(cached, memory_order_relaxed);
        atomic_store_explicit(cached, word, memory_order_relaxed);
    }
    for (slot_id next; waiter != 0; waiter = next) {
        next = *slot_word(worker, waiter);
        slot_deliver(worker, shared, waiter, word);
    }
    task->level = 0;
    worker->results++;
    worker->free[worker->free_count++] = id;
}

#endif
