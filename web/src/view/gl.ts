// The little of WebGL's bookkeeping that the renderer needs.
import { PRELUDE, type Shaders, TABLE_WIDTH } from "./shaders";

export type Uniforms = Record<string, number | readonly number[]>;

export class Program {
  private readonly program: WebGLProgram;

  /** `samplers` gives the unit of each texture. */
  constructor(
    private readonly gl: WebGL2RenderingContext,
    { vertex, fragment }: Shaders,
    samplers: Record<string, number>,
  ) {
    this.program = gl.createProgram();
    const log = [this.attach(gl.VERTEX_SHADER, vertex), this.attach(gl.FRAGMENT_SHADER, fragment)];
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS))
      throw new Error([...log, gl.getProgramInfoLog(this.program)].join(" "));
    gl.useProgram(this.program);
    for (const [name, unit] of Object.entries(samplers))
      gl.uniform1i(gl.getUniformLocation(this.program, name), unit);
  }

  private attach(type: GLenum, source: string): string | null {
    const { gl } = this;
    const shader = gl.createShader(type);
    if (!shader) return null;
    gl.shaderSource(shader, PRELUDE + source);
    gl.compileShader(shader);
    gl.attachShader(this.program, shader);
    return gl.getShaderInfoLog(shader);
  }

  draw(mode: GLenum, vertices: number, uniforms: Uniforms): void {
    const { gl } = this;
    gl.useProgram(this.program);
    for (const [name, value] of Object.entries(uniforms)) {
      const floats = [value].flat();
      const setter = `uniform${floats.length}fv` as "uniform1fv";
      gl[setter](gl.getUniformLocation(this.program, name), floats);
    }
    gl.drawArrays(mode, 0, vertices);
  }
}

export function bindNewTexture(gl: WebGL2RenderingContext, unit: number, filter: GLenum): void {
  gl.activeTexture(gl.TEXTURE0 + unit);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
    gl.texParameteri(gl.TEXTURE_2D, name, filter);
  for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
    gl.texParameteri(gl.TEXTURE_2D, name, gl.CLAMP_TO_EDGE);
}

/** Fills a unit's texture with pairs of floats, pairs of integers or colours. */
export function uploadTable(
  gl: WebGL2RenderingContext,
  unit: number,
  values: Float32Array | Uint32Array | Uint8Array,
): void {
  const [internal, format, type, each, Padded] =
    values instanceof Float32Array
      ? [gl.RG32F, gl.RG, gl.FLOAT, 2, Float32Array]
      : values instanceof Uint32Array
        ? [gl.RG32UI, gl.RG_INTEGER, gl.UNSIGNED_INT, 2, Uint32Array]
        : [gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, 4, Uint8Array];
  const rows = Math.ceil(values.length / (each * TABLE_WIDTH));
  const padded = new Padded(rows * each * TABLE_WIDTH);
  padded.set(values);
  gl.activeTexture(gl.TEXTURE0 + unit);
  gl.texImage2D(gl.TEXTURE_2D, 0, internal, TABLE_WIDTH, rows, 0, format, type, padded);
}
