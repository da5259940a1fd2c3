#include "tree/store.h"

#include "tree/index.h"

#include <assert.h>

enum {
    BUCKET_LOAD = 8, /* On average, when the index is full. About one in nine then overflows. */
    MIN_BUCKETS = 4,
    SMALL_INDEX_BUCKETS = 1024, /* Up to here the index grows fourfold, to rehash less often. */
    LOOKAHEAD_BYTES = 512 << 10,
};

/* The key of query i is `key_step` times i bytes into `keys`. */
INLINE struct store *answer(struct access access, struct query *queries, size_t count,
                            const char *keys, size_t key_step)
{
    uint16_t misses[STORE_MAX_QUERIES + 1];
    size_t miss_count = 0;
    assert(count <= STORE_MAX_QUERIES);
    for (size_t i = 0; i < count; i++)
        query_aim(access, &queries[i], keys + i * key_step);
    for (size_t i = 0; i < count; i++)
        query_guess(access, &queries[i]);
    for (size_t i = 0; i < count; i++) {
        misses[miss_count] = (uint16_t)i;
        miss_count += !query_is_right(access, &queries[i], keys + i * key_step);
    }
    for (size_t miss = 0; miss < miss_count; miss++)
        query_foresee(access, &queries[misses[miss]]);
    for (size_t miss = 0; miss < miss_count; miss++) {
        if (!query_settle(access, &queries[misses[miss]], keys + misses[miss] * key_step))
            return queries[misses[miss]].store;
    }
    return NULL;
}

__attribute__((flatten)) struct store *store_answer(struct query *first, struct query *end,
                                                    struct id_ranges *shared)
{
    size_t count = (size_t)(end - first);
    const char *keys = (const char *)&first->key;
    if (shared)
        return answer((struct access){sizeof(struct quad), 0, true, shared, false}, first, count,
                      keys, sizeof *first);
    return answer((struct access){sizeof(struct quad), 0, false, NULL, true}, first, count, keys,
                  sizeof *first);
}

__attribute__((flatten)) struct store *store_intern(struct store *store, const void *keys,
                                                    size_t count, node_id *ids,
                                                    struct id_ranges *shared)
{
    struct query queries[STORE_MAX_KEYS];
    struct store *full;
    assert(count <= STORE_MAX_KEYS && !store->nursery.mask);
    for (size_t i = 0; i < count; i++)
        queries[i].store = store;
    WITH_ACCESS(store, shared != NULL, shared,
                full = answer(access, queries, count, keys, access.key_bytes));
    for (size_t i = 0; i < count; i++)
        ids[i] = queries[i].id;
    return full;
}

INLINE node_id intern_one(struct access access, struct store *store, const char *key)
{
    uint64_t hash = hash_of(access, key);
    return find_or_add(access, store, key, home_of(store, hash), tag_of(hash));
}

__attribute__((flatten)) node_id store_intern_one(struct store *store, const void *key)
{
    assert(!store->nursery.mask);
    WITH_ACCESS(store, false, NULL, return intern_one(access, store, key));
}

/* ---- Growing and shrinking ---- */

/* Room for `capacity` needs attention when it is used up, and `early` before that, to foresee it.
 */
static size_t next_look(size_t needed, size_t capacity, size_t early)
{
    return needed + early < capacity ? capacity - early : capacity;
}

static size_t array_lookahead(const struct store *store)
{
    return store->items.bytes >= SLAB_BYTES ? LOOKAHEAD_BYTES / store->item_bytes : 0;
}

static size_t index_lookahead(const struct store *store)
{
    return store->index.bytes >= SLAB_BYTES ? store->buckets / 2 : 0;
}

static void update_capacity(struct store *store, size_t needed)
{
    size_t in_array =
        next_look(needed, store->items.bytes / store->item_bytes, array_lookahead(store));
    size_t in_index =
        next_look(needed, (size_t)store->buckets * BUCKET_LOAD, index_lookahead(store));
    store->capacity = (uint32_t)size_min(size_min(in_array, in_index), NO_ROOM);
}

bool store_init(struct store *store, struct forest *forest, size_t key_bytes, size_t item_bytes)
{
    assert(item_bytes - key_bytes <= 2 * sizeof(uint32_t));
    *store = (struct store){.item_bytes = (uint32_t)item_bytes,
                            .key_bytes = (uint32_t)key_bytes,
                            .buckets = MIN_BUCKETS,
                            .count = 1};
    if (!memory_reserve_zeros(&forest->memory, &store->items, 1, item_bytes) ||
        !memory_reserve_zeros(&forest->memory, &store->index, MIN_BUCKETS, sizeof(struct bucket))) {
        store_destroy(store, forest);
        return false;
    }
    update_capacity(store, 1);
    return true;
}

void store_destroy(struct store *store, struct forest *forest)
{
    memory_release(&forest->memory, &store->items);
    memory_release(&forest->memory, &store->index);
    memory_release(&forest->memory, &store->nursery.buckets);
}

static bool enlarge(struct store *store, struct memory *memory, size_t needed)
{
    size_t buckets = store->buckets;
    while (buckets * BUCKET_LOAD < needed)
        buckets *= buckets < SMALL_INDEX_BUCKETS ? 4 : 2;
    if (!memory_reserve(memory, &store->items, needed * store->item_bytes) ||
        !memory_reserve(memory, &store->index, buckets * sizeof(struct bucket)))
        return false;
    if (buckets > store->buckets)
        index_drop(store);
    store->buckets = (uint32_t)buckets;
    memory_foresee(memory, &store->items, (needed + array_lookahead(store)) * store->item_bytes);
    if (needed + index_lookahead(store) >= buckets * BUCKET_LOAD)
        memory_foresee(memory, &store->index, 2 * buckets * sizeof(struct bucket));
    return true;
}

bool store_grow(struct store *store, struct forest *forest, size_t extra)
{
    size_t needed = store_count(store) + extra;
    nursery_close(store);
    forest->out_of_ids = needed > NO_ROOM;
    if (forest->out_of_ids || !enlarge(store, &forest->memory, needed) ||
        (store->indexed > 0 && !index_finish(store, forest)))
        return false;
    update_capacity(store, needed);
    return true;
}

uint8_t *store_borrow_index(struct store *store)
{
    index_drop(store);
    return memset(store->index.data, 0, store_count(store));
}

void store_truncate(struct store *store, struct forest *forest, uint32_t count, size_t extra)
{
    struct memory *memory = &forest->memory;
    atomic_store_explicit(&store->count, count, memory_order_relaxed);
    memory_release(memory, &store->nursery.buckets);
    memory_shrink(memory, &store->items, (size_t)count * store->item_bytes);
    memory_shrink(memory, &store->index,
                  ((count + extra) / BUCKET_LOAD + 1) * sizeof(struct bucket));
    store->buckets = (uint32_t)(store->index.bytes / sizeof(struct bucket));
    index_drop(store);
}

bool store_verify(struct store *store)
{
    const struct access access = {.key_bytes = store->key_bytes};
    uint32_t count = store_count(store);
    uint32_t capacity = store->capacity;
    bool sound = store->indexed == 0 && count <= capacity;
    store->capacity = count; /* So that a key which is missing is not added. */
    for (node_id id = 1; id < count && sound; id++) {
        const char *key = store_item(store, id);
        sound = store_intern_one(store, key) == (is_zero(access, store, key) ? 0 : id);
    }
    store->capacity = capacity;
    return sound;
}
