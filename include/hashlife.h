/*
 * libhashlife: Conway's Life and its relatives, exactly, at any size.
 *
 * An engine owns memory, threads and cached results. A pattern belongs to one engine. An engine and
 * its patterns may be used by one thread at a time; different engines share nothing.
 *
 * Numbers that can outgrow 64 bits travel as text. A count may be spelled "1000000", "1,000,000",
 * "1_000_000", "1e6", "2.5e6", "10^6" or "2^20", and a coordinate is a count with an optional sign.
 * Results are plain decimals. x grows rightwards, y downwards, and boxes are inclusive.
 *
 * Unless its comment says otherwise, a function that fails changes nothing, sets any handle that it
 * returns to NULL, and leaves the cause in hl_engine_message(). Any may fail with HL_ERR_MEMORY.
 * The library never prints or exits.
 */
#ifndef HASHLIFE_H
#define HASHLIFE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HL_API __attribute__((visibility("default")))

/* ---- Statuses ------------------------------------------------------------------------------- */

typedef enum hl_status {
    HL_OK,
    HL_ERR_ARGUMENT,    /**< A count, coordinate, rule or option is malformed or out of range. */
    HL_ERR_INPUT,       /**< A file is malformed, or cells do not suit their rule or grid. */
    HL_ERR_UNSUPPORTED, /**< The rule cannot be run, or the format cannot hold the pattern. */
    HL_ERR_TOO_LARGE,   /**< The job is past a stated limit. */
    HL_ERR_IO,          /**< A file could not be read or written. */
    HL_ERR_MEMORY,      /**< What must be kept does not fit, even after collecting. */
    HL_ERR_CANCELLED,   /**< hl_engine_cancel() was called, or a callback asked to stop. */
} hl_status;

/** A few fixed words for `status`. hl_engine_message() is more specific. */
HL_API const char *hl_status_text(hl_status status);

/** The library's version, such as "1.2.0". */
HL_API const char *hl_version(void);

/* ---- Engines -------------------------------------------------------------------------------- */

typedef struct hl_engine hl_engine;

/**
 * Make an engine, which the caller releases with hl_engine_free().
 *
 * @param memory_bytes  Bounds all that grows with a pattern, and is raised to 8 MiB if less. 0 is
 *                      half of what the machine or the process's control group allows.
 * @param threads       At most 256 are used. 0 is the number of cores that the process may use.
 *                      Never changes a result.
 */
HL_API hl_status hl_engine_new(size_t memory_bytes, unsigned threads, hl_engine **out);

/** Release `engine`, after all of its patterns. NULL is allowed. */
HL_API void hl_engine_free(hl_engine *engine);

/** The cause of the latest failure, as "FILE:LINE: cause" where a file is to blame. */
HL_API const char *hl_engine_message(const hl_engine *engine);

/**
 * Make the advance under way, or else the next one, stop with HL_ERR_CANCELLED. Safe in a signal
 * handler and from any thread.
 */
HL_API void hl_engine_cancel(hl_engine *engine);

typedef struct hl_progress {
    const char *generation; /**< The latest whole state, which a stop would keep. */
    double share_done;      /**< From 0 to 1. It moves inside a single huge step too. */
    size_t memory_bytes;
} hl_progress;

/** Return false to stop with HL_ERR_CANCELLED. Must not use the engine. */
typedef bool hl_progress_fn(const hl_progress *progress, void *context);

/** Have `callback` called about 20 times a second during an advance. NULL turns that off. */
HL_API void hl_engine_on_progress(hl_engine *engine, hl_progress_fn *callback, void *context);

/** Totals over an engine's life. */
typedef struct hl_stats {
    const char *instruction_set;
    unsigned threads;
    size_t memory_limit_bytes;
    size_t memory_peak_bytes;
    uint64_t nodes;             /**< In the stores now. */
    uint64_t results_computed;  /**< Squares advanced, at all levels. */
    uint64_t collections;       /**< Runs of the collector. */
    uint64_t hashlife_steps;    /**< Steps, of any size, taken on the tree. */
    uint64_t plain_generations; /**< Generations taken by the plain stepper. */
    uint64_t repeats_skipped;   /**< Times that a repeating board let a run skip ahead. */
} hl_stats;

HL_API void hl_engine_stats(const hl_engine *engine, hl_stats *out);

/**
 * Turn any spelling of a count into a plain decimal, which the caller releases with free().
 *
 * @retval HL_ERR_ARGUMENT   `text` is not a count.
 * @retval HL_ERR_TOO_LARGE  It has more than 4,000 digits.
 */
HL_API hl_status hl_count_parse(hl_engine *engine, const char *text, char **decimal);

/* ---- Patterns ------------------------------------------------------------------------------- */

/** Cells, with their rule, grid, generation, name, author and comments. */
typedef struct hl_pattern hl_pattern;

/** Make an empty pattern at generation 0. `rule` may have a grid suffix; NULL is B3/S23. */
HL_API hl_status hl_pattern_new(hl_engine *engine, const char *rule, hl_pattern **out);

/** Make an independent copy. The cost does not depend on the number of cells. */
HL_API hl_status hl_pattern_copy(const hl_pattern *pattern, hl_pattern **out);

/** NULL is allowed. */
HL_API void hl_pattern_free(hl_pattern *pattern);

typedef struct hl_box {
    const char *min_x, *min_y, *max_x, *max_y;
} hl_box;

/** The strings belong to the pattern, and last until it is measured again, changed or freed. */
typedef struct hl_measures {
    const char *generation;
    const char *population; /**< Cells in any state but 0. */
    hl_box box;             /**< All NULL when the population is 0. */
    const char *rule;       /**< Canonical, with its grid suffix. */
} hl_measures;

HL_API hl_status hl_pattern_measure(hl_pattern *pattern, hl_measures *out);

/** A hash of the cells' states and places, the same in every engine and every release. */
HL_API hl_status hl_pattern_digest(hl_pattern *pattern, uint64_t *digest);

typedef enum hl_note {
    HL_NOTE_NAME,
    HL_NOTE_AUTHOR,
    HL_NOTE_COMMENTS, /**< Lines, each ending in '\n'. */
} hl_note;

/** The note's bytes as the file had them, or "". They last until it is set or the pattern freed. */
HL_API const char *hl_pattern_note(const hl_pattern *pattern, hl_note note);
HL_API hl_status hl_pattern_set_note(hl_pattern *pattern, hl_note note, const char *text);

HL_API hl_status hl_pattern_set_generation(hl_pattern *pattern, const char *generation);

/**
 * Replace the rule. The grid stays unless `rule` has a suffix (":T0,0" is the plane); a suffix
 * alone (":T40,30") changes only the grid. On a new grid, a pattern keeps a position that its file
 * stated and that lies inside, and is otherwise centred.
 *
 * @retval HL_ERR_ARGUMENT  `rule` is malformed.
 * @retval HL_ERR_INPUT     The pattern has a state that the rule lacks, or is larger than the grid.
 */
HL_API hl_status hl_pattern_set_rule(hl_pattern *pattern, const char *rule);

/* ---- Running -------------------------------------------------------------------------------- */

typedef enum hl_method {
    HL_METHOD_AUTO,     /**< Choose, and change in mid-run as the pattern settles. */
    HL_METHOD_HASHLIFE, /**< Memoised steps on the tree. */
    HL_METHOD_PLAIN,    /**< Every cell of every generation. Finite grids only. */
} hl_method;

/** Choose how the engine's patterns advance from now on. Never changes a result. */
HL_API void hl_engine_set_method(hl_engine *engine, hl_method method);

/**
 * Advance `pattern`, in place, by the count `generations`.
 *
 * After HL_ERR_CANCELLED or HL_ERR_MEMORY the pattern is whole and exact at some generation on the
 * way, which hl_pattern_measure() tells.
 *
 * @retval HL_ERR_UNSUPPORTED  The rule cannot be run, or the method does not suit the grid.
 */
HL_API hl_status hl_pattern_advance(hl_pattern *pattern, const char *generations);

/** Give one of `generations` and `to`, and at most one of `every` and `doubling`. */
typedef struct hl_schedule {
    const char *generations; /**< Advance by this count. */
    const char *to;          /**< Advance to this generation, which must not be in the past. */
    const char *every;       /**< Visit the start, each multiple of this after it, and the end. */
    bool doubling;           /**< Visit the start, 1, 2, 4... generations after it, and the end. */
} hl_schedule;

/** May read and measure `pattern` but not change it. Return false to stop. */
typedef bool hl_visit_fn(hl_pattern *pattern, void *context);

/**
 * Advance `pattern` as hl_pattern_advance() does, calling `visit` at each state that `schedule`
 * names. With neither `every` nor `doubling`, that is the end alone. `visit` may be NULL.
 */
HL_API hl_status hl_pattern_run(hl_pattern *pattern, const hl_schedule *schedule,
                                hl_visit_fn *visit, void *context);

/** The strings last until it returns. It must not use the engine. Return false to stop. */
typedef bool hl_survey_fn(const hl_measures *measures, void *context);

/**
 * As hl_pattern_run(), for a series that needs only each state's measures. With short steps this is
 * many times as fast, because the states in between are never built as patterns.
 */
HL_API hl_status hl_pattern_survey(hl_pattern *pattern, const hl_schedule *schedule,
                                   hl_survey_fn *survey, void *context);

/* ---- Editing -------------------------------------------------------------------------------- */
/* An edit that would put a live cell outside a bounded grid fails with HL_ERR_INPUT. */

/** Read `width` x `height` states, row by row, from the top left cell (x, y) into `states`. */
HL_API hl_status hl_pattern_get_cells(hl_pattern *pattern, const char *x, const char *y,
                                      size_t width, size_t height, uint8_t *states);

/** The reverse of hl_pattern_get_cells(): replace a rectangle, dead cells included. */
HL_API hl_status hl_pattern_set_cells(hl_pattern *pattern, const char *x, const char *y,
                                      size_t width, size_t height, const uint8_t *states);

/** Drop every cell outside `box`. */
HL_API hl_status hl_pattern_crop(hl_pattern *pattern, const hl_box *box);

HL_API hl_status hl_pattern_shift(hl_pattern *pattern, const char *dx, const char *dy);

/** Each leaves the cell (0, 0) in place. Bit 2 swaps x and y; then bit 0 negates x, and bit 1 y. */
typedef enum hl_symmetry {
    HL_IDENTITY,
    HL_FLIP_X,
    HL_FLIP_Y,
    HL_ROTATE_180,
    HL_TRANSPOSE,
    HL_ROTATE_90, /**< Clockwise, as drawn. */
    HL_ROTATE_270,
    HL_ANTI_TRANSPOSE,
} hl_symmetry;

HL_API hl_status hl_pattern_transform(hl_pattern *pattern, hl_symmetry symmetry);

typedef enum hl_operation {
    HL_UNION,        /**< Where both are live, the second's state wins. */
    HL_INTERSECTION, /**< The first's cells where the second is live. */
    HL_DIFFERENCE,   /**< The first's cells where the second is dead. */
    HL_MISMATCH,     /**< State 1 wherever the two differ. */
} hl_operation;

/** Combine the cells of `other`, a pattern of the same engine, into `pattern`. */
HL_API hl_status hl_pattern_combine(hl_pattern *pattern, hl_operation operation,
                                    const hl_pattern *other);

/** Whether two patterns of one engine have the same states in the same places. */
HL_API hl_status hl_pattern_equal(const hl_pattern *a, const hl_pattern *b, bool *equal);

#include "hashlife-files.h"

#include "hashlife-analysis.h"

#include "hashlife-pictures.h"

#ifdef __cplusplus
}
#endif

#endif
