#include "step/sheet.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum {
    MAX_SIDE_BITS = 48,
    BUDGET_SHARE = 3, /* The rest is for the trees that the cells come from and go to. */
    LEAST_SWEEP = 64,
    CELLS_PER_SPARSE_PATCH = 4,
    SHARED_PATCHES = 512,
    CHUNK_PATCHES = 128,
    CIRCUIT_SLOWNESS = 8,
};

struct patch {
    long place[2];
    uint32_t around[PATCH_AROUND]; /* Its own number is in the middle, unless it is free. */
    uint32_t next_free;
    uint64_t wakes_at; /* The latest `age` whose list has it. */
    struct headcount headcount[2];
    bool counted[2];
    uint16_t reach; /* Of its latest change. */
};

static struct patch *patch_at(const struct sheet *sheet, size_t number)
{
    return (struct patch *)sheet->patches.data + number;
}

static size_t state_size(const struct sheet *sheet)
{
    return (size_t)sheet->planes * BAND_ROWS;
}

static struct bands *cells_at(const struct sheet *sheet, size_t number, uint64_t age)
{
    return (struct bands *)sheet->cells.data + (2 * number + age % 2) * state_size(sheet);
}

static uint32_t *awake_at(const struct sheet *sheet, uint64_t age)
{
    return sheet->awake[age % 2].data;
}

static bool is_in_use(const struct sheet *sheet, size_t number)
{
    return patch_at(sheet, number)->around[PATCH_ITSELF] != 0;
}

void sheet_init(struct sheet *sheet, struct forest *forest, const struct kernel *kernel,
                unsigned planes)
{
    *sheet = (struct sheet){.forest = forest,
                            .kernel = kernel,
                            .planes = planes,
                            .numbers = {.memory = &forest->memory}};
    size_t patch_bytes = sizeof(struct patch) + 2 * state_size(sheet) * sizeof(struct bands);
    size_t max_patches = forest->memory.limit_bytes / BUDGET_SHARE / patch_bytes;
    sheet->max_patches = max_patches < UINT32_MAX ? max_patches : UINT32_MAX;
    mpz_inits(sheet->origin[AXIS_X], sheet->origin[AXIS_Y], NULL);
}

void sheet_clear(struct sheet *sheet)
{
    struct block *blocks[] = {&sheet->patches, &sheet->cells, &sheet->awake[0], &sheet->awake[1]};
    for (size_t i = 0; i < sizeof blocks / sizeof blocks[0]; i++)
        memory_release(&sheet->forest->memory, blocks[i]);
    map_clear(&sheet->numbers);
    sheet->count = sheet->in_use = sheet->awake_count = sheet->age = sheet->first_free = 0;
    sheet->stuck = false;
}

void sheet_destroy(struct sheet *sheet)
{
    sheet_clear(sheet);
    mpz_clears(sheet->origin[AXIS_X], sheet->origin[AXIS_Y], NULL);
}

double sheet_size_for(const struct sheet *sheet, const struct box *bounds, const mpz_t population)
{
    mpz_t side;
    mpz_init(side);
    double covering = 1;
    bool loadable = mpz_sizeinbase(population, 2) <= MAX_SIDE_BITS;
    for (enum axis axis = AXIS_X; axis <= AXIS_Y && loadable; axis++) {
        box_side(bounds, axis, side);
        loadable = mpz_sizeinbase(side, 2) <= MAX_SIDE_BITS;
        covering *= loadable ? mpz_get_d(side) / PATCH_SIDE + 1 : 1;
    }
    mpz_clear(side);
    double size =
        loadable ? fmin(covering, mpz_get_d(population) / CELLS_PER_SPARSE_PATCH + 1) : INFINITY;
    return size < (double)sheet->max_patches ? size : INFINITY;
}

/* ---- Patches ---- */

static struct map_key key_of(long x, long y)
{
    return (struct map_key){(uint64_t)x + (UINT64_C(1) << 63), (uint64_t)y};
}

static uint32_t number_at(const struct sheet *sheet, long x, long y)
{
    const uint64_t *number = map_find(&sheet->numbers, key_of(x, y));
    return number ? (uint32_t)*number : 0;
}

/* An empty patch that is not linked yet. Sets `stuck` if there is no room. */
static uint32_t allocate_patch(struct sheet *sheet)
{
    struct memory *memory = &sheet->forest->memory;
    size_t cell_bytes = 2 * state_size(sheet) * sizeof(struct bands);
    size_t count = sheet->count + (sheet->first_free == 0);
    sheet->stuck = count > sheet->max_patches || !map_reserve(&sheet->numbers, 1) ||
                   !memory_reserve(memory, &sheet->patches, count * sizeof(struct patch)) ||
                   !memory_reserve(memory, &sheet->cells, count * cell_bytes) ||
                   !memory_reserve(memory, &sheet->awake[0], (count + 1) * sizeof(uint32_t)) ||
                   !memory_reserve(memory, &sheet->awake[1], (count + 1) * sizeof(uint32_t));
    if (sheet->stuck)
        return 0;
    uint32_t number = sheet->first_free ? sheet->first_free : (uint32_t)sheet->count++;
    if (sheet->first_free)
        sheet->first_free = patch_at(sheet, number)->next_free;
    *patch_at(sheet, number) = (struct patch){.wakes_at = UINT64_MAX};
    memset(cells_at(sheet, number, 0), 0, cell_bytes);
    return number;
}

/* Gives 0 if the sheet is stuck. */
static uint32_t add_patch(struct sheet *sheet, long x, long y)
{
    uint32_t number = sheet->stuck ? 0 : allocate_patch(sheet);
    if (number == 0)
        return 0;
    struct patch *patch = patch_at(sheet, number);
    patch->place[AXIS_X] = x;
    patch->place[AXIS_Y] = y;
    *map_claim(&sheet->numbers, key_of(x, y)) = number;
    for (long side = 0; side < PATCH_AROUND; side++) {
        uint32_t other = patch->around[side] = number_at(sheet, x + side % 3 - 1, y + side / 3 - 1);
        if (other)
            patch_at(sheet, other)->around[PATCH_AROUND - 1 - side] = number;
    }
    sheet->in_use++;
    return number;
}

static void free_patch(struct sheet *sheet, uint32_t number)
{
    struct patch *patch = patch_at(sheet, number);
    for (size_t side = 0; side < PATCH_AROUND; side++)
        patch_at(sheet, patch->around[side])->around[PATCH_AROUND - 1 - side] = 0;
    *map_find(&sheet->numbers, key_of(patch->place[AXIS_X], patch->place[AXIS_Y])) = 0;
    patch->next_free = sheet->first_free;
    sheet->first_free = number;
    sheet->in_use--;
}

static const struct headcount *headcount_of(const struct sheet *sheet, size_t number, uint64_t age)
{
    struct patch *patch = patch_at(sheet, number);
    if (!patch->counted[age % 2])
        patch->headcount[age % 2] =
            sheet->kernel->count_patch(cells_at(sheet, number, age), sheet->planes);
    patch->counted[age % 2] = true;
    return &patch->headcount[age % 2];
}

/* Free the patches that ships have left behind. */
static void sweep(struct sheet *sheet)
{
    for (uint32_t number = 1; number < sheet->count; number++) {
        if (is_in_use(sheet, number) && patch_at(sheet, number)->wakes_at != sheet->age &&
            headcount_of(sheet, number, 0)->population +
                    headcount_of(sheet, number, 1)->population ==
                0)
            free_patch(sheet, number);
    }
    sheet->sweep_at = sheet->in_use + sheet->in_use / 4 + LEAST_SWEEP;
}

/* List, for the next generation, the patches that `reach` names round a patch. */
static void wake_around(struct sheet *sheet, uint32_t number, unsigned reach)
{
    for (; reach; reach &= reach - 1) {
        long side = __builtin_ctz(reach);
        const struct patch *patch = patch_at(sheet, number);
        uint32_t other = patch->around[side];
        if (other == 0)
            other = add_patch(sheet, patch->place[AXIS_X] + side % 3 - 1,
                              patch->place[AXIS_Y] + side / 3 - 1);
        if (other == 0)
            return;
        awake_at(sheet, sheet->age)[sheet->awake_count] = other;
        sheet->awake_count += patch_at(sheet, other)->wakes_at != sheet->age;
        patch_at(sheet, other)->wakes_at = sheet->age;
    }
}

/* ---- A generation ---- */

struct generation {
    const struct sheet *sheet;
    const struct transition *transition;
};

static void step_patches(void *context, size_t begin, size_t end)
{
    const struct generation *generation = context;
    const struct sheet *sheet = generation->sheet;
    const struct bands *now = cells_at(sheet, 0, sheet->age);
    size_t stride = 2 * state_size(sheet);
    for (size_t i = begin; i < end; i++) {
        uint32_t number = awake_at(sheet, sheet->age)[i];
        struct patch *patch = patch_at(sheet, number);
        const struct bands *around[PATCH_AROUND];
#pragma GCC unroll 9
        for (size_t side = 0; side < PATCH_AROUND; side++)
            around[side] = now + patch->around[side] * stride;
        patch->reach = (uint16_t)sheet->kernel->advance_patch(
            generation->transition, around, cells_at(sheet, number, sheet->age + 1));
        patch->counted[(sheet->age + 1) % 2] &= patch->reach == 0;
    }
}

void sheet_step(struct sheet *sheet, const struct transition *transition)
{
    struct generation generation = {sheet, transition};
    struct pool *pool = sheet->forest->pool;
    size_t slowness = transition->kind == TRANSITION_CIRCUIT ? CIRCUIT_SLOWNESS : 1;
    size_t stepped = sheet->awake_count;
    if (stepped * slowness >= SHARED_PATCHES && pool_threads(pool) > 1)
        pool_run(pool, step_patches, &generation, stepped, CHUNK_PATCHES / slowness);
    else
        step_patches(&generation, 0, stepped);

    sheet->age++;
    sheet->awake_count = 0;
    /* At first there is no earlier state to fall back on, so nothing may sleep yet. */
    unsigned least_reach = sheet->age == 1 ? 1U << PATCH_ITSELF : 0;
    for (size_t i = 0; i < stepped; i++) {
        uint32_t number = awake_at(sheet, sheet->age - 1)[i];
        wake_around(sheet, number, patch_at(sheet, number)->reach | least_reach);
    }
    if (sheet->in_use >= sheet->sweep_at && !sheet->stuck)
        sweep(sheet);
}

/* ---- Measures ---- */

void sheet_measure(struct sheet *sheet, mpz_t population, struct box *bounds)
{
    long min[2] = {LONG_MAX, LONG_MAX};
    long max[2] = {LONG_MIN, LONG_MIN};
    unsigned long total = 0;
    for (size_t number = 1; number < sheet->count; number++) {
        const struct headcount *headcount = headcount_of(sheet, number, sheet->age);
        if (headcount->population == 0)
            continue;
        total += headcount->population;
#pragma GCC unroll 2
        for (enum axis axis = AXIS_X; axis <= AXIS_Y; axis++) {
            long corner = patch_at(sheet, number)->place[axis] * PATCH_SIDE;
            min[axis] = corner + headcount->min[axis] < min[axis] ? corner + headcount->min[axis]
                                                                  : min[axis];
            max[axis] = corner + headcount->max[axis] > max[axis] ? corner + headcount->max[axis]
                                                                  : max[axis];
        }
    }
    mpz_set_ui(population, total);
    box_assign(bounds, min[AXIS_X], min[AXIS_Y], max[AXIS_X], max[AXIS_Y]);
    for (enum axis axis = AXIS_X; axis <= AXIS_Y; axis++) {
        mpz_add(bounds->min[axis], bounds->min[axis], sheet->origin[axis]);
        mpz_add(bounds->max[axis], bounds->max[axis], sheet->origin[axis]);
    }
}

/* ---- To and from the tree. The origin is a leaf's corner, so a patch is four leaves. ---- */

/* The word of a patch's row `y`. */
static uint64_t *row_of(struct bands *cells, unsigned plane, long y)
{
    return &cells[(size_t)plane * BAND_ROWS + (size_t)y % BAND_ROWS].word[y / BAND_ROWS];
}

static void load_leaf(void *context, struct leaf_place place, const struct leaf_plane *leaf)
{
    struct sheet *sheet = context;
    uint32_t number = number_at(sheet, place.left / PATCH_SIDE, place.top / PATCH_SIDE);
    if (number == 0)
        number = add_patch(sheet, place.left / PATCH_SIDE, place.top / PATCH_SIDE);
    for (unsigned plane = 0; plane < sheet->planes && number != 0; plane++) {
        for (unsigned y = 0; y < LEAF_SIDE; y++)
            *row_of(cells_at(sheet, number, 0), plane, place.top % PATCH_SIDE + y) |=
                (uint64_t)leaf[plane].rows[leaf_row(y)] << place.left % PATCH_SIDE;
    }
}

/* The patches next to those sides of one that its cells touch, and the patch itself. */
static unsigned reach_of(const struct headcount *headcount)
{
    unsigned across =
        2U | (headcount->min[AXIS_X] == 0) | (headcount->max[AXIS_X] == PATCH_SIDE - 1) * 4U;
    return across << 3 | (headcount->min[AXIS_Y] == 0 ? across : 0) |
           (headcount->max[AXIS_Y] == PATCH_SIDE - 1 ? across << 6 : 0);
}

hl_status sheet_load(struct sheet *sheet, const struct cells *cells)
{
    struct box bounds;
    size_t sides[2];
    sheet_clear(sheet);
    allocate_patch(sheet);
    box_init(&bounds);
    hl_status status = cells_bounds(cells, &bounds);
    for (enum axis axis = AXIS_X; axis <= AXIS_Y; axis++) {
        mpz_set(sheet->origin[axis], bounds.min[axis]);
        cells_round_to_leaf(sheet->origin[axis], axis);
        mpz_sub(bounds.max[axis], bounds.max[axis], sheet->origin[axis]);
        sides[axis] = mpz_get_ui(bounds.max[axis]) + 1;
    }
    box_destroy(&bounds);
    TRY(status);
    TRY(cells_visit(cells, sheet->origin[AXIS_X], sheet->origin[AXIS_Y], sides[AXIS_X],
                    sides[AXIS_Y], load_leaf, sheet));
    for (uint32_t number = 1, loaded = (uint32_t)sheet->count; number < loaded; number++)
        wake_around(sheet, number, reach_of(headcount_of(sheet, number, 0)));
    sheet->sweep_at = sheet->in_use + LEAST_SWEEP;
    return HL_OK;
}

static void store_leaf(void *context, struct leaf_place place, struct leaf_plane *leaf)
{
    const struct sheet *sheet = context;
    uint32_t number = number_at(sheet, place.left >> PATCH_LEVEL, place.top >> PATCH_LEVEL);
    for (unsigned plane = 0; plane < sheet->planes; plane++) {
        for (unsigned y = 0; y < LEAF_SIDE; y++) {
            uint64_t row =
                *row_of(cells_at(sheet, number, sheet->age), plane, (place.top & LEAF_SIDE) + y);
            leaf[plane].rows[leaf_row(y)] = (uint32_t)(row >> (place.left & LEAF_SIDE));
        }
    }
}

hl_status sheet_store(const struct sheet *sheet, struct cells *cells)
{
    struct memory *memory = &sheet->forest->memory;
    struct block list = {0};
    size_t bytes = (sheet->in_use + 1) * sizeof(struct leaf_place);
    if (!memory_reserve(memory, &list, bytes))
        forest_collect(sheet->forest, KEEP_ROOTS);
    if (!memory_reserve(memory, &list, bytes))
        return FAIL_BUDGET(memory, &sheet->forest->failure);
    struct scattered_squares squares = {.level = PATCH_LEVEL, .places = list.data};
    for (size_t number = 1; number < sheet->count; number++) {
        const long *place = patch_at(sheet, number)->place;
        if (headcount_of(sheet, number, sheet->age)->population > 0)
            squares.places[squares.count++] =
                (struct leaf_place){place[AXIS_X] * PATCH_SIDE, place[AXIS_Y] * PATCH_SIDE};
    }
    hl_status status = cells_fill_squares(cells, sheet->origin[AXIS_X], sheet->origin[AXIS_Y],
                                          &squares, store_leaf, (void *)sheet);
    memory_release(memory, &list);
    return status;
}
