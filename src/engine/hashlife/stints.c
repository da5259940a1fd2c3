/* Tasks from first to last: sharing them between workers, and finding room for what they make. */
#include "engine/hashlife/stints.h"

#include "tree/collector.h"
#include "tree/index.h"

#include <string.h>

enum {
    /* In the weights of tasks, where 1 is about 30 ns. */
    STINT_ALONE = 1 << 12,
    STINT_SHARED = 1 << 15,
    WEIGHT_PER_WORKER = 3, /* Ready at once, on average. */
    LEAST_SHARE = 2,
    NARROW_WEIGHT = 16, /* Above this, a round's cache misses overlap well enough. */

    SHORT_STINT =
        1 << 9,          /* Stores that are small keep growing, and would keep stopping them all. */
    SMALL_JOB = 1 << 22, /* The weight done, times that ready. Less is not worth a thread. */
    SMALL_STORE = 1 << 10,
    MOST_TAKEN = 256,
    MAX_FUTILE_COLLECTIONS = 4,
    PROGRESS_LEVELS = 24,
};

static struct task *task_at(const struct tasks *tasks, size_t id)
{
    return (struct task *)tasks->all.data + id;
}

static const struct memo *goal_of(const struct tasks *tasks)
{
    return tree_memo(tasks->tree, tasks->goal_level, tasks->goal);
}

static bool is_done(const struct tasks *tasks)
{
    return result_is_known(atomic_load_explicit(&goal_of(tasks)->result, memory_order_relaxed));
}

/* ---- One worker's stint ---- */

static size_t ready_weight(const struct worker *worker)
{
    size_t weight = 0;
    for (unsigned stage = 0; stage < worker->tasks->stage_count; stage++)
        weight += worker->ready_counts[stage] * (1 + worker->tasks->stages[stage].weight);
    return weight;
}

/* Bring the worker's free tasks to `wanted`, or as near as there are. */
static void trade_free_tasks(struct worker *worker, size_t wanted)
{
    struct tasks *tasks = worker->tasks;
    task_id *free = tasks->free.data;
    pthread_mutex_lock(&tasks->mutex);
    while (worker->free_count > wanted)
        free[tasks->free_count++] = worker->free[--worker->free_count];
    while (worker->free_count < wanted && tasks->free_count > 0)
        worker->free[worker->free_count++] = free[--tasks->free_count];
    while (worker->free_count < wanted && tasks->made_count < tasks->capacity) {
        task_at(tasks, tasks->made_count)->level = 0;
        worker->free[worker->free_count++] = (task_id)tasks->made_count++;
    }
    tasks->out_of_tasks |= worker->free_count < wanted;
    pthread_mutex_unlock(&tasks->mutex);
}

/* A round may start, or finish, up to STORE_MAX_QUERIES tasks. */
static bool provide_free_tasks(struct worker *worker)
{
    if (worker->free_count < STORE_MAX_QUERIES ||
        worker->free_count > WORKER_FREE_TASKS - STORE_MAX_QUERIES)
        trade_free_tasks(worker, STORE_MAX_QUERIES + STORE_MAX_QUERIES / 2);
    return worker->free_count >= STORE_MAX_QUERIES;
}

static bool has_news(void *context)
{
    struct tasks *tasks = context;
    return tasks->spare_count > 0 || tasks->stint_is_over;
}

static void take_spare_tasks(struct worker *worker)
{
    struct tasks *tasks = worker->tasks;
    if (worker->shared) {
        tasks->idle_workers++;
        bell_await(&tasks->bell, has_news, tasks);
        tasks->idle_workers--;
    }
    task_id taken[MOST_TAKEN];
    pthread_mutex_lock(&tasks->mutex);
    size_t share = size_max(tasks->spare_count / (tasks->idle_workers + 1), LEAST_SHARE);
    size_t count = size_min(size_min(share, MOST_TAKEN), tasks->spare_count);
    tasks->spare_count -= count;
    memcpy(taken, (task_id *)tasks->spare.data + tasks->spare_count, count * sizeof *taken);
    pthread_mutex_unlock(&tasks->mutex);
    worker_put_back(worker, taken, count, NULL);
}

/* Neighbours share most of their parts, and tend to be at one stage. So only one stage is cut. */
static void feed_idle_workers(struct worker *worker, size_t weight)
{
    struct tasks *tasks = worker->tasks;
    if (tasks->idle_workers == 0)
        return;
    size_t left = weight >= (size_t)2 * LEAST_SHARE && tasks->spare_count == 0 ? weight / 2 : 0;
    for (unsigned stage = tasks->stage_count; stage-- > 0 && left > 0;) {
        size_t each = 1 + tasks->stages[stage].weight;
        size_t count = size_min(worker->ready_counts[stage], left / each);
        if (count > 0)
            worker_give_away(worker, stage, count);
        left -= count * each;
    }
    bell_ring(&tasks->bell, divide_up(tasks->spare_count, LEAST_SHARE));
}

static void do_stint(struct worker *worker, uint64_t length)
{
    struct tasks *tasks = worker->tasks;
    struct store *full = NULL;
    uint64_t rounds = 0;
    uint64_t weight_seen = 0;
    worker->all = tasks->all.data;
    worker->results = worker->weight_done = 0;
    worker->weight_wanted = length;
    while (!full && worker->weight_done < length && !tasks->stint_is_over && !is_done(tasks)) {
        size_t weight = ready_weight(worker);
        if (weight == 0) {
            take_spare_tasks(worker);
            continue;
        }
        if (worker->shared)
            feed_idle_workers(worker, weight);
        if (!provide_free_tasks(worker))
            break;
        full = tasks->round(worker);
        weight_seen += weight;
        rounds++;
    }
    tasks->stint_is_over = true;
    bell_ring(&tasks->bell, SIZE_MAX);
    pthread_mutex_lock(&tasks->mutex);
    tasks->full_store = full ? full : tasks->full_store;
    tasks->work->results += worker->results;
    tasks->weight_done += worker->weight_done;
    tasks->weight_seen += weight_seen;
    tasks->most_rounds = size_max(tasks->most_rounds, rounds);
    pthread_mutex_unlock(&tasks->mutex);
}

static void start_worker(struct worker *worker, struct tasks *tasks)
{
    memset(worker, 0, offsetof(struct worker, ready));
    worker->tasks = tasks;
    worker->all = tasks->all.data;
}

static void work_with_others(struct worker *worker, size_t number)
{
    worker->shared = (struct id_ranges *)worker->tasks->id_ranges.data + number;
    do_stint(worker, STINT_SHARED);
    worker->shared = NULL;
}

/* Only the first worker keeps its tasks from one stint to the next. */
__attribute__((noinline)) static void work_as_guest(struct tasks *tasks, size_t number)
{
    struct worker guest;
    start_worker(&guest, tasks);
    work_with_others(&guest, number);
    for (unsigned stage = 0; stage < tasks->stage_count; stage++) {
        worker_give_away(&guest, stage, guest.ready_counts[stage]);
    }
    trade_free_tasks(&guest, 0);
}

static void share_stint(void *context, size_t number, size_t end)
{
    (void)end;
    struct tasks *tasks = context;
    if (number == 0)
        work_with_others(tasks->first_worker, 0);
    else
        work_as_guest(tasks, number);
}

/* ---- Room ---- */

static void visit_tasks(struct root_source *roots, root_visit_fn *visit)
{
    struct tasks *tasks = (struct tasks *)roots;
    const struct tree *tree = tasks->tree;
    memory_release(&tree->forest->memory, &tasks->id_ranges);
    tasks->goal = visit(tree_memos(tree, tasks->goal_level), tasks->goal);
    for (size_t id = 1; id < tasks->made_count; id++) {
        struct task *task = task_at(tasks, id);
        if (task->level == 0)
            continue;
        task->square = visit(tree_squares(tree, task->level), task->square);
        task->memo = visit(tree_memos(tree, task->level), task->memo);
        unsigned slots = tasks->stages[next_stage(task->stages)].slots;
        unsigned level = task->level - (slots == SLOTS_ONE_LEVEL_DOWN ? 1U : 2U);
        for (unsigned i = 0; i < TASK_SLOTS && slots != SLOTS_OF_NUMBERS; i++) {
            if (result_is_known(task->slots[i]))
                task->slots[i] = result_make(
                    visit(tree_squares(tree, level), result_id(task->slots[i])), RESULT_UNUSED);
            node_id *memo =
                slots == SLOTS_WITH_MEMOS ? slot_memo(tasks, slot_of((task_id)id, i)) : NULL;
            if (memo)
                *memo = visit(tree_memos(tree, level + 1), *memo);
        }
    }
}

static bool add_tasks(struct tasks *tasks)
{
    struct memory *memory = &tasks->tree->forest->memory;
    size_t capacity = size_max(2 * tasks->capacity, (size_t)2 * STORE_MAX_QUERIES);
    bool has_memos = false;
    for (unsigned stage = 0; stage < tasks->stage_count; stage++)
        has_memos |= tasks->stages[stage].slots == SLOTS_WITH_MEMOS;
    if (capacity >> (STORE_ID_BITS - TASK_SLOT_BITS) > 0 ||
        !memory_reserve(memory, &tasks->all, capacity * sizeof(struct task)) ||
        !memory_reserve(memory, &tasks->slot_memos, has_memos * capacity * sizeof(struct task)) ||
        !memory_reserve(memory, &tasks->spare, capacity * sizeof(task_id)) ||
        !memory_reserve(memory, &tasks->free, capacity * sizeof(task_id)))
        return false;
    tasks->capacity = capacity;
    tasks->out_of_tasks = false;
    return true;
}

/* A store grows by a share of itself, so that the workers are stopped less and less often. */
static bool grow(struct tasks *tasks)
{
    struct store *store = tasks->full_store;
    size_t count = store ? store_count(store) : 0;
    if (store && !nursery_close(store) &&
        !store_reserve(store, tasks->tree->forest, count < SMALL_STORE ? 3 * count : count / 64))
        return false;
    tasks->full_store = NULL;
    return !tasks->out_of_tasks || add_tasks(tasks);
}

/*
 * Collect, keeping less each time that the last collection made room for only a few new squares.
 * When even the roots alone leave no more than that, going on would be little but collecting.
 */
static hl_status make_room(struct tasks *tasks)
{
    struct forest *forest = tasks->tree->forest;
    while (!grow(tasks)) {
        bool futile = forest_size(forest) <= tasks->survivors + tasks->survivors / 8;
        unsigned failures = tasks->futile_collections = futile ? tasks->futile_collections + 1 : 0;
        if (failures > MAX_FUTILE_COLLECTIONS || forest_poll(forest) != HL_OK)
            return forest_explain_shortage(forest);
        forest_collect(forest, failures < KEEP_ROOTS ? (enum keep)failures : KEEP_ROOTS);
        tasks->survivors = forest_size(forest);
        if (!tree_finish_indexes(tasks->tree))
            return forest_explain_shortage(forest);
    }
    return HL_OK;
}

/* ---- The whole step ---- */

/* Ready at once, on average, in the last stint. */
static size_t usual_weight(const struct tasks *tasks)
{
    return tasks->weight_seen / size_max(tasks->most_rounds, 1) + tasks->spare_count;
}

static void set_narrow(struct tasks *tasks, bool is_narrow)
{
    const struct tree *tree = tasks->tree;
    for (unsigned level = tree->leaf_level;
         level <= tree->top_level && tasks->is_narrow && !is_narrow; level++)
        nursery_close(tree_squares(tree, level));
    tasks->is_narrow = is_narrow;
}

/* As many as the ready tasks of the last stint would have kept busy. */
static size_t useful_workers(const struct tasks *tasks)
{
    const struct forest *forest = tasks->tree->forest;
    size_t weight = usual_weight(tasks);
    bool is_worth_it =
        tasks->weight_done >= SHORT_STINT && tasks->weight_in_all * weight >= SMALL_JOB;
    if (!is_worth_it && !forest->always_collect)
        return 1;
    size_t affordable = forest->memory.limit_bytes / (1 << 20);
    return size_min(size_min(weight / WEIGHT_PER_WORKER, affordable), pool_threads(forest->pool));
}

static void run_stint(struct tasks *tasks)
{
    struct forest *forest = tasks->tree->forest;
    size_t useful = useful_workers(tasks);
    size_t workers = crew_size(&forest->crew, useful);
    set_narrow(tasks, workers <= 1 && usual_weight(tasks) <= NARROW_WEIGHT);
    tasks->stint_is_over = false;
    tasks->weight_done = tasks->weight_seen = tasks->most_rounds = 0;
    tasks->notes_reuse = forest->memory.peak_bytes > forest->memory.limit_bytes / 4;
    if (workers > 1 && !tasks->id_ranges.data)
        memory_reserve_zeros(&forest->memory, &tasks->id_ranges, pool_threads(forest->pool),
                             sizeof(struct id_ranges));
    double start = useful > 1 ? clock_seconds() : 0;
    if (workers > 1 && tasks->id_ranges.data)
        pool_run(forest->pool, share_stint, tasks, workers, 1);
    else
        do_stint(tasks->first_worker, forest->always_collect ? 1 : STINT_ALONE);
    tasks->weight_in_all += tasks->weight_done;
    if (useful > 1)
        crew_record(&forest->crew, useful, (double)tasks->weight_done, clock_seconds() - start);
}

static hl_status run_stints(struct tasks *tasks)
{
    struct forest *forest = tasks->tree->forest;
    for (;;) {
        run_stint(tasks);
        if (tasks->after_stint)
            tasks->after_stint(tasks);
        if (is_done(tasks))
            return HL_OK;
        if (forest->always_collect && !tasks->full_store) {
            forest_collect(forest, (enum keep)(forest->collections / 16 % (KEEP_ROOTS + 1)));
            tree_finish_indexes(tasks->tree);
        }
        TRY(make_room(tasks));
        TRY(forest_poll(forest));
    }
}

hl_status tasks_run(struct tasks *tasks, task_start_fn *start)
{
    struct tree *tree = tasks->tree;
    if (is_done(tasks))
        return HL_OK;
    struct worker worker;
    tasks->roots.visit_all = visit_tasks;
    tasks->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    tasks->bell = (struct bell)BELL_INITIALIZER;
    tasks->first_worker = &worker;
    tasks->made_count = 1;
    tasks->out_of_tasks = true;
    tree->step = &tasks->roots;
    hl_status status =
        tree_finish_indexes(tree) ? make_room(tasks) : forest_explain_shortage(tree->forest);
    if (status == HL_OK) {
        start_worker(&worker, tasks);
        provide_free_tasks(&worker);
        start(&worker, tasks->goal_level, tasks->goal);
        status = run_stints(tasks);
    }
    for (size_t id = 1; id < tasks->made_count && status != HL_OK; id++) {
        if (task_at(tasks, id)->level != 0)
            *task_result(tree, task_at(tasks, id)) = 0;
    }
    set_narrow(tasks, false);
    tree->step = NULL;
    tasks->first_worker = NULL;
    struct block *blocks[] = {&tasks->all, &tasks->slot_memos, &tasks->id_ranges, &tasks->spare,
                              &tasks->free};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        memory_release(&tree->forest->memory, blocks[i]);
    return status;
}

double tasks_progress(const struct tasks *tasks, unsigned level)
{
    size_t counts[PROGRESS_LEVELS][2] = {0};
    for (size_t id = 1; id < tasks->made_count; id++) {
        const struct task *task = task_at(tasks, id);
        if (task->level != 0 && level - task->level < PROGRESS_LEVELS)
            counts[level - task->level][tasks->stages[next_stage(task->stages)].is_last]++;
    }
    /* Below a level whose tasks are at different times, nothing more can be told. */
    double progress = 0;
    for (unsigned depth = 0; depth < PROGRESS_LEVELS && !(counts[depth][0] && counts[depth][1]);
         depth++)
        progress += (counts[depth][1] > 0) / (double)(1U << depth);
    return progress;
}
