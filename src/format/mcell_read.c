/* Reading the files of Mirek's Cellebration. */
#include "format/formats.h"

#include <inttypes.h>
#include <stdio.h>

struct mcell {
    struct reader *reader;
    bool has_rule, wraps;
    int64_t board[2]; /* 0 if there is none. */
};

static hl_status read_board(struct mcell *mcell, struct text text)
{
    bool sized = text_take_integer(&text, &mcell->board[AXIS_X]);
    text_skip_spaces(&text);
    if (sized && text_take(&text, "x") && text_take_integer(&text, &mcell->board[AXIS_Y]) &&
        mcell->board[AXIS_X] > 0 && mcell->board[AXIS_Y] > 0)
        return HL_OK;
    return FAIL(mcell->reader->failure, HL_ERR_INPUT, "expected a size such as #BOARD 300x200");
}

static hl_status read_line(struct mcell *mcell, struct text line)
{
    struct reader *reader = mcell->reader;
    text_skip_spaces(&line);
    if (text_is_empty(line) || reader_is_in_title(reader))
        return reader_prose(reader, line);
    if (*line.at != '#')
        return FAIL(reader->failure, HL_ERR_INPUT, "each line of an MCell file must start with #");
    if (text_take(&line, "#L")) {
        TRY(reader_begin_rows(reader, DIALECT_MCELL));
        return decoder_take(&reader->decoder, &line);
    }
    if (!mcell->has_rule && (text_take_word(&line, "#RULE") || text_take_word(&line, "#GOLLY"))) {
        mcell->has_rule = true;
        return reader_rule(reader, line);
    }
    if (text_take_word(&line, "#BOARD"))
        return read_board(mcell, line);
    if (text_take_word(&line, "#WRAP")) {
        mcell->wraps = text_starts(text_trim(line), '1');
        return HL_OK;
    }
    /* The remaining keys, such as #SPEED and #PALETTE, are settings of that program. */
    struct text key = line;
    bool is_note = text_length(text_take_until(&key, "")) <= 2;
    return is_note ? reader_hash_note(reader, line) : HL_OK;
}

static hl_status centre_on_board(const struct mcell *mcell)
{
    struct reader *reader = mcell->reader;
    struct box box;
    box_init(&box);
    hl_status status = cells_bounds(&reader->pattern->cells, &box);
    if (status == HL_OK && !box_is_empty(&box)) {
        for (enum axis axis = AXIS_X; axis <= AXIS_Y; axis++) {
            int64_t board = mcell->board[axis];
            int64_t side = mpz_get_si(box.max[axis]) - mpz_get_si(box.min[axis]) + 1;
            mpz_set_si(reader->first_cell[axis], -(board / 2) + ((board + 1 - side) >> 1));
        }
        status = reader_move_to_first_cell(reader);
    }
    box_destroy(&box);
    return status;
}

hl_status mcell_read(struct reader *reader)
{
    struct mcell mcell = {.reader = reader};
    struct text line;
    while (reader_line(reader, &line))
        TRY(read_line(&mcell, line));
    TRY(reader_end_rows(reader));
    if (mcell.board[AXIS_X] == 0)
        return HL_OK;
    char grid[GRID_TEXT_BYTES];
    (void)snprintf(grid, sizeof grid, "%c%" PRId64 ",%" PRId64, mcell.wraps ? 'T' : 'P',
                   mcell.board[AXIS_X], mcell.board[AXIS_Y]);
    TRY(grid_parse(&reader->pattern->grid, grid, reader->failure));
    return centre_on_board(&mcell);
}
