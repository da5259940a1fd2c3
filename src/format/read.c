#include "format/read.h"

#include "format/builtins.h"
#include "format/formats.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

static hl_status keep_comments(struct reader *reader)
{
    if (reader->comment_bytes == 0)
        return HL_OK;
    char *comments = strndup(reader->comments.data, reader->comment_bytes);
    reader->pattern->notes[HL_NOTE_COMMENTS] = comments;
    return comments != NULL ? HL_OK : FAIL_NO_MEMORY(reader->failure);
}

static hl_status move_to_tree_of_rule(struct pattern *pattern)
{
    struct cells moved = {0};
    hl_status status = cells_open(&moved, pattern->forest, &pattern->rule);
    if (status == HL_OK)
        status = cells_import(&moved, &pattern->cells, pattern->rule.states);
    if (status == HL_OK) {
        cells_close(&pattern->cells);
        cells_open_copy(&pattern->cells, &moved);
    }
    cells_close(&moved);
    return status;
}

static hl_status read_all(struct reader *reader)
{
    TRY(input_open(&reader->input));
    struct format format;
    TRY(recognise_format(reader, &format));
    reader->origin->format = format.name;
    TRY(format.read(reader));
    TRY(keep_comments(reader));
    if (reader->rule_is_late)
        TRY(move_to_tree_of_rule(reader->pattern));
    return cells_check_inside(&reader->pattern->cells, &reader->pattern->grid);
}

/* Put the place before the cause. A malformed rule or number is here the file's fault. */
static hl_status blame(struct failure *failure, hl_status status, const char *name, uint64_t line)
{
    if (line == 0 || status == HL_ERR_MEMORY)
        failure_describe(failure, "%s: %s", name, failure->message);
    else
        failure_describe(failure, "%s:%" PRIu64 ": %s", name, line, failure->message);
    return status == HL_ERR_ARGUMENT ? HL_ERR_INPUT : status;
}

static hl_status read_input(struct pattern *pattern, struct origin *origin, const char *name,
                            int descriptor, struct text bytes)
{
    struct forest *forest = pattern->forest;
    struct reader reader = {
        .input = {.memory = &forest->memory,
                  .failure = &forest->failure,
                  .descriptor = descriptor,
                  .bytes = bytes},
        .failure = &forest->failure,
        .pattern = pattern,
        .origin = origin,
    };
    forest_make_room(forest);
    mpz_inits(reader.first_cell[AXIS_X], reader.first_cell[AXIS_Y], NULL);
    hl_status status = read_all(&reader);
    mpz_clears(reader.first_cell[AXIS_X], reader.first_cell[AXIS_Y], NULL);
    builder_destroy(&reader.builder);
    memory_release(&forest->memory, &reader.comments);
    input_close(&reader.input);
    if (status == HL_OK)
        return HL_OK;
    /* A shortage may have been met without being reported yet, and must not outlive this call. */
    if (pattern->cells.tree != NULL)
        pattern->cells.tree->exhausted = false;
    return blame(&forest->failure, status, name, reader.input.line_number);
}

hl_status pattern_read_bytes(struct pattern *pattern, struct origin *origin, const char *name,
                             const void *bytes, size_t size)
{
    const char *text = size > 0 ? bytes : "";
    return read_input(pattern, origin, name, -1, (struct text){text, text + size});
}

static hl_status read_descriptor(struct pattern *pattern, struct origin *origin, const char *name,
                                 int descriptor)
{
    TRY(read_input(pattern, origin, name, descriptor, text_of("")));
    struct stat file;
    if (origin->timeline && fstat(descriptor, &file) == 0) {
        origin->device = file.st_dev;
        origin->inode = file.st_ino;
    }
    return HL_OK;
}

/* The text that `source` stands for if it is no file, or NULL. */
static const char *text_named(const char *source)
{
    for (const struct builtin *builtin = builtins; builtin->name != NULL; builtin++)
        if (strcmp(builtin->name, source) == 0)
            return builtin->text;
    return apgcode_is_code(text_of(source)) ? source : NULL;
}

/* Gives the descriptor, or -1 and errno. A folder must not hide a built-in pattern. */
static int open_file(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    struct stat file;
    if (descriptor < 0 || fstat(descriptor, &file) != 0 || !S_ISDIR(file.st_mode))
        return descriptor;
    (void)close(descriptor);
    errno = EISDIR;
    return -1;
}

hl_status pattern_read(struct pattern *pattern, struct origin *origin, const char *source)
{
    if (strcmp(source, "-") == 0)
        return read_descriptor(pattern, origin, "standard input", STDIN_FILENO);
    int descriptor = open_file(source);
    if (descriptor >= 0) {
        hl_status status = read_descriptor(pattern, origin, source, descriptor);
        (void)close(descriptor);
        return status;
    }
    bool is_no_file = errno == ENOENT || errno == EISDIR || errno == ENAMETOOLONG;
    const char *text = is_no_file ? text_named(source) : NULL;
    if (text != NULL)
        return pattern_read_bytes(pattern, origin, source, text, strlen(text));
    struct failure *failure = &pattern->forest->failure;
    if (errno == ENOENT && strpbrk(source, "/.") == NULL)
        return FAIL(failure, HL_ERR_IO, "%s: no such file, built-in pattern or apgcode", source);
    return FAIL(failure, HL_ERR_IO, "%s: %m", source);
}
