import type { Camera } from "./camera";
import { BACKGROUND_CHANNELS } from "./colors";
import type { Edges, Frame, Lines, Pixels, Points } from "./frame";
import { bindNewTexture, Program, type Uniforms, uploadTable } from "./gl";
import { ARROWS, DISCS, HEXAGONS, LINES, type Shaders, SQUARES } from "./shaders";
import { edgeInk, radiiOf } from "./sizes";

const background = BACKGROUND_CHANNELS.map((channel) => channel / 255);
const UNITS = { texels: 0, nodes: 1, ends: 2, paints: 3 };
const LEAST_RIMMED_RADIUS = 1.8;
const LEAST_ARROWED_RADIUS = 2;

/** A faint sheet that shows where a plane ends. */
function floorOf({ world }: Frame): Pixels {
  const colors = Uint8Array.of(255, 255, 255, 8);
  return { width: 1, height: 1, colors, rect: [0, 0, world.width, world.height], shape: "blurred" };
}

/** Draws frames with WebGL2. Make a new one after the canvas has lost its context. */
export class Renderer {
  private readonly gl: WebGL2RenderingContext;
  private readonly programs = new Map<Shaders, Program>();
  private readonly discs: WebGLVertexArrayObject;
  private readonly positions: WebGLBuffer;
  private readonly colors: WebGLBuffer;
  private uploadedLines?: Lines;
  /** Device pixels for each CSS pixel. */
  private ratio = 1;
  private view: Uniforms = {};

  constructor(private readonly canvas: HTMLCanvasElement) {
    const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
    if (!gl) throw new Error("This browser has no WebGL2, or it is turned off.");
    this.gl = gl;
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    for (const unit of Object.values(UNITS))
      bindNewTexture(gl, unit, unit === UNITS.texels ? gl.LINEAR : gl.NEAREST);
    this.discs = gl.createVertexArray();
    gl.bindVertexArray(this.discs);
    this.positions = this.attribute(0, 2, gl.FLOAT);
    this.colors = this.attribute(1, 4, gl.UNSIGNED_BYTE);
    gl.bindVertexArray(null);
  }

  draw(frame: Frame, camera: Camera): void {
    this.clear(camera);
    const hasPlane = frame.world.yDown && frame.layers.every(({ kind }) => kind !== "grid");
    if (hasPlane) this.drawPixels(floorOf(frame), camera);
    const radii = radiiOf(frame, camera);
    // Arrows must clear their nodes, which may be of any population.
    const nodeRadius = Math.max(0, ...radii.values());
    for (const layer of frame.layers) {
      if (layer.kind === "cohorts") continue;
      if (layer.kind === "edges") this.drawEdges(layer, nodeRadius, camera);
      else if (layer.pixels) this.drawPixels(layer.pixels, camera);
      else if (layer.kind === "agents" && layer.dots)
        this.drawDiscs(layer.dots, radii.get(layer) ?? 0);
    }
  }

  private attribute(location: number, size: number, type: GLenum): WebGLBuffer {
    const { gl } = this;
    const buffer = gl.createBuffer();
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, size, type, type !== gl.FLOAT, 0, 0);
    return buffer;
  }

  private run(shaders: Shaders, mode: GLenum, vertices: number, uniforms: Uniforms): void {
    const program = this.programs.get(shaders) ?? new Program(this.gl, shaders, UNITS);
    this.programs.set(shaders, program);
    program.draw(mode, vertices, { ...this.view, ...uniforms });
  }

  private clear({ size, pose, scaleY }: Camera): void {
    const { gl, canvas } = this;
    const ratio = (this.ratio = devicePixelRatio);
    const [width, height] = [Math.round(size.width * ratio), Math.round(size.height * ratio)];
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    this.view = {
      middle: [pose.x, pose.y],
      scale: [pose.scale * ratio, -scaleY * ratio],
      viewport: [width, height],
    };
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clearColor(...(background as [number, number, number]), 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
  }

  private drawPixels(pixels: Pixels, camera: Camera): void {
    const { gl } = this;
    const { width, height, rect, shape, colors } = pixels;
    gl.activeTexture(gl.TEXTURE0 + UNITS.texels);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, colors);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
    const texel = ((rect[2] - rect[0]) / width) * camera.pose.scale * this.ratio;
    this.run(shape === "hexagons" ? HEXAGONS : SQUARES, gl.TRIANGLE_STRIP, 4, {
      rect,
      size: [width, height],
      overhang: shape === "hexagons" ? 0.5 : 0,
      sharpness: shape === "blurred" ? 1 : Math.max(1, texel),
      starts_odd: Number(pixels.startsOdd ?? false),
    });
  }

  private drawDiscs({ count, positions, colors }: Points, radius: number): void {
    const { gl, ratio } = this;
    gl.bindBuffer(gl.ARRAY_BUFFER, this.positions);
    gl.bufferData(gl.ARRAY_BUFFER, positions, gl.STREAM_DRAW);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.colors);
    gl.bufferData(gl.ARRAY_BUFFER, colors, gl.STREAM_DRAW);
    gl.bindVertexArray(this.discs);
    const rim = radius < LEAST_RIMMED_RADIUS ? 0 : Math.min(1.2, 0.25 * radius);
    this.run(DISCS, gl.POINTS, count, { radius: radius * ratio, rim: rim * ratio, background });
    gl.bindVertexArray(null);
  }

  private drawEdges(edges: Edges, radius: number, camera: Camera): void {
    const { gl, ratio } = this;
    const { lines, count } = edges;
    if (!lines) return;
    if (lines !== this.uploadedLines) {
      uploadTable(gl, UNITS.ends, lines.ends);
      uploadTable(gl, UNITS.paints, lines.colors);
      this.uploadedLines = lines;
    }
    uploadTable(gl, UNITS.nodes, edges.positions);
    const width = Math.max(0.8, Math.min(0.25 * radius, 2));
    const { opacity, brightness } = edgeInk(edges, width, camera);
    this.run(LINES, gl.TRIANGLES, 6 * count, { width: width * ratio, opacity, brightness });
    if (edges.directed && radius >= LEAST_ARROWED_RADIUS)
      this.run(ARROWS, gl.TRIANGLES, 3 * count, {
        size: Math.min(1.3 * radius + 3, 14) * ratio,
        clearance: radius * ratio,
        opacity: Math.sqrt(opacity),
        brightness: Math.sqrt(brightness),
      });
  }
}
