/* Which column goes to which lane. */
#include "io/read/inputs.h"

#include "base/error.h"
#include "base/text.h"
#include "engine/model.h"
#include "io/files/column_names.h"
#include "store/lanes.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_SHOWN = 12 };

typedef struct {
    pop_inputs *inputs;
    const pop_sources *sources;
    pop_repeats repeats;
    const pop_attribute *taken[POP_MAX_PARTS][POP_MAX_LANES];
    pop_error *error;
} matcher;

static bool may_be_given(const pop_part *part, uint32_t lane) {
    return (part->kind == POP_POPULATION_PART || part->kind == POP_GRAPH_PART) &&
           part->lanes[lane].kind != POP_END;
}

static bool names_lane(const char *id, const pop_part *part, uint32_t lane) {
    size_t length = strlen(part->id);
    if (strncmp(id, part->id, length) == 0 && id[length] == '.')
        id += length + 1;
    return may_be_given(part, lane) && strcmp(id, part->lanes[lane].id) == 0;
}

static pop_status check_lane(const pop_model *model, const char *id, pop_error *error) {
    const char *names[POP_MAX_PARTS * POP_MAX_LANES];
    size_t count = 0;
    for (uint32_t index = 0; index < model->def.part_count; index++) {
        const pop_part *part = model->def.parts[index];
        for (uint32_t lane = 0; lane < part->lane_count; lane++)
            if (names_lane(id, part, lane))
                return POP_OK;
            else if (may_be_given(part, lane))
                names[count++] = part->lanes[lane].id;
    }
    pop_error_set(error, POP_EINPUT, "%s has no lane \"%s\" for --lane LANE=COLUMN", model->def.id,
                  id);
    pop_error_suggest(error, id, names, count);
    return POP_EINPUT;
}

pop_status pop_sources_check(const pop_model *model, const pop_sources *sources,
                             pop_repeats *repeats, pop_error *error) {
    static const char *const rules[] = {NULL, "sum", "mean", "min", "max", "first", "last"};
    for (size_t i = 0; i < sources->lane_count; i++) {
        if (check_lane(model, sources->lanes[i].id, error))
            return POP_EINPUT;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(sources->lanes[earlier].id, sources->lanes[i].id) == 0)
                return pop_error_set(error, POP_EINPUT, "--lane %s is given twice",
                                     sources->lanes[i].id);
    }
    *repeats = POP_REPEATS_AGREE;
    for (pop_repeats rule = POP_REPEATS_SUM; sources->repeats && rule <= POP_REPEATS_LAST; rule++)
        *repeats = strcasecmp(sources->repeats, rules[rule]) == 0 ? rule : *repeats;
    if (*repeats || !sources->repeats)
        return POP_OK;
    return pop_error_set(error, POP_EINPUT,
                         "--repeats takes sum, mean, min, max, first or last, not \"%s\"",
                         sources->repeats);
}

/* An exact name wins over one that is only alike. Exports put "lane." before a name that is taken.
 */
static pop_status find_column(const pop_offer *offer, const char *name, const pop_attribute **found,
                              pop_error *error) {
    int best = 0, ties = 0;
    *found = NULL;
    for (uint32_t i = 0; i < offer->attribute_count; i++) {
        const char *own = offer->attributes[i].name;
        int fit = strncmp(own, "lane.", 5) == 0 && strcmp(own + 5, name) == 0 ? 3
                  : strcmp(own, name) == 0                                    ? 2
                                           : pop_names_alike(own, name);
        ties = fit > best ? 0 : ties + (fit && fit == best);
        if (fit > best) {
            best = fit;
            *found = &offer->attributes[i];
        }
    }
    return ties ? pop_error_set(error, POP_EINPUT,
                                "%s has several columns called %s; rename all but one",
                                offer->source, name)
                : POP_OK;
}

static pop_roster roster_of(const pop_inputs *inputs, uint32_t part) {
    for (size_t i = 0; i < inputs->roster_count; i++)
        if (inputs->rosters[i].population.part == part)
            return inputs->rosters[i];
    return (pop_roster){{part}, INT32_MAX, NULL};
}

static pop_status note_match(const matcher *in, const pop_lane_match *match) {
    const pop_given_lane *given = &match->given;
    const char *noun = match->network ? "edge" : "agent";
    pop_error line;
    pop_error_set(&line, POP_OK, "%s: column %.120s fills %s.%s", match->source,
                  match->attribute->name, match->part->id, match->def->id);
    for (uint32_t i = 0; i < given->label_count && i <= MOST_SHOWN; i++)
        if (i == MOST_SHOWN)
            pop_error_append(&line, ", ... (%u in all)", given->label_count);
        else
            pop_error_append(&line, "%s%u = %.60s", i ? ", " : ", with ", i,
                             *given->labels[i] ? given->labels[i] : "(none)");
    if (match->missing_count)
        pop_error_append(&line, "; no value for %s%s",
                         pop_count_format(match->missing_count, noun).text,
                         given->label_count ? "" : ", left to the model");
    if (match->rounded_count)
        pop_error_append(&line, "; rounded %s to 7 digits",
                         pop_count_format(match->rounded_count, "large value").text);
    if (match->network && match->network->duplicates && match->network->listings)
        pop_error_append(&line,
                         in->repeats ? "; a repeated pair has its %s"
                                     : "; a repeated pair has its value once%s",
                         in->repeats ? in->sources->repeats : " (--repeats sum would add them)");
    pop_error_append(&line, "\n");
    return pop_inputs_note(in->inputs, &line, in->error);
}

static pop_status fill_lane(matcher *in, const pop_offer *offer, uint32_t lane,
                            const pop_attribute *column) {
    pop_inputs *inputs = in->inputs;
    const pop_model_def *def = &inputs->model->def;
    const pop_part *part = def->parts[offer->part];
    const pop_lane_def *lane_def = &part->lanes[lane];
    bool edges = offer->part == inputs->graph;
    uint32_t target = lane_def->place ? lane_def->place - 1 : pop_lane_target(def, lane_def);
    pop_roster roster = roster_of(inputs, edges ? part->owner : offer->part);
    pop_lane_match match = {.part = part,
                            .def = lane_def,
                            .attribute = column,
                            .source = offer->source,
                            .attribute_rows = offer->rows,
                            .names = roster.names,
                            .network = edges ? &inputs->network : NULL,
                            .repeats = in->repeats,
                            .holds_agents = target != POP_NONE &&
                                            def->parts[target]->kind == POP_POPULATION_PART,
                            .others = roster_of(inputs, target),
                            .error = in->error,
                            .given = {.lane = pop_lane_handle(def, offer->part, lane),
                                      .count = edges ? inputs->network.edge_count : roster.count}};
    if (!!column->wholes + !!column->reals + !!column->codes != 1)
        return pop_lane_match_fail(&match, UINT32_MAX, "give exactly one array of values");
    pop_status status =
        edges ? pop_lane_match_edges(&match) : pop_lane_match_agents(&match, offer->order);
    inputs->lanes[inputs->lane_count++] = match.given;
    in->taken[offer->part][lane] = column;
    return status ? status : note_match(in, &match);
}

static pop_status take_offer(matcher *in, const pop_offer *offer) {
    const pop_part *part = in->inputs->model->def.parts[offer->part];
    pop_status status = POP_OK;
    for (uint32_t lane = 0; lane < part->lane_count && !status; lane++) {
        const char *name = part->lanes[lane].id;
        for (size_t i = 0; i < in->sources->lane_count; i++)
            if (names_lane(in->sources->lanes[i].id, part, lane))
                name = in->sources->lanes[i].value;
        const pop_attribute *column;
        if (may_be_given(part, lane) && !in->taken[offer->part][lane] && *name &&
            !(status = find_column(offer, name, &column, in->error)) && column)
            status = fill_lane(in, offer, lane, column);
    }
    return status;
}

static pop_status note_unused(const matcher *in, const pop_offer *offer) {
    pop_error line;
    pop_error_set(&line, POP_OK, "%s: no lane of %s takes", offer->source,
                  in->inputs->model->def.parts[offer->part]->id);
    uint32_t unused = 0;
    for (uint32_t i = 0; i < offer->attribute_count; i++) {
        bool used = false;
        for (uint32_t lane = 0; lane < POP_MAX_LANES; lane++)
            used |= in->taken[offer->part][lane] == &offer->attributes[i];
        if (!used && unused++ <= MOST_SHOWN)
            pop_error_append(&line, "%s %.60s", unused > 1 ? "," : " column",
                             unused > MOST_SHOWN ? "..." : offer->attributes[i].name);
    }
    pop_error_append(&line, "; --lane LANE=COLUMN gives one to a lane\n");
    return unused ? pop_inputs_note(in->inputs, &line, in->error) : POP_OK;
}

static pop_status check_choice_met(const matcher *in, pop_setting choice) {
    const char *names[4 * MOST_SHOWN];
    size_t count = 0;
    for (const pop_offer *offer = in->inputs->offers;
         offer < in->inputs->offers + in->inputs->offer_count; offer++) {
        const pop_part *part = in->inputs->model->def.parts[offer->part];
        for (uint32_t lane = 0; lane < part->lane_count; lane++) {
            if (!names_lane(choice.id, part, lane))
                continue;
            if (in->taken[offer->part][lane])
                return POP_OK;
            for (uint32_t i = 0; i < offer->attribute_count && count < sizeof names / sizeof *names;
                 i++)
                names[count++] = offer->attributes[i].name;
        }
    }
    pop_error_set(in->error, POP_EINPUT,
                  "the data for the lane %s has no column \"%s\" with values", choice.id,
                  choice.value);
    pop_error_suggest(in->error, choice.value, names, count);
    return POP_EINPUT;
}

pop_status pop_inputs_fill_lanes(pop_inputs *inputs, const pop_sources *sources, pop_error *error) {
    matcher in = {.inputs = inputs, .sources = sources, .error = error};
    pop_status status = pop_sources_check(inputs->model, sources, &in.repeats, error);
    if (!(inputs->lanes = calloc(inputs->offer_count * POP_MAX_LANES + 1, sizeof *inputs->lanes)))
        return pop_error_no_memory(error);
    for (size_t i = 0; i < inputs->offer_count && !status; i++)
        if (!(status = take_offer(&in, &inputs->offers[i])))
            status = note_unused(&in, &inputs->offers[i]);
    for (size_t i = 0; i < sources->lane_count && !status; i++)
        if (*sources->lanes[i].value)
            status = check_choice_met(&in, sources->lanes[i]);
    return status;
}
