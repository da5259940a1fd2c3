/*
 * The linker sends allocations through the wrappers below (see files.am), which pass them straight
 * on in every other test.
 */
#include "api/faults.h"

#include "base/memory.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    MOST_LIVE = 4096,
};

static struct {
    bool armed, persistent;
    long countdown; /* Allocations before the failure; below 0 once it has happened. */
    void *live[MOST_LIVE];
    size_t live_count;
} faults;

static bool should_fail(void)
{
    if (!faults.armed)
        return false;
    long left = faults.countdown--;
    return left == 0 || (left < 0 && faults.persistent);
}

static void *track(void *pointer)
{
    if (faults.armed && pointer && faults.live_count < MOST_LIVE)
        faults.live[faults.live_count++] = pointer;
    return pointer;
}

static void untrack(const void *pointer)
{
    for (size_t i = 0; i < faults.live_count; i++) {
        if (faults.live[i] == pointer) {
            faults.live[i] = faults.live[--faults.live_count];
            return;
        }
    }
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */
#define WRAP(type, name, parameters)                                                               \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters

WRAP(void *, malloc, (size_t bytes))
{
    return should_fail() ? NULL : track(__real_malloc(bytes));
}

WRAP(void *, calloc, (size_t count, size_t bytes))
{
    return should_fail() ? NULL : track(__real_calloc(count, bytes));
}

WRAP(void *, aligned_alloc, (size_t alignment, size_t bytes))
{
    return should_fail() ? NULL : track(__real_aligned_alloc(alignment, bytes));
}

WRAP(char *, strdup, (const char *text))
{
    return should_fail() ? NULL : track(__real_strdup(text));
}

WRAP(char *, strndup, (const char *text, size_t length))
{
    return should_fail() ? NULL : track(__real_strndup(text, length));
}

WRAP(FILE *, open_memstream, (char **text, size_t *size))
{
    return should_fail() ? NULL : __real_open_memstream(text, size);
}

WRAP(FILE *, fdopen, (int descriptor, const char *mode))
{
    return should_fail() ? NULL : __real_fdopen(descriptor, mode);
}

WRAP(void *, realloc, (void *old, size_t bytes))
{
    if (should_fail())
        return NULL;
    untrack(old);
    return track(__real_realloc(old, bytes));
}

WRAP(void, free, (void *pointer))
{
    untrack(pointer);
    __real_free(pointer);
}

WRAP(void *, mmap, (void *address, size_t bytes, int protection, int flags, int file, off_t offset))
{
    return should_fail() ? MAP_FAILED
                         : __real_mmap(address, bytes, protection, flags, file, offset);
}

WRAP(bool, memory_reserve, (struct memory * memory, struct block *block, size_t bytes))
{
    return (bytes <= block->bytes || !should_fail()) && __real_memory_reserve(memory, block, bytes);
}

WRAP(bool, memory_reserve_zeros,
     (struct memory * memory, struct block *block, size_t count, size_t bytes))
{
    return (count * bytes <= block->bytes || !should_fail()) &&
           __real_memory_reserve_zeros(memory, block, count, bytes);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

const char *work_file(struct work *work, const char *name)
{
    (void)snprintf(work->path, sizeof work->path, "%s/%s", work->folder, name);
    return work->path;
}

static uint64_t hash_file(const char *path, uint64_t hash)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return hash;
    char bytes[4096];
    for (size_t size; (size = fread(bytes, 1, sizeof bytes, file)) > 0;)
        hash = XXH3_64bits_withSeed(bytes, size, hash);
    cr_assert_eq(fclose(file), 0);
    return hash;
}

static void release(struct work *work)
{
    hl_plot_free(work->plot);
    hl_analysis_free(work->analysis);
    hl_pattern_free(work->first);
    hl_pattern_free(work->second);
    free(work->text);
}

static hl_status run_job(job_fn *job, hl_engine *engine, uint64_t *digest)
{
    struct work work = {.engine = engine, .folder = P_tmpdir "/hashlife-test-XXXXXX"};
    cr_assert_not_null(mkdtemp(work.folder));
    hl_status status = job(&work);
    bool wrote = access(work.path, F_OK) == 0;
    cr_assert(status == HL_OK || !wrote, "a failure left a file");
    if (status == HL_OK)
        status = hl_pattern_digest(work.first, digest);
    if (status == HL_OK && work.text)
        *digest = XXH3_64bits_withSeed(work.text, strlen(work.text), *digest);
    *digest = hash_file(work.path, *digest);
    release(&work);
    unlink(work.path);
    cr_assert_eq(rmdir(work.folder), 0, "%s has a stray file", work.folder);
    return status;
}

/* Gives whether allocation number `turn` was reached. */
static bool fail_one(job_fn *job, long turn, bool persistent, uint64_t expected)
{
    hl_engine *engine;
    uint64_t digest = 0;
    faults.countdown = turn;
    faults.persistent = persistent;
    faults.armed = true;
    hl_status status = hl_engine_new(64 << 20, 1, &engine);
    if (status == HL_OK)
        status = run_job(job, engine, &digest);
    faults.armed = false;
    cr_assert(status == HL_OK || status == HL_ERR_MEMORY, "allocation %ld: %s", turn,
              hl_engine_message(engine));
    if (engine && status != HL_OK)
        cr_assert_eq(run_job(job, engine, &digest), HL_OK, "after allocation %ld", turn);
    cr_assert(!engine || digest == expected, "allocation %ld", turn);
    hl_engine_free(engine); /* Asserts that the budget is all back. */
    cr_assert_eq(faults.live_count, 0, "allocation %ld", turn);
    return faults.countdown < 0;
}

/* A failure that persists is a machine out of memory; one that does not tests the retries. */
void fail_each(job_fn *job)
{
    hl_engine *engine;
    uint64_t expected = 0;
    cr_assert_eq(hl_engine_new(64 << 20, 1, &engine), HL_OK);
    cr_assert_eq(run_job(job, engine, &expected), HL_OK, "%s", hl_engine_message(engine));
    hl_engine_free(engine);
    long turn = 0;
    while (fail_one(job, turn, true, expected) && fail_one(job, turn, false, expected))
        turn++;
    cr_assert_gt(turn, 10);
}
