#include "format/scatter.h"

#include "format/builder.h"

#include <stdlib.h>

enum {
    BATCH_RUNS = 1 << 16,
};

struct placed_run {
    int64_t y, x, end;
};

static int in_reading_order(const void *first, const void *second)
{
    const struct placed_run *a = first, *b = second;
    if (a->y != b->y)
        return a->y < b->y ? -1 : 1;
    return (a->x > b->x) - (a->x < b->x);
}

static void sort(struct placed_run *runs, size_t count)
{
    size_t sorted = 1;
    while (sorted < count && in_reading_order(&runs[sorted - 1], &runs[sorted]) <= 0)
        sorted++;
    if (sorted < count)
        qsort(runs, count, sizeof *runs, in_reading_order);
}

/* Extend `run` by `next`, if that starts inside it or just after it. */
static bool absorb(struct placed_run *run, struct placed_run next)
{
    if (next.y != run->y || next.x < run->x || next.x > run->end)
        return false;
    if (next.end > run->end)
        run->end = next.end;
    return true;
}

static hl_status build(struct builder *builder, const struct placed_run *runs, size_t count)
{
    struct run_sink sink = builder_sink(builder);
    for (size_t next = 0; next < count;) {
        struct placed_run run = runs[next++];
        while (next < count && absorb(&run, runs[next]))
            next++;
        TRY(sink.take(sink.context, run.y, &(struct run){run.x, run.end - run.x, 1}, 1));
    }
    return builder_finish(builder);
}

hl_status scatter_flush(struct scatter *scatter)
{
    sort(scatter->batch.data, scatter->count);
    struct cells earlier;
    cells_open_copy(&earlier, scatter->cells);
    struct builder builder;
    builder_start(&builder, scatter->cells, 0, 0);
    hl_status status = build(&builder, scatter->batch.data, scatter->count);
    builder_destroy(&builder);
    if (status == HL_OK && !cells_are_empty(&earlier))
        status = cells_combine(scatter->cells, HL_UNION, &earlier);
    cells_close(&earlier);
    scatter->count = 0;
    return status;
}

hl_status scatter_add(struct scatter *scatter, int64_t x, int64_t y, int64_t length)
{
    struct placed_run run = {y, x, x + length};
    struct placed_run *batch = scatter->batch.data;
    if (scatter->count > 0 && absorb(&batch[scatter->count - 1], run))
        return HL_OK;
    if (scatter->count == BATCH_RUNS)
        TRY(scatter_flush(scatter));
    struct forest *forest = scatter->cells->tree->forest;
    if (!memory_reserve(&forest->memory, &scatter->batch, (scatter->count + 1) * sizeof run))
        return FAIL_BUDGET(&forest->memory, &forest->failure);
    batch = scatter->batch.data;
    batch[scatter->count++] = run;
    return HL_OK;
}

void scatter_destroy(struct scatter *scatter)
{
    if (scatter->batch.data != NULL)
        memory_release(&scatter->cells->tree->forest->memory, &scatter->batch);
}
