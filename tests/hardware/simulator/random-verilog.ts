// Seeded designs that use every construct. Each is free of races, so that Icarus has one answer.
import { Random } from '../../support/random.js'
import {
  cornerValue,
  NARROW_WIDTHS,
  RandomModule,
  TOTAL,
  UNARY,
  WIDE_WIDTHS,
} from './random-module.js'

type Feature = (module: RandomModule) => void

const CHILDREN = `
module pass #(parameter W = 1) (input [W-1:0] a, output [W-1:0] y, output signed [W-1:0] s);
  assign y = a;
  assign s = {a, a[W-1]};
endmodule
module child #(parameter W = 1, parameter signed [W-1:0] K = 0) (
  input clk, input signed [W-1:0] a, output [W+1:0] y, output [W-1:0] through, output reg [W-1:0] q = K);
  wire signed [W-1:0] s;
  pass #(W) inner (.a(a), .y(through), .s(s));
  assign y = s + K;
  always @(posedge clk) q <= q + a;
endmodule`

/** Every operator alone: narrow, wide and mixed, with each sign. */
const operators: Feature = (module) => {
  const { random } = module
  const inputs = [...module.known]
  const either = [...NARROW_WIDTHS, ...WIDE_WIDTHS]
  for (const widths of [NARROW_WIDTHS, WIDE_WIDTHS, either]) {
    for (const isSigned of [false, true]) {
      const operand = (signed = isSigned) =>
        random.pick(
          inputs.filter((wire) => widths.includes(wire.width) && wire.isSigned === signed),
        ).name
      const assign = (text: string) => module.assign(text, random.pick(widths))
      for (const operator of UNARY) assign(`${operator}${operand()}`)
      for (const operator of [...TOTAL, '/', '%', '**']) {
        const right = operand(/<<|>>/.test(operator) ? random.flag() : isSigned)
        // Icarus errs on negative exponents and wide division by 1, which have tests of their own.
        const left = operand()
        if (operator === '**') assign(`${left} ** $unsigned(${right})`)
        else if (operator === '/') assign(`${right} == 1 ? ${left} : ${left} / ${right}`)
        else assign(`${left} ${operator} ${right}`)
      }
    }
  }
}

const nested: Feature = (module) => {
  module.known.push(module.assign(module.expression(3)))
}

/** Yosys turns these into shifts and masks, and Icarus gives x outside the vector. */
const partSelects: Feature = (module) => {
  const { random } = module
  const width = module.width()
  const low = random.pick([0, 0, 3, -4])
  const range = random.flag() ? `[${low + width - 1}:${low}]` : `[${low}:${low + width - 1}]`
  const part = random.int(1, width)
  // Both tools cut indices to 32 bits, each in its own way. Yosys drops a write below bit 0 if the
  // index of a `-:` is unsigned.
  const select = () => {
    const range = random.pick(['', ` +: ${part}`, ` -: ${part}`])
    const near = Math.ceil(Math.log2(width + 1))
    const index = module.input(random.pick([near, near, 30]), range.includes('-') || random.flag())
    return `[${index.name}${range}]`
  }
  const [read, written] = [module.name('v'), module.name('v')]
  module.add(
    `wire ${range} ${read} = ${module.expression(1)};`,
    `reg ${range} ${written} = ${module.constant(width)};`,
    `always @(posedge clk) ${written}${select()} <= ${module.expression(1)};`,
  )
  module.assign(`${read}${select()}`, part)
  module.assign(written, width)
}

const cases: Feature = (module) => {
  const { random } = module
  const { name } = module.output('reg')
  const [keyword, digits] = random.pick([
    ['case', '01'],
    ['casez', '0101?'],
    ['casex', '0101x'],
  ])
  const label = () => `4'b${Array.from({ length: 4 }, () => random.pick([...digits])).join('')}`
  const arms = Array.from(
    { length: random.int(2, 12) },
    () => `${label()}: ${name} = ${module.expression(1)};`,
  )
  module.add(
    `always @* ${keyword} (${module.input(4).name})`,
    ...arms,
    `default: ${name} = ${module.expression(1)};`,
    'endcase',
  )
}

/** Yosys makes a ROM of many constant arms. */
const tables: Feature = (module) => {
  for (const widths of [NARROW_WIDTHS, WIDE_WIDTHS]) {
    const { name } = module.output('reg', module.random.pick(widths))
    const labels = [...module.random.ints(16, 0, 15), 'default']
    const arms = labels.map((label) => `${label}: ${name} = ${module.constant()};`)
    const selector = module.input(module.random.int(4, 5)).name
    module.add(`always @* case (${selector})`, ...arms, 'endcase')
  }
}

const memory: Feature = (module) => {
  const { random } = module
  const [name, width, size] = [module.name('m'), module.width(), random.pick([2, 5, 8, 13])]
  const first = random.pick([0, 0, 1, 6, -3, -20])
  const last = first + size - 1
  const address = () => {
    const near = `${module.input(Math.ceil(Math.log2(size))).name}`
    const far = module.input(random.pick([8, 30]), true).name
    return random.int(0, 4) > 0 ? `$signed({1'b0, ${near}}) + (${first})` : far
  }
  const range = random.flag() ? `[${first}:${last}]` : `[${last}:${first}]`
  module.add(`reg ${random.flag() ? 'signed' : ''} [${width - 1}:0] ${name} ${range};`)
  const words = Array.from({ length: size }, () => cornerValue(random, width).toString(16))
  if (first >= 0 && random.flag()) {
    module.files[`${name}.hex`] = words.join('\n')
    module.add(`initial $readmemh("${name}.hex", ${name}, ${first}, ${last});`)
  } else {
    const stores = words.map((word, at) => `${name}[${first + at}] = ${width}'h${word};`)
    module.add(`initial begin ${stores.join(' ')} end`)
  }
  const writes = Array.from({ length: random.int(0, 3) }, () => {
    const low = random.int(0, width - 1)
    const lane = random.flag() ? '' : `[${random.int(low, width - 1)}:${low}]`
    return `if (${module.bit()}) ${name}[${address()}]${lane} <= ${module.expression(1)};`
  })
  const { name: q } = module.register()
  module.add('always @(posedge clk) begin', ...writes, `${q} <= ${name}[${address()}];`, 'end')
  module.assign(`${name}[${address()}]`)
}

/** Each kind, narrow and wide. */
const registers: Feature = (module) => {
  const { random } = module
  const control = () => {
    const { name } = module.input(1)
    return random.flag() ? [`posedge ${name}`, name] : [`negedge ${name}`, `!${name}`]
  }
  for (const widths of [NARROW_WIDTHS, WIDE_WIDTHS]) {
    const clocked = (events: string[], before: (q: string) => string) => {
      const q = module.register(random.pick(widths))
      module.known.push(q)
      const update = `if (${module.bit()}) ${q.name} <= ${q.name} ^ ${module.expression()};`
      const edges = [`${random.pick(['posedge', 'posedge', 'negedge'])} clk`, ...events]
      module.add(`always @(${edges.join(' or ')}) ${before(q.name)} ${update}`)
    }
    clocked([], () => '')
    clocked([], (q) => `if (${control()[1]}) ${q} <= ${module.constant()}; else`)
    const [edge, active] = control()
    clocked([edge], (q) => `if (${active}) ${q} <= ${module.constant()}; else`)

    // Verilog sees only the edge of a load or set, and hardware its level. They agree when the
    // loaded value changes only while the load is off, and when set and reset never overlap.
    const [held, load] = [module.name('v'), module.input(1).name]
    module.add(
      `reg [129:0] ${held} = ${module.constant()};`,
      `always @(posedge clk) if (!${load}) ${held} <= ${module.expression(1)};`,
    )
    clocked([`posedge ${load}`], (q) => `if (${load}) ${q} <= ${held}; else`)
    const [set, clear, mode] = [module.name('v'), module.name('v'), module.input(3).name]
    module.add(`wire ${set} = ${mode} == 1, ${clear} = ${mode} == 2;`)
    clocked(
      [`posedge ${set}`, `posedge ${clear}`],
      (q) =>
        `if (${clear}) ${q} <= ${module.constant()}; else if (${set}) ${q} <= ${module.constant()}; else`,
    )

    const latch = module.register(random.pick(widths))
    const data = module.input(latch.width).name
    module.add(`always @* if (${control()[1]}) ${latch.name} = ${data};`)
    module.known.push(latch)
  }
}

const hierarchy: Feature = (module) => {
  const width = module.width()
  const outputs = ['y', 'through', 'q'].map((port) => ({ port, ...module.output('wire') }))
  const a = module.assign(module.expression(1))
  module.add(
    `child #(.W(${width}), .K(${module.constant(width)})) ${module.name('u')} (.clk(clk), .a(${a.name}),`,
    `${outputs.map(({ port, name }) => `.${port}(${name})`).join(', ')});`,
  )
}

/** A vector that feeds its own higher bits, as the carries of an adder do. */
const chain: Feature = (module) => {
  const { name, width } = module.output('wire', module.random.pick([8, 32, 33, 65]))
  const [a, b] = [0, 1].map(() => module.input(width - 1).name)
  const [first, second] = [0, 1].map(() => module.random.pick(['&', '|', '^']))
  const lower = `${name}[${width - 2}:0]`
  module.add(`assign ${name} = {(${lower} ${first} ${a}) ${second} ${b}, ${module.bit()}};`)
}

const REPEATS: [Feature, number][] = [
  [operators, 1],
  [nested, 10],
  [registers, 1],
  [nested, 20],
  [partSelects, 8],
  [cases, 4],
  [tables, 1],
  [memory, 6],
  [hierarchy, 3],
  [chain, 2],
]

export function randomVerilog(seed: number): Record<string, string> {
  const module = new RandomModule(new Random(seed))
  for (const [feature, count] of REPEATS) for (let at = 0; at < count; at++) feature(module)
  return { 'top.sv': module.text, 'children.sv': CHILDREN, ...module.files }
}
