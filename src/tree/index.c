#include "tree/index.h"

enum {
    ID_RANGE_BYTES = 4096,
    REHASH_LOOKAHEAD = 32,
    REHASH_CHUNK = 1 << 14,
    REHASH_BETWEEN_POLLS = 1 << 22,
    NURSERY_ITEMS = 4 << NURSERY_HOMES_LOG2,
    NURSERY_BUCKETS = 2 << NURSERY_HOMES_LOG2, /* No overflow can reach the end. */
    CACHED_INDEX_BYTES = 64 << 10,             /* An index this small needs no nursery. */
};

/* Ids come a page at a time, so that threads seldom write to the same cache line. */
bool id_range_renew(struct id_range *range, struct store *store)
{
    uint32_t next = store_count(store);
    uint32_t end;
    do {
        if (next >= store->capacity)
            return false;
        size_t wanted = size_min(ID_RANGE_BYTES / store->item_bytes, next / 32) + 1;
        end = (uint32_t)size_min(next + wanted, store->capacity);
    } while (!atomic_compare_exchange_weak_explicit(&store->count, &next, end, memory_order_relaxed,
                                                    memory_order_relaxed));
    *range = (struct id_range){store, next, end};
    memset(store_item(store, next), 0, (size_t)(end - next) * store->item_bytes);
    return true;
}

/* ---- The index as a whole ---- */

INLINE void index_item(struct access access, struct store *store, node_id id, uint64_t hash)
{
    for (struct bucket *bucket = home_of(store, hash);;) {
        unsigned used = slots_used(bucket);
        if (used == BUCKET_SLOTS) {
            bucket = after(store, bucket);
        } else if (!access.shared || try_lock(bucket, used)) {
            append(bucket, used, tag_of(hash), id);
            return;
        }
    }
}

INLINE void index_items(struct access access, const struct store *original, size_t begin,
                        size_t end)
{
    /* A copy, which the compiler can keep in registers. */
    struct store store = {.items = original->items,
                          .index = original->index,
                          .item_bytes = original->item_bytes,
                          .buckets = original->buckets};
    uint64_t gap_hash = hash_of(access, store.items.data);
    uint64_t hashes[REHASH_LOOKAHEAD];
    for (size_t ahead = begin; ahead < end + REHASH_LOOKAHEAD; ahead++) {
        uint64_t *hash = &hashes[ahead % REHASH_LOOKAHEAD];
        node_id id = (node_id)(ahead - REHASH_LOOKAHEAD);
        if (ahead >= begin + REHASH_LOOKAHEAD &&
            (*hash != gap_hash || !is_zero(access, &store, store_item(&store, id))))
            index_item(access, &store, id, *hash);
        if (ahead < end) {
            *hash = hash_of(access, store_item(&store, (node_id)ahead));
            if (access.shared)
                prefetch_to_write(home_of(&store, *hash));
            else
                __builtin_prefetch(home_of(&store, *hash));
        }
    }
}

__attribute__((flatten)) static void index_shared(void *context, size_t begin, size_t end)
{
    struct store *store = context;
    WITH_ACCESS(store, true, NULL,
                index_items(access, store, store->indexed + begin, store->indexed + end));
}

static void clear_buckets(void *context, size_t begin, size_t end)
{
    struct store *store = context;
    memset((struct bucket *)store->index.data + begin, 0, (end - begin) * sizeof(struct bucket));
}

__attribute__((flatten)) bool index_finish(struct store *store, struct forest *forest)
{
    if (store->indexed == 1)
        pool_run(forest->pool, clear_buckets, store, store->buckets,
                 SLAB_BYTES / sizeof(struct bucket));
    for (size_t left; (left = store_count(store) - store->indexed) > 0;) {
        size_t count = size_min(left, REHASH_BETWEEN_POLLS);
        if (count > (size_t)4 * REHASH_CHUNK && pool_threads(forest->pool) > 1)
            pool_run(forest->pool, index_shared, store, count, REHASH_CHUNK);
        else
            WITH_ACCESS(store, false, NULL,
                        index_items(access, store, store->indexed, store->indexed + count));
        store->indexed += (uint32_t)count;
        if (count < left && limits_are_reached(forest->limits))
            return false;
    }
    store->indexed = 0;
    return true;
}

void index_drop(struct store *store)
{
    store->indexed = 1;
    store->capacity = 0;
    store->nursery.mask = 0;
}

/* ---- The nursery ---- */

void nursery_open(struct store *store, struct forest *forest, const struct store *children)
{
    const uint64_t both = UINT64_C(1) << 32 | 1;
    const uint32_t top_bit = UINT32_C(1) << 31;
    struct nursery *nursery = &store->nursery;
    uint32_t count = store_count(store);
    if (nursery->mask || store->index.bytes <= CACHED_INDEX_BYTES ||
        count + NURSERY_ITEMS > store->capacity ||
        !memory_reserve_zeros(&forest->memory, &nursery->buckets, NURSERY_BUCKETS,
                              sizeof(struct bucket)))
        return;
    *nursery = (struct nursery){nursery->buckets, (top_bit - store_count(children)) * both,
                                top_bit * both, count, store->capacity};
    store->capacity = count + NURSERY_ITEMS;
}

bool nursery_close(struct store *store)
{
    const struct access access = {.key_bytes = sizeof(struct quad)};
    node_id ids[NURSERY_ITEMS + 1];
    uint64_t hashes[NURSERY_ITEMS];
    size_t count = 0;
    if (!store->nursery.mask)
        return false;
    for (node_id id = store->nursery.first; id < store_count(store); id++) {
        ids[count] = id;
        count += is_young(store, store_item(store, id));
    }
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(home_of(store, hashes[i] = hash_of(access, store_item(store, ids[i]))));
    for (size_t i = 0; i < count; i++)
        index_item(access, store, ids[i], hashes[i]);
    store->nursery.mask = 0;
    store->capacity = store->nursery.capacity;
    return true;
}
