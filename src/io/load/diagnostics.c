#include "io/load/diagnostics.h"

#include "base/error.h"
#include "io/load/list_items.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ERRORS = 5, LONGEST_LINE = 600 };

/* What our macros add to the modeller's names. */
static const struct {
    const char *ours, *theirs;
} rewordings[] = {{"pop__stored_", ""},
                  {"pop__wide_", ""},
                  {"pop__me'", "me'"},
                  {"struct pop__reference_to_", "reference to "},
                  {"POP__ITEM_", ""},
                  {"POP__LANE_", ""},
                  {"__part'", "'"},
                  {"pop__pen'", "pop_emit'"},
                  {"__draws'", "' (see DRAWS)"},
                  {"'pop_params'", "'p' (see POP_MODEL)"}};

#define CAST_ADVICE                                                                           \
    "this turns a real number into an integer; if that is meant, cast it after pop_round or " \
    "pop_clamp, as in (int32_t)pop_round(x)"

#define SIM_ADVICE \
    "a kernel has no `sim`; make the call in POP_STEP, and keep its result in a GLOBAL"
#define DRAW_ADVICE \
    "only a kernel with DRAWS has `draw`; pass a helper the draw, or the value that it gave"
#define MATHS_ADVICE "use pop_exp, pop_log, pop_pow and pop_sqrt, which are the same everywhere"

/* The first that an error holds is added to it. */
static const struct {
    const char *sign, *advice;
} hints[] = {
    {"double-promotion", "a kernel works in float, so write 0.3f for 0.3 and pop_exp for exp"},
    {"pop__reference_to_",
     "a REF lane takes POP_NOBODY, or pop_ref of the population that it names"},
    {"'sim' undeclared", SIM_ADVICE},
    {"identifier 'sim'", SIM_ADVICE},
    {"'draw' undeclared", DRAW_ADVICE},
    {"identifier 'draw'", DRAW_ADVICE},
    {"function 'exp'", MATHS_ADVICE},
    {"function 'log'", MATHS_ADVICE},
    {"function 'pow'", MATHS_ADVICE},
    {"function 'sqrt'", MATHS_ADVICE},
    {"[-Wfloat-", CAST_ADVICE},
    {"[-Wliteral-conversion]", CAST_ADVICE},
    {"[-Woverflow]", CAST_ADVICE},
    {"named 'pop__pen'",
     "pop_emit works in a POP_KERNEL, not in a pair kernel; keep what happened in "
     "a lane, such as a REF to the other agent, and emit from a kernel after it"},
    {"type name 'pop__stored_", "a lane's type is u8, u16, u32, i8, i16, i32, i64, f32 or the name "
                                "of a POP_STATES above it"},
    {"expected ',' or ';' before", "the declaration before this one may lack its ';'"},
    {"macro \"POP__ITEM_", "INT and REAL take (id, \"Label\", default, min, max); the other "
                           "items are listed in populace/kernel/declare_model.h"}};

static const char *line_after(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line != '\0');
}

static void copy_line(char to[LONGEST_LINE], const char *line) {
    snprintf(to, LONGEST_LINE, "%.*s", (int)strcspn(line, "\r\n"), line);
}

static void append_reworded(pop_error *error, const char *text) {
    static const char assertion[] = "static_assert failed due to requirement";
    while (*text) {
        size_t i = 0, count = sizeof rewordings / sizeof *rewordings;
        while (i < count && strncmp(text, rewordings[i].ours, strlen(rewordings[i].ours)) != 0)
            i++;
        if (i < count) {
            pop_error_append(error, "%s", rewordings[i].theirs);
            text += strlen(rewordings[i].ours);
        } else if (strncmp(text, assertion, strlen(assertion)) == 0 && strstr(text, "' \"")) {
            text = strstr(text, "' \"") + 2;
        } else {
            pop_error_append(error, "%c", *text++);
        }
    }
}

/* Both compilers quote the source and then point into it, on the two lines after an error. */
static void append_quotation(pop_error *error, const char *next) {
    char source[LONGEST_LINE], pointer[LONGEST_LINE];
    copy_line(source, next);
    copy_line(pointer, line_after(next));
    if (pointer[strspn(pointer, " |~\t")] == '^')
        pop_error_append(error, "\n%s\n%s", source, pointer);
}

static bool is_in_name(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

/* `me` is a macro, so as a variable's name it causes errors that seem to be about anything else. */
static bool has_bare_me(const char *next) {
    char source[LONGEST_LINE];
    copy_line(source, next);
    for (const char *at = source; (at = strstr(at, "me")); at++)
        if (at > source && !is_in_name(at[-1]) && at[-1] != '&' && strchr(",;)= ", at[2]))
            return true;
    return false;
}

static bool has_chance_without_draw(const char *next) {
    char source[LONGEST_LINE];
    copy_line(source, next);
    return strstr(source, "pop_chance(") && !strstr(source, "draw.") && !strstr(source, "pop_next");
}

static void append_error(pop_error *error, const char *line, const char *next) {
    append_reworded(error, line);
    append_quotation(error, next);
    for (size_t i = 0; i < sizeof hints / sizeof *hints; i++)
        if (strstr(line, hints[i].sign)) {
            pop_error_append(error, "\nhint: %s", hints[i].advice);
            return;
        }
    if (has_bare_me(next))
        pop_error_append(error, "\nhint: `me` is a kernel's own row; give a variable another name");
    else if (has_chance_without_draw(next))
        pop_error_append(error, "\nhint: a chance takes a draw first, as in pop_chance(draw.NAME, "
                                "0.5f) for a kernel with DRAWS(NAME)");
}

/* The length of the "file:line:" that starts an error in the modeller's own files, or 0. */
static size_t place_of_error(const char *line, const char *scratch) {
    const char *mark = strstr(line, ": error: ");
    mark = mark ? mark : strstr(line, ": fatal error: ");
    if (!mark || mark == line || mark[-1] < '0' || mark[-1] > '9' || strstr(line, scratch) == line)
        return 0;
    const char *column = memrchr(line, ':', (size_t)(mark - line));
    return column ? (size_t)(column - line) + 1 : 0;
}

/* No flag means just this: gcc's also covers double to float, and clang's covers conditions. */
static bool warns_of_truncation(const char *line) {
    static const char *const harmless[] = {"to 'float'", "to 'double'", "to '_Bool'", "to 'bool'"};
    const char *target = strstr(line, " to '");
    if (!target || strstr(target, "aka 'float'"))
        return false;
    for (size_t i = 0; i < sizeof harmless / sizeof *harmless; i++)
        if (strstr(target, harmless[i]))
            return false;
    return strstr(line, "[-Wfloat-") || strstr(line, "[-Wliteral-conversion]") ||
           (strstr(line, "[-Woverflow]") &&
            (strstr(line, "from 'float'") || strstr(line, "from 'double'")));
}

bool pop_diagnostics_refuse_truncation(char *log, const char *scratch) {
    static const char mild[] = ": warning: ", grave[] = ": error: ";
    bool found = false;
    for (; *log; log += line_after(log) - log) {
        char line[LONGEST_LINE];
        copy_line(line, log);
        const char *mark = strstr(line, mild);
        if (!mark || strstr(line, scratch) == line || !warns_of_truncation(mark))
            continue;
        char *at = log + (mark - line), *rest = at + strlen(mild);
        memmove(mempcpy(at, grave, strlen(grave)), rest, strlen(rest) + 1);
        found = true;
    }
    return found;
}

/* An error in a declaration, which starts in the first column, causes most of those after it. */
static bool append_errors(pop_error *error, const char *log, const char *scratch) {
    char line[LONGEST_LINE], previous[LONGEST_LINE] = "";
    int shown = 0;
    for (; *log && shown < MOST_ERRORS; log = line_after(log)) {
        copy_line(line, log);
        size_t place = place_of_error(line, scratch);
        if (!place || strncmp(line, previous, place) == 0)
            continue;
        pop_error_append(error, "%s", shown++ ? "\n" : "");
        append_error(error, line, line_after(log));
        if (strncmp(line + place, "1:", 2) == 0 || strstr(line, "macro"))
            break;
        copy_line(previous, log);
    }
    return shown;
}

pop_status pop_diagnostics_explain(const pop_recipe *recipe, const char *compiler,
                                   const char *scratch, const char *log, pop_error *error) {
    pop_error unwanted;
    error = error ? error : &unwanted;
    pop_error_set(error, POP_EINPUT, "%s", "");
    if (!append_errors(error, log, scratch)) {
        bool in_source = strstr(log, scratch) && strstr(log, ".h:") && strstr(log, "error: ");
        return pop_error_set(error, in_source ? POP_EINPUT : POP_EIO, "%s: %s failed:\n%s",
                             recipe->name, compiler, log);
    }
    if (strstr(log, "POP__") && pop_list_items_check(recipe->name, recipe->text, error))
        return POP_EINPUT;
    if (strstr(log, "unknown type name 'pop_params'"))
        pop_error_set(error, POP_EINPUT,
                      "%s:%d: error: POP_MODEL(id, \"Title\", \"Description\", parameters...); "
                      "must come before the other declarations",
                      recipe->name, pop_line_of(recipe->text, strstr(recipe->text, "POP_")));
    else if (!strstr(recipe->text, "populace/model.h") && !strstr(recipe->text, "include \""))
        pop_error_set(error, POP_EINPUT,
                      "%s:1: error: a model starts with #include <populace/model.h>", recipe->name);
    return POP_EINPUT;
}
