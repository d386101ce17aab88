/* The inside of a scenario. A kind of input is a row in keys.c, whose functions keep what
 * they read here. */
#ifndef POP_IO_SCENARIO_H
#define POP_IO_SCENARIO_H

#include <populace/contacts.h>
#include <populace/scenario.h>

typedef struct pop_scenario_item {
    pop_scenario_entry entry; /**< first, so that an entry is its item */
    const struct pop_scenario_rule *rule;
    /** A copy of the value, which may be cut up. If the form has "=", `id` is what stands before
     *  that and `text` what follows; otherwise `id` is NULL. */
    char *id, *text;
    /** What its functions keep. It is given to `release`, or else to free. */
    void *kept;
} pop_scenario_item;

typedef pop_status pop_scenario_stage(pop_scenario *scenario, pop_scenario_item *item,
                                      pop_error *error);

typedef struct pop_scenario_rule {
    pop_scenario_key key;
    const char *needs; /**< a key without which it means nothing, or NULL */
    bool same_id;      /**< whether that key must be given for this entry's id */
    /** Each may be NULL. `take` runs as the entry is added. The other two run in the order of the
     *  rules, and have the model. */
    pop_scenario_stage *take, *bind, *read;
    void (*release)(void *kept);
} pop_scenario_rule;

extern const pop_scenario_rule pop_scenario_rules[];
extern const size_t pop_scenario_rule_count;

struct pop_scenario {
    pop_scenario_item **items;
    pop_setting *settings;
    pop_event *events;
    pop_given_lane *given_lanes;
    size_t item_count, setting_count, event_count, given_lane_count;
    size_t item_room, setting_room, event_room, given_lane_room;
    size_t driven_event_count; /**< the first events, which come from files */
    size_t saved_event_count;  /**< the last of those, which come from the checkpoint */
    const pop_model *model;    /**< NULL until it is bound */
    enum { POP_SCENARIO_UNREAD, POP_SCENARIO_READ, POP_SCENARIO_BROKEN } state;
    pop_options data; /**< what the readers give a run; its settings are not used */
    const struct pop_checkpoint *checkpoint; /**< to start from, or NULL */
    struct pop_inputs *inputs;  /**< its network and tables of agents, matched to the model */
    const char *network_name;   /**< what messages call the network, or NULL */
    bool network_is_read;       /**< by the caller, with the keys that need `network` */
    double series_tick_seconds; /**< by which days became ticks, or 0 */
    uint32_t threads;           /**< for reading */
    char *report;
};

/** Their strings must last as long as the scenario. */
pop_status pop_scenario_add_setting(pop_scenario *scenario, pop_setting setting, pop_error *error);
pop_status pop_scenario_add_event(pop_scenario *scenario, pop_event event, pop_error *error);
pop_status pop_scenario_add_lane(pop_scenario *scenario, pop_given_lane given, pop_error *error);

/** Moves a file's events, from the `earlier`th on, in front of the typed ones. */
void pop_scenario_put_first(pop_scenario *scenario, size_t earlier);

/** The number of events that come from series. They stand first. */
static inline size_t pop_scenario_series_event_count(const pop_scenario *scenario) {
    return scenario->driven_event_count - scenario->saved_event_count;
}

/** Adds a line, given without its end, to the report. */
pop_status pop_scenario_note(pop_scenario *scenario, pop_error *error, const char *format, ...)
    POP_PRINTF(3);

/* ---- entries.c ---- */

/** The value of a key that does not repeat, or NULL. */
const char *pop_scenario_value(const pop_scenario *scenario, const char *key);

/** What follows "ID=" in the first entry of a key for that id, or NULL. */
const char *pop_scenario_value_for(const pop_scenario *scenario, const char *key, const char *id);

pop_status pop_scenario_refuse_form(const pop_scenario_entry *entry, pop_error *error);

/** Refuses an entry that lacks the key which its rule needs. */
pop_status pop_scenario_check_needs(const pop_scenario *scenario, pop_error *error);

/* ---- settings.c ---- */

pop_scenario_stage pop_scenario_take_setting, pop_scenario_take_action, pop_scenario_bind_action,
    pop_scenario_bind_stop, pop_scenario_bind_table;

/** Refuses an event that is due after the run's end. A series may go on past it. */
pop_status pop_scenario_check_end(const pop_scenario *scenario, uint64_t last_tick,
                                  pop_error *error);

/* ---- resume.c ---- */

pop_scenario_stage pop_scenario_read_checkpoint;
void pop_scenario_release_checkpoint(void *kept);

/** Drops the checkpoint's events for a parameter or an action, which the caller will see to. */
pop_status pop_scenario_replace_saved(pop_scenario *scenario, const char *id, pop_error *error);

/** Reads the file of the key "resume", if there is one, into `checkpoint`, once. */
pop_status pop_scenario_open_checkpoint(pop_scenario *scenario, pop_error *error);

/* ---- contacts.c, series.c and rasters.c ---- */

pop_scenario_stage pop_scenario_bind_contacts, pop_scenario_read_contacts, pop_scenario_bind_series,
    pop_scenario_bind_raster, pop_scenario_read_raster;
void pop_scenario_release_contacts(void *kept);
void pop_scenario_release_raster(void *kept);

/** Fills in what the keys give, in options that start zeroed or with a default length of tick. */
pop_status pop_scenario_contacts_options(const pop_scenario *scenario,
                                         pop_contacts_options *options, pop_error *error);

/** Refuses a run whose ticks have another length than its series were laid out for. */
pop_status pop_scenario_check_series(const pop_scenario *scenario, const pop_sim *sim,
                                     pop_error *error);

/** The length of a tick as the user gave it, for the contacts or for the model, or as an opened
 *  checkpoint has it; or NULL. */
const char *pop_scenario_tick_length(const pop_scenario *scenario);

/** That length, or else the model's own, or else a day. */
pop_status pop_scenario_tick_seconds(pop_scenario *scenario, double *seconds, pop_error *error);

/** The date of tick 0, if a series with dates drives the bound scenario. */
bool pop_scenario_start_date(const pop_scenario *scenario, double *seconds);

/* ---- initial.c ---- */

/** A number, or the name of one of the lane's states in any case. */
bool pop_scenario_parse_value(const pop_lane_def *lane, const char *text, double *value);

/** Lays the values of the key "initial" over the given lanes, once those are matched. */
pop_status pop_scenario_give_initials(pop_scenario *scenario, pop_error *error);

/* ---- network.c ---- */

pop_scenario_stage pop_scenario_read_network, pop_scenario_read_agents;
void pop_scenario_release_network(void *kept);
void pop_scenario_release_agents(void *kept);
pop_network_options pop_scenario_network_options(const pop_scenario *scenario);

/** Ends each stage: checks the lanes that are named or, with data, joins `data.network` and the
 *  tables, and fills the lanes. */
pop_status pop_scenario_match(pop_scenario *scenario, bool with_data, pop_error *error);

#endif
