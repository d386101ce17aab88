/* Lettering for a legend, so that a picture is the same whatever fonts a machine has. */
#include "io/draw/picture_canvas.h"

/* Each word is a path through points, a point being two digits: 0 to 6 across and 0 to 9 up. */
static const char *const letters[] = {"003960 1353",
                                      "00094958564505 456462614000",
                                      "675849291806031120405162",
                                      "000939586663513000",
                                      "69090060 0555",
                                      "690900 0555",
                                      "6758492918060311204051636434",
                                      "0009 6069 0565",
                                      "1959 3930 1050",
                                      "59524130201102",
                                      "0009 6903 2560",
                                      "090060",
                                      "0009336960",
                                      "00096069",
                                      "20110306182949586663514020",
                                      "0009495867554404",
                                      "20110306182949586663514020 4260",
                                      "0009495867554404 3460",
                                      "675849291807165463625140201102",
                                      "0969 3930",
                                      "0903112040516369",
                                      "093069",
                                      "0910365069",
                                      "0069 0960",
                                      "093469 3430",
                                      "09690060"};
static const char *const digits[] = {
    "20110306182949586663514020 2346",  "173930 1050", "071829495867550060",
    "0819495856452545646251401001",     "50590363",    "5919052545646251401001",
    "58492918060211204051626455351504", "096920",      "251618294958564525040211204051626445",
    "11204051636758492918070514345465"};

static const char *glyph_of(char character) {
    if (character >= 'a' && character <= 'z')
        return letters[character - 'a'];
    if (character >= 'A' && character <= 'Z')
        return letters[character - 'A'];
    if (character == '.')
        return "3040413130";
    if (character == '-')
        return "1454";
    if (character == '+')
        return "1454 3236";
    return character >= '0' && character <= '9' ? digits[character - '0'] : "";
}

static pop_spot point_of(const char *path, pop_spot start, float unit) {
    return (pop_spot){start.x + (float)(path[0] - '0') * unit,
                      start.y - (float)(path[1] - '0') * unit};
}

void pop_canvas_text(pop_canvas *canvas, pop_spot start, float height, const char *text,
                     uint32_t rgba) {
    float unit = height / 9;
    for (; *text; text++, start.x += POP_TEXT_ADVANCE * height) {
        for (const char *path = glyph_of(*text); *path; path += path[2] == ' ' ? 3 : 2)
            if (path[2] && path[2] != ' ')
                pop_canvas_stroke(canvas, point_of(path, start, unit),
                                  point_of(path + 2, start, unit), unit / 2, rgba);
    }
}
