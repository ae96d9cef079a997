import { ByteReader } from '../../../runtime/bytes.js'
import type { Core } from '../../../runtime/core.js'
import type { ServiceHost, Session, Team } from '../../../runtime/service.js'
import { inShares, type Place, rangeOf, type Work } from '../../../runtime/shares.js'
import type { Envelope } from '../../../runtime/wire.js'
import { SelectorCircuit } from '../../../schemes/gsw/selector-circuit.js'
import { SelectorScheme } from '../../../schemes/gsw/selector-scheme.js'
import { fromRaw, toRaw } from '../../../schemes/rlwe/raw-pairs.js'
import type { SwitchingKeys } from '../../../schemes/rlwe/switching-keys.js'
import { writeReply } from '../../evaluation/messages.js'
import { readKeys, readRequest } from '../../evaluation/selector-messages.js'
import type { Plan } from '../types.js'
import { totalBits } from './codes.js'
import { type ForestManifest, readForestManifest } from './manifest.js'
import { forestPlanOf } from './plan.js'
import { type Node, readNode, selectionsOf, sumEncrypted } from './trees.js'

const SELECTION_MS = 0.2
/** Every share expands all the bits again. One takes as long as this many selections. */
const SELECTIONS_A_BIT = 5

/** The server's side of a forest. */
export class ForestHost implements ServiceHost {
  readonly plan: Plan
  readonly manifest: Uint8Array
  readonly limits: ServiceHost['limits']
  readonly #forest: ForestManifest
  readonly #trees: readonly Node[]
  readonly #scheme: SelectorScheme
  readonly #work: Work

  constructor(core: Core, envelope: Envelope) {
    const body: ByteReader = envelope.body
    this.manifest = body.block().slice()
    const forest = readForestManifest(core, this.manifest)
    this.#trees = body.list(() => readNode(body, forest))
    body.expect(this.#trees.length <= forest.layout.terms, 'it has too many trees')
    body.end()
    this.#forest = forest
    this.#scheme = new SelectorScheme(core, forest.selectors)
    const selections = this.#trees.reduce(
      (sum, tree) => sum + selectionsOf(tree, forest.codings).all,
      0,
    )
    const most = Math.floor(selections / (SELECTIONS_A_BIT * totalBits(forest.codings) + 1))
    this.#work = { most: Math.min(most, this.#trees.length), workMs: SELECTION_MS * selections }
    this.plan = forestPlanOf(forest)
    this.limits = { keyBytes: this.plan.keyBytes, requestBytes: this.plan.uploadBytes }
  }

  openSession(bytes: Uint8Array): Session {
    const keys = readKeys(this.#scheme.ring, this.#forest, bytes)
    return {
      respond: (request, team) => this.#respond(request, keys, team),
      assist: (share) => this.#sum(readRequest(this.#forest, keys, share.bytes).body, keys, share),
      close: () => keys.evict(),
    }
  }

  async #respond(request: Uint8Array, keys: SwitchingKeys, team?: Team): Promise<Uint8Array> {
    const { ring } = this.#scheme
    const { requestId, body } = readRequest(this.#forest, keys, request)
    const shares = await inShares(team, request, this.#work, (place) =>
      this.#sum(body, keys, place),
    )
    const total = shares
      .flatMap((bytes) => fromRaw(ring, bytes))
      .reduce((x, y) => ring.add(x, y, false))
    const reply = SelectorCircuit.run(this.#scheme, undefined, (circuit) => {
      const register = circuit.register()
      circuit.load(register, total)
      return circuit.cut(register)
    })
    return writeReply(ring.core, this.#forest, requestId, [reply])
  }

  /** Of one share's trees. */
  #sum(body: ByteReader, keys: SwitchingKeys, place: Place): Uint8Array {
    const forest = this.#forest
    const count = totalBits(forest.codings)
    const query = new ByteReader(body.view(this.#scheme.queryBytes(count, 'secret')), 'request')
    body.end()
    const trees = this.#trees.slice(...rangeOf(place, this.#trees.length))
    return SelectorCircuit.run(this.#scheme, keys, (circuit) => {
      const bits = circuit.readBits(query, count, 'secret')
      return toRaw([circuit.toPair(sumEncrypted(circuit, forest, trees, bits))])
    })
  }
}
