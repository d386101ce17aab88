// Lengths are in device pixels, and colours leave with their alpha multiplied in.

export interface Shaders {
  vertex: string;
  fragment: string;
}

/** An array is kept in a texture with this many entries in a row. */
export const TABLE_WIDTH = 1024;

export const PRELUDE = `#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp usampler2D;
uniform vec2 middle, scale, viewport;
vec2 to_pixels(vec2 world) { return (world - middle) * scale; }
vec4 to_clip(vec2 pixels) { return vec4(2.0 * pixels / viewport, 0, 1); }
ivec2 entry(int index) { return ivec2(index % ${TABLE_WIDTH}, index / ${TABLE_WIDTH}); }
`;

const SHEET = `
uniform vec4 rect;
uniform vec2 size;
uniform float overhang;
out vec2 at;
void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  at = mix(vec2(-overhang), size + overhang, corner);
  gl_Position = to_clip(to_pixels(mix(rect.xy, rect.zw, at / size)));
}`;

/** Texels blend over one pixel at their borders if `sharpness` is their size in pixels, and all the
 *  way across if it is 1. Large ones get a faint outline. */
export const SQUARES: Shaders = {
  vertex: SHEET,
  fragment: `
uniform sampler2D texels;
uniform vec2 size;
uniform float sharpness;
in vec2 at;
out vec4 color;
void main() {
  vec2 border = round(at), inside = (at - border) * sharpness;
  color = texture(texels, (border + clamp(inside, -0.5, 0.5)) / size);
  float outline = max(0.0, 1.0 - min(abs(inside.x), abs(inside.y)));
  color.rgb *= 1.0 - 0.25 * smoothstep(14.0, 40.0, sharpness) * outline;
}`,
};

export const HEXAGONS: Shaders = {
  vertex: SHEET,
  fragment: `
uniform sampler2D texels;
uniform vec2 size;
uniform float sharpness, starts_odd;
in vec2 at;
out vec4 color;
const float PITCH = 0.8660254;
// The nearest cell of a row, and the way from its middle to here.
vec4 nearest(float row) {
  float shift = 0.5 * mod(row + starts_odd, 2.0), column = floor(at.x - shift);
  return vec4(column, row, at.x - shift - column - 0.5, (at.y - row - 0.5) * PITCH);
}
void main() {
  float row = floor(at.y - 0.5);
  vec4 above = nearest(row), below = nearest(row + 1.0);
  vec4 cell = length(above.zw) < length(below.zw) ? above : below;
  if (any(lessThan(cell.xy, vec2(0))) || any(greaterThanEqual(cell.xy, size))) discard;
  vec2 way = abs(cell.zw);
  float inside = (0.5 - max(way.x, 0.5 * way.x + PITCH * way.y)) * sharpness;
  color = texelFetch(texels, ivec2(cell.xy), 0);
  color *= 1.0 - smoothstep(4.0, 12.0, sharpness) * clamp(1.1 - inside, 0.0, 1.0);
}`,
};

/** A dark rim sets a disc off from the edges and from discs that it overlaps. */
export const DISCS: Shaders = {
  vertex: `
layout(location = 0) in vec2 position;
layout(location = 1) in vec4 paint;
uniform float radius, rim;
flat out vec4 tint;
void main() {
  tint = paint;
  gl_PointSize = 2.0 * (radius + rim) + 1.0;
  gl_Position = to_clip(to_pixels(position));
}`,
  fragment: `
uniform float radius, rim;
uniform vec3 background;
flat in vec4 tint;
out vec4 color;
void main() {
  float away = length(gl_PointCoord - 0.5) * (2.0 * (radius + rim) + 1.0);
  float disc = clamp(radius + 0.5 - away, 0.0, 1.0);
  float cover = mix(disc, clamp(radius + rim + 0.5 - away, 0.0, 1.0), 0.65);
  color = tint.a * vec4(tint.rgb * disc + background * (cover - disc), cover);
}`,
};

const EDGE = `
uniform sampler2D nodes, paints;
uniform usampler2D ends;
uniform float opacity, brightness;
flat out vec4 tint;
out vec2 local;
vec2 source, along, aside;
float span;
// Whether the edge has a length, which one with an end that is nowhere has not.
bool load(int edge) {
  uvec2 pair = texelFetch(ends, entry(edge), 0).xy;
  source = to_pixels(texelFetch(nodes, entry(int(pair.x)), 0).xy);
  vec2 way = to_pixels(texelFetch(nodes, entry(int(pair.y)), 0).xy) - source;
  span = length(way);
  along = way / span;
  aside = vec2(-along.y, along.x);
  vec4 paint = texelFetch(paints, entry(edge), 0);
  tint = vec4(paint.rgb * brightness, 1) * paint.a * opacity;
  gl_Position = vec4(2, 2, 2, 1);
  return span > 0.0 && !isnan(span);
}`;

/** Six vertices an edge, which read their data from textures. */
export const LINES: Shaders = {
  vertex: `${EDGE}
uniform float width;
void main() {
  if (!load(gl_VertexID / 6)) return;
  int vertex = gl_VertexID % 6, corner = vertex < 3 ? vertex : vertex - 2;
  local = vec2(float(corner >> 1) * span, (float(corner & 1) - 0.5) * (width + 1.0));
  gl_Position = to_clip(source + along * local.x + aside * local.y);
}`,
  fragment: `
uniform float width;
flat in vec4 tint;
in vec2 local;
out vec4 color;
void main() { color = tint * clamp(0.5 * (width + 1.0) - abs(local.y), 0.0, 1.0); }`,
};

export const ARROWS: Shaders = {
  vertex: `${EDGE}
uniform float size, clearance;
void main() {
  if (!load(gl_VertexID / 3) || span < size + 2.0 * clearance) return;
  int vertex = gl_VertexID % 3;
  local = vertex == 0 ? vec2(0) : size * vec2(1, vertex == 1 ? 0.45 : -0.45);
  gl_Position = to_clip(source + along * (span - clearance - local.x) + aside * local.y);
}`,
  fragment: `
flat in vec4 tint;
in vec2 local;
out vec4 color;
void main() { color = tint * clamp(0.45 * local.x - abs(local.y), 0.0, 1.0); }`,
};
