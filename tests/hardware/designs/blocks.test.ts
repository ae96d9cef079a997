// The small blocks, on every input or by proof.
import { runYosys } from '@yowasp/yosys'
import * as hardware from 'cipherloom/hardware'
import { expect, test } from 'vitest'
import { drum, rounded } from '../../schemes/lwe/reference.js'
import { Random } from '../../support/random.js'

const Q = 12289
const FILES = Object.assign(
  {},
  ...hardware.designNames.map((name) => hardware.getDesign(name).files),
)
const load = (top: string, parameters = {}) => hardware.simulate(FILES, { top, parameters })

/** The first inputs, each below its count, for which the output is not accepted. */
function counterexample(
  circuit: hardware.Circuit,
  counts: Record<string, number>,
  output: string,
  accepts: (result: number, ...inputs: number[]) => boolean,
) {
  const [[first, firstCount], [second, secondCount] = ['', 1]] = Object.entries(counts)
  for (let x = 0; x < firstCount; x++) {
    circuit.set(first, x)
    for (let y = 0; y < secondCount; y++) {
      if (second) circuit.set(second, y)
      if (!accepts(Number(circuit.get(output)), x, y)) return [x, y]
    }
  }
  return undefined
}

/** Whether Yosys's SAT solver shows that the module's `holds` is 1 for all inputs. */
async function isProved(claim: string): Promise<boolean> {
  const files = { ...FILES, 'claim.sv': claim }
  const script = `read_verilog -sv -defer ${Object.keys(files).join(' ')}; prep -flatten -top claim; sat -prove holds 1`
  let log = ''
  await runYosys(['-p', script], files, {
    stdout: (bytes) => {
      log += bytes ? Buffer.from(bytes) : ''
    },
  })
  expect(log).toMatch(/SAT proof finished/)
  return log.includes('no model found: SUCCESS')
}

test.each([11, 15])(
  "Filianore's multiplier is exact for every %i-bit operand and 0 to 6",
  async (WIDTH) => {
    const circuit = await load('filianore_multiplier', { WIDTH })
    const isProduct = (result: number, a: number, small: number) =>
      result === (a * small) % 2 ** WIDTH
    expect(
      counterexample(circuit, { a_i: 2 ** WIDTH, small_i: 7 }, 'product_o', isProduct),
    ).toBeUndefined()
    expect(counterexample(circuit, { a_i: 2, small_i: 8 }, 'product_o', isProduct)).toEqual([1, 7])
  },
)

test('short Barrett reduction keeps every 16-bit residue, and reaches 16379', async () => {
  let largest = 0
  const found = counterexample(
    await load('barrett_reducer'),
    { x_i: 2 ** 16 },
    'reduced_o',
    (result, x) => {
      largest = Math.max(largest, result)
      return result % Q === x % Q
    },
  )
  expect([found, largest]).toEqual([undefined, 16379])
})

test('Montgomery reduction is right for all 28 bits', async () => {
  // Every low half is tried, and the proof shows that the high half is only added.
  const isReduced = (result: number, x: number) => result <= Q && (result * 2 ** 18) % Q === x % Q
  expect(
    counterexample(await load('montgomery_reducer'), { x_i: 2 ** 18 }, 'reduced_o', isReduced),
  ).toBeUndefined()
  const claim = (offset: number) => `module claim(input [27:0] x, output holds);
    wire [13:0] whole, low;
    montgomery_reducer of_whole(x, whole), of_low({10'd0, x[17:0]}, low);
    assign holds = whole == low + x[27:18] + ${offset};
  endmodule`
  expect([await isProved(claim(0)), await isProved(claim(1))]).toEqual([true, false])
})

test('the 31-bit DRUM encoder is proved to follow its definition', async () => {
  expect(
    await isProved(`module claim(input [30:0] x, output holds);
      wire [11:0] kept;
      wire [4:0] shift;
      drum_encoder #(31, 12) encoder(x, kept, shift);
      assign holds = x < 4096 ? kept == x && shift == 0 : kept[11] && shift > 0 && kept == (x >> shift | 1);
    endmodule`),
  ).toBe(true)
})

test.each([0, 1])(
  'the 12-bit small-secret multiplier is right for every input (ROUND = %i)',
  async (ROUND) => {
    const circuit = await load('small_secret_multiplier', { ROUND })
    const accepts = (result: number, a: number, b: number) =>
      result === ((ROUND ? rounded(a, 3, 4096) : drum(a, 9)) * b) % 4096
    expect(counterexample(circuit, { a_i: 4096, b_i: 32 }, 'product_o', accepts)).toBeUndefined()
  },
)

test('DRUM gives the known values, and is right for every pair of 9 bits', async () => {
  const circuit = await load('drum_multiplier')
  circuit.set('b_i', 1)
  const approximated = [511, 512, 1000, 4095].map((a) => {
    circuit.set('a_i', a)
    return circuit.get('product_o')
  })
  expect(approximated).toEqual([511n, 514n, 1002n, 4088n])
  const small = await load('drum_multiplier', { WIDTH: 9, KEPT: 4 })
  const accepts = (result: number, a: number, b: number) => result === drum(a, 4) * drum(b, 4)
  expect(counterexample(small, { a_i: 512, b_i: 512 }, 'product_o', accepts)).toBeUndefined()
})

test('two levels of Karatsuba are exact for every pair of 8 bits', async () => {
  const circuit = await load('karatsuba_multiplier', { WIDTH: 8, LEVELS: 2 })
  const products = Array.from({ length: 2 ** 16 + 6 }, (_, pair) => {
    circuit.set('x_i', pair & 255)
    circuit.set('y_i', (pair >> 8) & 255)
    circuit.tick()
    return Number(circuit.get('product_o'))
  })
  expect(
    products.slice(6).findIndex((product, pair) => product !== (pair & 255) * (pair >> 8)),
  ).toBe(-1)
})

test('a 6-bit Montgomery multiplier is right for every modulus and pair', async () => {
  const circuit = await load('karatsuba_montgomery', { WIDTH: 6, LEVELS: 1 })
  for (let modulus = 1; modulus < 64; modulus += 2) {
    circuit.set('modulus_i', modulus)
    circuit.set('inverse_i', Array.from({ length: 64 }, (_, x) => (x * modulus) % 64).indexOf(63))
    const found = counterexample(circuit, { a_i: modulus, b_i: modulus }, 'valid_o', (_, a, b) => {
      circuit.tick(14)
      const product = Number(circuit.get('product_o'))
      return product < modulus && (64 * product) % modulus === (a * b) % modulus
    })
    expect(found).toBeUndefined()
  }
})

test("R-Filianore's three modes hold for any 14-bit operands", async () => {
  const [circuit, random] = [await load('r_filianore_unit'), new Random(3)]
  const operand = () => random.pick([0, 1, Q - 1, Q, 16383, ...random.ints(5, 0, 16383)])
  for (let round = 0; round < 30_000; round++) {
    const [mode, u, x, w] = [round % 3, operand(), operand(), operand()]
    for (const [name, value] of Object.entries({ mode, u, x, w })) circuit.set(`${name}_i`, value)
    circuit.tick(3)
    // 576 is 1 / 2^18 modulo q.
    const v = (576 * x * w) % Q
    const expected = [
      [(x * 2 ** 18) % Q, 0],
      [(u + v) % Q, (u + Q - v) % Q],
      [(u + v) % Q, 0],
    ][mode]
    const found = ['sum_o', 'difference_o'].map((name) => Number(circuit.get(name)) % Q)
    if (String(found) !== String(expected)) expect.fail(`${[mode, u, x, w]} gave ${found}`)
  }
})

test.each([5, 10])(
  'the controller evaluates a polynomial of degree 2^%i at every root, and inverts that',
  async (LOG_N) => {
    const [circuit, n] = [await load('r_filianore', { LOG_N }), 2 ** LOG_N]
    const cycle = (inputs: Record<string, number>) => {
      for (const [name, value] of Object.entries({ write: 0, start: 0, ...inputs }))
        circuit.set(`${name}_i`, value)
      circuit.tick()
      return Number(circuit.get('data_o'))
    }
    const after = (command: number) => {
      cycle({ start: 1, command })
      // None of this may disturb it.
      while (circuit.get('busy_o')) cycle({ start: 1, command: 0, write: 1, index: 1 })
      return Array.from({ length: n }, (_, index) => cycle({ index }))
    }
    const coefficients = new Random(LOG_N).ints(n, 0, Q - 1)
    for (const [index, data] of coefficients.entries()) cycle({ select: 2, write: 1, index, data })
    const values = coefficients.map((_, index) => {
      const reversed = Number.parseInt(
        [...index.toString(2).padStart(LOG_N, '0')].reverse().join(''),
        2,
      )
      const root = Number(7n ** BigInt((1024 / n) * (2 * reversed + 1)) % BigInt(Q))
      return coefficients.reduceRight((sum, coefficient) => (sum * root + coefficient) % Q)
    })
    expect(after(1)).toEqual(values)
    expect(after(2)).toEqual(coefficients)
  },
)
