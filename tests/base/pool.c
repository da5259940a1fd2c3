#include "base/pool.h"

#include <criterion/criterion.h>

enum {
    MOST_ITEMS = 500,
};

static void visit(void *context, size_t begin, size_t end)
{
    unsigned *visits = context;
    for (size_t i = begin; i < end; i++)
        visits[i]++;
}

Test(pool, does_each_item_once, .timeout = 60)
{
    struct pool *pool = pool_new(4);
    for (size_t count = 0; count < MOST_ITEMS; count++) {
        unsigned visits[MOST_ITEMS] = {0};
        pool_run(pool, visit, visits, count, 1 + count % 37);
        bool once = true;
        for (size_t i = 0; i < MOST_ITEMS; i++)
            once &= visits[i] == (i < count);
        cr_assert(once, "of %zu", count);
    }
    pool_free(pool);
}
