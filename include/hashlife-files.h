/* ---- Files ---------------------------------------------------------------------------------- */

/**
 * Read a pattern from `source`: a file, "-" for standard input, a built-in name or an apgcode. An
 * existing file wins. The format, and gzip, are recognised by content.
 */
HL_API hl_status hl_pattern_open(hl_engine *engine, const char *source, hl_pattern **out);

/** Read a pattern from the bytes of a file. */
HL_API hl_status hl_pattern_parse(hl_engine *engine, const void *bytes, size_t size,
                                  hl_pattern **out);

/** The name of the format that `pattern` was read from, such as "rle", or "" if it was not read. */
HL_API const char *hl_pattern_format(const hl_pattern *pattern);

/** The name of the built-in pattern number `index`, or NULL past the last. */
HL_API const char *hl_builtin_name(size_t index);

typedef struct hl_save_options {
    const char *format; /**< "rle", "mc", "cells" or "life106". NULL goes by the extension. */
    bool fast;          /**< Compress quickly rather than well. */
    bool durable;       /**< Return only once the file is on the disk. */
} hl_save_options;

/**
 * Write `pattern` to `path`, gzipped if that ends in ".gz". "-" is standard output, as RLE unless
 * `options`, which may be NULL, say otherwise. A failure leaves an existing file as it was.
 *
 * On success hl_engine_message() is "", or a remark for the user on what went into a comment or
 * what Golly cannot open.
 *
 * @retval HL_ERR_UNSUPPORTED  The format cannot hold the cells or the rule.
 * @retval HL_ERR_TOO_LARGE    The output would pass 16 GiB. Macrocell is far smaller.
 */
HL_API hl_status hl_pattern_save(hl_pattern *pattern, const char *path,
                                 const hl_save_options *options);

/**
 * Find out, before a long run, whether hl_pattern_save() would refuse `path`, the format or the
 * rule. Writes nothing.
 */
HL_API hl_status hl_pattern_check_save(const hl_pattern *pattern, const char *path,
                                       const hl_save_options *options);

/** Write `pattern` in `format` to a string, which the caller releases with free(). */
HL_API hl_status hl_pattern_to_text(hl_pattern *pattern, const char *format, char **text);
