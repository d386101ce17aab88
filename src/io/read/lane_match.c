#include "io/read/lane_match.h"

#include "base/error.h"
#include "base/text.h"
#include "io/read/attribute.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

void pop_given_lane_free(pop_given_lane *given) {
    const void *arrays[] = {given->values, given->missing, given->forward, given->backward,
                            (const void *)given->labels};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free((void *)arrays[i]);
    *given = (pop_given_lane){0};
}

static void append_name(const pop_lane_match *match, const char *before, uint32_t agent) {
    pop_error_append(match->error, "%s%.80s", before,
                     match->names ? match->names[agent] : pop_whole_format(agent).text);
}

pop_status pop_lane_match_fail(const pop_lane_match *match, uint32_t nth, const char *format, ...) {
    pop_error reason;
    va_list values;
    va_start(values, format);
    pop_error_vset(&reason, POP_EINPUT, format, values);
    va_end(values);
    pop_error_set(match->error, POP_EINPUT, "%s: column %.120s", match->source,
                  match->attribute->name);
    if (nth != UINT32_MAX)
        append_name(match, match->network ? ", edge " : ", id ",
                    match->network ? match->network->sources[nth] : nth);
    if (nth != UINT32_MAX && match->network)
        append_name(match, " to ", match->network->targets[nth]);
    pop_error_append(match->error, ": %s; or leave the column out with --lane %s=", reason.message,
                     match->def->id);
    return POP_EINPUT;
}

pop_exact pop_lane_match_value(const pop_lane_match *match, uint32_t row) {
    const pop_attribute *attribute = match->attribute;
    if (row == UINT32_MAX || pop_attribute_is_missing(attribute, row))
        return NAN;
    return match->holds_agents ? match->meanings[row]
           : attribute->codes  ? match->meanings[attribute->codes[row]]
           : attribute->wholes ? (pop_exact)attribute->wholes[row]
                               : (pop_exact)attribute->reals[row];
}

static pop_status refuse_value(const pop_lane_match *match, uint32_t nth, pop_exact value) {
    static const char *const ranges[] = {
        [POP_U8] = "whole numbers from 0 to 255",
        [POP_U16] = "whole numbers from 0 to 65535",
        [POP_U32] = "whole numbers from 0 to 4294967295",
        [POP_I8] = "whole numbers from -128 to 127",
        [POP_I16] = "whole numbers from -32768 to 32767",
        [POP_I32] = "whole numbers from -2147483648 to 2147483647",
        [POP_I64] = "whole numbers of up to 18 digits, written in full",
        [POP_F32] = "0, and numbers of a size from 1.2e-38 to 3.4e38"};
    pop_number_text shown = pop_number_format((double)value, false);
    if (match->def->state_count)
        return pop_lane_match_fail(
            match, nth, "%s is no state of %s.%s; name one, or number them from 0 to %u",
            shown.text, match->part->id, match->def->id, match->def->state_count - 1);
    return pop_lane_match_fail(match, nth, "%s does not fit %s.%s, which holds %s; mend the value",
                               shown.text, match->part->id, match->def->id,
                               ranges[match->def->type]);
}

pop_status pop_lane_match_store(pop_lane_match *match, void *values, uint32_t nth,
                                pop_exact value) {
    pop_lane lane = match->given.lane;
    int64_t bits;
    if (lane.type == POP_F32) {
        float real = (float)value;
        if (value != 0 && !isinf(value) && (isinf(real) || fabsf(real) < FLT_MIN) && real != value)
            return refuse_value(match, nth, value);
        match->rounded_count += match->attribute->wholes && real != value && fabsf(real) >= 0x1p24f;
        bits = pop_float_to_bits(real);
    } else {
        /* Past 2^53 a double may have lost digits already. */
        bool exact = match->attribute->wholes || match->holds_agents;
        if (!(fabsl(value) < (exact ? 0x1p63L : 0x1p53L)) || (bits = (int64_t)value) != value ||
            !pop__fits(lane, bits))
            return refuse_value(match, nth, value);
    }
    pop__store(values, pop_type_size(lane.type), nth, bits);
    return POP_OK;
}

pop_status pop_lane_match_leave(pop_lane_match *match, void *values, uint32_t nth) {
    pop_given_lane *given = &match->given;
    match->missing_count++;
    /* The model's own 0 would pass for the first category. */
    if (given->label_count)
        return pop_lane_match_store(match, values, nth, given->label_count - 1);
    if (!given->missing && !(given->missing = calloc(given->count, sizeof *given->missing)))
        return pop_error_no_memory(match->error);
    ((bool *)given->missing)[nth] = true;
    return POP_OK;
}

pop_status pop_lane_match_agents(pop_lane_match *match, const uint32_t *rows) {
    pop_given_lane *given = &match->given;
    bool has_gaps = false;
    for (uint32_t nth = 0; nth < given->count; nth++)
        has_gaps |= (rows && rows[nth] == UINT32_MAX) ||
                    pop_attribute_is_missing(match->attribute, rows ? rows[nth] : nth);
    void *values = calloc((size_t)given->count + 1, pop_type_size(given->lane.type));
    given->values = values;
    pop_status status =
        values ? pop_lane_match_interpret(match, has_gaps) : pop_error_no_memory(match->error);
    for (uint32_t nth = 0; nth < given->count && !status; nth++) {
        pop_exact value = pop_lane_match_value(match, rows ? rows[nth] : nth);
        status = isnan(value) ? pop_lane_match_leave(match, values, nth)
                              : pop_lane_match_store(match, values, nth, value);
    }
    free(match->meanings);
    return status;
}
