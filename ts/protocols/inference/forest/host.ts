import { ByteReader } from '../../../runtime/bytes.js'
import type { Core } from '../../../runtime/core.js'
import { CipherloomError } from '../../../runtime/errors.js'
import type { ServiceHost, Session } from '../../../runtime/service.js'
import { type Envelope, unseal } from '../../../runtime/wire.js'
import { SelectorCircuit } from '../../../schemes/gsw/selector-circuit.js'
import { keyElementsOf, SelectorScheme } from '../../../schemes/gsw/selector-scheme.js'
import { checkSameKey, readKeyId } from '../../../schemes/keys/key-id.js'
import { SwitchingKeys } from '../../../schemes/rlwe/switching-keys.js'
import { ID_BYTES } from '../../evaluation/messages.js'
import type { Plan } from '../types.js'
import { totalBits } from './codes.js'
import { type ForestManifest, readForestManifest } from './manifest.js'
import { messageSizes, openMessage, sealParts } from './messages.js'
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
    const { keyBytes, requestBytes } = messageSizes(forest)
    this.limits = { keyBytes, requestBytes }
  }

  openSession(bytes: Uint8Array): Session {
    const body = openMessage(this.#core, this.#forest, 'session keys', bytes)
    const envelope = unseal(this.#core, body.block(), 'evaluation keys')
    body.end()
    const keys = SwitchingKeys.read(this.#scheme.ring, envelope)
    if (keyElementsOf(this.#forest.selectors).every((element) => keys.get(element))) {
      return { respond: (request) => this.#respond(request, keys), close: () => keys.evict() }
    }
    keys.evict()
    throw new CipherloomError(
      'KEY_MISSING',
      'The evaluation keys lack one that this service needs. Make them by connecting to it.',
    )
  }

  #respond(request: Uint8Array, keys: SwitchingKeys): Uint8Array {
    const forest = this.#forest
    const count = totalBits(forest.codings)
    const body = openMessage(this.#core, forest, 'request', request)
    checkSameKey("the request and the session's evaluation keys", readKeyId(body), keys.id)
    const requestId = body.view(ID_BYTES)
    const query = new ByteReader(body.view(this.#scheme.queryBytes(count, 'secret')), 'request')
    body.end()
    const reply = SelectorCircuit.run(this.#scheme, keys, (circuit) => {
      const bits = circuit.readBits(query, count, 'secret')
      return circuit.cut(sumEncrypted(circuit, forest, this.#trees, bits))
    })
    return sealParts(this.#core, forest, 'reply', [requestId, reply])
  }
}
