import { type ByteReader, equalArrays } from '../../runtime/bytes.js'
import type { Core } from '../../runtime/core.js'
import type { ServiceHost, Session } from '../../runtime/service.js'
import type { Envelope } from '../../runtime/wire.js'
import { SelectorCircuit } from '../../schemes/gsw/selector-circuit.js'
import { SelectorScheme } from '../../schemes/gsw/selector-scheme.js'
import type { SwitchingKeys } from '../../schemes/rlwe/switching-keys.js'
import { writeReply } from '../evaluation/messages.js'
import { readKeys, readRequest } from '../evaluation/selector-messages.js'
import { type Manifest, planOf, readManifest } from './manifest.js'
import { groupBitsOf, groupsOf, offsetOf, tableBytesOf } from './shape.js'
import type { Plan } from './types.js'

/** The server's side of the protocol. The table stays in the service file's bytes. */
export class LookupHost implements ServiceHost {
  readonly plan: Plan
  readonly manifest: Uint8Array
  readonly limits: ServiceHost['limits']
  readonly #manifest: Manifest
  readonly #scheme: SelectorScheme
  readonly #coefficients: Int16Array

  constructor(core: Core, envelope: Envelope) {
    const body: ByteReader = envelope.body
    const stored = body.block()
    this.manifest = body.block().slice()
    body.end()
    this.#manifest = readManifest(core, this.manifest)
    body.expect(
      stored.length === tableBytesOf(this.#manifest) &&
        equalArrays(envelope.identity, this.#manifest.serviceId),
      "its table doesn't match its manifest",
    )
    const table = stored.byteOffset % 2 === 0 ? stored : stored.slice()
    this.#coefficients = new Int16Array(table.buffer, table.byteOffset, table.length / 2)
    this.#scheme = new SelectorScheme(core, this.#manifest.selectors)
    this.plan = planOf(this.#manifest)
    this.limits = { keyBytes: this.plan.keyBytes, requestBytes: this.plan.uploadBytes }
  }

  openSession(bytes: Uint8Array): Session {
    const keys = readKeys(this.#scheme.ring, this.#manifest, bytes)
    return { respond: (request) => this.#respond(request, keys), close: () => keys.evict() }
  }

  #respond(request: Uint8Array, keys: SwitchingKeys): Uint8Array {
    const { core } = this.#scheme.ring
    const { requestId, body } = readRequest(this.#manifest, keys, request)
    const parts = SelectorCircuit.run(this.#scheme, keys, (circuit) => this.#fetch(circuit, body))
    return writeReply(core, this.#manifest, requestId, parts)
  }

  #fetch(circuit: SelectorCircuit, query: ByteReader): Uint8Array[] {
    const shape = this.#manifest
    const [groups, depth] = [groupsOf(shape), groupBitsOf(shape)]
    const choice = circuit.readChoice(query)
    const bits = circuit.readBits(query, depth, 'secret')
    query.end()
    // Going depth first needs only a register for each level.
    const registers = Array.from({ length: depth + 1 }, () => circuit.register())

    /** Leaves the chosen polynomial of the 2^level groups from `first` on in a register. */
    const reduce = (part: number, first: number, level: number, register: number): void => {
      const out = registers[register]
      if (level === 0) {
        circuit.weigh(out, choice, this.#group(first, part))
        return
      }
      const middle = first + 2 ** (level - 1)
      reduce(part, first, level - 1, register)
      if (middle >= groups) return
      reduce(part, middle, level - 1, register + 1)
      circuit.select(out, bits[level - 1], out, registers[register + 1])
    }
    return Array.from({ length: shape.parts }, (_, part) => {
      reduce(part, 0, depth, 0)
      return circuit.cut(registers[0])
    })
  }

  #group(group: number, part: number): Int16Array {
    const shape = this.#manifest
    const first = group * shape.choices
    const end = Math.min(first + shape.choices, shape.buckets)
    return this.#coefficients.subarray(
      offsetOf(shape, first, part) / 2,
      offsetOf(shape, end, part) / 2,
    )
  }
}
