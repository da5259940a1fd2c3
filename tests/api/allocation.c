/*
 * Fail each of the library's own allocations in turn. The linker sends them through the wrappers
 * below (see files.am), which pass them straight on in every other test.
 */
#include "base/memory.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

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

/* A job's patterns and text, which the harness releases. Its outcome is the first's digest. */
struct work {
    hl_engine *engine;
    hl_pattern *first, *second;
    char *text;
};

typedef hl_status job_fn(struct work *work);

static hl_status run_job(job_fn *job, hl_engine *engine, uint64_t *digest)
{
    struct work work = {.engine = engine};
    hl_status status = job(&work);
    if (status == HL_OK)
        status = hl_pattern_digest(work.first, digest);
    hl_pattern_free(work.first);
    hl_pattern_free(work.second);
    free(work.text);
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
static void fail_each(job_fn *job)
{
    hl_engine *engine;
    uint64_t expected;
    cr_assert_eq(hl_engine_new(64 << 20, 1, &engine), HL_OK);
    cr_assert_eq(run_job(job, engine, &expected), HL_OK, "%s", hl_engine_message(engine));
    hl_engine_free(engine);
    long turn = 0;
    while (fail_one(job, turn, true, expected) && fail_one(job, turn, false, expected))
        turn++;
    cr_assert_gt(turn, 10);
}

TestSuite(allocation, .timeout = 120);

static hl_status run_on_the_plane(struct work *work)
{
    hl_measures measures;
    TRY(hl_pattern_open(work->engine, "gosper-gun", &work->first));
    TRY(hl_pattern_advance(work->first, "1e10"));
    return hl_pattern_measure(work->first, &measures);
}

Test(allocation, running_on_the_plane)
{
    fail_each(run_on_the_plane);
}

static hl_status run_on_grids(struct work *work)
{
    TRY(hl_pattern_open(work->engine, "r-pentomino", &work->first));
    TRY(hl_pattern_set_rule(work->first, "B3/S23-k:K9*,8"));
    hl_engine_set_method(work->engine, HL_METHOD_AUTO);
    TRY(hl_pattern_advance(work->first, "9"));
    TRY(hl_pattern_set_rule(work->first, "B3/S23:T12+1,10"));
    hl_engine_set_method(work->engine, HL_METHOD_HASHLIFE);
    return hl_pattern_advance(work->first, "20");
}

Test(allocation, running_on_grids)
{
    fail_each(run_on_grids);
}

static hl_status edit(struct work *work)
{
    TRY(hl_pattern_open(work->engine, "acorn", &work->first));
    TRY(hl_pattern_set_note(work->first, HL_NOTE_NAME, "two acorns"));
    TRY(hl_pattern_copy(work->first, &work->second));
    TRY(hl_pattern_set_rule(work->first, "LifeHistory"));
    TRY(hl_pattern_transform(work->second, HL_ROTATE_90));
    TRY(hl_pattern_shift(work->second, "1000", "-77"));
    TRY(hl_pattern_combine(work->first, HL_UNION, work->second));
    TRY(hl_pattern_set_cells(work->first, "-40", "0", 2, 1, (const uint8_t[]){6, 2}));
    return hl_pattern_crop(work->first, &(hl_box){"-99", "-99", "999", "1"});
}

Test(allocation, editing)
{
    fail_each(edit);
}

static hl_status convert(struct work *work)
{
    static const char *const formats[] = {"mc", "cells", "life106", "rle"};
    TRY(hl_pattern_open(work->engine, "gosper-gun", &work->first));
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        free(work->text);
        TRY(hl_pattern_to_text(work->first, formats[i], &work->text));
        hl_pattern_free(work->first);
        TRY(hl_pattern_parse(work->engine, work->text, strlen(work->text), &work->first));
    }
    return HL_OK;
}

Test(allocation, reading_and_writing)
{
    fail_each(convert);
}
