#include "tree/store.h"

#include "tree/index.h"

#include <assert.h>

enum {
    BUCKET_LOAD = 8, /* On average, when the index is full. About one in nine then overflows. */
    MIN_BUCKETS = 4,
    SMALL_INDEX_BUCKETS = 1024, /* Up to here the index grows fourfold, to rehash less often. */
    REHASH_LOOKAHEAD = 32,
    REHASH_CHUNK = 1 << 14,
    REHASH_BETWEEN_POLLS = 1 << 22,
    NURSERY_ITEMS = 4 << NURSERY_HOMES_LOG2,
    NURSERY_BUCKETS = 2 << NURSERY_HOMES_LOG2, /* No overflow can reach the end. */
    CACHED_INDEX_BYTES = 64 << 10,             /* An index this small needs no nursery. */
    LOOKAHEAD_BYTES = 512 << 10,
    ID_RANGE_BYTES = 4096,
    BIT_LEAF_BYTES = 128, /* The commonest key that is not a quad. */
};

/* Evaluate `call` with `access` in scope, specialised for the commonest sizes of key. */
#define WITH_ACCESS(store, shared, ranges, call)                                                   \
    do {                                                                                           \
        if ((store)->key_bytes == sizeof(struct quad)) {                                           \
            const struct access access = {sizeof(struct quad), 0, shared, ranges, false};          \
            call;                                                                                  \
        } else if ((store)->key_bytes == BIT_LEAF_BYTES) {                                         \
            const struct access access = {BIT_LEAF_BYTES, 0, shared, ranges, false};               \
            call;                                                                                  \
        } else {                                                                                   \
            const struct access access = {(store)->key_bytes, 0, shared, ranges, false};           \
            call;                                                                                  \
        }                                                                                          \
    } while (0)

/* Ids come a page at a time, so that threads seldom write to the same cache line. */
__attribute__((noinline)) bool id_range_renew(struct id_range *range, struct store *store)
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

/* Go on with the index from where it stopped. False if a limit stops it again. */
__attribute__((flatten)) static bool finish_index(struct store *store, struct forest *forest)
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

/* Nothing may use the store until store_grow() has filled the index anew. */
static void drop_index(struct store *store)
{
    store->indexed = 1;
    store->capacity = 0;
    store->nursery.mask = 0;
}

/* ---- The nursery ---- */

void store_open_nursery(struct store *store, struct forest *forest, const struct store *children)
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

bool store_close_nursery(struct store *store)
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
        drop_index(store);
    store->buckets = (uint32_t)buckets;
    memory_foresee(memory, &store->items, (needed + array_lookahead(store)) * store->item_bytes);
    if (needed + index_lookahead(store) >= buckets * BUCKET_LOAD)
        memory_foresee(memory, &store->index, 2 * buckets * sizeof(struct bucket));
    return true;
}

bool store_grow(struct store *store, struct forest *forest, size_t extra)
{
    size_t needed = store_count(store) + extra;
    store_close_nursery(store);
    forest->out_of_ids = needed > NO_ROOM;
    if (forest->out_of_ids || !enlarge(store, &forest->memory, needed) ||
        (store->indexed > 0 && !finish_index(store, forest)))
        return false;
    update_capacity(store, needed);
    return true;
}

uint8_t *store_borrow_index(struct store *store)
{
    drop_index(store);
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
    drop_index(store);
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
