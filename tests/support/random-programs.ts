// Seeded random programs, each with its result worked out here on big integers or doubles.
import * as program from 'cipherloom/program'
import { Random } from './random.ts'

type Value = number | bigint

/** A vector both as an expression and in the clear. */
interface Twin {
  readonly expression: program.Expression
  readonly values: readonly Value[]
  /** Products of two encrypted values in a row; a comparison counts 9. */
  readonly depth: number
  readonly bound: number
}

export interface Outcome {
  readonly depth: number
  readonly scheme?: 'bfv' | 'ckks'
  /** The refusal's message, or undefined if the program compiled. */
  readonly refusal?: string
  /** The largest error, in tolerances; for integers 0 or Infinity. */
  readonly error: number
  /** The largest measured noise of a step, as a share of its prediction. */
  readonly noise: number
}

const LENGTHS = [1, 1, 2, 3, 5, 8, 13, 33, 100]

class Writer {
  readonly random: Random
  readonly isReal: boolean
  readonly maxDepth: number

  constructor(random: Random, isReal: boolean, maxDepth: number) {
    this.random = random
    this.isReal = isReal
    this.maxDepth = maxDepth
  }

  constant(): Value {
    const { random } = this
    return this.isReal ? 2 * random.next() - 1 : BigInt(random.int(-9, 9))
  }

  constants(count: number): Value[] {
    return Array.from({ length: count }, () => this.constant())
  }

  /** One more step on x, which may take in y. */
  step(x: Twin, y: Twin): Twin {
    const { random } = this
    const { length } = x.values
    const fits = length === y.values.length || Math.min(length, y.values.length) === 1
    const other = fits ? y : x
    const deeper = Math.max(x.depth, other.depth) + 1
    const linear = ['add', 'subtract', 'scale', 'weigh', 'shift', 'sum', 'dot', 'matrix', 'at']
    const products = ['multiply', 'square', 'inner', 'cubic']
    const kinds = deeper <= this.maxDepth && random.flag() ? products : linear
    const kind = random.pick(kinds)
    switch (kind) {
      case 'add':
        return zip(x, other, x.expression.add(other.expression), plus, x.bound + other.bound)
      case 'subtract':
        return zip(x, other, x.expression.subtract(other.expression), minus, x.bound + other.bound)
      case 'multiply':
        return {
          ...zip(x, other, x.expression.multiply(other.expression), times, x.bound * other.bound),
          depth: deeper,
        }
      case 'inner': {
        const z = other.values.length === length ? other : x
        const values = [dot(x.values, z.values)]
        const depth = Math.max(x.depth, z.depth) + 1
        return {
          expression: x.expression.dot(z.expression),
          values,
          depth,
          bound: x.bound * z.bound * length,
        }
      }
      case 'square':
      case 'cubic': {
        if (kind === 'square' || x.depth + 2 > this.maxDepth) {
          return { ...zip(x, x, x.expression.square(), times, x.bound ** 2), depth: x.depth + 1 }
        }
        const coefficients = this.constants(4)
        const values = x.values.map((value) =>
          coefficients.reduceRight((sum, c) => plus(times(sum, value), c)),
        )
        const bound = coefficients.reduce<number>(
          (sum, c, k) => sum + Math.abs(Number(c)) * x.bound ** k,
          0,
        )
        return {
          expression: x.expression.polynomial(coefficients),
          values,
          depth: x.depth + 2,
          bound,
        }
      }
      case 'scale':
      case 'weigh':
      case 'shift': {
        const isVector = length > 1 && kind !== 'scale'
        const values = this.constants(isVector ? length : 1)
        const [operand, known] = [isVector ? values : values[0], { ...x, values }]
        return kind === 'shift'
          ? zip(x, known, x.expression.add(operand), plus, x.bound + normOf(values))
          : zip(
              x,
              known,
              x.expression.multiply(operand),
              times,
              x.bound * Math.max(...values.map((c) => Math.abs(Number(c)))),
            )
      }
      case 'sum':
        return {
          ...x,
          expression: x.expression.sum(),
          values: [x.values.reduce(plus)],
          bound: x.bound * length,
        }
      case 'at': {
        const index = random.int(0, length - 1)
        return { ...x, expression: x.expression.at(index), values: [x.values[index]] }
      }
      default: {
        const count = kind === 'dot' ? 1 : random.pick(LENGTHS)
        const rows = Array.from({ length: count }, () => this.constants(length))
        return {
          ...x,
          expression: count === 1 ? x.expression.dot(rows[0]) : x.expression.transform(rows),
          values: rows.map((row) => dot(row, x.values)),
          bound: x.bound * Math.max(...rows.map(normOf)),
        }
      }
    }
  }

  compare(x: Twin, y: Twin): Twin {
    const rules = {
      greaterThan: (a: Value, b: Value) => BigInt(a > b),
      lessThanOrEqual: (a: Value, b: Value) => BigInt(a <= b),
      equals: (a: Value, b: Value) => BigInt(a === b),
      min: (a: Value, b: Value) => (a < b ? a : b),
      max: (a: Value, b: Value) => (a > b ? a : b),
    }
    const name = this.random.pick(Object.keys(rules) as (keyof typeof rules)[])
    const other = y.values.length === x.values.length ? y : x
    const expression = x.expression[name](other.expression)
    return { ...zip(x, other, expression, rules[name], Math.max(x.bound, other.bound)), depth: 9 }
  }
}

// A program's values are all numbers or all bigints.
const plus = (a: Value, b: Value): Value => (a as number) + (b as number)
const minus = (a: Value, b: Value): Value => (a as number) - (b as number)
const times = (a: Value, b: Value): Value => (a as number) * (b as number)
const dot = (x: readonly Value[], y: readonly Value[]): Value =>
  x.map((a, i) => times(a, y[i])).reduce(plus)
const normOf = (row: readonly Value[]): number =>
  row.reduce<number>((sum, c) => sum + Math.abs(Number(c)), 0)

function zip(
  x: Twin,
  y: Twin,
  expression: program.Expression,
  join: (a: Value, b: Value) => Value,
  bound: number,
): Twin {
  const length = Math.max(x.values.length, y.values.length)
  const values = Array.from({ length }, (_, i) =>
    join(x.values[i % x.values.length], y.values[i % y.values.length]),
  )
  return { expression, values, depth: Math.max(x.depth, y.depth), bound }
}

/**
 * Half of the programs are real. One in 25 compares, one in ten of the others on integers hides its
 * constants, and a third of the input values are at an end of their range.
 */
export async function runRandomProgram(seed: number): Promise<Outcome> {
  const random = new Random(seed)
  const compares = seed % 25 === 24
  const isReal = !compares && random.flag()
  const maxDepth = compares ? 10 : random.pick([0, 1, 2, 3, 4, 4, 4, 6])
  const shared = random.pick([...LENGTHS, 2500])
  const inputs = Array.from({ length: random.int(1, 3) }, (_, i) => {
    const length = random.next() < 0.7 ? shared : random.pick(LENGTHS)
    const max = random.pick(isReal ? [0.01, 1, 1, 2, 10, 100] : [1, 7, 100, compares ? 127 : 1000])
    const min = random.flag() ? 0 : -max
    const draw = (): number => (isReal ? min + (max - min) * random.next() : random.int(min, max))
    const values = Array.from({ length }, () =>
      random.next() < 1 / 3 ? random.pick([min, max]) : draw(),
    )
    const type = (isReal ? program.real : program.integer)(min, max, length > 1 ? { length } : {})
    return { name: `x${i}`, type, values, max }
  })

  const formulaSeed = random.int(0, 2 ** 30)
  let outputs: Twin[] = []
  const formula = (standIns: Record<string, program.Expression>): program.Expression[] => {
    const writer = new Writer(new Random(formulaSeed), isReal, maxDepth)
    const pool = inputs.map(
      ({ name, values, max }): Twin => ({
        expression: standIns[name],
        values: isReal ? values : values.map(BigInt),
        depth: 0,
        bound: max,
      }),
    )
    if (compares) pool.push(writer.compare(pool[0], pool[pool.length - 1]))
    for (let left = writer.random.int(1, compares ? 2 : 10); left > 0; left--) {
      pool.push(writer.step(pool[pool.length - 1], writer.random.pick(pool)))
    }
    outputs = [
      pool[pool.length - 1],
      ...(writer.random.next() < 0.3 ? [writer.random.pick(pool)] : []),
    ]
    return outputs.map(({ expression }) => expression)
  }
  const depthOf = (): number => Math.max(...outputs.map(({ depth }) => depth))

  // Tracing on stand-ins that ignore every call gives the bounds before anything is compiled.
  const inert: program.Expression = new Proxy({} as program.Expression, { get: () => () => inert })
  formula(Object.fromEntries(inputs.map(({ name }) => [name, inert])))
  const [depth, bound] = [depthOf(), Math.max(...outputs.map((output) => output.bound))]
  const tolerance = Math.max(10 ** -random.int(1, 5), bound * 1e-8)
  const options = isReal
    ? { tolerance: random.maybe(tolerance) }
    : { hideModel: !compares && random.next() < 0.1 }

  const types = Object.fromEntries(inputs.map(({ name, type }) => [name, type]))
  const service = await program.compile(types, formula, options).catch((error) => {
    if (error.code === 'PROGRAM_TOO_LARGE') return error.message as string
    throw error
  })
  if (typeof service === 'string') return { depth, refusal: service, error: 0, noise: 0 }

  const given = Object.fromEntries(
    inputs.map(({ name, values }) => [name, values.length > 1 ? values : values[0]]),
  )
  const results = [(await service.runLocally(given)).output, service.runInClear(given)] as (
    | Value
    | Value[]
  )[][]
  const errors = results.flatMap((result) =>
    outputs.flatMap(({ values }, k) => {
      const got = [result[k]].flat()
      const allowed = options.tolerance ?? service.plan.outputs[k].tolerance
      if (got.length !== values.length) return Number.POSITIVE_INFINITY
      return values.map((value, i) =>
        isReal
          ? Math.abs(Number(got[i]) - Number(value)) / allowed
          : BigInt(got[i]) === value
            ? 0
            : Number.POSITIVE_INFINITY,
      )
    }),
  )
  const { steps } = await service.inspect(given)
  const noise = Math.max(...steps.map(({ measured, predicted }) => measured / predicted))
  return { depth, scheme: service.plan.scheme, error: Math.max(...errors), noise }
}
