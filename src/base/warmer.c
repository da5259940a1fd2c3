#include "base/warmer.h"

#include "base/slabs.h"

#include <sched.h>
#include <stdint.h>
#include <string.h>

#if __has_attribute(disable_sanitizer_instrumentation)
#define UNSEEN_BY_SANITIZERS __attribute__((disable_sanitizer_instrumentation, noinline))
#else
#define UNSEEN_BY_SANITIZERS __attribute__((no_sanitize("thread"), noinline))
#endif

void warmer_init(struct warmer *warmer, struct pool *pool)
{
    *warmer = (struct warmer){.pool = pool, .mutex = PTHREAD_MUTEX_INITIALIZER};
}

static void remove_range(struct warmer *warmer, size_t place)
{
    memmove(&warmer->ranges[place], &warmer->ranges[place + 1],
            (--warmer->count - place) * sizeof *warmer->ranges);
}

/*
 * The owner may be using the page by now, but this write is atomic and changes nothing. Asking the
 * kernel with MADV_POPULATE_WRITE instead blocks the owner's mmap() calls, and gained half as much.
 */
UNSEEN_BY_SANITIZERS static void touch(void *page)
{
    __sync_val_compare_and_swap((char *)page, 0, 0);
}

static char *claim_page(struct warmer *warmer)
{
    pthread_mutex_lock(&warmer->mutex);
    struct cold_range *first = warmer->ranges;
    char *page = warmer->count > 0 ? first->start : NULL;
    warmer->touching = page;
    if (page && (first->start += SLAB_BYTES) == first->end)
        remove_range(warmer, 0);
    pthread_mutex_unlock(&warmer->mutex);
    return page;
}

static void warm(void *warmer)
{
    for (char *page; (page = claim_page(warmer));)
        touch(page);
}

static bool lies_in(const void *page, const void *start, size_t bytes)
{
    return (uintptr_t)page - (uintptr_t)start < bytes;
}

void warmer_add(struct warmer *warmer, void *start, size_t bytes)
{
    pthread_mutex_lock(&warmer->mutex);
    if (warmer->count < WARMER_RANGES)
        warmer->ranges[warmer->count++] = (struct cold_range){start, (char *)start + bytes};
    pthread_mutex_unlock(&warmer->mutex);
    pool_run_later(warmer->pool, warm, warmer);
}

void warmer_forget(struct warmer *warmer, const void *start, size_t bytes)
{
    pthread_mutex_lock(&warmer->mutex);
    for (size_t place = warmer->count; place-- > 0;) {
        const struct cold_range *range = &warmer->ranges[place];
        if (lies_in(range->start, start, bytes) ||
            lies_in(start, range->start, (size_t)(range->end - range->start)))
            remove_range(warmer, place);
    }
    pthread_mutex_unlock(&warmer->mutex);
    while (lies_in(warmer->touching, start, bytes))
        sched_yield();
}
