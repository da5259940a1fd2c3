#include "cli/checkpoint.h"

#include "cli/allocator.h"
#include "cli/messages.h"
#include "cli/stop.h"
#include "cli/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

static const char MARK_PREFIX[] = "hashlife checkpoint of ";
static const hl_save_options SAVE_OPTIONS = {.format = "mc", .fast = true, .durable = true};

/* However short the interval, the run gets this many times as long as the last save took. */
static const double LEAST_WORK_PER_SAVE = 12;

/* ---- Marks ---------------------------------------------------------------------------------- */

/* The mark of runs that begin from `pattern`. */
static hl_status make_mark(hl_pattern *pattern, char **mark)
{
    uint64_t cells;
    hl_measures measures;
    hl_status status = hl_pattern_digest(pattern, &cells);
    if (status == HL_OK)
        status = hl_pattern_measure(pattern, &measures);
    if (status != HL_OK)
        return status;
    char *setting = format_text("%s %s", measures.rule, measures.generation);
    uint64_t hash = XXH3_64bits_withSeed(setting, strlen(setting), cells);
    *mark = format_text("%s%016" PRIx64, MARK_PREFIX, hash);
    free(setting);
    return HL_OK;
}

/* Move the mark out of the pattern's comments into `*mark`, which stays NULL if there is none. */
static hl_status take_mark(hl_pattern *pattern, char **mark)
{
    const char *cursor = hl_pattern_note(pattern, HL_NOTE_COMMENTS);
    char *others = allocated(calloc(strlen(cursor) + 2, 1));
    char *end = others;
    for (char *line; (line = text_next_line(&cursor));) {
        if (strncmp(line, MARK_PREFIX, strlen(MARK_PREFIX)) == 0) {
            free(*mark);
            *mark = line;
        } else {
            end = stpcpy(stpcpy(end, line), "\n");
            free(line);
        }
    }
    hl_status status = hl_pattern_set_note(pattern, HL_NOTE_COMMENTS, others);
    free(others);
    return status;
}

/* ---- Resuming ------------------------------------------------------------------------------- */

static void note_saved(struct checkpoint *checkpoint, const char *generation)
{
    free(checkpoint->saved_generation);
    checkpoint->saved_generation = allocated(strdup(generation));
}

/* What an existing file holds. */
struct saved_state {
    hl_pattern *pattern;
    hl_measures measures;
    char *mark;
    char *own_mark; /* Of runs that would begin from it. */
};

static hl_status read_saved_state(hl_engine *engine, const char *path, struct saved_state *saved)
{
    hl_status status = hl_pattern_open(engine, path, &saved->pattern);
    if (status == HL_OK)
        status = take_mark(saved->pattern, &saved->mark);
    if (status == HL_OK)
        status = make_mark(saved->pattern, &saved->own_mark);
    if (status == HL_OK)
        status = hl_pattern_measure(saved->pattern, &saved->measures);
    return status;
}

static void free_saved_state(struct saved_state *saved)
{
    hl_pattern_free(saved->pattern);
    free(saved->mark);
    free(saved->own_mark);
}

/* Whether a file has appeared or changed since the last call. */
static bool notice_change(struct checkpoint *checkpoint)
{
    struct stat file;
    struct timespec known = checkpoint->file_time;
    if (stat(checkpoint->path, &file) != 0)
        return false;
    checkpoint->file_time = file.st_ctim;
    return known.tv_sec != file.st_ctim.tv_sec || known.tv_nsec != file.st_ctim.tv_nsec;
}

static bool is_ours(const struct checkpoint *checkpoint, const struct saved_state *saved)
{
    if (saved->mark && strcmp(saved->mark, checkpoint->mark) == 0)
        return true;
    if (saved->mark)
        complain("%s: is a checkpoint of a different pattern or rule; choose another name or "
                 "delete it",
                 checkpoint->path);
    else
        complain("%s: exists and is not a checkpoint; choose another name", checkpoint->path);
    return false;
}

static void swap_patterns(hl_pattern **a, hl_pattern **b)
{
    hl_pattern *first = *a;
    *a = *b;
    *b = first;
}

static int adopt(struct checkpoint *checkpoint, struct saved_state *saved, hl_pattern **pattern,
                 struct itinerary *itinerary)
{
    if (saved->mark && strcmp(saved->own_mark, checkpoint->mark) == 0) {
        /* The run begins from the checkpoint itself, which stays good for the first command too. */
        free(checkpoint->mark);
        checkpoint->mark = allocated(strdup(saved->mark));
    }
    if (!is_ours(checkpoint, saved))
        return EXIT_FAILURE;

    const char *generation = saved->measures.generation;
    itinerary_move_to(itinerary, generation);
    if (itinerary_compare_end(itinerary) > 0) {
        complain("%s: is past the end of this run, at generation %s; starting afresh without it",
                 checkpoint->path, generation);
        mpz_set(itinerary->position, itinerary->origin);
        checkpoint->path = NULL;
        return EXIT_SUCCESS;
    }
    complain("resuming from %s at generation %s", checkpoint->path, generation);
    note_saved(checkpoint, generation);
    swap_patterns(pattern, &saved->pattern);
    return EXIT_SUCCESS;
}

int checkpoint_resume(struct checkpoint *checkpoint, hl_engine *engine, hl_pattern **pattern,
                      struct itinerary *itinerary)
{
    /* A checkpoint that is run as an ordinary file must not pass its mark on to the result. */
    char *inherited_mark = NULL;
    hl_status status = take_mark(*pattern, &inherited_mark);
    free(inherited_mark);
    if (status != HL_OK || !checkpoint->path)
        return checked(engine, status);

    checkpoint->due_time = seconds_now() + checkpoint->interval_seconds;
    status = hl_pattern_check_save(*pattern, checkpoint->path, &SAVE_OPTIONS);
    if (status == HL_OK)
        status = make_mark(*pattern, &checkpoint->mark);
    if (status != HL_OK || !notice_change(checkpoint))
        return checked(engine, status);

    struct saved_state saved = {0};
    status = read_saved_state(engine, checkpoint->path, &saved);
    int exit_status =
        status == HL_OK ? adopt(checkpoint, &saved, pattern, itinerary) : checked(engine, status);
    free_saved_state(&saved);
    return exit_status;
}

/* ---- Saving --------------------------------------------------------------------------------- */

/* Whether `generation` is later than the file's. */
static bool is_news(const struct checkpoint *checkpoint, const char *generation)
{
    /* On plain decimals, this order is that of the numbers. */
    return !checkpoint->saved_generation ||
           strverscmp(checkpoint->saved_generation, generation) < 0;
}

bool checkpoint_is_due(const struct checkpoint *checkpoint, const char *generation)
{
    return checkpoint->path && seconds_now() >= checkpoint->due_time &&
           is_news(checkpoint, generation);
}

static hl_status save_marked(const struct checkpoint *checkpoint, const hl_pattern *pattern)
{
    char *comments =
        format_text("%s%s\n", hl_pattern_note(pattern, HL_NOTE_COMMENTS), checkpoint->mark);
    hl_pattern *marked;
    hl_status status = hl_pattern_copy(pattern, &marked);
    if (status == HL_OK)
        status = hl_pattern_set_note(marked, HL_NOTE_COMMENTS, comments);
    if (status == HL_OK)
        status = hl_pattern_save(marked, checkpoint->path, &SAVE_OPTIONS);
    hl_pattern_free(marked);
    free(comments);
    return status;
}

/* A scheduler may start a job again while its first copy lives, and two jobs may share a name. */
static int catch_up_with_file(struct checkpoint *checkpoint, hl_engine *engine)
{
    if (!notice_change(checkpoint))
        return EXIT_SUCCESS;
    struct saved_state saved = {0};
    hl_status status = read_saved_state(engine, checkpoint->path, &saved);
    bool may_replace = status == HL_OK && is_ours(checkpoint, &saved);
    checked(engine, status);
    if (may_replace)
        note_saved(checkpoint, saved.measures.generation);
    else
        checkpoint->file_time = (struct timespec){0}; /* Look again next time. */
    free_saved_state(&saved);
    return may_replace ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int save_if_later(struct checkpoint *checkpoint, hl_engine *engine, hl_pattern *pattern)
{
    hl_measures measures;
    hl_status status = hl_pattern_measure(pattern, &measures);
    if (status == HL_OK && is_news(checkpoint, measures.generation)) {
        status = save_marked(checkpoint, pattern);
        if (status == HL_OK) {
            note_saved(checkpoint, measures.generation);
            notice_change(checkpoint);
        }
    }
    return checked(engine, status) == EXIT_SUCCESS ? EXIT_SUCCESS : EXIT_FAILURE;
}

int checkpoint_save(struct checkpoint *checkpoint, hl_engine *engine, hl_pattern *pattern)
{
    if (!checkpoint->path)
        return EXIT_SUCCESS;
    double start_time = seconds_now();
    int status = catch_up_with_file(checkpoint, engine);
    if (status == EXIT_SUCCESS)
        status = save_if_later(checkpoint, engine, pattern);

    double now = seconds_now();
    checkpoint->due_time =
        now + fmax(checkpoint->interval_seconds, LEAST_WORK_PER_SAVE * (now - start_time));
    return status;
}

void checkpoint_free(struct checkpoint *checkpoint)
{
    free(checkpoint->mark);
    free(checkpoint->saved_generation);
}
