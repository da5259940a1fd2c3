/* Reading RLE, with Golly's #CXRLE line. */
#include "format/formats.h"

struct rle {
    struct reader *reader;
    int64_t size[2]; /* As the header states it, which matters only on a bounded grid. */
    bool has_header, header_has_rule, has_hash_line;
};

static void skip_separator(struct text *text)
{
    text_skip_spaces(text);
    (void)text_take(text, ",");
    text_skip_spaces(text);
}

static bool take_size(struct text *header, int64_t size[2])
{
    if (!text_take_key(header, "x") || !text_take_integer(header, &size[AXIS_X]))
        return false;
    skip_separator(header);
    size[AXIS_Y] = 0;
    if (text_take_key(header, "y") && !text_take_integer(header, &size[AXIS_Y]))
        return false;
    skip_separator(header);
    return true;
}

bool rle_is_header(struct text line)
{
    /* A title such as "x = 5 marks the spot" is none. */
    int64_t size[2];
    struct text rest = line;
    return text_take_key(&line, "x") &&
           (!take_size(&rest, size) || text_is_empty(rest) || text_contains(line, '='));
}

void rle_default_position(const struct grid *grid, const int64_t size[2], int64_t position[2])
{
    const int64_t sides[2] = {grid->width, grid->height};
    bool centred = grid->kind != GRID_INFINITE;
    for (enum axis axis = AXIS_X; axis <= AXIS_Y; axis++)
        centred = centred && size[axis] > 0 && (sides[axis] == 0 || size[axis] <= sides[axis]);
    for (enum axis axis = AXIS_X; axis <= AXIS_Y; axis++)
        position[axis] = -((centred ? size[axis] : sides[axis]) / 2);
}

/* A comma ends the rule, except in a grid's size and in a Larger than Life rule, such as R5,C0. */
static struct text rule_before_comma(struct text text)
{
    bool has_commas = is_larger_than_life(text);
    bool in_grid = false;
    for (struct text rest = text; !text_is_empty(rest);) {
        const char *at = rest.at++;
        in_grid = in_grid || *at == ':';
        if (*at != ',')
            continue;
        text_skip_spaces(&rest);
        if (text_is_empty(rest) || !(in_grid ? is_digit(*rest.at) : has_commas))
            return (struct text){text.at, at};
    }
    return text;
}

/* Cut off any cells that a paste has joined to the header's line, from the word that shows them. */
static struct text cut_off_cells(struct text *header)
{
    for (struct text rest = *header; !text_is_empty(rest); text_skip_spaces(&rest)) {
        struct text word = text_take_until(&rest, "");
        if (word.at != header->at && (text_contains(word, '$') || text_contains(word, '!'))) {
            struct text cells = {word.at, header->end};
            header->end = word.at;
            return cells;
        }
    }
    return (struct text){header->end, header->end};
}

static hl_status read_header(struct rle *rle, struct text header)
{
    struct reader *reader = rle->reader;
    rle->has_header = true;
    if (!take_size(&header, rle->size) ||
        !(text_is_empty(header) || text_take_key(&header, "rule")))
        return FAIL(reader->failure, HL_ERR_INPUT,
                    "expected a header such as x = 3, y = 3, rule = B3/S23 on a line of its own");
    struct text rule = rule_before_comma(header), rest = {rule.end, header.end};
    rle->header_has_rule = !text_is_empty(rule);
    TRY(reader_rule(reader, rule));
    skip_separator(&rest);
    return reader_prose(reader, rest);
}

static hl_status read_hash_line(struct rle *rle, struct text line)
{
    /* As in Golly, the extension counts only above every other comment. */
    if (!rle->has_hash_line && !rle->has_header && !reader_has_begun_rows(rle->reader) &&
        text_take_word(&line, "#CXRLE"))
        return reader_extension(rle->reader, line);
    rle->has_hash_line = true;
    /* With a capital letter it is a position, which Golly ignores. */
    if (!rle->header_has_rule && line.at[1] == 'r' && text_take_tag(&line, "#r"))
        return reader_rule(rle->reader, line);
    return reader_hash_note(rle->reader, line);
}

static hl_status begin_rows(const struct rle *rle)
{
    struct reader *reader = rle->reader;
    if (!reader->pattern->positioned) {
        int64_t position[2];
        rle_default_position(&reader->pattern->grid, rle->size, position);
        mpz_set_si(reader->first_cell[AXIS_X], position[AXIS_X]);
        mpz_set_si(reader->first_cell[AXIS_Y], position[AXIS_Y]);
    }
    return reader_begin_rows(reader, DIALECT_RLE);
}

static hl_status read_cells(const struct rle *rle, struct text line)
{
    struct reader *reader = rle->reader;
    if (text_is_empty(line))
        return HL_OK;
    if (!reader_has_begun_rows(reader))
        TRY(begin_rows(rle));
    TRY(decoder_take(&reader->decoder, &line));
    return reader_prose(reader, line);
}

static hl_status read_line(struct rle *rle, struct text line)
{
    struct reader *reader = rle->reader;
    text_skip_spaces(&line);
    if (reader->decoder.finished)
        return reader_prose(reader, line);
    if (text_starts(line, '#'))
        return read_hash_line(rle, line);
    if (reader_is_in_title(reader))
        return reader_prose(reader, line);
    if (rle->has_header || reader_has_begun_rows(reader) || !rle_is_header(line))
        return read_cells(rle, line);
    struct text cells = cut_off_cells(&line);
    TRY(read_header(rle, line));
    return read_cells(rle, cells);
}

hl_status rle_read(struct reader *reader)
{
    struct rle rle = {.reader = reader};
    struct text line;
    while (reader_line(reader, &line))
        TRY(read_line(&rle, line));
    return reader_end_rows(reader);
}
