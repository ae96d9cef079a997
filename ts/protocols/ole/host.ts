import { invalidArgument } from '../../runtime/arguments.js'
import type { ServiceHost, Session } from '../../runtime/service.js'
import { CHUNK_VALUES, type Dealer } from './dealer.js'
import { KINDS, messageBytes, readPublicKey, setupBytes } from './messages.js'
import { SenderHalf } from './sender-half.js'

/** The server's side of random OLE. A client's keys are its setup. */
export class OleHost implements ServiceHost {
  readonly plan: ServiceHost['plan']
  readonly manifest: Uint8Array
  readonly limits: ServiceHost['limits']
  readonly #dealer: Dealer

  constructor(dealer: Dealer) {
    const { setting } = dealer
    this.#dealer = dealer
    this.plan = setting.plan
    this.manifest = setting.seal('OLE manifest', () => {})
    const sizes = KINDS.map((kind) => messageBytes(setting, 'OLE request', kind, CHUNK_VALUES))
    this.limits = { keyBytes: setupBytes(setting), requestBytes: Math.max(...sizes) }
  }

  openSession(setup: Uint8Array): Session {
    const { setting } = this.#dealer
    const key = readPublicKey(setting, setting.unseal('OLE setup', setup))
    const sender = new SenderHalf(setting, key)
    // The core keeps nothing of a session.
    return { respond: (request) => this.#respond(sender, request), close: () => {} }
  }

  #respond(sender: SenderHalf, bytes: Uint8Array): Uint8Array {
    const dealer = this.#dealer
    const request = sender.readRequest(bytes)
    if (request.length < 1 || request.length > CHUNK_VALUES) {
      throw invalidArgument(
        `A request to this service must ask for 1 to ${CHUNK_VALUES} values. Use ole.connect, which splits a stream into chunks.`,
      )
    }
    const draw = dealer.draw(request.length)
    const reply = dealer.withLine(draw, (alpha, beta) => sender.answer(request, alpha, beta))
    return dealer.setting.seal('OLE chunk', (body) =>
      body.block(dealer.writeTicket(draw)).block(reply),
    )
  }
}
