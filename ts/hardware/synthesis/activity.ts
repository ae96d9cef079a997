// Simulates gates with no delays, and counts how often their outputs change.
import { chooseClock } from '../clock.js'
import { neverSettles } from '../errors.js'
import type { Port } from '../ports.js'
import type { Gates, Register } from './gates.js'
import { type Columns, fitStimulus } from './stimulus.js'

export interface Activity {
  /** Those after the warm-up. */
  readonly cycles: number
  /** Changes at the outputs of gates and registers. Glitches and the clock tree are left out. */
  readonly toggles: number
  readonly togglesPerCycle: number
  /** What the gates computed: each output just before each rising edge, warm-up included. */
  readonly outputs: Readonly<Record<string, bigint[]>>
}

export function measureActivity(
  gates: Gates,
  ports: readonly Port[],
  stimulus: Columns,
  options: { clock?: string; warmUpCycles: number },
): Activity {
  const netsOf = (name: string) => gates.ports.get(name) ?? []
  const inputs = new Map(
    ports
      .filter(({ direction }) => direction === 'input')
      .map(({ name }) => [netsOf(name)[0], name]),
  )
  const clocked = gates.registers
    .filter(({ isLatch, clock }) => !isLatch && clock > 1)
    .map((register) => {
      let [net, isRising] = [register.clock, true]
      while (gates.right[net] >= 0 && gates.left[net] === gates.right[net])
        [net, isRising] = [gates.left[net], !isRising]
      return { register, isRising, input: inputs.get(net) }
    })
  const clock = chooseClock(clocked, ports, options.clock)
  const clockNets = clock === undefined ? [] : netsOf(clock)
  const [rising, falling] = [true, false].map((edge) =>
    clocked.filter(({ isRising }) => isRising === edge).map(({ register }) => register),
  )
  const columns = fitStimulus(stimulus, ports, clock)
  const outputs = ports
    .filter(({ direction }) => direction === 'output')
    .map(({ name }) => [name, []] as [string, bigint[]])

  const nets = new Nets(gates)
  for (let cycle = 0; cycle < stimulus.cycles; cycle++) {
    if (cycle === options.warmUpCycles) nets.toggles = 0
    for (const [name, values] of columns) nets.write(netsOf(name), values[cycle] ?? values[0])
    nets.settle()
    for (const [name, values] of outputs) values.push(nets.read(netsOf(name)))
    nets.clock(rising)
    if (falling.length === 0 && !nets.hasOverrides) continue
    nets.write(clockNets, 1n)
    nets.settle()
    nets.clock(falling)
    nets.write(clockNets, 0n)
    nets.settle()
  }
  const cycles = stimulus.cycles - options.warmUpCycles
  const { toggles } = nets
  return {
    cycles,
    toggles,
    togglesPerCycle: toggles / cycles,
    outputs: Object.fromEntries(outputs),
  }
}

class Nets {
  toggles = 0
  readonly #gates: Gates
  readonly #levels: Uint8Array
  /** Latches, and flip-flops with an asynchronous set or clear. */
  readonly #overridden: readonly Register[]

  constructor(gates: Gates) {
    this.#gates = gates
    this.#levels = new Uint8Array(gates.left.length)
    this.#levels[1] = 1
    for (const { q, startsHigh } of gates.registers) this.#levels[q] = Number(startsHigh)
    this.#overridden = gates.registers.filter(
      ({ isLatch, set, clear }) => isLatch || set > 0 || clear > 0,
    )
    this.#compute()
    this.toggles = 0
  }

  get hasOverrides(): boolean {
    return this.#overridden.length > 0
  }

  write(nets: readonly number[], value: bigint): void {
    const digits = value.toString(2)
    nets.forEach((net, at) => {
      this.#levels[net] = Number(digits.at(-1 - at) === '1')
    })
  }

  read(nets: readonly number[]): bigint {
    return BigInt(
      `0b0${nets
        .map((net) => this.#levels[net])
        .reverse()
        .join('')}`,
    )
  }

  clock(registers: readonly Register[]): void {
    this.#load(registers, ({ d }) => d)
  }

  settle(): void {
    const source = ({ isLatch, clock, d, q }: Register) => (isLatch && this.#levels[clock] ? d : q)
    this.#compute()
    for (let round = 0; this.#load(this.#overridden, source); round++) {
      if (round > 2 * this.#overridden.length) throw neverSettles()
      this.#compute()
    }
  }

  /** Returns whether any register changed. */
  #load(registers: readonly Register[], source: (register: Register) => number): boolean {
    const levels = this.#levels
    const changed = registers.filter(
      (register) =>
        ((levels[source(register)] | levels[register.set]) & ~levels[register.clear]) !==
        levels[register.q],
    )
    for (const { q } of changed) levels[q] ^= 1
    this.toggles += changed.length
    return changed.length > 0
  }

  #compute(): void {
    const [{ order, left, right }, levels] = [this.#gates, this.#levels]
    let toggles = 0
    for (let at = 0; at < order.length; at++) {
      const net = order[at]
      const level = (levels[left[net]] & levels[right[net]]) ^ 1
      toggles += level ^ levels[net]
      levels[net] = level
    }
    this.toggles += toggles
  }
}
