/* Worker threads for parallel loops. They start on first use, and sleep when idle. */
#ifndef HL_BASE_POOL_H
#define HL_BASE_POOL_H

#include <stddef.h>

struct pool;

/* Do the items from `begin` up to `end`. */
typedef void pool_task_fn(void *context, size_t begin, size_t end);

/* `threads` includes the caller. NULL if out of memory. */
struct pool *pool_new(unsigned threads);
void pool_free(struct pool *pool);

unsigned pool_threads(const struct pool *pool);

/*
 * Run `task` over `count` items, at most `chunk` at a time, and return when all are done. The
 * caller works too, and does it all if the others are slow to come. Tasks do not nest.
 */
void pool_run(struct pool *pool, pool_task_fn *task, void *context, size_t count, size_t chunk);

typedef void pool_chore_fn(void *context);

/* Have a worker run `chore` when it is idle, if one ever is. A pool has only one kind of chore. */
void pool_run_later(struct pool *pool, pool_chore_fn *chore, void *context);

#endif
