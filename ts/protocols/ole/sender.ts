import { MOST_VALUES } from '../../analysis/ole-parameters.js'
import { checkChoice, checkInteger } from '../../runtime/arguments.js'
import { blockCount, KINDS } from './messages.js'
import type { SenderHalf } from './sender-half.js'
import type { Kind, Plan, Sender, Values } from './types.js'
import { withValues } from './values.js'

/** Checks what a user gives the sender's half, and keeps the half out of reach. */
export class OleSender implements Sender {
  readonly plan: Plan
  readonly #half: SenderHalf

  constructor(half: SenderHalf) {
    this.#half = half
    this.plan = half.setting.plan
  }

  get preprocessed(): number {
    return this.#half.zeros.count
  }

  preprocess(length: number, kind: Kind = 'vector'): void {
    const { setting, zeros } = this.#half
    const blocks = blockCount(checkInteger(length, 'The length', 1, MOST_VALUES))
    const { spaces } = setting.lanes[checkChoice(kind, 'The kind', KINDS)]
    for (let made = 0; made < blocks * spaces.length; made++) zeros.prepare()
  }

  respond(request: Uint8Array, alpha: Values, beta: Values): Uint8Array {
    const half = this.#half
    const { modulus } = half.setting
    const message = half.readRequest(request)
    return withValues(alpha, modulus, 'alpha', (slopes) =>
      withValues(beta, modulus, 'beta', (offsets) => half.answer(message, slopes, offsets)),
    )
  }
}
