import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { numberText, parseNumber, sliderStops } from "../src/ui/numbers";

describe("number boxes and sliders", () => {
  it("show a single-precision float as it was typed", () => {
    const range = { min: 0, max: 1 };
    assert.equal(numberText(Math.fround(0.1), range), "0.1");
    assert.equal(numberText(Math.fround(0.07), { ...range, percent: true }), "7");
    assert.equal(numberText(2147483647, { min: 0, max: 2147483647, integer: true }), "2147483647");
  });

  it("take both ends, exponents and a percent sign", () => {
    const range = { min: Math.fround(0.1), max: Math.fround(0.9) };
    assert.equal(parseNumber("0.1", range), 0.1);
    assert.equal(parseNumber(" .9 ", range), 0.9);
    assert.equal(parseNumber("14.3 %", { ...range, percent: true }), 0.143);
    assert.equal(parseNumber("1e6", { min: 0, max: 2e6, integer: true }), 1_000_000);
  });

  it("refuse what they could misread", () => {
    for (const text of ["", "1,5", "1,000", "0x10", "Infinity", "1e999", "2.5", "-1", "5%", "1 0"])
      assert.equal(typeof parseNumber(text, { min: 0, max: 5000, integer: true }), "object", text);
  });

  it("stop at each step, or at round numbers in a wide range", () => {
    assert.deepEqual(
      sliderStops({ min: 0, max: 0.4, step: Math.fround(0.1) }),
      [0, 0.1, 0.2, 0.3, 0.4],
    );
    const wide = sliderStops({ min: 1, max: 2147483647, integer: true });
    assert.deepEqual(wide.slice(0, 9), [1, 2, 3, 4, 5, 6, 8, 10, 12]);
    assert.deepEqual(wide.slice(-2), [2e9, 2147483647]);
    const signed = sliderStops({ min: -3.4e38, max: 3.4e38 });
    assert.ok(signed.includes(0) && signed.includes(-1) && signed.length < 1000);
  });
});
