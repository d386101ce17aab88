#include "support/networks.h"

#include "base/error.h"
#include "io/read/attribute.h"
#include "support/testing.h"

pop_network *network_read(const char *path, pop_network_options options) {
    pop_network *network;
    pop_error error;
    expect_ok(pop_network_read(path, &options, &network, &error), &error);
    return network;
}

void network_expect_refused(const char *path, pop_network_options options, const char *message) {
    pop_network *network;
    pop_error error;
    if (pop_network_read(path, &options, &network, &error) != POP_EINPUT)
        fail_msg("not refused with \"%s\"", message);
    assert_null(network);
    expect_contains(error.message, message);
}

const char *network_edges_text(const pop_network *network) {
    static pop_error text;
    text.message[0] = '\0';
    for (uint32_t e = 0; e < network->edge_count; e++)
        pop_error_append(&text, "%s%s%c%s", e ? " " : "", network->names[network->sources[e]],
                         network->mutual[e] ? '=' : '>', network->names[network->targets[e]]);
    return text.message;
}

static void append_attributes(pop_error *text, const pop_attribute *attributes, uint32_t count,
                              uint32_t rows) {
    for (uint32_t i = 0; i < count; i++) {
        const pop_attribute *column = &attributes[i];
        pop_error_append(text, " | %s:", column->name);
        for (uint32_t row = 0; row < rows; row++)
            if (pop_attribute_is_missing(column, row))
                pop_error_append(text, " -");
            else if (column->codes)
                pop_error_append(text, " %s", column->labels[column->codes[row]]);
            else
                pop_error_append(text, " %g",
                                 column->reals ? column->reals[row] : (double)column->wholes[row]);
    }
}

const char *network_text(const pop_network *network) {
    static pop_error text;
    pop_error_set(&text, POP_OK, "%s", network->directed ? "directed " : "");
    for (uint32_t node = 0; node < network->node_count; node++)
        pop_error_append(&text, "%s ", network->names[node]);
    pop_error_append(&text, "|%s%s", network->edge_count ? " " : "", network_edges_text(network));
    append_attributes(&text, network->node_attributes, network->node_attribute_count,
                      network->node_count);
    append_attributes(&text, network->edge_attributes, network->edge_attribute_count,
                      network->listing_count);
    return text.message;
}
