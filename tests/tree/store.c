/* A store against a plain array of its keys. */
#include "api/handles.h"
#include "support/random.h"
#include "tree/index.h"

#include <criterion/criterion.h>

enum {
    DISTINCT_KEYS = 200000,
    CALL_KEYS = 100,
    MOST_THREADS = 64,
};

static hl_engine *engine;
static struct store store;

static void start(void)
{
    cr_assert_eq(hl_engine_new(0, MOST_THREADS, &engine), HL_OK);
    cr_assert(store_init(&store, &engine->forest, sizeof(struct quad), sizeof(struct node)));
}

static void stop(void)
{
    store_destroy(&store, &engine->forest);
    hl_engine_free(engine);
}

TestSuite(store, .init = start, .fini = stop, .timeout = 120);

/* Key 0 is the empty one. */
static struct quad key_of(uint32_t number)
{
    return (struct quad){{number % 7, 0, number / 7 % 1000, number / 7000}};
}

Test(store, equal_keys_get_equal_ids_as_it_grows)
{
    static node_id known[DISTINCT_KEYS];
    struct random random = {1};
    uint32_t distinct = 1;
    bool right = true;
    for (unsigned call = 0; call < 5000; call++) {
        uint32_t numbers[CALL_KEYS];
        struct query queries[CALL_KEYS];
        for (size_t i = 0; i < CALL_KEYS; i++) {
            numbers[i] = random_below(&random, DISTINCT_KEYS >> random_below(&random, 12));
            queries[i] = (struct query){.key = key_of(numbers[i]), .store = &store};
        }
        while (store_answer(queries, queries + CALL_KEYS, NULL))
            cr_assert(store_reserve(&store, &engine->forest, 1));
        for (size_t i = 0; i < CALL_KEYS; i++) {
            if (numbers[i] != 0 && known[numbers[i]] == 0)
                known[numbers[i]] = distinct++;
            right &= queries[i].id == known[numbers[i]] &&
                     queries[i].item == store_item(&store, queries[i].id);
        }
    }
    cr_assert(right);
    cr_assert_eq(store_count(&store), distinct);
    cr_assert(store_verify(&store));
}

Test(store, a_nursery_changes_no_id)
{
    static node_id known[DISTINCT_KEYS];
    struct random random = {2};
    struct store children = {.count = 2};
    uint32_t distinct = 1;
    unsigned closings = 0;
    bool right = true;
    while (store_count(&children) < DISTINCT_KEYS / 8) {
        /* Each key has one child of its own, old or new, in any quadrant. */
        children.count += random_chance(&random, 30);
        uint32_t made = store_count(&children);
        uint32_t child =
            made - 1 - random_below(&random, ((made - 2) >> random_below(&random, 12)) + 1);
        uint32_t quadrant = random_below(&random, 4);
        struct query query = {.store = &store};
        query.key.child[quadrant] = child;
        if (random_chance(&random, 1))
            nursery_open(&store, &engine->forest, &children);
        while (store_answer(&query, &query + 1, NULL)) {
            closings += random_chance(&random, 50) && nursery_close(&store);
            cr_assert(store_reserve(&store, &engine->forest, 1));
        }
        node_id *expected = &known[4 * child + quadrant];
        *expected = *expected ? *expected : distinct++;
        right &= query.id == *expected;
    }
    cr_assert(right);
    cr_assert_gt(closings, 20);
    nursery_close(&store);
    cr_assert(store_verify(&store));
}

static _Atomic node_id first_ids[DISTINCT_KEYS];
static atomic_uint disagreements;

static void intern_with_others(void *context, size_t thread, size_t end)
{
    (void)context, (void)end;
    struct id_ranges ranges = {0};
    for (uint32_t first = (uint32_t)thread % 3 * CALL_KEYS; first < 30000; first += CALL_KEYS) {
        struct quad keys[CALL_KEYS];
        node_id ids[CALL_KEYS];
        for (uint32_t i = 0; i < CALL_KEYS; i++)
            keys[i] = key_of(first + i);
        disagreements += store_intern(&store, keys, CALL_KEYS, ids, &ranges) != NULL;
        for (uint32_t i = 0; i < CALL_KEYS; i++) {
            node_id other = atomic_exchange(&first_ids[first + i], ids[i]);
            disagreements += other != 0 && other != ids[i];
        }
    }
}

Test(store, threads_that_add_the_same_keys_agree)
{
    cr_assert(store_reserve(&store, &engine->forest, 50000));
    pool_run(engine->forest.pool, intern_with_others, NULL, MOST_THREADS, 1);
    cr_assert_eq(disagreements, 0);
    cr_assert(store_verify(&store));
    cr_assert(store_reserve(&store, &engine->forest, 500000));
    cr_assert(store_verify(&store));
}

static bool is_always_due(void *context)
{
    (void)context;
    return true;
}

Test(store, an_index_that_a_limit_left_unfinished_is_finished_later)
{
    const uint32_t count = 5 << 20;
    cr_assert(store_reserve(&store, &engine->forest, count));
    for (uint32_t number = 1; number < count; number++)
        store_intern_one(&store, key_of(number).child);
    struct limit limit = {.is_due = is_always_due};
    forest_add_limit(&engine->forest, &limit);
    cr_assert_not(store_reserve(&store, &engine->forest, count));
    cr_assert_eq(forest_explain_shortage(&engine->forest), HL_ERR_CANCELLED);
    forest_remove_limit(&engine->forest, &limit);
    cr_assert(store_reserve(&store, &engine->forest, 0));
    for (uint32_t number = 1; number < count; number += 1009)
        cr_assert_eq(store_intern_one(&store, key_of(number).child), number);
}

Test(store, running_out_of_ids_is_not_blamed_on_memory)
{
    cr_assert_not(store_reserve(&store, &engine->forest, (size_t)1 << STORE_ID_BITS));
    cr_assert_eq(forest_explain_shortage(&engine->forest), HL_ERR_MEMORY);
    cr_assert_not_null(strstr(hl_engine_message(engine), "over 2^30 distinct squares"));
}
