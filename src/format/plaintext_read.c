/* Reading plaintext (.cells), and dblife, which adds counts to it. */
#include "format/formats.h"

static hl_status read_comment(struct reader *reader, struct text line)
{
    if (text_take(&line, "!Name:"))
        return reader_note(reader, HL_NOTE_NAME, line);
    if (text_take(&line, "!Author:"))
        return reader_note(reader, HL_NOTE_AUTHOR, line);
    if (!reader_has_begun_rows(reader) && text_take_word(&line, "!CXRLE"))
        return reader_extension(reader, line);
    if (!text_take_word(&line, "!"))
        line.at++;
    return reader_note(reader, HL_NOTE_COMMENTS, line);
}

static hl_status read_line(struct reader *reader, struct text line)
{
    text_skip_spaces(&line);
    if (text_starts(line, '!'))
        return read_comment(reader, line);
    if (reader_is_in_title(reader) || text_starts(line, '#'))
        return reader_prose(reader, line);
    TRY(reader_begin_rows(reader, DIALECT_DRAWING));
    TRY(decoder_take(&reader->decoder, &line));
    return decoder_end_row(&reader->decoder);
}

hl_status plaintext_read(struct reader *reader)
{
    struct text line;
    while (reader_line(reader, &line))
        TRY(read_line(reader, line));
    return reader_end_rows(reader);
}
