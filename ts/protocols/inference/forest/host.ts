import { ByteReader } from '../../../runtime/bytes.js'
import type { Core } from '../../../runtime/core.js'
import type { ServiceHost, Session } from '../../../runtime/service.js'
import type { Envelope } from '../../../runtime/wire.js'
import { SelectorCircuit } from '../../../schemes/gsw/selector-circuit.js'
import { SelectorScheme } from '../../../schemes/gsw/selector-scheme.js'
import type { SwitchingKeys } from '../../../schemes/rlwe/switching-keys.js'
import { writeReply } from '../../evaluation/messages.js'
import { readKeys, readRequest } from '../../evaluation/selector-messages.js'
import type { Plan } from '../types.js'
import { totalBits } from './codes.js'
import { type ForestManifest, readForestManifest } from './manifest.js'
import { forestPlanOf } from './plan.js'
import { type Node, readNode, sumEncrypted } from './trees.js'

/** The server's side of a forest. */
export class ForestHost implements ServiceHost {
  readonly plan: Plan
  readonly manifest: Uint8Array
  readonly limits: ServiceHost['limits']
  readonly #core: Core
  readonly #forest: ForestManifest
  readonly #trees: readonly Node[]
  readonly #scheme: SelectorScheme

  constructor(core: Core, envelope: Envelope) {
    const body: ByteReader = envelope.body
    this.manifest = body.block().slice()
    const forest = readForestManifest(core, this.manifest)
    this.#trees = body.list(() => readNode(body, forest))
    body.expect(this.#trees.length <= forest.layout.terms, 'it has too many trees')
    body.end()
    this.#core = core
    this.#forest = forest
    this.#scheme = new SelectorScheme(core, forest.selectors)
    this.plan = forestPlanOf(forest)
    this.limits = { keyBytes: this.plan.keyBytes, requestBytes: this.plan.single.uploadBytes }
  }

  openSession(bytes: Uint8Array): Session {
    const keys = readKeys(this.#scheme.ring, this.#forest, bytes)
    return { respond: (request) => this.#respond(request, keys), close: () => keys.evict() }
  }

  #respond(request: Uint8Array, keys: SwitchingKeys): Uint8Array {
    const forest = this.#forest
    const count = totalBits(forest.codings)
    const { requestId, body } = readRequest(forest, keys, request)
    const query = new ByteReader(body.view(this.#scheme.queryBytes(count, 'secret')), 'request')
    body.end()
    const reply = SelectorCircuit.run(this.#scheme, keys, (circuit) => {
      const bits = circuit.readBits(query, count, 'secret')
      return circuit.cut(sumEncrypted(circuit, forest, this.#trees, bits))
    })
    return writeReply(this.#core, forest, requestId, [reply])
  }
}
