// Splits the traffic and the time of a run among its layers.
import type { Line } from '../../../schemes/two-party/line.js'
import type { LayerCost } from '../types.js'
import type { Step } from './network.js'

/** The check for overflow, and the server's share of the result. */
const LAST_LAYER = 'Output'

export class LayerMeter {
  readonly layers: LayerCost[] = []
  #mark: Line['meter'] & { time: number }

  constructor(
    private readonly line: Line,
    private readonly steps: readonly Step[],
    private readonly onLayer?: (layer: LayerCost) => void,
  ) {
    this.#mark = this.#now()
  }

  readonly afterStep = (step: number): void => {
    const { name } = this.steps[step]
    if (name !== this.steps[step + 1]?.name) this.#close(name)
  }

  finish(): void {
    this.#close(LAST_LAYER)
  }

  #close(name: string): void {
    const [from, to] = [this.#mark, this.#now()]
    this.#mark = to
    const layer = {
      name,
      uploadBytes: to.sentBytes - from.sentBytes,
      downloadBytes: to.receivedBytes - from.receivedBytes,
      rounds: to.rounds - from.rounds,
      ms: to.time - from.time,
    }
    this.layers.push(layer)
    this.onLayer?.(layer)
  }

  #now(): Line['meter'] & { time: number } {
    return { ...this.line.meter, time: performance.now() }
  }
}
