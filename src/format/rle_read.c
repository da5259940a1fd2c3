/* Reading RLE, with Golly's #CXRLE line. */
#include "format/formats.h"

static const char RUN_SYMBOLS[] = "0123456789bo";

struct rle {
    struct reader *reader;
    int64_t size[2]; /* As the header states it, which matters only on a bounded grid. */
    bool has_header, header_has_rule, has_hash_line;
    bool awaits_rule; /* The header's line broke after "rule =". */
};

static void skip_separator(struct text *text)
{
    text_skip_spaces(text);
    (void)text_take(text, ",");
    text_skip_spaces(text);
}

/* Take whichever of "x = 3" and "y = 3" come next. False if one has no number. */
static bool take_size(struct text *header, int64_t size[2])
{
    for (enum axis axis = AXIS_X; axis <= AXIS_Y; axis++) {
        if (text_take_key(header, axis == AXIS_X ? "x" : "y") &&
            !text_take_integer(header, &size[axis]))
            return false;
        skip_separator(header);
    }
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

static bool ends_a_row(struct text word)
{
    return text_contains(word, '$') || text_contains(word, '!');
}

/* Cut off any cells that a paste has joined to the header's line, from the word that shows them. */
static struct text cut_off_cells(struct text *header)
{
    bool is_value = false; /* The word follows '=', where even "bob" is a rule's name. */
    for (struct text rest = *header; !text_is_empty(rest); text_skip_spaces(&rest)) {
        struct text word = text_take_until(&rest, "");
        bool is_runs = !is_value && text_is_made_of(word, RUN_SYMBOLS) && !is_digit(word.end[-1]);
        is_value = word.end[-1] == '=';
        if (word.at != header->at && (is_runs || ends_a_row(word))) {
            struct text cells = {word.at, header->end};
            header->end = word.at;
            return cells;
        }
    }
    return (struct text){header->end, header->end};
}

/* Read what follows "rule =". Golly would take "B3,S23" for B3, which no one means by it. */
static hl_status read_rule(struct rle *rle, struct text text)
{
    struct reader *reader = rle->reader;
    struct text rule = rule_before_comma(text), rest = {rule.end, text.end};
    skip_separator(&rest);
    bool has_grid = text_contains(rule, ':');
    if (!has_grid && !text_is_empty(rest) && text_is_made_of(rest, "012345678,/BbSs"))
        return FAIL(reader->failure, HL_ERR_INPUT,
                    "a comma cuts the rule short: write it without commas, as in B36/S23");
    rle->awaits_rule = text_is_empty(text);
    rle->header_has_rule = !text_is_empty(rule);
    TRY(reader_rule(reader, rule));
    return reader_prose(reader, rest);
}

/* Read the header, or as much of it as one line has. */
static hl_status read_header(struct rle *rle, struct text header)
{
    rle->has_header = true;
    if (rle->awaits_rule)
        return read_rule(rle, header);
    if (take_size(&header, rle->size)) {
        if (text_is_empty(header))
            return HL_OK;
        if (text_take_key(&header, "rule"))
            return read_rule(rle, header);
    }
    return FAIL(rle->reader->failure, HL_ERR_INPUT,
                "expected a header such as x = 3, y = 3, rule = B3/S23 on a line of its own");
}

/* Whether `line` starts the header, or goes on with one that a mail or an editor has wrapped. */
static bool is_part_of_header(const struct rle *rle, struct text line)
{
    if (text_is_empty(line) || reader_has_begun_rows(rle->reader))
        return false;
    if (!rle->has_header)
        return rle_is_header(line);
    if (!rle->awaits_rule)
        return text_take_key(&line, "y") || (!rle->header_has_rule && text_take_key(&line, "rule"));
    struct text word = text_take_until(&line, "");
    return !ends_a_row(word) && !text_is_made_of(word, RUN_SYMBOLS);
}

/* Above the header, only a line such as "rule = B36/S23" is more than a comment. */
static hl_status read_title_line(struct reader *reader, struct text line)
{
    return text_take_key(&line, "rule") ? reader_rule(reader, line) : reader_prose(reader, line);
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

/* As LifeViewer's "[[ ZOOM 4 ]]". */
static bool is_viewer_script(struct text line)
{
    return text_starts(line, '[') && text_take(&line, "[[");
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
        return read_title_line(reader, line);
    if (is_viewer_script(line))
        return reader_prose(reader, line);
    if (!is_part_of_header(rle, line))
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
