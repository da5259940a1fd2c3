#include "base/pool.h"

#include "base/arithmetic.h"
#include "base/clock.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

enum {
    CACHE_LINE = 64,
    WORKER_STACK_BYTES = 1 << 20,
    SPINS_PER_YIELD = 64,
    CHUNKS_BEFORE_WORKERS = 100, /* A job this small is over before a thread has started. */
};

/* Loops come microseconds apart, and waking a sleeper takes about fifty. */
static const double PATIENCE_SECONDS = 200e-6;

struct job {
    pool_task_fn *task;
    void *context;
    size_t count, chunk;
};

struct pool {
    /*
     * The chunks that nobody has claimed: the first in the low half, the end in the high half. The
     * caller claims from the front and workers from the back, so that from one loop to the next
     * each tends to meet the data that is in its own cache.
     */
    alignas(CACHE_LINE) _Atomic uint64_t unclaimed;
    struct job job; /* Read only while holding a chunk, so never while it changes. */
    alignas(CACHE_LINE) atomic_size_t done_by_workers;
    alignas(CACHE_LINE) atomic_uint sleepers;
    atomic_bool closing, chore_wanted;
    pool_chore_fn *chore;
    void *chore_context;
    pthread_mutex_t mutex;
    pthread_cond_t wake;
    size_t chunks_ever;
    unsigned threads, workers;
    pthread_t worker[];
};

static bool has_work(uint64_t unclaimed)
{
    return (uint32_t)unclaimed < unclaimed >> 32;
}

static bool run_one_chunk(struct pool *pool, bool from_back)
{
    uint64_t seen = atomic_load(&pool->unclaimed);
    do {
        if (!has_work(seen))
            return false;
    } while (!atomic_compare_exchange_weak(&pool->unclaimed, &seen,
                                           from_back ? seen - (UINT64_C(1) << 32) : seen + 1));
    const struct job *job = &pool->job;
    size_t begin = (from_back ? (seen >> 32) - 1 : (uint32_t)seen) * job->chunk;
    job->task(job->context, begin, size_min(begin + job->chunk, job->count));
    return true;
}

/* One turn of a waiting loop. Yields now and then, in case another process wants the core. */
static void relax(unsigned turn)
{
    if (turn % SPINS_PER_YIELD == 0)
        sched_yield();
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

static bool has_news(struct pool *pool)
{
    return has_work(atomic_load(&pool->unclaimed)) || atomic_load(&pool->closing) ||
           atomic_load(&pool->chore_wanted);
}

static void await_news(struct pool *pool)
{
    double give_up = clock_seconds() + PATIENCE_SECONDS;
    for (unsigned turn = 1; turn % SPINS_PER_YIELD != 1 || clock_seconds() < give_up; turn++) {
        if (has_news(pool))
            return;
        relax(turn);
    }
    pthread_mutex_lock(&pool->mutex);
    atomic_fetch_add(&pool->sleepers, 1);
    if (!has_news(pool))
        pthread_cond_wait(&pool->wake, &pool->mutex);
    atomic_fetch_sub(&pool->sleepers, 1);
    pthread_mutex_unlock(&pool->mutex);
}

static void *work(void *argument)
{
    struct pool *pool = argument;
    while (!atomic_load(&pool->closing)) {
        if (run_one_chunk(pool, true))
            atomic_fetch_add(&pool->done_by_workers, 1);
        else if (atomic_load(&pool->chore_wanted) && atomic_exchange(&pool->chore_wanted, false))
            pool->chore(pool->chore_context);
        else
            await_news(pool);
    }
    return NULL;
}

/* Workers block all signals, which belong to the program's own threads. */
static void start_workers(struct pool *pool, size_t wanted)
{
    sigset_t all;
    sigset_t before;
    pthread_attr_t attributes;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK_BYTES);
    while (pool->workers < wanted && pool->workers + 1 < pool->threads) {
        if (pthread_create(&pool->worker[pool->workers], &attributes, work, pool) == 0)
            pool->workers++;
        else
            pool->threads = pool->workers + 1;
    }
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void wake_workers(struct pool *pool)
{
    pthread_mutex_lock(&pool->mutex);
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->mutex);
}

struct pool *pool_new(unsigned threads)
{
    size_t lines = (sizeof(struct pool) + threads * sizeof(pthread_t)) / CACHE_LINE + 1;
    struct pool *pool = aligned_alloc(CACHE_LINE, lines * CACHE_LINE);
    if (pool)
        *pool = (struct pool){.mutex = PTHREAD_MUTEX_INITIALIZER,
                              .wake = PTHREAD_COND_INITIALIZER,
                              .threads = threads};
    return pool;
}

void pool_free(struct pool *pool)
{
    if (!pool)
        return;
    atomic_store(&pool->closing, true);
    wake_workers(pool);
    for (unsigned i = 0; i < pool->workers; i++)
        pthread_join(pool->worker[i], NULL);
    pthread_cond_destroy(&pool->wake);
    pthread_mutex_destroy(&pool->mutex);
    free(pool);
}

unsigned pool_threads(const struct pool *pool)
{
    return pool->threads;
}

void pool_run(struct pool *pool, pool_task_fn *task, void *context, size_t count, size_t chunk)
{
    size_t chunks = divide_up(count, chunk);
    pool->chunks_ever += chunks;
    if (pool->workers + 1 < pool->threads && pool->workers + 1 < chunks &&
        pool->chunks_ever > CHUNKS_BEFORE_WORKERS)
        start_workers(pool, chunks - 1);
    pool->job = (struct job){task, context, count, chunk};
    size_t all_done = atomic_load(&pool->done_by_workers) + chunks;
    atomic_store(&pool->unclaimed, (uint64_t)chunks << 32);
    if (chunks > 1 && atomic_load(&pool->sleepers) > 0)
        wake_workers(pool);
    while (run_one_chunk(pool, false))
        all_done--;
    for (unsigned turn = 1; atomic_load(&pool->done_by_workers) != all_done; turn++)
        relax(turn);
}

void pool_run_later(struct pool *pool, pool_chore_fn *chore, void *context)
{
    if (!pool->chore) {
        pool->chore = chore;
        pool->chore_context = context;
        start_workers(pool, 1);
    }
    atomic_store(&pool->chore_wanted, true);
    if (atomic_load(&pool->sleepers) > 0)
        wake_workers(pool);
}
