#include "io/read/python_dict.h"

/* Up to the first `stop` outside quotes and brackets, or else `end`. NULL if one is left open. */
static const char *find_stop(const char *at, const char *end, char stop) {
    char quote = 0;
    size_t depth = 0;
    for (; at < end && (quote || depth || *at != stop); at++)
        if (quote && *at == '\\' && at + 1 < end)
            at++;
        else if (quote ? *at == quote : *at == '\'' || *at == '"')
            quote = (char)(quote ? 0 : *at);
        else if (!quote)
            depth += (size_t)(strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
    return quote || depth ? NULL : at;
}

/* NumPy 2 writes np.float64(0.5). */
static pop_field bare(const char *start, const char *end) {
    pop_field text = pop_field_trim(start, end);
    const char *bracket = memchr(text.text, '(', text.length);
    if (bracket && pop_field_starts_with(text, "np.") && text.text[text.length - 1] == ')')
        text = pop_field_trim(bracket + 1, text.text + text.length - 1);
    bool quoted = text.length >= 2 && strchr("'\"", *text.text);
    return quoted ? (pop_field){text.text + 1, text.length - 2} : text;
}

bool pop_python_dict_read(pop_field text, pop_cells *cells, uint32_t row) {
    for (const char *at = text.text + 1, *end = text.text + text.length - 1; at < end;) {
        const char *colon = find_stop(at, end, ':');
        const char *comma = colon && colon < end ? find_stop(colon + 1, end, ',') : NULL;
        if (!comma)
            return false;
        pop_cells_put(cells, pop_cells_named(cells, bare(at, colon)), row, bare(colon + 1, comma));
        at = comma + 1;
    }
    return true;
}
