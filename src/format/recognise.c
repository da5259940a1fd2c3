/*
 * Telling formats apart. A header decides at once, whatever title stands above it. Without one, the
 * first lines that are not comments decide, and must all be cells.
 */
#include "format/formats.h"

#include "format/limits.h"

enum {
    /* How far to look for a header: through this much other text, and in all. */
    LOOK_TEXT_BYTES = 64 << 10,
    LOOK_BYTES = 4 * MAX_COMMENT_BYTES,
};

static const struct format RLE = {"rle", rle_read}, MACROCELL = {"mc", macrocell_read},
                           LIFE_105 = {"life105", life105_read},
                           LIFE_106 = {"life106", life106_read},
                           PLAINTEXT = {"cells", plaintext_read},
                           PICTURE = {"picture", picture_read}, MCELL = {"mcell", mcell_read},
                           APGCODE = {"apgcode", apgcode_read};

/* What the lines so far have shown. */
struct clues {
    const struct format *announced; /* By a line that an RLE header would overrule. */
    uint64_t body_line;             /* The first that announces a format or looks like cells. */
    const struct format *apparent;  /* From lines of cells alone. NULL if they are other text. */
    bool has_comments;
    size_t text_bytes; /* In lines that are neither blank nor comments. */
};

static const struct format *format_of_header(struct text line)
{
    if (text_take(&line, "[M2]"))
        return &MACROCELL;
    if (text_take(&line, "#MCell"))
        return &MCELL;
    return rle_is_header(line) ? &RLE : NULL;
}

static const struct format *format_announced_by(struct text line, const struct clues *clues)
{
    struct text word = line;
    if (text_take(&word, "#Life")) {
        text_skip_spaces(&word);
        if (text_starts(word, '1'))
            return text_take(&word, "1.06") ? &LIFE_106 : &LIFE_105;
    }
    if (text_take_tag(&line, "#P") && clues->apparent == NULL)
        return &LIFE_105;
    return text_starts(line, '!') && clues->apparent != &RLE ? &PLAINTEXT : NULL;
}

static bool is_rle_data(struct text line)
{
    const char *end = memchr(line.at, '!', text_length(line));
    if (end != NULL)
        line.end = end;
    /* Most words are made of state letters, so those count only beside a row's end. */
    return text_is_made_of(line, "0123456789boBO$") ||
           (text_contains(line, '$') &&
            text_is_made_of(line, "0123456789bo$.ABCDEFGHIJKLMNOPQRSTUVWXpqrstuvwxy"));
}

static const struct format *format_of_cells(struct text line)
{
    if (text_is_made_of(line, ".,Oo*X") ||
        (text_contains(line, '*') && text_is_made_of(line, ".*$")))
        return &PICTURE;
    if (life_is_coordinates(line))
        return &LIFE_106;
    if (apgcode_is_code(line))
        return &APGCODE;
    return is_rle_data(line) ? &RLE : NULL;
}

static void weigh_text(struct clues *clues, struct text line, uint64_t line_number)
{
    const struct format *format = format_of_cells(line);
    if (format != NULL && clues->body_line == 0)
        clues->body_line = line_number;
    if (clues->text_bytes == 0 || (clues->apparent == &PICTURE && format == &RLE))
        clues->apparent = format; /* RLE may start with a line of "ooo". */
    clues->text_bytes += text_length(line);
}

/* Whether nothing further down could be this pattern's header. */
static bool is_settled(const struct clues *clues, struct text line)
{
    if (clues->announced != NULL)
        return format_of_cells(line) != NULL;
    return clues->apparent == &RLE && text_contains(line, '$') && text_contains(line, '!');
}

/* Gather clues until a header, whose format is then given. */
static hl_status look_ahead(struct reader *reader, struct clues *clues,
                            const struct format **headed)
{
    struct input *input = &reader->input;
    struct text line;
    while (clues->text_bytes < LOOK_TEXT_BYTES && input->text.begin < LOOK_BYTES &&
           reader_line(reader, &line)) {
        line = text_trim(line);
        *headed = format_of_header(line);
        if (*headed != NULL)
            return HL_OK;
        const struct format *announced = format_announced_by(line, clues);
        if (clues->announced == NULL)
            clues->announced = announced;
        if (announced != NULL && clues->body_line == 0)
            clues->body_line = input->line_number;
        if (announced != NULL || text_starts(line, '#')) {
            clues->has_comments = true;
        } else if (text_contains(line, '\0')) {
            return FAIL_BINARY_DATA(reader->failure);
        } else if (!text_is_empty(line)) {
            weigh_text(clues, line, input->line_number);
            if (is_settled(clues, line))
                break;
        }
    }
    return input->status;
}

hl_status recognise_format(struct reader *reader, struct format *format)
{
    struct input *input = &reader->input;
    struct clues clues = {0};
    const struct format *found = NULL;
    input->holding = true;
    hl_status status = look_ahead(reader, &clues, &found);
    uint64_t last_line = input->line_number;
    input_rewind(input);
    input->holding = false;
    TRY(status);

    if (found != NULL) {
        reader->title_lines = last_line - 1;
    } else if (clues.announced == &LIFE_105 && clues.apparent == &RLE) {
        found = &RLE;
    } else if (clues.announced != NULL) {
        found = clues.announced;
        reader->title_lines = clues.body_line - 1;
    } else {
        found = clues.apparent;
    }
    if (found != NULL) {
        *format = *found;
        return HL_OK;
    }
    if (clues.text_bytes > 0)
        return FAIL(reader->failure, HL_ERR_INPUT,
                    "not a pattern file: no line starts with a header such as x = 3, y = 3, "
                    "and its first text is not cells");
    if (last_line != 0)
        return FAIL(reader->failure, HL_ERR_TOO_LARGE,
                    "no pattern starts within the limit of %d MiB", LOOK_BYTES >> 20);
    return FAIL(reader->failure, HL_ERR_INPUT, "%s",
                clues.has_comments ? "the file has comments but no pattern" : "the file is empty");
}
