/* What a worker does with its own tasks. stints.c has what workers do together. */
#include "engine/hashlife/tasks.h"

#include <string.h>

struct store *worker_put_back(struct worker *worker, const task_id *taken, size_t count,
                              struct store *full)
{
    for (size_t i = 0; i < count; i++)
        worker_add_ready(worker, taken[i]);
    return full;
}

void worker_give_away(struct worker *worker, unsigned stage, size_t count)
{
    struct tasks *tasks = worker->tasks;
    task_id *ready = worker->ready[stage];
    pthread_mutex_lock(&tasks->mutex);
    memcpy((task_id *)tasks->spare.data + tasks->spare_count, ready, count * sizeof *ready);
    tasks->spare_count += count;
    pthread_mutex_unlock(&tasks->mutex);
    worker->ready_counts[stage] -= count;
    memmove(ready, ready + count, worker->ready_counts[stage] * sizeof *ready);
}
