// A random Verilog module under construction: its signals, and expressions over them.
import type { Random } from '../../support/random.js'

export interface Wire {
  readonly name: string
  readonly width: number
  readonly isSigned: boolean
}

export const NARROW_WIDTHS = [1, 2, 5, 8, 31, 32]
export const WIDE_WIDTHS = [33, 53, 63, 64, 65, 130]

export const UNARY = '+ - ~ ! & | ^ ~& ~| ~^'.split(' ')
/** None of these makes an x from known bits, so they can be nested. */
export const TOTAL = '+ - * & | ^ ~^ << >> <<< >>> < <= > >= == != === !== && ||'.split(' ')

/** Half are the values at which carries, signs and shifts go wrong. */
export function cornerValue(random: Random, width: number): bigint {
  const top = 1n << BigInt(width - 1)
  const words = random.ints(Math.ceil(width / 16), 0, 0xffff)
  const any = words.reduce((sum, word) => (sum << 16n) | BigInt(word), 0n)
  const corner = random.pick([0n, 1n, -1n, top, top - 1n, 1n << BigInt(random.int(0, width - 1))])
  const small = BigInt(random.pick([random.int(-9, 9), random.int(-140, 140), random.int(30, 34)]))
  return BigInt.asUintN(width, random.pick([any, any, corner, small]))
}

const declaration = ({ name, width, isSigned }: Wire) =>
  `${isSigned ? 'signed ' : ''}[${width - 1}:0] ${name}`

export class RandomModule {
  readonly random: Random
  /** Those that never hold an x. */
  readonly known: Wire[] = []
  readonly files: Record<string, string> = {}
  readonly #ports = ['input clk']
  readonly #lines: string[] = []
  #names = 0

  constructor(random: Random) {
    this.random = random
    for (const width of [...NARROW_WIDTHS, ...WIDE_WIDTHS])
      this.known.push(this.input(width, false), this.input(width, true))
  }

  get text(): string {
    return `module top(\n${this.#ports.join(',\n')});\n${this.#lines.join('\n')}\nendmodule\n`
  }

  add(...lines: string[]): void {
    this.#lines.push(...lines)
  }

  name(prefix: string): string {
    return `${prefix}${this.#names++}`
  }

  width(): number {
    return this.random.pick(this.random.flag() ? NARROW_WIDTHS : WIDE_WIDTHS)
  }

  input(width: number, isSigned = false): Wire {
    const wire = { name: this.name('i'), width, isSigned }
    this.#ports.push(`input ${declaration(wire)}`)
    return wire
  }

  output(kind: 'wire' | 'reg', width = this.width(), initial = ''): Wire {
    const wire = { name: this.name('o'), width, isSigned: this.random.flag() }
    this.#ports.push(`output ${kind} ${declaration(wire)}${initial && ` = ${initial}`}`)
    return wire
  }

  assign(expression: string, width = this.width()): Wire {
    const wire = this.output('wire', width)
    this.add(`assign ${wire.name} = ${expression};`)
    return wire
  }

  register(width = this.width()): Wire {
    return this.output('reg', width, this.constant(width))
  }

  constant(width = this.width()): string {
    const digits = cornerValue(this.random, width).toString(16)
    return `${width}'${this.random.flag() ? 's' : ''}h${digits}`
  }

  /** One bit of a signal. */
  bit(): string {
    const { name, width } = this.random.pick(this.known)
    return `${name}[${this.random.int(0, width - 1)}]`
  }

  expression(depth = 2): string {
    const { random } = this
    const { name, width } = random.pick(this.known)
    if (depth === 0) {
      const low = random.int(0, width - 1)
      const part = `${name}[${random.int(low, width - 1)}:${low}]`
      return random.pick([name, name, name, part, this.constant()])
    }
    const inner = () => this.expression(random.int(0, depth - 1))
    const binary = () => `(${inner()} ${random.pick(TOTAL)} ${inner()})`
    return random.pick([
      binary,
      binary,
      binary,
      () => `(${random.pick(UNARY)}${inner()})`,
      () => `(${random.flag() ? this.bit() : inner()} ? ${inner()} : ${inner()})`,
      () => `{${inner()}, ${inner()}}`,
      () => `{${random.int(1, 3)}{${inner()}}}`,
      () => `$${random.pick(['signed', 'unsigned'])}(${inner()})`,
    ])()
  }
}
