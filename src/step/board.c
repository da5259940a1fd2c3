#include "step/board.h"

#include <string.h>

enum {
    WORD_CELLS = 64,
    BUFFERS = 3,
    TILE_ROWS = 128,    /* Three columns of a tile, and its output, fit the first-level cache. */
    TILE_SIZE = 1024,   /* In vectors: about a microsecond of Life. */
    SHARED_SIZE = 6000, /* Below this, handing out a generation costs more than it saves. */
    CHUNKS_PER_THREAD = 4,
    CIRCUIT_SLOWNESS = 16,
};

/* A cell's place in a plane, counted in bits from row 0 of column 0. */
typedef int64_t bit_place;

struct ghost {
    bit_place source, place;
};

static size_t divide_up(size_t number, size_t divisor)
{
    return (number + divisor - 1) / divisor;
}

void board_init(struct board *board, struct forest *forest, const struct grid *grid,
                unsigned planes)
{
    bool may_be_whole = grid->kind != GRID_CROSS && grid->kind != GRID_SPHERE;
    *board = (struct board){
        .forest = forest,
        .grid = *grid,
        .planes = planes,
        .rows = divide_up((size_t)grid->height, (size_t)BANDS * BAND_ROWS) * BAND_ROWS,
        .columns = divide_up((size_t)grid->width, WORD_CELLS),
        .whole_edges = {may_be_whole && !grid->twist_y && grid->shift_y == 0,
                        may_be_whole && !grid->twist_x && grid->shift_x == 0},
    };
    board->column_step = board->rows + 2;
    board->plane_step = board->column_step * (board->columns + 2);
}

void board_destroy(struct board *board)
{
    memory_release(&board->forest->memory, &board->buffers);
    memory_release(&board->forest->memory, &board->ghosts);
}

double board_size(const struct board *board)
{
    return (double)board->rows * (double)board->columns;
}

static size_t most_ghosts(const struct board *board)
{
    return 4 + (board->whole_edges[AXIS_X] ? 0 : 2 * (size_t)board->grid.height) +
           (board->whole_edges[AXIS_Y] ? 0 : 2 * (size_t)board->grid.width);
}

double board_bytes(const struct board *board)
{
    return (double)board->plane_step * board->planes * BUFFERS * sizeof(struct bands) +
           (double)most_ghosts(board) * sizeof(struct ghost);
}

/* The word of row `v` in column 0, counted in words. The ring's rows are -1 and the height. */
static ptrdiff_t row_word(const struct board *board, long v)
{
    long rows = (long)board->rows;
    long band = v < 0 ? 0 : v == BANDS * rows ? BANDS - 1 : v / rows;
    return (v - band * rows) * BANDS + band;
}

static ptrdiff_t column_words(const struct board *board)
{
    return (ptrdiff_t)board->column_step * BANDS;
}

static uint64_t *plane_words(const struct board *board, unsigned plane)
{
    return (uint64_t *)(board->now + plane * board->plane_step);
}

/* ---- The ring ---- */

static bit_place place_of(const struct board *board, long x, long y)
{
    long u = x - grid_start(&board->grid, AXIS_X);
    long v = y - grid_start(&board->grid, AXIS_Y);
    return ((u >> 6) * column_words(board) + row_word(board, v)) * WORD_CELLS + (u & 63);
}

static bool is_outside(const struct grid *grid, enum axis axis, long coordinate)
{
    long offset = coordinate - grid_start(grid, axis);
    return offset < 0 || offset >= grid_side(grid, axis);
}

static void list_seam(struct board *board, const struct seam *seam)
{
    for (long y = seam->min_y; y <= seam->max_y; y++) {
        for (long x = seam->min_x; x <= seam->max_x; x++) {
            long image[2] = {x, y};
            symmetry_apply(seam->symmetry, 0, image);
            image[AXIS_X] += seam->dx;
            image[AXIS_Y] += seam->dy;
            bool beside = is_outside(&board->grid, AXIS_X, image[AXIS_X]);
            bool corner = beside && is_outside(&board->grid, AXIS_Y, image[AXIS_Y]);
            if (corner ? board->whole_edges[AXIS_X] && board->whole_edges[AXIS_Y]
                       : board->whole_edges[beside ? AXIS_X : AXIS_Y])
                return;
            ((struct ghost *)board->ghosts.data)[board->ghost_count++] =
                (struct ghost){place_of(board, x, y), place_of(board, image[0], image[1])};
        }
    }
}

bool board_allocate(struct board *board)
{
    struct memory *memory = &board->forest->memory;
    size_t buffer = board->plane_step * board->planes;
    if (board->now)
        return true;
    if (!memory_reserve_zeros(memory, &board->buffers, buffer, BUFFERS * sizeof(struct bands)) ||
        !memory_reserve(memory, &board->ghosts, most_ghosts(board) * sizeof(struct ghost))) {
        board_destroy(board);
        return false;
    }
    board->now = (struct bands *)board->buffers.data + board->column_step + 1;
    board->next = board->now + buffer;
    board->snapshot = board->next + buffer;
    struct seam seams[GRID_MAX_SEAMS];
    size_t count = grid_seams(&board->grid, seams);
    for (size_t i = 0; i < count; i++)
        list_seam(board, &seams[i]);
    return true;
}

/* `kept` is all ones, or 0 to make a wall. */
static void copy_left_and_right(const struct board *board, uint64_t *words, uint64_t kept)
{
    long width = board->grid.width;
    unsigned last_bit = (unsigned)(width - 1) % WORD_CELLS;
    unsigned ghost_bit = (unsigned)width % WORD_CELLS;
    uint64_t inside = (UINT64_C(1) << ghost_bit) - 1;
    const uint64_t *last = words + (width - 1) / WORD_CELLS * column_words(board);
    uint64_t *west = words - column_words(board);
    uint64_t *east = words + width / WORD_CELLS * column_words(board);
    for (size_t row = 0; row < board->rows * BANDS; row += BANDS) {
        struct bands first_cells = *(struct bands *)(words + row);
        struct bands last_cells = *(const struct bands *)(last + row);
        for (size_t band = 0; band < BANDS; band++)
            west[row + band] = last_cells.word[band] << (63 - last_bit) & kept;
        for (size_t band = 0; band < BANDS; band++)
            east[row + band] =
                (last_cells.word[band] & inside) | (first_cells.word[band] << ghost_bit & kept);
    }
}

static void copy_top_and_bottom(const struct board *board, uint64_t *words, uint64_t kept)
{
    ptrdiff_t above = row_word(board, -1);
    ptrdiff_t last = row_word(board, board->grid.height - 1);
    ptrdiff_t below = row_word(board, board->grid.height);
    for (ptrdiff_t column = -1; column <= (ptrdiff_t)board->columns; column++) {
        uint64_t *cells = words + column * column_words(board);
        cells[above] = cells[last] & kept;
        cells[below] = cells[0] & kept;
    }
}

static void copy_ghosts(const struct board *board, uint64_t *words)
{
    const struct ghost *ghosts = board->ghosts.data;
    for (size_t i = 0; i < board->ghost_count; i++) {
        uint64_t cell = words[ghosts[i].source >> 6] >> (ghosts[i].source & 63) & 1;
        uint64_t *word = &words[ghosts[i].place >> 6];
        unsigned bit = ghosts[i].place & 63;
        *word = (*word & ~(UINT64_C(1) << bit)) | cell << bit;
    }
}

/* Give each band copies of the rows above and below it. */
static void join_bands(const struct board *board, uint64_t *words)
{
    size_t end = board->rows * BANDS;
    for (ptrdiff_t column = -1; column <= (ptrdiff_t)board->columns; column++) {
        uint64_t *cells = words + column * column_words(board);
        memcpy(cells - BANDS + 1, cells + end - BANDS, (BANDS - 1) * sizeof *cells);
        memcpy(cells + end, cells + 1, (BANDS - 1) * sizeof *cells);
    }
}

static void fill_ring(const struct board *board)
{
    uint64_t kept = board->grid.kind == GRID_WALLED ? 0 : UINT64_MAX;
    for (unsigned plane = 0; plane < board->planes; plane++) {
        uint64_t *words = plane_words(board, plane);
        if (board->whole_edges[AXIS_X])
            copy_left_and_right(board, words, kept);
        if (board->whole_edges[AXIS_Y])
            copy_top_and_bottom(board, words, kept);
        copy_ghosts(board, words);
        join_bands(board, words);
    }
}

/* ---- A generation ---- */

struct generation {
    const struct board *board;
    const struct kernel *kernel;
    const struct transition *transition;
    size_t tile_columns, tiles_down;
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static void step_tiles(void *context, size_t begin, size_t end)
{
    const struct generation *generation = context;
    const struct board *board = generation->board;
    for (size_t number = begin; number < end; number++) {
        size_t column = number / generation->tiles_down * generation->tile_columns;
        size_t row = number % generation->tiles_down * TILE_ROWS;
        size_t place = column * board->column_step + row;
        struct tile tile = {.from = board->now + place,
                            .to = board->next + place,
                            .rows = least(TILE_ROWS, board->rows - row),
                            .columns = least(generation->tile_columns, board->columns - column),
                            .column_step = board->column_step,
                            .plane_step = board->plane_step};
        generation->kernel->advance_tile(generation->transition, &tile);
    }
}

void board_step(struct board *board, const struct kernel *kernel,
                const struct transition *transition)
{
    size_t slowness = transition->kind == TRANSITION_CIRCUIT ? CIRCUIT_SLOWNESS : 1;
    struct generation generation = {
        board, kernel, transition,
        .tile_columns = divide_up(TILE_SIZE / slowness, least(TILE_ROWS, board->rows)),
        .tiles_down = divide_up(board->rows, TILE_ROWS)};
    size_t tiles = divide_up(board->columns, generation.tile_columns) * generation.tiles_down;
    struct pool *pool = board->forest->pool;
    fill_ring(board);
    if (board->rows * board->columns * slowness >= SHARED_SIZE && pool_threads(pool) > 1)
        pool_run(pool, step_tiles, &generation, tiles,
                 divide_up(tiles, (size_t)pool_threads(pool) * CHUNKS_PER_THREAD));
    else
        step_tiles(&generation, 0, tiles);
    struct bands *advanced = board->next;
    board->next = board->now;
    board->now = advanced;
}

/* ---- Repeats ---- */

/* The bits of a word in `column` that lie inside the grid. */
static uint64_t inside_bits(const struct board *board, long column)
{
    long cells = board->grid.width - column * WORD_CELLS;
    if (column < 0 || cells <= 0)
        return 0;
    return cells >= WORD_CELLS ? UINT64_MAX : (UINT64_C(1) << cells) - 1;
}

void board_take_snapshot(struct board *board)
{
    size_t ring = board->column_step + 1;
    memcpy(board->snapshot - ring, board->now - ring,
           board->plane_step * board->planes * sizeof *board->now);
}

static bool differs_at(const struct board *board, size_t column, size_t row)
{
    uint64_t difference = 0;
    for (unsigned plane = 0; plane < board->planes; plane++) {
        size_t place = plane * board->plane_step + column * board->column_step + row;
        for (size_t band = 0; band < BANDS && band * board->rows + row < (size_t)board->grid.height;
             band++)
            difference |= board->now[place].word[band] ^ board->snapshot[place].word[band];
    }
    return (difference & inside_bits(board, (long)column)) != 0;
}

bool board_equals_snapshot(struct board *board)
{
    size_t column = board->last_difference / board->rows;
    size_t row = board->last_difference % board->rows;
    for (size_t left = board->rows * board->columns; left > 0; left--) {
        if (differs_at(board, column, row)) {
            board->last_difference = column * board->rows + row;
            return false;
        }
        if (++row == board->rows) {
            row = 0;
            column = (column + 1) % board->columns;
        }
    }
    return true;
}

/* ---- To and from the tree ---- */

/* Where a leaf meets the board: its rows `first` to `end`, in two columns of words. */
struct overlap {
    long first, end;
    ptrdiff_t west;
    unsigned shift;
    uint64_t inside[2];
    ptrdiff_t words[LEAF_SIDE]; /* Of each row, in column 0. */
};

static void find_overlap(const struct board *board, struct leaf_place place,
                         struct overlap *overlap)
{
    long column = place.left >> 6;
    long rows_left = board->grid.height - place.top;
    overlap->first = place.top < 0 ? -place.top : 0;
    overlap->end = rows_left < LEAF_SIDE ? rows_left : LEAF_SIDE;
    overlap->west = column * column_words(board);
    overlap->shift = place.left & 63;
    overlap->inside[0] = inside_bits(board, column);
    overlap->inside[1] = inside_bits(board, column + 1);
    ptrdiff_t word = row_word(board, place.top + overlap->first);
    ptrdiff_t band_words = (ptrdiff_t)board->rows * BANDS;
    for (long y = overlap->first; y < overlap->end; y++) {
        overlap->words[y] = word;
        word += word + BANDS < band_words ? BANDS : BANDS + 1 - band_words;
    }
}

static void load_leaf(void *context, struct leaf_place place, const struct leaf_plane *leaf)
{
    const struct board *board = context;
    struct overlap overlap;
    find_overlap(board, place, &overlap);
    for (unsigned plane = 0; plane < board->planes; plane++) {
        uint64_t *west = plane_words(board, plane) + overlap.west;
        uint64_t *east = west + column_words(board);
        for (long y = overlap.first; y < overlap.end; y++) {
            uint64_t row = leaf[plane].rows[leaf_row((unsigned)y)];
            west[overlap.words[y]] |= row << overlap.shift;
            east[overlap.words[y]] |= row >> 1 >> (63 - overlap.shift);
        }
    }
}

static void store_leaf(void *context, struct leaf_place place, struct leaf_plane *leaf)
{
    const struct board *board = context;
    struct overlap overlap;
    find_overlap(board, place, &overlap);
    for (unsigned plane = 0; plane < board->planes; plane++) {
        const uint64_t *west = plane_words(board, plane) + overlap.west;
        const uint64_t *east = west + column_words(board);
        for (long y = overlap.first; y < overlap.end; y++)
            leaf[plane].rows[leaf_row((unsigned)y)] =
                (uint32_t)((west[overlap.words[y]] & overlap.inside[0]) >> overlap.shift |
                           (east[overlap.words[y]] & overlap.inside[1])
                               << 1 << (63 - overlap.shift));
    }
}

static void grid_corner(const struct grid *grid, mpz_t x, mpz_t y)
{
    mpz_init_set_si(x, grid_start(grid, AXIS_X));
    mpz_init_set_si(y, grid_start(grid, AXIS_Y));
}

hl_status board_load(struct board *board, const struct cells *cells)
{
    mpz_t x;
    mpz_t y;
    grid_corner(&board->grid, x, y);
    memset(board->now - board->column_step - 1, 0,
           board->plane_step * board->planes * sizeof *board->now);
    hl_status status = cells_visit(cells, x, y, (size_t)board->grid.width,
                                   (size_t)board->grid.height, load_leaf, board);
    mpz_clears(x, y, NULL);
    return status;
}

hl_status board_store(const struct board *board, struct cells *cells)
{
    mpz_t x;
    mpz_t y;
    grid_corner(&board->grid, x, y);
    hl_status status = cells_fill(cells, x, y, (size_t)board->grid.width,
                                  (size_t)board->grid.height, store_leaf, (void *)board);
    mpz_clears(x, y, NULL);
    return status;
}
