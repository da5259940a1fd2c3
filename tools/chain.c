/*
 * Usage: chain FILE COUNT MEBIBYTES
 *
 * Print the work of one step of HashLife, and its longest chain of stages that each need the last.
 * It does the real tasks, but in waves: all that are ready, and then all that those made ready.
 */
#include "api/handles.h"
#include "base/number.h"
#include "engine/hashlife/descent.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    BATCH = 32, /* No more than a round takes of any stage. */
};

struct list {
    task_id *tasks;
    size_t count, capacity;
};

static struct {
    struct list now[BATCH_STAGES], next[BATCH_STAGES];
    uint64_t work, chain; /* In the weights of tasks. */
} waves;

static void add_tasks(struct list *list, const task_id *tasks, size_t count)
{
    if (list->count + count >= list->capacity) {
        list->capacity = 2 * (list->count + count) + 1;
        if (!(list->tasks = reallocarray(list->tasks, list->capacity, sizeof *tasks)))
            abort();
    }
    memcpy(list->tasks + list->count, tasks, count * sizeof *tasks);
    list->count += count;
}

static void start_wave(const struct tasks *tasks)
{
    uint64_t heaviest = 0;
    for (unsigned stage = 0; stage < BATCH_STAGES; stage++) {
        struct list spent = waves.now[stage];
        waves.now[stage] = waves.next[stage];
        waves.next[stage] = spent;
        uint64_t weight = 1 + tasks->stages[stage].weight;
        waves.work += weight * waves.now[stage].count;
        if (waves.now[stage].count > 0)
            heaviest = size_max(heaviest, weight);
    }
    waves.chain += heaviest;
}

static bool hand_out_batch(struct worker *worker)
{
    for (unsigned stage = 0; stage < BATCH_STAGES; stage++) {
        struct list *list = &waves.now[stage];
        size_t count = size_min(list->count, BATCH);
        if (count == 0)
            continue;
        list->count -= count;
        worker_put_back(worker, list->tasks + list->count, count, NULL);
        return true;
    }
    return false;
}

static struct store *do_round(struct worker *worker)
{
    struct tasks *tasks = worker->tasks;
    worker->weight_wanted = 0; /* Or a narrow round would go on into the next waves. */
    struct store *full = batch_round(worker);
    if (full)
        return full;
    for (unsigned stage = 0; stage < BATCH_STAGES; stage++) {
        add_tasks(&waves.next[stage], worker->ready[stage], worker->ready_counts[stage]);
        worker->ready_counts[stage] = 0;
    }
    for (; tasks->spare_count > 0; tasks->spare_count--) {
        const task_id *spare = (const task_id *)tasks->spare.data + tasks->spare_count - 1;
        add_tasks(&waves.next[next_stage(worker->all[*spare].stages)], spare, 1);
    }
    if (!hand_out_batch(worker)) {
        start_wave(tasks);
        hand_out_batch(worker);
    }
    return NULL;
}

static bool prepare(struct descent *descent)
{
    descent->tasks.round = do_round;
    return true;
}

static hl_status take_step(hl_pattern *handle, const char *generations)
{
    struct pattern *pattern = handle_pattern(handle);
    struct recursion in_waves = descent_on_squares;
    in_waves.prepare = prepare;
    mpz_t count;
    mpz_init(count);
    hl_status status = number_parse_count(count, generations, &pattern->forest->failure);
    if (status == HL_OK)
        status = tree_compile(pattern->cells.tree, &pattern->rule);
    if (status == HL_OK && pattern->cells.tree->automaton->packing)
        status = FAIL(&pattern->forest->failure, HL_ERR_UNSUPPORTED, "the rule has other leaves");
    if (status == HL_OK && mpz_sgn(count) > 0)
        status = descent_run(&in_waves, &pattern->cells, descent_level_for(&pattern->cells, count),
                             count, false, &(hl_work){0});
    mpz_clear(count);
    return status;
}

int main(int count, char **arguments)
{
    hl_engine *engine;
    hl_pattern *pattern;
    if (count != 4 || hl_engine_new(strtoul(arguments[3], NULL, 10) << 20, 1, &engine) != HL_OK)
        return EXIT_FAILURE;
    if (hl_pattern_open(engine, arguments[1], &pattern) != HL_OK ||
        take_step(pattern, arguments[2]) != HL_OK) {
        fprintf(stderr, "chain: %s\n", hl_engine_message(engine));
        return EXIT_FAILURE;
    }
    printf("%" PRIu64 " %" PRIu64 "\n", waves.work, waves.chain);
    return EXIT_SUCCESS;
}
