#include "io/files/xml_text.h"

#include <stdbool.h>
#include <string.h>

static bool is_utf8(const char *text) {
    static const unsigned least[] = {0, 0x80, 0x800, 0x10000};
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        unsigned code = *at++, more = (code >= 0xC0) + (code >= 0xE0) + (code >= 0xF0);
        if (code < 0x80)
            continue;
        code &= 0x7Fu >> more;
        for (unsigned i = 0; i < more; i++, at++) {
            if ((*at & 0xC0) != 0x80)
                return false;
            code = code << 6 | (*at & 0x3Fu);
        }
        if (!more || code < least[more] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
            return false;
    }
    return true;
}

/* XML has no way to write most control characters, so they become their pictures, U+2400 on. Text
 * that is not UTF-8 is taken for Latin-1. */
void pop_xml_write_text(FILE *file, const char *text) {
    int utf8 = -1;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at >= 0x80 && utf8 < 0)
            utf8 = is_utf8(text);
        if (strchr("<>&\"\t\n\r", *at) || (*at >= 0x80 && !utf8))
            fprintf(file, "&#%d;", *at);
        else if (*at < ' ')
            fprintf(file, "&#%d;", 0x2400 + *at);
        else
            fputc_unlocked(*at, file);
    }
}
