import { type Circuit, simulate } from 'cipherloom/hardware'
import { describe, expect, test } from 'vitest'
import { compareWithIcarus } from './against-icarus.js'

const MAC = `module mac #(parameter W = 16) (
  input clk, input rst_n, input [W-1:0] a, b, output reg [2*W-1:0] sum);
  always @(posedge clk or negedge rst_n) if (!rst_n) sum <= 0; else sum <= sum + a * b;
endmodule`

function evaluate(circuit: Circuit, inputs: Record<string, bigint | number>, output = 'y') {
  for (const [name, value] of Object.entries(inputs)) circuit.set(name, value)
  return circuit.get(output)
}

const repeat = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at)).join('\n')

describe('a multiply-accumulate unit', () => {
  test('accumulates, and a reset pulse needs no tick', async () => {
    const circuit = await simulate(MAC, { top: 'mac', clock: 'clk' })
    evaluate(circuit, { rst_n: 1, a: 300, b: 7n }, 'sum')
    circuit.tick(3)
    expect([circuit.get('sum'), circuit.cycles]).toEqual([6300n, 3])
    circuit.set('rst_n', 0)
    circuit.set('rst_n', 1)
    expect(circuit.get('sum')).toBe(0n)
  })

  test('takes parameters without top or clock', async () => {
    const circuit = await simulate(MAC, { parameters: { W: 100 } })
    expect([circuit.top, circuit.clock]).toEqual(['mac', 'clk'])
    evaluate(circuit, { rst_n: 1, a: -1, b: 3 }, 'sum')
    circuit.tick()
    expect(circuit.get('sum')).toBe(3n * (2n ** 100n - 1n))
  })
})

test('parameters keep their sign and every bit', async () => {
  const circuit = await simulate(
    `module t #(parameter N = 0, P = 0, parameter [99:0] L = 0, parameter signed [99:0] S = 0)
      (output [1:0] y, output [99:0] l, s);
      assign y = {N < 0, P - 5 < 0}, l = L, s = S;
    endmodule`,
    { top: 't', parameters: { N: -1, P: 1, L: 2n ** 99n + 5n, S: -2 } },
  )
  expect(['y', 'l', 's'].map((name) => circuit.get(name))).toEqual([
    3n,
    2n ** 99n + 5n,
    2n ** 100n - 2n,
  ])
})

test('SystemVerilog in several files agrees with Icarus', async () => {
  const files = {
    'sizes.svh': '`define BITS 12',
    'a_types.sv': `\`include "sizes.svh"
      package types;
        typedef enum logic [1:0] {IDLE, BUSY, DONE} state_t;
        typedef struct packed { logic valid; logic [\`BITS-1:0] data; } item_t;
      endpackage`,
    'unit.sv': `module unit(input logic clk, input logic [12:0] raw, input logic [1:0] mode,
        output logic [11:0] total = 0, output logic [3:0] ones, code, first, output logic [7:0] cell_o, lane);
        types::state_t state = types::IDLE;
        types::item_t item;
        logic [3:0][7:0] lanes = 32'h01020304;
        logic [7:0] grid [0:3][0:2];
        assign item = raw, lane = lanes[mode], cell_o = grid[mode][raw[0]];
        function automatic [3:0] count(input [11:0] x);
          count = 0;
          for (int i = 0; i < 12; i++) count += x[i];
        endfunction
        assign ones = count(item.data);
        always @* begin
          code = 7;
          (* full_case *) case (mode) 0: code = 1; 1: code = 2; endcase
          first = 0;
          (* parallel_case *) case (1'b1) raw[0]: first = 1; raw[1]: first = 2; endcase
        end
        always_ff @(posedge clk) begin
          lanes[raw[1:0]] <= raw[9:2];
          grid[raw[3:2]][raw[4]] <= raw[12:5];
          case (state)
            types::IDLE: if (item.valid) state <= types::BUSY;
            types::BUSY: begin total <= total + item.data; state <= types::DONE; end
            default: state <= types::IDLE;
          endcase
        end
      endmodule`,
  }
  const { differences, bits, compared } = await compareWithIcarus(await simulate(files), files)
  expect(differences).toEqual([])
  expect(compared / bits).toBeGreaterThan(0.9)
})

test('a write to part of a memory word keeps carries and signs', async () => {
  const files = {
    't.sv': `module t(input clk, input [1:0] at, input [3:0] a, b, input signed [3:0] s,
        output [47:0] y, output [1:0] less);
      reg [47:0] words [0:3];
      initial for (int i = 0; i < 4; i = i + 1) words[i] = 0;
      assign y = words[at], less[0] = a[0] ? 1'b0 : words[at][3:0] <= b && a[1];
      assign less[1] = words[at][3:0] <= b || s[0];
      always @(posedge clk) begin
        words[at][7:0] <= a + b; // words[at][7:0] <= (
        if (words[at][3:0] <= b) words[at][15:8] <= s; else words[at][15 -: 8] <= '1;
        for (int i = 2; i < 4; i = i + 1) words[at][8*i +: 8] <= #0 ~a;
        case (at) 1: words[at][39:32] <= a << b[1:0]; default: words[at][39:32] <= -s; endcase
        words[at][40 + a[1:0] +: 5] <= s;
        if (b[3]) words[at][4 * a[0] +: 4] <= (a + b) >> 1;
      end
    endmodule`,
  }
  const { differences, bits, compared } = await compareWithIcarus(await simulate(files), files)
  expect([differences, compared]).toEqual([[], bits])
})

test('a unique case acts as a plain one', async () => {
  const circuit = await simulate(`module t(input [1:0] s, output logic [3:0] y, z);
    always_comb begin y = 7; unique case (1'b1) s[0]: y = 1; s[1]: y = 2; endcase end
    always_comb unique case (s) 0: z = 4; 1: z = 5; 2: z = 6; endcase
  endmodule`)
  expect([0, 1, 2, 3].map((s) => evaluate(circuit, { s }))).toEqual([7n, 1n, 2n, 1n])
  expect([0, 1, 2].map((s) => evaluate(circuit, { s }, 'z'))).toEqual([4n, 5n, 6n])
})

test('interfaces connect through modports', async () => {
  const circuit = await simulate(
    `
    interface bus; logic [7:0] data; modport sink(input data); endinterface
    module reader(bus.sink b, output [7:0] y); assign y = b.data + 1; endmodule
    module t(input [7:0] d, output [7:0] y); bus b(); assign b.data = d; reader r(.b(b), .y(y)); endmodule`,
    { top: 't' },
  )
  expect(evaluate(circuit, { d: 4 })).toBe(5n)
})

test('negative exponents, and division by 1 and 0', async () => {
  const circuit = await simulate(`module t(input signed [69:0] a, b, output [69:0] y, u, q, r);
    assign y = a ** b, u = $unsigned(a) ** b, q = $unsigned(a) / $unsigned(b), r = a % b;
  endmodule`)
  const ones = 2n ** 70n - 1n
  // IEEE 1800, table 11-4. Only 0 to a negative power is x.
  expect([1, -1, 2, -2, 0].map((a) => evaluate(circuit, { a, b: -3 }))).toEqual([
    1n,
    ones,
    0n,
    0n,
    0n,
  ])
  expect(evaluate(circuit, { a: -1, b: -2 })).toBe(1n)
  expect(circuit.get('u')).toBe(0n)
  expect(evaluate(circuit, { b: 1 }, 'q')).toBe(ones)
  expect([evaluate(circuit, { b: 0 }, 'q'), circuit.get('r')]).toEqual([0n, 0n])
})

test('inner and oddly named signals can be read, and temporaries are hidden', async () => {
  const circuit = await simulate(`
    module inner(input [3:0] a); wire [3:0] twice$ = a + a; endmodule
    module t(input clk, input [3:0] __proto__, output [3:0] constructor, output reg [3:0] \\y+; );
      reg [3:0] \\$words [0:1];
      function [3:0] next(input [3:0] x); next = x + 1; endfunction
      always @(posedge clk) begin \\$words [__proto__[0]] <= next(__proto__); end
      always @* for (int i = 0; i < 4; i++) \\y+; [i] = __proto__[3 - i];
      assign constructor = \\$words [1];
      for (genvar g = 0; g < 2; g++) begin : lane inner unit(__proto__ + g[3:0]); end
    endmodule`)
  circuit.set('__proto__', 3)
  circuit.tick()
  const names = ['constructor', 'y+;', 'lane[1].unit.twice$']
  expect(names.map((name) => circuit.get(name))).toEqual([4n, 12n, 8n])
  expect(circuit.signals.filter((name) => /\$./.test(name))).toEqual([])
})

test('a wire can be read although only part of it reaches an output', async () => {
  const circuit = await simulate(`module t(input [3:0] a, output [3:0] y);
    wire [7:0] both = {a + 4'd1, ~a};
    assign y = both[3:0];
  endmodule`)
  expect(evaluate(circuit, { a: 2 }, 'both')).toBe(0x3dn)
})

test('$display, assertions, delays and patterns with ? pass quietly', async () => {
  const circuit = await simulate(`module t(input clk, input [3:0] d, output reg y);
    localparam ODD = 4'b???1;
    always @(posedge clk) begin
      casez (d) ODD: y <= #1 1; default: y <= 0; endcase
      $display("%d", d);
      assert (d == 0);
    end
  endmodule`)
  circuit.set('d', 5)
  circuit.tick()
  expect([circuit.get('y'), circuit.warnings]).toEqual([1n, []])
})

describe('large designs', () => {
  test('a chain of 1,000 cells, and a wire through 600 instances', async () => {
    const circuit = await simulate(`
      module pass(input [15:0] a, output [15:0] y); assign y = a; endmodule
      module t(input [15:0] w0, output [15:0] y);
      ${repeat(1000, (at) => `wire [15:0] w${at + 1} = w${at} + w0;`)}
      ${repeat(600, (at) => `wire [15:0] w${at + 1001}; pass p${at}(w${at + 1000}, w${at + 1001});`)}
      assign y = w1600;
    endmodule`)
    expect(evaluate(circuit, { w0: 3 })).toBe(3003n)
  })

  test('cases of 1,024 constants and of 1,024 expressions', async () => {
    const circuit = await simulate(`module t(input [9:0] s, input [15:0] d, output reg [15:0] y, z);
      always @* case (s) ${repeat(1024, (at) => `${at}: y = ${at * 7};`)} endcase
      always @* case (s) ${repeat(1024, (at) => `${at}: z = d ^ 16'd${at};`)} endcase
    endmodule`)
    for (const s of [0, 1, 513, 1023])
      expect([evaluate(circuit, { s, d: 5 }), circuit.get('z')]).toEqual([s * 7, s ^ 5].map(BigInt))
  })

  test('a memory of a million words, partly filled from a file', async () => {
    const circuit = await simulate({
      'words.hex': `@10\n${repeat(20_000, (at) => (at * 3).toString(16))}`,
      't.v': `module t(input clk, input [19:0] at, input [31:0] d, output [31:0] y);
        reg [31:0] words [0:1048575];
        initial $readmemh("words.hex", words);
        always @(posedge clk) words[at] <= d;
        assign y = words[at];
      endmodule`,
    })
    expect(evaluate(circuit, { at: 20_015 })).toBe(59_997n)
    expect(evaluate(circuit, { at: 2 ** 20 - 1, d: -1 })).toBe(0n)
    circuit.tick()
    expect(circuit.get('y')).toBe(2n ** 32n - 1n)
  })
})
