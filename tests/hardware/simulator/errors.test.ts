import { type Circuit, simulate, VerilogError } from 'cipherloom/hardware'
import { beforeAll, describe, expect, test } from 'vitest'
import { outputOf } from '../../support/processes.js'

/** The body starts on line 2. */
const design = (body: string) =>
  `module t(input clk, a, b, input [7:0] d, output logic [7:0] y);\n${body}\nendmodule`
const CHILD = 'endmodule module s(output [7:0] y); wire [7:0] x = 4; assign y = x;'
const BUS =
  'endmodule interface bus; logic v; modport sink(input v); endinterface module reader(bus.sink i, output [7:0] y); assign y = i.v;'

const failure = (code: string, message: RegExp) =>
  expect.objectContaining({ code, message: expect.stringMatching(message) })

describe('a fault in the Verilog is named with its line', () => {
  test.each<[string, RegExp, number?]>([
    ['assign y = ;', /syntax error/],
    ['missing u(a);', /missing.* not part of the design/],
    ['initial $display("ERROR: mine"); missing u(a);', /missing.* not part of the design/],
    ['s #(2) u(); endmodule module s #(parameter N = 1); missing v();', /in module `s' in/],
    [
      's #(2, 3) u(); endmodule module s #(parameter FIRST_NUMBER = 1, SECOND_NUMBER = 1); missing v();',
      /in module `s' in/,
    ],
    [`s u(.q(y)); ${CHILD}`, /port named 'q'/],
    ['`include "absent.vh"', /absent\.vh/],
    ['reg [7:0] r [0:3]; initial $readmemh("absent.hex", r);', /absent\.hex/],
    ['assign y = typo;', /typo is not declared/],
    [`s u(); assign y = u.x; ${CHILD}`, /u\.x is not declared.*ports/],
    ['always @(posedge clk) y <= $random;', /\$random is not supported/],
    ['assign y = $anyconst;', /\$anyconst is not supported/],
    ['always @(posedge clk) y[0] <= a; always @(posedge b) y[1] <= a;', /second clock/],
    ['wire g = clk & a; always @(posedge g) y <= d;', /gated or derived clock/],
    ['reg h; always @(posedge clk) h <= !h; always @(posedge h) y <= d;', /derived clock/],
    ['always @(posedge clk or negedge clk) y <= d;', /Multiple edge/],
    ['always @(posedge clk) y <= d + clk;', /clock as data/],
    ["assign y = a ? d : 'z;", /tri-state/],
    ["assign y = a ? d : {4'bz, 4'd3};", /tri-state/],
    ["always @* case (d) 0: y = a; 1: y = 'z; default: y = 3; endcase", /tri-state/],
    ["wire w = 1'bz; assign y = w;", /tri-state/],
    ['s u(y[0]); endmodule module s(inout pin);', /inout port pin/],
    ['assign y = d; assign y = ~d;', /y has more than one driver/, 1],
    ['assign y = 1; assign y = 2;', /y has more than one driver/, 1],
    ['assign y[4:0] = 1; assign {y[7:5], y[4]} = d;', /y has more than one driver/, 1],
    ['always @(posedge clk) y <= d; always @(posedge clk) y <= 1;', /y has more than one/, 1],
    [`s u(y); assign y = 3; ${CHILD}`, /y has more than one driver/, 1],
    [`bus i(); reader r(i, y); ${BUS}`, /interface.*by name/],
    [`bus i(); reader r(.i(i.sink), .y(y)); ${BUS}`, /interface.*by name/],
    ['reg [0:7] r [0:3]; assign y = r[d][1:3];', /ascending word of r/],
    ['assign a = b;', /a has more than one driver/, 1],
    ['assign y = y + d;', /combinational loop through y/],
    [
      'wire [7:0] w; s u(w, w); assign y = ~w; endmodule module s(input [7:0] i, output [7:0] o); assign o = i;',
      /combinational loop/,
    ],
    [
      'reg [7:0] r [-4:3]; always @(posedge clk) r[$signed(d)] <= d; assign y = r[d[1:0]];',
      /negative indices/,
    ],
  ])('%s', async (body, message, line = 2) => {
    const error = await simulate(design(body), { top: 't' }).catch((thrown) => thrown)
    expect(error).toBeInstanceOf(VerilogError)
    expect(error).toMatchObject({
      message: expect.stringMatching(message),
      file: 'design.sv',
      line,
    })
  })
})

test('a missing endmodule is reported at the end of its file', async () => {
  const files = { 'cut.v': 'module s(output y);\n  assign y = 1;\n\n', 'whole.v': design('') }
  await expect(simulate(files)).rejects.toThrow(/^cut\.v:2: syntax error.*endmodule/)
})

test('a latch that feeds its own inverse never settles', async () => {
  const circuit = await simulate(design('always @* if (a) y = ~y;'))
  expect(circuit.get('y')).toBe(0n)
  circuit.set('a', 1)
  expect(() => circuit.get('y')).toThrow(failure('UNSUPPORTED_CIRCUIT', /never settles/))
})

test.each<[unknown, unknown, string, RegExp]>([
  ['', {}, 'UNSUPPORTED_CIRCUIT', /no module/],
  [design('t u(clk, a, b, d, y);'), {}, 'UNSUPPORTED_CIRCUIT', /contain itself/],
  [design('reg [31:0] r [0:99999999]; assign y = r[d];'), {}, 'LIMIT_EXCEEDED', /256 MiB/],
  [design(''), { top: 'other' }, 'INVALID_FILE', /`other' not found/],
  [design(''), { top: 'other', parameters: { Q: 1 } }, 'INVALID_FILE', /`other' not found/],
  [design(''), { parameters: { Q: 1 } }, 'INVALID_FILE', /no parameter Q/],
  [design('localparam Q = 2;'), { parameters: { Q: 1 } }, 'INVALID_FILE', /not a localparam/],
  [design(''), { clock: 'd' }, 'INVALID_ARGUMENT', /not a one-bit input/],
  [design(''), { parameters: { Q: 1.5 } }, 'INVALID_ARGUMENT', /must be an integer/],
  [design(''), { top: 't; help' }, 'INVALID_ARGUMENT', /plain Verilog identifier/],
  [design(''), { parameters: { 'Q; help': 1 } }, 'INVALID_ARGUMENT', /plain Verilog identifier/],
  ['module \\t;help (input a); endmodule', { parameters: { Q: 1 } }, 'INVALID_ARGUMENT', /plain/],
  [{ 'a.v; help': '' }, {}, 'INVALID_ARGUMENT', /Rename the file/],
  [{ 'a.hex': '' }, {}, 'INVALID_ARGUMENT', /end in \.v/],
  [null, {}, 'INVALID_ARGUMENT', /not null/],
])('refuses %j with %j', async (verilog, options, code, message) => {
  await expect(simulate(verilog as never, options as never)).rejects.toThrow(failure(code, message))
})

describe('a circuit refuses', () => {
  let circuit: Circuit
  beforeAll(async () => {
    circuit = await simulate(design('always @(posedge clk) y <= d;'))
  })

  test.each<[() => unknown, string, RegExp]>([
    [() => circuit.set('d', 256), 'OUT_OF_RANGE', /8 bits of d/],
    [() => circuit.set('d', -129n), 'OUT_OF_RANGE', /8 bits of d/],
    [() => circuit.set('d', 0.5), 'NOT_A_NUMBER', /d takes/],
    [() => circuit.set('d', 2 ** 53), 'NOT_A_NUMBER', /beyond 2\^53/],
    [() => circuit.set('d', '1' as never), 'NOT_A_NUMBER', /d takes/],
    [() => circuit.set('clk', 1), 'INVALID_ARGUMENT', /is the clock/],
    [() => circuit.set('y', 1), 'INVALID_ARGUMENT', /inputs are: a, b, d/],
    [() => circuit.set('constructor', 1), 'INVALID_ARGUMENT', /no input/],
    [() => circuit.get('__proto__'), 'INVALID_ARGUMENT', /no signal/],
    [() => circuit.tick(-1), 'INVALID_ARGUMENT', /cycles/],
    [() => circuit.tick(Number.NaN), 'INVALID_ARGUMENT', /cycles/],
    [() => circuit.record({ signals: ['q'] }), 'INVALID_ARGUMENT', /no signal "q"/],
    [() => circuit.record({ cycles: 1e9 }), 'LIMIT_EXCEEDED', /at most/],
    [() => circuit.record({ signals: ['y'] }).values('d'), 'INVALID_ARGUMENT', /not recorded/],
    [() => circuit.record().values('d', 'during' as never), 'INVALID_ARGUMENT', /edge/],
  ])('%s', (call, code, message) => {
    expect(call).toThrow(failure(code, message))
  })
})

test("where code can't be compiled, the error names 'unsafe-eval'", async () => {
  const script = `import { simulate } from 'cipherloom/hardware'
    await simulate(${JSON.stringify(design('assign y = d;'))}).catch((e) => console.log(e.code, e.message))`
  const args = ['--disallow-code-generation-from-strings', '--input-type=module', '-e', script]
  expect(await outputOf(process.execPath, args, '.')).toMatch(
    /UNSUPPORTED_PLATFORM .*'unsafe-eval'/,
  )
})
