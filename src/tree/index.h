/*
 * A store's index, inline for the loops that HashLife spends its time in.
 *
 * HashLife waits on memory: a cache miss that depends on the last costs ten times one that does
 * not. So keys are found many at a time, in short passes that each start the loads that the next
 * will need: query_aim(), query_guess(), query_is_right(), and for the rest query_settle().
 */
#ifndef HL_TREE_INDEX_H
#define HL_TREE_INDEX_H

#include "base/hash.h"
#include "base/inline.h"
#include "base/prefetch.h"
#include "tree/items.h"

#include <endian.h>
#include <sched.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    BUCKET_SLOTS = 12,
    BUCKET_LOCKED = 0xFF,
    NURSERY_HOMES_LOG2 = 7,
    BIT_LEAF_BYTES = 128, /* The commonest key that is not a quad. */
    NO_ROOM = 1 << STORE_ID_BITS,
};

/*
 * One cache line. Slots fill in order, and a full bucket overflows into the next. Readers take no
 * lock: an item is written before its id, and the id before its tag.
 */
struct bucket {
    alignas(CACHE_LINE) union {
        struct {
            _Atomic uint8_t tags[BUCKET_SLOTS]; /* A byte of each slot's hash. */
            _Atomic uint8_t used; /* Or BUCKET_LOCKED, while a slot is being filled. */
        };
        _Atomic uint64_t words[2]; /* For reading all the tags at once. */
    };
    _Atomic node_id ids[BUCKET_SLOTS];
};

/* What a loop knows of its stores. The constants among these specialise the inlined code. */
struct access {
    size_t key_bytes;
    size_t item_bytes; /* Or 0, for each store's own. */
    bool shared;
    struct id_ranges *ranges;
    bool has_nursery; /* One may be open. */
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

/* Nothing may use the store until index_finish() has filled the index anew. */
void index_drop(struct store *store);

/* Go on with the index from where it stopped. False if a limit stops it again. */
bool index_finish(struct store *store, struct forest *forest);

/*
 * Open the nursery, if it is closed and the store is large. Its keys must be quads of `children`.
 * Only one thread may use the store then, and only by queries. It soon has no room, until the
 * nursery is closed, as store_grow() also does.
 */
void nursery_open(struct store *store, struct forest *forest, const struct store *children);

/* False if it was not open. */
bool nursery_close(struct store *store);

/* Set aside more ids. False if the store has no room. */
bool id_range_renew(struct id_range *range, struct store *store);

INLINE size_t item_bytes_of(struct access access, const struct store *store)
{
    return access.item_bytes ? access.item_bytes : store->item_bytes;
}

INLINE char *item_at(struct access access, const struct store *store, node_id id)
{
    return (char *)store->items.data + id * item_bytes_of(access, store);
}

INLINE bool are_equal(struct access access, const char *first, const char *second)
{
    uint64_t difference = 0;
    for (size_t i = 0; i < access.key_bytes; i += sizeof difference) {
        uint64_t ours;
        uint64_t theirs;
        memcpy(&ours, first + i, sizeof ours);
        memcpy(&theirs, second + i, sizeof theirs);
        difference |= ours ^ theirs;
    }
    return difference == 0;
}

INLINE bool is_zero(struct access access, const struct store *store, const char *key)
{
    return are_equal(access, store->items.data, key);
}

INLINE uint64_t hash_of(struct access access, const char *key)
{
    return access.key_bytes == sizeof(struct quad) ? hash_16_bytes(key)
                                                   : hash_bytes(key, access.key_bytes);
}

INLINE struct bucket *home_of(const struct store *store, uint64_t hash)
{
    return (struct bucket *)store->index.data + ((hash >> 32) * store->buckets >> 32);
}

INLINE bool is_young(const struct store *store, const void *key)
{
    uint64_t pairs[2];
    memcpy(pairs, key, sizeof pairs);
    return ((pairs[0] + store->nursery.bias) | (pairs[1] + store->nursery.bias)) &
           store->nursery.mask;
}

/* In the index or the nursery, without a branch. */
INLINE struct bucket *home_of_key(struct access access, const struct store *store, const void *key,
                                  uint64_t hash)
{
    if (!access.has_nursery)
        return home_of(store, hash);
    struct bucket *const firsts[2] = {store->index.data, store->nursery.buckets.data};
    const uint64_t counts[2] = {store->buckets, 1 << NURSERY_HOMES_LOG2};
    bool young = is_young(store, key);
    return firsts[young] + ((hash >> 32) * counts[young] >> 32);
}

INLINE struct bucket *after(const struct store *store, struct bucket *bucket)
{
    struct bucket *first = store->index.data;
    return bucket + 1 == first + store->buckets ? first : bucket + 1;
}

/* A byte of the hash, four times over. 0 matches free slots too, and so leads to item 0. */
INLINE uint32_t tag_of(uint64_t hash)
{
    return (uint8_t)hash * UINT32_C(0x01010101);
}

INLINE unsigned slots_used(const struct bucket *bucket)
{
    return atomic_load_explicit(&bucket->used, memory_order_acquire);
}

INLINE uint64_t tag_word(const struct bucket *bucket, unsigned half)
{
    return atomic_load_explicit(&bucket->words[half], memory_order_acquire);
}

/* A bit for each slot with this tag. It covers at least those that were in use just before. */
INLINE unsigned match_tags(struct access access, const struct bucket *bucket, uint32_t tag)
{
#ifdef __SSE2__
    __m128i tags = access.shared ? _mm_set_epi64x((long long)tag_word(bucket, 1),
                                                  (long long)tag_word(bucket, 0))
                                 : _mm_load_si128((const void *)bucket);
    __m128i equal = _mm_cmpeq_epi8(tags, _mm_set1_epi32((int)tag));
    return (unsigned)_mm_movemask_epi8(equal) & ((1U << BUCKET_SLOTS) - 1);
#else
    (void)access;
    const uint64_t ones = UINT64_MAX / 0xFF;
    const uint64_t low_bits = ones * 0x7F;
    const uint64_t gather = UINT64_C(0x0002040810204081);
    unsigned matches = 0;
    for (unsigned half = 0; half < 2; half++) {
        uint64_t difference = le64toh(tag_word(bucket, half)) ^ ones * (uint8_t)tag;
        uint64_t zero_bytes = ~(((difference & low_bits) + low_bits) | difference | low_bits);
        matches |= (unsigned)(zero_bytes * gather >> 56) << 8 * half;
    }
    return matches & ((1U << BUCKET_SLOTS) - 1);
#endif
}

/* The id in the first of `slots`, a set of bits. */
INLINE node_id id_at(const struct bucket *bucket, unsigned slots)
{
    return atomic_load_explicit(bucket->ids + __builtin_ctzl(slots), memory_order_acquire);
}

/* Fill the next free slot, which also unlocks the bucket. */
INLINE void append(struct bucket *bucket, unsigned used, uint32_t tag, node_id id)
{
    atomic_store_explicit(&bucket->ids[used], id, memory_order_release);
    atomic_store_explicit(&bucket->tags[used], (uint8_t)tag, memory_order_release);
    atomic_store_explicit(&bucket->used, (uint8_t)(used + 1), memory_order_release);
}

/* Lock the bucket, unless it has changed since `used` was read. */
INLINE bool try_lock(struct bucket *bucket, unsigned used)
{
    if (used == BUCKET_LOCKED) {
        sched_yield();
        return false;
    }
    return atomic_compare_exchange_strong_explicit(&bucket->used, &(uint8_t){(uint8_t)used},
                                                   BUCKET_LOCKED, memory_order_acquire,
                                                   memory_order_relaxed);
}

/* Gives NO_ROOM if the key is new and does not fit. */
INLINE node_id find_or_add(struct access access, struct store *store, const char *key,
                           struct bucket *bucket, uint32_t tag)
{
    for (;;) {
        unsigned used = slots_used(bucket);
        for (unsigned found = match_tags(access, bucket, tag); found; found &= found - 1) {
            node_id id = id_at(bucket, found);
            if (are_equal(access, item_at(access, store, id), key))
                return id;
        }
        if (used == BUCKET_SLOTS) {
            bucket = after(store, bucket);
            continue;
        }
        if (is_zero(access, store, key))
            return 0;
        node_id id;
        if (access.shared) {
            struct id_range *range =
                &access.ranges->of[(uintptr_t)store / sizeof *store % STORE_ID_RANGES];
            if ((range->store != store || range->next == range->end) &&
                !id_range_renew(range, store))
                return NO_ROOM;
            if (!try_lock(bucket, used))
                continue;
            id = range->next++;
        } else {
            id = store_count(store);
            if (id >= store->capacity)
                return NO_ROOM;
            atomic_store_explicit(&store->count, id + 1, memory_order_relaxed);
        }
        char *item = memcpy(item_at(access, store, id), key, access.key_bytes);
        if (!access.shared && item_bytes_of(access, store) > access.key_bytes) {
            memset(item + access.key_bytes, 0, sizeof(uint32_t));
            memset(item + item_bytes_of(access, store) - sizeof(uint32_t), 0, sizeof(uint32_t));
        }
        append(bucket, used, tag, id);
        return id;
    }
}

/* ---- The passes. `key` is the query's own, unless keys are larger. ---- */

INLINE void query_aim(struct access access, struct query *query, const void *key)
{
    uint64_t hash = hash_of(access, key);
    query->tag = tag_of(hash);
    __builtin_prefetch(query->home = home_of_key(access, query->store, key, hash));
}

/* The first id with the right tag; failing that the last slot's, which is usually 0. No branch. */
INLINE void query_guess(struct access access, struct query *query)
{
    const struct bucket *home = query->home;
    node_id id = id_at(home, match_tags(access, home, query->tag) | 1U << (BUCKET_SLOTS - 1));
    char *item = item_at(access, query->store, id);
    query->id = id;
    query->item = item;
    __builtin_prefetch(item);
    __builtin_prefetch(item + access.key_bytes);
}

INLINE bool query_is_right(struct access access, const struct query *query, const void *key)
{
    return are_equal(access, query->item, key);
}

/* False if the key is new and does not fit. */
INLINE bool query_settle(struct access access, struct query *query, const void *key)
{
    node_id id = find_or_add(access, query->store, key, query->home, query->tag);
    if (id == NO_ROOM)
        return false;
    query->id = id;
    query->item = item_at(access, query->store, id);
    return true;
}

/* Before query_settle(): start on the bucket that it may write to. */
INLINE void query_foresee(struct access access, const struct query *query)
{
    const struct bucket *bucket = query->home + (slots_used(query->home) == BUCKET_SLOTS);
    if (access.shared)
        prefetch_to_write(bucket);
    else
        __builtin_prefetch(bucket);
}

#endif
