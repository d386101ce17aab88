#include "io/xml_text.h"

#include <jansson.h>
#include <stdbool.h>
#include <string.h>

static bool is_utf8(const char *text) {
    json_t *checked = json_string(text);
    json_decref(checked);
    return checked;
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
