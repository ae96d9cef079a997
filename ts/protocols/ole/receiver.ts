import { invalidArgument } from '../../runtime/arguments.js'
import { formatKeyId } from '../../schemes/keys/key-id.js'
import type { Header } from './messages.js'
import type { ReceiverHalf } from './receiver-half.js'
import type { Plan, Receiver, Value, Values } from './types.js'

/** Matches replies, in any order, to the requests that are open. */
export class OleReceiver implements Receiver {
  readonly plan: Plan
  readonly setup: Uint8Array
  readonly #half: ReceiverHalf
  readonly #open = new Map<string, Header>()

  constructor(half: ReceiverHalf) {
    this.#half = half
    this.plan = half.setting.plan
    this.setup = half.setup
  }

  request(x: Value | Values): Uint8Array {
    const { header, bytes } = this.#half.ask(x)
    this.#open.set(formatKeyId(header.requestId), header)
    return bytes
  }

  finish(bytes: Uint8Array): number[] {
    const reply = this.#half.readReply(bytes)
    const name = formatKeyId(reply.requestId)
    const request = this.#open.get(name)
    if (!request) {
      throw invalidArgument(
        'This reply answers no open request: each request takes one reply, once. Call request again for the next OLE.',
      )
    }
    const outputs = this.#half.open(request, reply)
    this.#open.delete(name)
    return outputs
  }

  wipe(): void {
    this.#half.secret.wipe()
  }
}
