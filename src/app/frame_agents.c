/* Agents as points or as their density. */
#include "app/frame.h"

/** The sums of red, green and blue, and how many agents. */
typedef uint32_t bin __attribute__((vector_size(16)));

enum { BIN_PIXELS = 2, MOST_IN_BIN = 1 << 24 };

static json_t *as_points(pop_frame_maker *maker, const pop_agent_layer *agents, uint32_t count) {
    json_int_t offset;
    float *positions = pop_frame_add_array(maker, (2 * sizeof(float) + 1) * count, &offset);
    if (!positions)
        return NULL;
    uint8_t *colors = (uint8_t *)(positions + 2 * (size_t)count);
    for (uint32_t slot = 0; slot < agents->slots; slot++)
        if (pop_rect_holds(maker->view, agents->x[slot], agents->y[slot])) {
            *positions++ = agents->x[slot];
            *positions++ = agents->y[slot];
            *colors++ = agents->colors[slot];
        }
    return json_pack("{sI sI sI}", "count", (json_int_t)count, "positions", offset, "colors",
                     offset + (json_int_t)(2 * sizeof(float) * count));
}

/* On a logarithmic scale a lone agent stays visible beside a crowd. */
static void develop(const bin *bins, size_t count, uint8_t *pixels) {
    uint32_t most = 1;
    for (size_t i = 0; i < count; i++)
        most = bins[i][3] > most ? bins[i][3] : most;
    float exposure = 165 / logf((float)most + 1);
    for (size_t i = 0; i < count; i++, pixels += 4) {
        float agents = (float)bins[i][3], share = bins[i][3] ? 1 / agents : 0;
        for (int channel = 0; channel < 3; channel++)
            pixels[channel] = (uint8_t)((float)bins[i][channel] * share + 0.4f);
        pixels[3] = bins[i][3] ? (uint8_t)(90 + exposure * logf(agents + 1)) : 0;
    }
}

static json_t *as_density(pop_frame_maker *maker, const pop_agent_layer *agents) {
    pop_rect view = maker->view, bounds = maker->bounds;
    pop_rect rect = {fmaxf(view.x0, bounds.x0), fmaxf(view.y0, bounds.y0),
                     fminf(view.x1, bounds.x1), fminf(view.y1, bounds.y1)};
    double side = BIN_PIXELS * maker->pixel;
    double across = (double)rect.x1 - rect.x0, down = (double)rect.y1 - rect.y0;
    uint32_t width = (uint32_t)fmax(across / side, 1), height = (uint32_t)fmax(down / side, 1);
    size_t count = (size_t)width * height;
    json_int_t offset;
    uint8_t *pixels = pop_frame_add_array(maker, 4 * count, &offset);
    bin *bins = pop_frame_scratch(maker, count * sizeof(bin)), inks[256];
    if (!pixels || !bins)
        return NULL;
    for (uint32_t i = 0; i < agents->palette.count; i++) {
        uint32_t rgba = agents->palette.swatches[i].rgba;
        inks[i] = (bin){rgba >> 24, rgba >> 16 & 0xFF, rgba >> 8 & 0xFF, 1};
    }
    /* The far edges belong to the last bins. */
    double per_x = across > 0 ? (width - 1e-6) / across : 0;
    double per_y = down > 0 ? (height - 1e-6) / down : 0;
    for (uint32_t slot = 0; slot < agents->slots; slot++) {
        if (!pop_rect_holds(rect, agents->x[slot], agents->y[slot]))
            continue;
        bin *into = bins + (size_t)(uint32_t)(((double)agents->y[slot] - rect.y0) * per_y) * width +
                    (uint32_t)(((double)agents->x[slot] - rect.x0) * per_x);
        if ((*into)[3] < MOST_IN_BIN)
            *into += inks[agents->colors[slot]];
    }
    develop(bins, count, pixels);
    return pop_frame_image(rect, width, height, offset);
}

json_t *pop_frame_agents(pop_frame_maker *maker, const pop_agent_layer *agents,
                         uint32_t most_points) {
    uint32_t count = 0;
    pop_rect view = maker->view;
    for (uint32_t slot = 0; slot < agents->slots; slot++)
        count += pop_rect_holds(view, agents->x[slot], agents->y[slot]);
    bool dense = count > most_points;
    // clang-format off
    return json_pack("{ss ss so sI sb so}",
        "kind", "agents",
        "id", agents->id,
        "palette", pop_palette_json(&agents->palette),
        "living", (json_int_t)agents->living,
        "onCells", agents->on_cells,
        dense ? "image" : "points",
        dense ? as_density(maker, agents) : as_points(maker, agents, count));
    // clang-format on
}
