import { invalidArgument } from '../../../runtime/arguments.js'
import type { ByteReader } from '../../../runtime/bytes.js'
import type { Core } from '../../../runtime/core.js'
import type { Link } from '../../../runtime/link.js'
import type { ServiceHost, Session } from '../../../runtime/service.js'
import type { Envelope } from '../../../runtime/wire.js'
import { Line } from '../../../schemes/two-party/line.js'
import type { Plan } from '../types.js'
import { type Manifest, readManifest } from './manifest.js'
import { checkParameters, type Parameters } from './network.js'
import { planOf } from './plan.js'
import { serve } from './sessions.js'

export class InteractiveHost implements ServiceHost {
  readonly plan: Plan
  readonly manifest: Uint8Array
  readonly limits = { keyBytes: 0, requestBytes: 0 }
  readonly #core: Core
  readonly #terms: Manifest
  readonly #parameters: readonly Parameters[]

  constructor(core: Core, envelope: Envelope) {
    const body: ByteReader = envelope.body
    this.#core = core
    this.manifest = body.block().slice()
    this.#terms = readManifest(core, this.manifest)
    const { steps, formats } = this.#terms.schedule
    this.#parameters = steps.map((step) => {
      const parameters = { weights: body.i32Array(), biases: body.f64Array() }
      checkParameters(step, formats[step.sources[0]], parameters)
      return parameters
    })
    body.end()
    this.plan = planOf(this.#terms)
  }

  openSession(): Session {
    throw invalidArgument('This service runs over a WebSocket. Use inference.connect.')
  }

  converse(link: Link, onRun?: (isRunning: boolean) => void): Promise<never> {
    const { schedule, serviceId } = this.#terms
    return serve(this.#core, schedule, this.#parameters, new Line(this.#core, link, serviceId), {
      onRun,
    })
  }
}
