// Builds a circuit of XOR and AND gates, in stages that each take one exchange.

export type Wire = number
/** Lowest bit first. */
export type Bus = readonly Wire[]

export const [ZERO, ONE] = [0, 1]

/** Gates are their output and their two inputs. A stage's XOR gates come before its AND gates. */
export interface Stage {
  readonly xors: Int32Array
  readonly ands: Int32Array
}

export interface Circuit {
  readonly wires: number
  /** Each input's wires are consecutive. */
  readonly inputs: readonly Bus[]
  readonly outputs: readonly Bus[]
  readonly stages: readonly Stage[]
  readonly andGates: number
}

export class Netlist {
  /** For each wire, the exchanges before it is known. */
  readonly #depths = [0, 0]
  readonly #inputs: Bus[] = []
  readonly #stages: { xors: number[]; ands: number[] }[] = []

  input(bits: number): Bus {
    const bus = Array.from({ length: bits }, () => this.#depths.push(0) - 1)
    this.#inputs.push(bus)
    return bus
  }

  xor(x: Wire, y: Wire): Wire {
    if (x === ZERO || y === ZERO) return x + y
    return this.#gate('xors', x, y)
  }

  and(x: Wire, y: Wire): Wire {
    if (x === ZERO || y === ZERO) return ZERO
    if (x === ONE || y === ONE) return x * y
    return this.#gate('ands', x, y)
  }

  not(x: Wire): Wire {
    return this.xor(x, ONE)
  }

  /** The OR of all, as a tree. */
  any(wires: Bus): Wire {
    if (wires.length <= 1) return wires[0] ?? ZERO
    const [left, right] = [wires.slice(0, wires.length >> 1), wires.slice(wires.length >> 1)]
    return this.not(this.and(this.not(this.any(left)), this.not(this.any(right))))
  }

  /** The majority of three, with one AND gate. */
  carry(x: Wire, y: Wire, carry: Wire): Wire {
    return this.xor(carry, this.and(this.xor(x, carry), this.xor(y, carry)))
  }

  finish(...outputs: Bus[]): Circuit {
    const stages = Array.from(this.#stages, (stage) => ({
      xors: Int32Array.from(stage?.xors ?? []),
      ands: Int32Array.from(stage?.ands ?? []),
    }))
    const andGates = stages.reduce((count, { ands }) => count + ands.length / 3, 0)
    return { wires: this.#depths.length, inputs: this.#inputs, outputs, stages, andGates }
  }

  #gate(kind: 'xors' | 'ands', x: Wire, y: Wire): Wire {
    const depth = Math.max(this.#depths[x], this.#depths[y])
    const out = this.#depths.push(depth + Number(kind === 'ands')) - 1
    this.#stages[depth] ??= { xors: [], ands: [] }
    this.#stages[depth][kind].push(out, x, y)
    return out
  }
}
