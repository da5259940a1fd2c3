#include "engine/hashlife/slots.h"

void worker_ask(struct worker *worker, const task_id *askers, size_t count, struct query *first,
                const struct query *end, query_start_fn *start)
{
    struct query *unknown[STORE_MAX_QUERIES + 1];
    struct query **last = unknown;
    bool notes_reuse = worker->tasks->notes_reuse;
    for (struct query *query = first; query < end; query++) {
        *last = query;
        last += !slot_fill(slot_word(worker, query->slot), query->item, true, notes_reuse);
    }
    if (worker->shared)
        slots_await(worker, true, askers, count, unknown, last, start);
    else
        slots_await(worker, false, askers, count, unknown, last, start);
}

void worker_foresee_finish(const struct worker *worker, const task_id *finishing, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        _Atomic result_word *cached = task_result(worker->tasks->tree, &worker->all[finishing[i]]);
        prefetch_to_write(cached);
        prefetch_to_write(slot_word(worker, atomic_load_explicit(cached, memory_order_relaxed)));
    }
}

void worker_finish(struct worker *worker, const task_id *finished, size_t count,
                   const node_id *results)
{
    if (worker->shared) {
        for (size_t i = 0; i < count; i++)
            task_finish(worker, true, finished[i], results[i]);
    } else {
        for (size_t i = 0; i < count; i++)
            task_finish(worker, false, finished[i], results[i]);
    }
}
