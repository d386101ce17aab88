#include "io/draw/picture_scene.h"

#include "io/draw/picture_grid.h"
#include "io/draw/picture_ink.h"

#include <math.h>

/* Past this many pixels of line for each of the canvas, more edges would not show. */
#define MOST_OVERDRAW 24.0
#define SMALLEST_ARROWED_RADIUS 2.0f

/* A film's camera moves only for what would leave the picture, and then leaves room to spare. */
static pop_rect hold_box(pop_framing *framing, pop_rect box) {
    pop_rect held = framing->has_box ? framing->box : box;
    float spare = 0.1f * fmaxf(held.x1 - held.x0, held.y1 - held.y0), slack = spare / 4;
    framing->has_box = true;
    return framing->box = (pop_rect){.x0 = box.x0 < held.x0 - slack ? box.x0 - spare : held.x0,
                                     .y0 = box.y0 < held.y0 - slack ? box.y0 - spare : held.y0,
                                     .x1 = box.x1 > held.x1 + slack ? box.x1 + spare : held.x1,
                                     .y1 = box.y1 > held.y1 + slack ? box.y1 + spare : held.y1};
}

pop_camera pop_camera_frame(const pop_snapshot *snapshot, uint32_t width, uint32_t height,
                            pop_framing *framing) {
    pop_rect box = hold_box(framing, pop_snapshot_bounds(snapshot));
    float living = 0;
    for (uint32_t i = 0; i < snapshot->agent_layer_count; i++)
        living += (float)snapshot->agent_layers[i].living;
    float across = box.x1 - box.x0, up = box.y1 - box.y0;
    float margins = 0.07f * (float)(width < height ? width : height);
    float scale = fminf(((float)width - margins) / across, ((float)height - margins) / up);
    /* Agents in a row have no area, but do have a spacing. */
    float spacing = fmaxf(sqrtf(across * up / (living + 1)), fmaxf(across, up) / (living + 1));
    return (pop_camera){{box.x0 + across / 2, box.y0 + up / 2},
                        {(float)width / 2, (float)height / 2},
                        scale,
                        spacing * scale,
                        snapshot->y_down};
}

typedef struct {
    const pop_snapshot *snapshot;
    pop_canvas *canvas;
    pop_camera camera;
    float radius, line_width; /**< in pixels */
} scene;

typedef struct {
    pop_spot from, to;
    float length;
    uint32_t rgba;
} segment;

static segment segment_of(const scene *view, const pop_edge_layer *edges, uint32_t edge) {
    const pop_agent_layer *agents = &view->snapshot->agent_layers[edges->agent_layer];
    pop_spot from = pop_camera_project(&view->camera, agents, edges->sources[edge]);
    pop_spot to = pop_camera_project(&view->camera, agents, edges->targets[edge]);
    float dx = to.x - from.x, dy = to.y - from.y;
    return (segment){from, to, sqrtf(dx * dx + dy * dy),
                     edges->palette.swatches[edges->colors[edge]].rgba};
}

/* Draws every edge if there is room, or else an even sample of them. */
static void ink_edges(const scene *view, const pop_edge_layer *edges, pop_ink *ink) {
    double needed = 0, room = MOST_OVERDRAW * view->canvas->width * view->canvas->height;
    for (uint32_t edge = 0; edge < edges->count; edge++) {
        float length = segment_of(view, edges, edge).length;
        needed += isfinite(length) ? (double)length : 0;
    }
    double share = needed > room ? room / needed : 1;
    for (uint32_t edge = 0; edge < edges->count; edge++) {
        /* Multiples of the golden ratio, which no period in the edge list falls in with. */
        if ((edge * 0x9E3779B9u) * 0x1p-32 >= share)
            continue;
        segment line = segment_of(view, edges, edge);
        pop_ink_line(ink, line.from, line.to, view->line_width, line.rgba);
    }
}

static void draw_arrowheads(const scene *view, const pop_edge_layer *edges) {
    float size = 1.5f * view->radius + 2, clearance = 1.15f * view->radius;
    for (uint32_t edge = 0; edge < edges->count; edge++) {
        segment line = segment_of(view, edges, edge);
        if (!(line.length > size + 2 * clearance))
            continue;
        pop_spot direction = {(line.to.x - line.from.x) / line.length,
                              (line.to.y - line.from.y) / line.length};
        pop_spot tip = {line.to.x - clearance * direction.x, line.to.y - clearance * direction.y};
        pop_canvas_arrowhead(view->canvas, tip, direction, size, line.rgba);
    }
}

static pop_status draw_edges(const scene *view, pop_error *error) {
    const pop_edge_layer *first = view->snapshot->edge_layers;
    const pop_edge_layer *end = first + view->snapshot->edge_layer_count;
    pop_ink ink;
    pop_status status = pop_ink_init(&ink, view->canvas, error);
    if (status)
        return status;
    for (const pop_edge_layer *edges = first; edges < end; edges++)
        ink_edges(view, edges, &ink);
    pop_ink_develop(&ink);
    for (const pop_edge_layer *edges = first; edges < end; edges++)
        if (edges->directed && view->radius >= SMALLEST_ARROWED_RADIUS)
            draw_arrowheads(view, edges);
    return POP_OK;
}

static void draw_agents(const scene *view, const pop_agent_layer *agents, float radius) {
    for (uint32_t slot = 0; slot < agents->slots; slot++) {
        if (isnan(agents->x[slot]))
            continue;
        pop_spot center = pop_camera_project(&view->camera, agents, slot);
        /* A dark rim sets a node off from the edges and from nodes that it overlaps. */
        if (radius >= 1.5f)
            pop_canvas_disc(view->canvas, center, 1.15f * radius + 0.3f, POP_PICTURE_BACKGROUND);
        pop_canvas_disc(view->canvas, center, radius,
                        agents->palette.swatches[agents->colors[slot]].rgba);
    }
}

/* The distance between agents where most of them are, from how many share a patch with each. */
static float crowded_spacing(const scene *view) {
    enum { PATCHES = 48 };
    uint32_t counts[PATCHES][PATCHES] = {{0}};
    float side = fmaxf((float)view->canvas->width, (float)view->canvas->height) / PATCHES;
    double placed = 0, companions = 0;
    for (uint32_t i = 0; i < view->snapshot->agent_layer_count; i++) {
        const pop_agent_layer *agents = &view->snapshot->agent_layers[i];
        for (uint32_t slot = 0; slot < agents->slots; slot++) {
            pop_spot at = pop_camera_project(&view->camera, agents, slot);
            float column = at.x / side, row = at.y / side;
            if (column >= 0 && column < PATCHES && row >= 0 && row < PATCHES) {
                companions += 2.0 * counts[(int)row][(int)column]++;
                placed++;
            }
        }
    }
    return fminf(view->camera.spacing, side * (float)sqrt(placed / (companions + 1e-9)));
}

/* Agents on cells fill most of one. Later populations are smaller, so that all show where they
 * meet. */
static float radius_of(const scene *view, uint32_t layer) {
    const pop_snapshot *snapshot = view->snapshot;
    if (!snapshot->agent_layers[layer].on_cells)
        return view->radius;
    float cell = view->camera.scale * snapshot->width / (float)snapshot->grid_layers[0].columns;
    return fmaxf(0.38f * cell / (1 + 0.3f * (float)layer), fminf(view->radius, 1.4f));
}

static void draw_grids(const scene *view) {
    const pop_camera *camera = &view->camera;
    pop_spot corner = {camera->canvas_center.x - camera->world_center.x * camera->scale,
                       camera->canvas_center.y - camera->world_center.y * camera->scale};
    pop_spot size = {view->snapshot->width * camera->scale, view->snapshot->height * camera->scale};
    for (uint32_t i = 0; i < view->snapshot->grid_layer_count; i++)
        pop_canvas_grid(view->canvas, &view->snapshot->grid_layers[i], corner, size);
}

pop_status pop_scene_draw(const pop_snapshot *snapshot, pop_canvas *canvas, uint32_t height,
                          pop_framing *framing, pop_error *error) {
    scene view = {snapshot, canvas, pop_camera_frame(snapshot, canvas->width, height, framing), 0,
                  0};
    float side = fminf((float)canvas->width, (float)height), spacing = crowded_spacing(&view);
    /* Radii shrink more slowly than the spacing, so that a crowd's nodes stay visible. */
    view.radius = fminf(0.019f * sqrtf(spacing * side), side / 150);
    view.radius = fmaxf(fminf(view.radius, 0.3f * spacing), 0.5f);
    /* In a film they keep their size, until a growing crowd needs them much smaller. */
    if (framing->radius > 0 && view.radius > 0.7f * framing->radius)
        view.radius = framing->radius;
    framing->radius = view.radius;
    view.line_width = fmaxf(0.2f * view.radius, 0.7f);
    draw_grids(&view);
    pop_status status = snapshot->edge_layer_count ? draw_edges(&view, error) : POP_OK;
    for (uint32_t i = 0; i < snapshot->agent_layer_count && !status; i++)
        draw_agents(&view, &snapshot->agent_layers[i], radius_of(&view, i));
    return status;
}
