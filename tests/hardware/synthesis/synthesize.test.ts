import * as hardware from 'cipherloom/hardware'
import { describe, expect, test } from 'vitest'
import { failure } from '../../support/errors.js'
import { Random } from '../../support/random.js'
import { flatLibrary, MAC } from '../support.js'

/** A NAND gate, an inverter and a flip-flop, one after another. */
const AND =
  'module and_q(input clk, a, b, output reg q); always @(posedge clk) q <= a & b; endmodule'

describe('area, depth and activity', () => {
  test('are those counted by hand for a registered AND', async () => {
    const stimulus = { a: [0, 1, 1, 0, 0, 1], b: 1 }
    const { activity, ...size } = await hardware.synthesize(AND, { stimulus })
    const gates = { nand: 1, not: 1, flipFlops: 1, latches: 0 }
    expect(size).toEqual({ top: 'and_q', nand2: 7.5, depth: 2, gates, warnings: [] })
    // a changes three times, and each change moves all three cells.
    const outputs = { q: [0n, 0n, 1n, 1n, 0n, 0n] }
    expect(activity).toEqual({ cycles: 6, toggles: 9, togglesPerCycle: 1.5, outputs })
    const warmed = await hardware.synthesize(AND, { stimulus, warmUpCycles: 2 })
    expect(warmed.activity).toMatchObject({ cycles: 4, toggles: 6 })
  })

  test('count every instance, and paths through them, in a hierarchy', async () => {
    const chain = `
      module link(input a, b, output y, same, one); assign {y, same, one} = {~(a & b), b, 1'b1}; endmodule
      module chain(input [3:0] x, output y, one);
        wire p, q, copy;
        link first(x[0], x[1], p, , ), second(p, x[2], q, , ), third(q, copy, y, , one), spare(1'b0, x[3], , copy, );
      endmodule`
    const stimulus = { x: Array.from({ length: 16 }, (_, x) => x) }
    const { nand2, depth, activity } = await hardware.synthesize(chain, {
      hierarchical: true,
      stimulus,
    })
    expect([nand2, depth]).toEqual([4, 3])
    const y = stimulus.x.map((x) => BigInt(~(~(~(x & (x >> 1)) & (x >> 2)) & (x >> 3)) & 1))
    expect(activity?.outputs).toEqual({ y, one: y.map(() => 1n) })
  })

  test.each([false, true])(
    'the gates compute what the source does (hierarchical: %s)',
    async (hierarchical) => {
      const source = `
      module counter(input clk, rst_n, up, output reg [4:0] count = 9);
        always @(posedge clk or negedge rst_n) if (!rst_n) count <= 5; else count <= count + up;
      endmodule
      module mixed(input clk, rst_n, open, input signed [5:0] a, output [4:0] count,
          output reg [5:0] late = 3, output reg [5:0] held = 0, output [5:0] word, output signed [11:0] square);
        reg [5:0] words [0:3];
        initial for (integer i = 0; i < 4; i++) words[i] = i;
        counter inner(clk, rst_n, a[0], count);
        always @(negedge clk) late <= count ^ a;
        always @* if (open) held = late;
        always @(posedge clk) words[a[1:0]] <= held;
        assign {word, square} = {words[count[1:0]], 12'(a * a)};
      endmodule`
      const random = new Random(1)
      const stimulus = {
        rst_n: random.ints(300, 0, 9).map(Math.sign),
        open: random.ints(300, 0, 1),
        a: random.ints(300, -32, 31),
      }
      const circuit = await hardware.simulate(source)
      const recording = circuit.record()
      for (let cycle = 0; cycle < 300; cycle++) {
        for (const [name, values] of Object.entries(stimulus)) circuit.set(name, values[cycle])
        circuit.tick()
      }
      const { activity, gates } = await hardware.synthesize(source, { stimulus, hierarchical })
      expect(gates).toMatchObject({ flipFlops: 5 + 6 + 24, latches: 6 })
      const outputs = ['count', 'late', 'held', 'word', 'square'].map((name) => [
        name,
        recording.values(name),
      ])
      expect(activity?.outputs).toEqual(Object.fromEntries(outputs))
    },
  )

  test('keep the encoding of a state machine, which runs without a reset', async () => {
    const detector = `module detector(input clk, rst, x, output found);
      reg [1:0] state;
      always @(posedge clk)
        if (rst) state <= 0;
        else case (state)
          0: state <= x ? 1 : 0;
          1: state <= x ? 1 : 2;
          2: state <= x ? 3 : 0;
          3: state <= 0;
        endcase
      assign found = state == 3;
    endmodule`
    const stimulus = { x: [1, 0, 1, 0, 0] }
    expect(await hardware.synthesize(detector, { stimulus })).toMatchObject({
      gates: { flipFlops: 2 },
      activity: { outputs: { found: [0n, 0n, 0n, 1n, 0n] } },
    })
  })

  test('follow the parameters, and report progress', async () => {
    const steps: string[] = []
    const narrow = await hardware.synthesize(MAC, {
      top: 'mac',
      parameters: { WIDTH: 4 },
      onStep: (step) => steps.push(step),
    })
    expect(narrow.gates.flipFlops).toBe(4)
    expect(narrow).not.toHaveProperty('activity')
    expect(steps).toContain('Technology mapping using ABC')
  })
})

describe('a Liberty file', () => {
  test.each([
    ['1ns', 0.25],
    ['10ps', 7],
    ['1ps', 40],
  ])('gives area and delay in its units, here %s', async (timeUnit, delay) => {
    const { liberty } = await hardware.synthesize(AND, {
      liberty: `// time_unit : "100ps"\n${flatLibrary({ timeUnit, delay })}`,
    })
    expect(liberty).toEqual({
      area: 23.75,
      delay: 2 * delay,
      timeUnit,
      cells: { DFF: 1, INV: 1, NAND2: 1 },
    })
  })

  test('times a path through kept modules, whatever the source prints', async () => {
    const chain = `
      (* keep_hierarchy *) module link(input a, b, output y); assign y = ~(a & b); endmodule
      module chain(input [3:0] x, output y);
        wire p, q;
        link first(x[0], x[1], p), second(p, x[2], q), third(q, x[3], y);
        initial begin $display("{"); $display("Warning: Delay = 999 ps"); end
      endmodule`
    expect(await hardware.synthesize(chain, { liberty: flatLibrary() })).toMatchObject({
      liberty: { delay: 0.75, cells: { NAND2: 3 } },
      warnings: [],
    })
  })

  test('is not blamed for a latch', async () => {
    const latch = 'module m(input e, d, output reg q); always @* if (e) q = d; endmodule'
    await expect(hardware.synthesize(latch, { liberty: flatLibrary() })).rejects.toThrow(
      failure('UNSUPPORTED_CIRCUIT', /Latches can't be mapped/),
    )
  })

  test.each([
    ['is something else', 'hello', /no library group/],
    ['has no delays', 'library(x) { cell(INV) { area : 1; } }', /cell_rise/],
    ['is cut short', flatLibrary().slice(0, 900), /Liberty file/],
    ['has no flip-flop', flatLibrary({ hasFlipFlop: false }), /Liberty file.*(flip-flop|DFF)/],
    ['has no two-input gate', flatLibrary().replace('!(A&B)', '!A'), /Liberty file/],
  ])('is refused if it %s', async (_, liberty, message) => {
    await expect(hardware.synthesize(AND, { liberty })).rejects.toThrow(
      failure('INVALID_FILE', message),
    )
  })
})

test.each([
  [{ stimulus: { a: [1], b: [1, 0] } }, 'INVALID_ARGUMENT', /one length/],
  [{ stimulus: { a: 1 } }, 'INVALID_ARGUMENT', /each cycle/],
  [{ stimulus: { c: [1] } }, 'INVALID_ARGUMENT', /no input "c".*a, b/],
  [{ stimulus: { clk: [1] } }, 'INVALID_ARGUMENT', /clk is the clock/],
  [{ stimulus: { a: [2] } }, 'OUT_OF_RANGE', /of a/],
  [{ stimulus: { a: [1] }, warmUpCycles: 1 }, 'INVALID_ARGUMENT', /warmUpCycles/],
  [{ clock: 'clock' }, 'INVALID_ARGUMENT', /"clock" is not/],
  [{ liberty: flatLibrary(), hierarchical: true }, 'INVALID_ARGUMENT', /excludes/],
  [{ flatten: true }, 'INVALID_ARGUMENT', /no option "flatten"/],
] as const)('bad options are refused (%#)', async (options, code, message) => {
  await expect(hardware.synthesize(AND, options as never)).rejects.toThrow(failure(code, message))
})

test.each([
  ["module m(input a, e, output y); assign y = e ? a : 1'bz; endmodule", /tri-state/],
  ['module m(input a, output y); assign y = ~(a & y); endmodule', /combinational loop/],
])('%s is refused', async (source, message) => {
  await expect(hardware.synthesize(source)).rejects.toThrow(failure('UNSUPPORTED_CIRCUIT', message))
})
