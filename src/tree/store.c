/*
 * HashLife waits on memory: a cache miss that depends on the last costs ten times one that does
 * not. So keys are interned hundreds at a time, in short passes that each start the loads that the
 * next will need.
 */
#include "tree/store.h"

#include "base/arithmetic.h"
#include "base/hash.h"

#include <assert.h>
#include <sched.h>
#include <stdalign.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))

enum {
    BUCKET_SLOTS = 12,
    BUCKET_LOAD = 8, /* On average, when the index is full. About one in nine then overflows. */
    MIN_BUCKETS = 4,
    SMALL_INDEX_BUCKETS = 1024, /* Up to here the index grows fourfold, to rehash less often. */
    REHASH_LOOKAHEAD = 32,
    LOOKAHEAD_BYTES = 512 << 10,
};

/*
 * One cache line. `control` holds a byte of each slot's hash, or 0 for a free slot; then the number
 * of slots in use; then a lock for inserting. Slots fill in order, and a full bucket overflows into
 * the next. Readers take no lock: an id and its item are written before the tag that shows them.
 */
struct bucket {
    alignas(64) _Atomic uint64_t control[2];
    _Atomic node_id ids[BUCKET_SLOTS];
};

#define CONTROL_ONE_MORE (UINT64_C(1) << 32)
#define CONTROL_LOCKED (UINT64_C(1) << 63)

struct control_words {
    uint64_t low, high;
};

/* Ids that one thread has set aside for its insertions. */
struct id_range {
    node_id next, end;
};

/* A store as one call sees it. The constants among these fields specialise the inlined code. */
struct table {
    struct store *store;
    char *items;
    struct bucket *buckets;
    size_t bucket_count;
    size_t item_bytes, key_bytes;
    bool shared;
};

INLINE struct table table_of(struct store *store, size_t item_bytes, bool shared)
{
    size_t key_bytes = item_bytes == sizeof(struct node) ? sizeof(struct quad) : item_bytes;
    return (struct table){
        store, store->items.data, store->index.data, store->buckets, item_bytes, key_bytes, shared};
}

/* Evaluate `call` with `table` in scope, specialised for nodes and for two-state leaves. */
#define WITH_TABLE(store, shared, call)                                                            \
    do {                                                                                           \
        if ((store)->item_bytes == sizeof(struct node)) {                                          \
            const struct table table = table_of(store, sizeof(struct node), shared);               \
            call;                                                                                  \
        } else if ((store)->item_bytes == sizeof(struct leaf_plane)) {                             \
            const struct table table = table_of(store, sizeof(struct leaf_plane), shared);         \
            call;                                                                                  \
        } else {                                                                                   \
            const struct table table = table_of(store, (store)->item_bytes, shared);               \
            call;                                                                                  \
        }                                                                                          \
    } while (0)

INLINE char *item_of(struct table table, node_id id)
{
    return table.items + id * table.item_bytes;
}

INLINE bool holds(struct table table, node_id id, const char *key)
{
    const char *item = item_of(table, id);
    uint64_t difference = 0;
    for (size_t i = 0; i < table.key_bytes; i += sizeof difference) {
        uint64_t ours;
        uint64_t theirs;
        memcpy(&ours, item + i, sizeof ours);
        memcpy(&theirs, key + i, sizeof theirs);
        difference |= ours ^ theirs;
    }
    return difference == 0;
}

INLINE struct bucket *home_of(struct table table, uint64_t hash)
{
    return &table.buckets[(hash >> 32) * table.bucket_count >> 32];
}

INLINE struct bucket *after(struct table table, struct bucket *bucket)
{
    return bucket + 1 == table.buckets + table.bucket_count ? table.buckets : bucket + 1;
}

INLINE uint8_t tag_of(uint64_t hash)
{
    return (uint8_t)((uint8_t)hash + ((uint8_t)hash == 0));
}

/* The count is read first, so every slot that it covers has its tag. */
INLINE struct control_words read_control(const struct bucket *bucket)
{
    uint64_t high = atomic_load_explicit(&bucket->control[1], memory_order_acquire);
    return (struct control_words){atomic_load_explicit(&bucket->control[0], memory_order_acquire),
                                  high};
}

INLINE unsigned slots_used(struct control_words control)
{
    return (uint8_t)(control.high >> 32);
}

/* A bit for each slot with this tag. */
INLINE unsigned match_tags(struct control_words control, uint8_t tag)
{
#ifdef __SSE2__
    __m128i tags = _mm_set_epi64x((long long)control.high, (long long)control.low);
    __m128i equal = _mm_cmpeq_epi8(tags, _mm_set1_epi32((int)(tag * 0x01010101U)));
    return (unsigned)_mm_movemask_epi8(equal) & ((1U << BUCKET_SLOTS) - 1);
#else
    const uint64_t ones = UINT64_MAX / 0xFF;
    const uint64_t low_bits = ones * 0x7F;
    const uint64_t gather = UINT64_C(0x0002040810204081);
    unsigned matches = 0;
    for (unsigned half = 0; half < 2; half++) {
        uint64_t difference = (half ? control.high : control.low) ^ ones * tag;
        uint64_t zero_bytes = ~(((difference & low_bits) + low_bits) | difference | low_bits);
        matches |= (unsigned)(zero_bytes * gather >> 56) << 8 * half;
    }
    return matches & ((1U << BUCKET_SLOTS) - 1);
#endif
}

/* The id in the first of `slots`, a set of bits. */
INLINE node_id id_at(const struct bucket *bucket, unsigned slots)
{
    return atomic_load_explicit(&bucket->ids[(unsigned)__builtin_ctz(slots)], memory_order_acquire);
}

/* Fill the next free slot. Storing the count also unlocks the bucket. */
INLINE void append(struct bucket *bucket, struct control_words control, uint8_t tag, node_id id)
{
    unsigned slot = slots_used(control);
    uint64_t placed = (uint64_t)tag << slot % 8 * 8;
    uint64_t in_low = slot < 8 ? placed : 0;
    atomic_store_explicit(&bucket->ids[slot], id, memory_order_release);
    atomic_store_explicit(&bucket->control[0], control.low | in_low, memory_order_release);
    atomic_store_explicit(&bucket->control[1],
                          (control.high | (placed ^ in_low)) + CONTROL_ONE_MORE,
                          memory_order_release);
}

/* Lock the bucket, unless it has changed since `control` was read. */
INLINE bool try_lock(struct bucket *bucket, struct control_words control)
{
    if (control.high & CONTROL_LOCKED) {
        sched_yield();
        return false;
    }
    return atomic_compare_exchange_strong_explicit(&bucket->control[1], &control.high,
                                                   control.high | CONTROL_LOCKED,
                                                   memory_order_acquire, memory_order_relaxed);
}

/* An id for a new item. At most `wanted`, this one included, are still to come in this call. */
INLINE node_id take_id(struct table table, struct id_range *range, size_t wanted)
{
    if (!table.shared) {
        node_id id = store_count(table.store);
        atomic_store_explicit(&table.store->count, id + 1, memory_order_relaxed);
        return id;
    }
    if (range->next == range->end) {
        /* Many keys turn out to be repeats, so taking half leaves few gaps. */
        uint32_t taken = (uint32_t)(wanted <= 4 ? wanted : wanted / 2);
        range->next = atomic_fetch_add_explicit(&table.store->count, taken, memory_order_relaxed);
        range->end = range->next + taken;
    }
    return range->next++;
}

INLINE node_id find_or_add(struct table table, const char *key, struct bucket *bucket, uint8_t tag,
                           struct id_range *range, size_t wanted)
{
    if (holds(table, 0, key))
        return 0;
    for (;;) {
        struct control_words control = read_control(bucket);
        for (unsigned found = match_tags(control, tag); found; found &= found - 1) {
            node_id id = id_at(bucket, found);
            if (holds(table, id, key))
                return id;
        }
        if (slots_used(control) == BUCKET_SLOTS) {
            bucket = after(table, bucket);
        } else if (!table.shared || try_lock(bucket, control)) {
            node_id id = take_id(table, range, wanted);
            memcpy(item_of(table, id), key, table.key_bytes);
            memset(item_of(table, id) + table.key_bytes, 0, table.item_bytes - table.key_bytes);
            append(bucket, control, tag, id);
            return id;
        }
    }
}

/* The first id with the right tag; failing that the last slot's, which is usually 0. No branch. */
INLINE node_id likely_id(const struct bucket *home, uint8_t tag)
{
    return id_at(home, match_tags(read_control(home), tag) | 1U << (BUCKET_SLOTS - 1));
}

INLINE void intern(struct table table, const char *keys, size_t count, node_id *ids)
{
    struct bucket *homes[STORE_MAX_KEYS];
    uint8_t tags[STORE_MAX_KEYS];
    uint16_t misses[STORE_MAX_KEYS + 1];
    size_t miss_count = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t hash = hash_bytes(keys + i * table.key_bytes, table.key_bytes);
        homes[i] = home_of(table, hash);
        tags[i] = tag_of(hash);
        __builtin_prefetch(homes[i]);
    }
    for (size_t i = 0; i < count; i++) {
        node_id id = ids[i] = likely_id(homes[i], tags[i]);
        __builtin_prefetch(item_of(table, id));
        __builtin_prefetch(item_of(table, id) + table.item_bytes - 1);
    }
    for (size_t i = 0; i < count; i++) {
        misses[miss_count] = (uint16_t)i;
        miss_count += !holds(table, ids[i], keys + i * table.key_bytes);
    }
    struct id_range range = {0};
    for (size_t miss = 0; miss < miss_count; miss++) {
        size_t i = misses[miss];
        ids[i] = find_or_add(table, keys + i * table.key_bytes, homes[i], tags[i], &range,
                             miss_count - miss);
    }
    for (; range.next < range.end; range.next++)
        memset(item_of(table, range.next), 0, table.item_bytes);
}

__attribute__((flatten)) void store_intern(struct store *store, const void *keys, size_t count,
                                           node_id *ids, bool shared)
{
    assert(count <= STORE_MAX_KEYS);
    if (shared)
        WITH_TABLE(store, true, intern(table, keys, count, ids));
    else
        WITH_TABLE(store, false, intern(table, keys, count, ids));
}

INLINE node_id intern_one(struct table table, const char *key)
{
    uint64_t hash = hash_bytes(key, table.key_bytes);
    return find_or_add(table, key, home_of(table, hash), tag_of(hash), NULL, 1);
}

__attribute__((flatten)) node_id store_intern_one(struct store *store, const void *key)
{
    node_id id;
    WITH_TABLE(store, false, id = intern_one(table, key));
    return id;
}

INLINE void index_items(struct table table)
{
    uint64_t hashes[REHASH_LOOKAHEAD];
    uint32_t count = store_count(table.store);
    for (node_id ahead = 1; ahead < count + REHASH_LOOKAHEAD; ahead++) {
        uint64_t *hash = &hashes[ahead % REHASH_LOOKAHEAD];
        node_id id = ahead - REHASH_LOOKAHEAD;
        if (ahead > REHASH_LOOKAHEAD && !holds(table, 0, item_of(table, id))) {
            struct bucket *bucket = home_of(table, *hash);
            while (slots_used(read_control(bucket)) == BUCKET_SLOTS)
                bucket = after(table, bucket);
            append(bucket, read_control(bucket), tag_of(*hash), id);
        }
        if (ahead < count) {
            *hash = hash_bytes(item_of(table, ahead), table.key_bytes);
            __builtin_prefetch(home_of(table, *hash), 1);
        }
    }
}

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
    store->capacity = (uint32_t)size_min(size_min(in_array, in_index), RESULT_ID_MASK);
}

/* Make the index at least `buckets` long, and fill it anew. On failure the old one stays. */
__attribute__((flatten)) static bool rebuild_index(struct store *store, struct memory *memory,
                                                   size_t buckets)
{
    if (!memory_reserve_zeros(memory, &store->index, buckets, sizeof(struct bucket)))
        return false;
    store->buckets = (uint32_t)buckets;
    WITH_TABLE(store, false, index_items(table));
    return true;
}

bool store_init(struct store *store, struct memory *memory, size_t item_bytes)
{
    *store = (struct store){.item_bytes = (uint32_t)item_bytes, .count = 1};
    if (!memory_reserve_zeros(memory, &store->items, (size_t)MIN_BUCKETS * 6, item_bytes) ||
        !rebuild_index(store, memory, MIN_BUCKETS)) {
        store_destroy(store, memory);
        return false;
    }
    if (item_bytes == sizeof(struct node))
        store_nodes(store)->result = RESULT_REUSED;
    update_capacity(store, store_count(store));
    return true;
}

void store_destroy(struct store *store, struct memory *memory)
{
    memory_release(memory, &store->items);
    memory_release(memory, &store->index);
}

bool store_grow(struct store *store, struct memory *memory, size_t extra)
{
    size_t needed = store_count(store) + extra;
    if (needed > RESULT_ID_MASK)
        return false;
    size_t buckets = store->buckets;
    while (buckets * BUCKET_LOAD < needed)
        buckets *= buckets < SMALL_INDEX_BUCKETS ? 4 : 2;
    bool grown = memory_reserve(memory, &store->items, needed * store->item_bytes) &&
                 (buckets == store->buckets || rebuild_index(store, memory, buckets));
    if (grown) {
        memory_foresee(memory, &store->items,
                       (needed + array_lookahead(store)) * store->item_bytes);
        if (needed + index_lookahead(store) >= buckets * BUCKET_LOAD)
            memory_foresee(memory, &store->index, 2 * buckets * sizeof(struct bucket));
    }
    update_capacity(store, grown ? needed : 0);
    return grown;
}

uint32_t *store_borrow_index(struct store *store)
{
    return memset(store->index.data, 0, store_count(store) * sizeof(uint32_t));
}

void store_restore(struct store *store, struct memory *memory, uint32_t count, size_t extra)
{
    atomic_store_explicit(&store->count, count, memory_order_relaxed);
    memory_shrink(memory, &store->items, (size_t)count * store->item_bytes);
    memory_shrink(memory, &store->index,
                  ((count + extra) / BUCKET_LOAD + 1) * sizeof(struct bucket));
    rebuild_index(store, memory, store->index.bytes / sizeof(struct bucket));
    update_capacity(store, store_count(store));
}
