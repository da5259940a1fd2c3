/* Reading a text picture: rows of cells with no header at all. */
#include "format/formats.h"

struct picture {
    bool has_dots;
    size_t indentation; /* The least of any row that is not blank. */
};

static hl_status read_line(struct reader *reader, struct picture *picture, struct text line)
{
    struct text row = line;
    size_t indentation = 0;
    while (text_take_space(&row))
        indentation++;
    if (text_starts(row, '#'))
        return reader_hash_note(reader, row);
    if (text_is_empty(row) && !reader_has_begun_rows(reader))
        return HL_OK;
    if (!text_is_empty(row) && indentation < picture->indentation)
        picture->indentation = indentation;
    picture->has_dots = picture->has_dots || text_contains(row, '.');

    TRY(reader_begin_rows(reader, DIALECT_PICTURE));
    reader->decoder.x = (int64_t)indentation;
    TRY(decoder_take(&reader->decoder, &row));
    return decoder_end_row(&reader->decoder);
}

hl_status picture_read(struct reader *reader)
{
    struct picture picture = {.indentation = SIZE_MAX};
    struct text line;
    while (reader_line(reader, &line))
        TRY(read_line(reader, &picture, line));
    TRY(reader_end_rows(reader));
    /* Where dots are the dead cells, the margin that all rows share is not part of the picture. */
    if (!picture.has_dots || picture.indentation == 0)
        return HL_OK;
    mpz_set_si(reader->first_cell[AXIS_X], -(long)picture.indentation);
    return reader_move_to_first_cell(reader);
}
