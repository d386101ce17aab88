#include "cli/terminal.h"

#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static bool locale_is_utf8(void) {
    locale_t locale = newlocale(LC_CTYPE_MASK, "", (locale_t)0);
    if (!locale)
        return false;
    bool utf8 = strcmp(nl_langinfo_l(CODESET, locale), "UTF-8") == 0;
    freelocale(locale);
    return utf8;
}

cli_terminal cli_terminal_of(FILE *file) {
    cli_terminal terminal = {.columns = 80, .rows = 24};
    const char *kind = getenv("TERM"), *no_color = getenv("NO_COLOR");
    if (!isatty(fileno(file)) || (kind && strcmp(kind, "dumb") == 0))
        return terminal;
    struct winsize size;
    if (ioctl(fileno(file), TIOCGWINSZ, &size) == 0 && size.ws_col && size.ws_row) {
        terminal.columns = size.ws_col;
        terminal.rows = size.ws_row;
    }
    terminal.interactive = true;
    terminal.color = !no_color || !*no_color;
    terminal.unicode = locale_is_utf8();
    return terminal;
}
