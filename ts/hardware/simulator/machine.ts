// Compiles a flat circuit into JavaScript functions over its state.
import { CipherloomError } from '../../runtime/errors.js'
import { chooseClock } from '../clock.js'
import { neverSettles } from '../errors.js'
import type { Port } from '../ports.js'
import { checkClockIsNotData, edgeOf } from './edges.js'
import { NARROW_BITS, WIDE } from './expressions.js'
import type { Cell, FlatCircuit } from './flatten.js'
import { isMemoryRead, isMemoryWrite, Memories } from './memories.js'
import { expressionOf, HELPERS } from './operators.js'
import { REGISTER_TYPES, Registers } from './registers.js'
import { settleStatements } from './schedule.js'
import type { Signal, Value } from './signal.js'

/** Engines don't optimize very long functions. */
const STATEMENTS_PER_FUNCTION = 200

export class Machine {
  readonly clock: string | undefined
  /** Whether the state can change, or needs the logic, between two rising edges. */
  readonly needsHighPhase: boolean
  readonly rise: () => void
  readonly fall: () => void
  readonly #narrow: Int32Array
  readonly #wide: bigint[]
  readonly #memories: Memories
  readonly #compute: () => void
  readonly #override: () => boolean
  readonly #mostRounds: number

  constructor({ cells, valueCount, inputs }: FlatCircuit, ports: readonly Port[], clock?: string) {
    // The upper half holds the registers' spare slots.
    this.#narrow = new Int32Array(2 * valueCount)
    this.#wide = new Array(2 * valueCount).fill(0n)
    this.#memories = new Memories(cells)
    const isRegister = ({ type }: Cell) => REGISTER_TYPES.includes(type)
    const logic = cells.filter((cell) => !isRegister(cell) && (!cell.memory || isMemoryRead(cell)))
    this.#compute = this.#procedure(
      settleStatements(logic, (cell) =>
        cell.memory ? this.#memories.read(cell) : expressionOf(cell),
      ),
    )

    const makers = new Map(logic.map((cell) => [cell.output, cell]))
    const names = new Map([...inputs].map(([name, value]) => [value, name]))
    const clocked = cells
      .filter((cell) => isRegister(cell) || isMemoryWrite(cell))
      .flatMap((cell) => {
        const edge = edgeOf(cell, makers)
        return edge ? [{ cell, ...edge, input: names.get(edge.source), place: cell.place }] : []
      })
    this.clock = chooseClock(clocked, ports, clock)

    checkClockIsNotData(
      inputs.get(this.clock ?? ''),
      logic,
      clocked.map(({ cell }) => cell),
    )

    const registers = new Registers(valueCount)
    const onEdge = (isRising: boolean) => {
      const moved = clocked.filter((edge) => edge.isRising === isRising).map(({ cell }) => cell)
      const writes = this.#memories.writes(moved.filter(isMemoryWrite))
      return this.#procedure(registers.clock(moved.filter(isRegister), writes))
    }
    this.rise = onEdge(true)
    this.fall = onEdge(false)
    const unclocked = cells.filter((cell) => isRegister(cell) && cell.type !== '$dff')
    this.#override = this.#procedure(registers.override(unclocked))
    this.#mostRounds = unclocked.reduce((bits, { output }) => bits + 2 * (output?.width ?? 0), 0)
    this.needsHighPhase = unclocked.length > 0 || clocked.some(({ isRising }) => !isRising)
    for (const cell of cells.filter(isRegister)) this.write(cell.output as Value, cell.initialValue)
  }

  /** Brings all logic, latches and asynchronous resets up to date. */
  settle(): void {
    this.#compute()
    for (let round = 0; this.#override(); round++) {
      if (round > this.#mostRounds) throw neverSettles()
      this.#compute()
    }
  }

  write({ id, width }: Value, bits: bigint | number): void {
    if (width > NARROW_BITS) this.#wide[id] = BigInt(bits)
    else this.#narrow[id] = Number(bits)
  }

  reader(signal: Signal): () => bigint {
    return this.#function(`return ${WIDE.bits(signal)}`)
  }

  /** Returns whether any statement set `changed`. */
  #procedure(statements: readonly string[]): () => boolean {
    const parts: (() => boolean)[] = []
    for (let at = 0; at === 0 || at < statements.length; at += STATEMENTS_PER_FUNCTION) {
      const body = statements.slice(at, at + STATEMENTS_PER_FUNCTION).join(';\n')
      parts.push(this.#function(`let changed=false;\n${body};\nreturn changed`))
    }
    if (parts.length === 1) return parts[0]
    return () => parts.reduce((changed, part) => part() || changed, false)
  }

  #function<Result>(body: string): () => Result {
    const scope = { n: this.#narrow, w: this.#wide, m: this.#memories.arrays, ...HELPERS }
    try {
      const make = new Function(...Object.keys(scope), `'use strict';return()=>{${body}}`)
      return make(...Object.values(scope))
    } catch (cause) {
      if (!(cause instanceof EvalError)) throw cause
      throw new CipherloomError(
        'UNSUPPORTED_PLATFORM',
        "The circuit simulator compiles JavaScript. Add 'unsafe-eval' to the script-src of the page or worker that runs it.",
        { cause },
      )
    }
  }
}
