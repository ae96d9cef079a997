import { invalidArgument } from '../../runtime/arguments.js'
import { formatKeyId } from '../../schemes/keys/key-id.js'
import type { Dealer } from './dealer.js'
import type { Correlation, OleService, Plan } from './types.js'

/** What the owner of a random OLE service holds. */
export class OwnedService implements OleService {
  readonly plan: Plan
  readonly #dealer: Dealer
  readonly #redeemed = new Set<string>()

  constructor(dealer: Dealer) {
    this.#dealer = dealer
    this.plan = dealer.setting.plan
  }

  toBytes(): Uint8Array {
    return this.#dealer.toBytes()
  }

  redeem(ticket: Uint8Array): Correlation {
    const draw = this.#dealer.readTicket(ticket)
    const id = formatKeyId(draw.nonce)
    if (this.#redeemed.has(id)) {
      throw invalidArgument(
        'This ticket was redeemed before, and values that are used twice hide nothing. Ask the client for a new chunk.',
      )
    }
    this.#redeemed.add(id)
    return this.#dealer.withLine(draw, (alpha, beta) => ({
      id,
      alpha: Array.from(alpha),
      beta: Array.from(beta),
    }))
  }
}
