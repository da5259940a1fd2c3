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
    struct text content = line;
    text_skip_spaces(&content);
    if (text_starts(content, '!'))
        return read_comment(reader, content);
    /* A row drawn with '#' must be refused, not kept as a comment. */
    bool is_comment = text_starts(content, '#') &&
                      !(text_is_made_of(content, "#.") && text_contains(content, '.'));
    if (is_comment || reader_is_in_title(reader))
        return reader_prose(reader, content);
    TRY(reader_begin_rows(reader, DIALECT_DRAWING));
    return reader_drawn_row(reader, line);
}

hl_status plaintext_read(struct reader *reader)
{
    struct text line;
    while (reader_line(reader, &line))
        TRY(read_line(reader, line));
    TRY(reader_end_rows(reader));
    return reader_check_spacing(reader);
}
