// A worker's stand-in for a link. The main thread has the socket and its buffers, and makes each call.
import type { MessagePort } from 'node:worker_threads'
import { Inbox, type Link, linkClosed } from '../../runtime/link.js'
import type { ServiceHost } from '../../runtime/service.js'
import type { LinkAnswer, LinkCall } from '../compute/tasks.js'

const NOTHING = new Uint8Array()

/** Rejects when the conversation ends. The main thread ends it by closing the port. */
export async function converseOver(
  port: MessagePort,
  loading: Promise<ServiceHost>,
): Promise<never> {
  const [messages, receipts] = [new Inbox(), new Inbox()]
  const close: Link['close'] = (reason = linkClosed()) => {
    messages.end(reason)
    receipts.end(reason)
  }
  const post = (call: LinkCall, moved: ArrayBuffer[] = []) => {
    if (!messages.isEnded) port.postMessage(call, moved)
  }
  port.on('close', () => close())
  port.on('message', (answer: LinkAnswer) =>
    answer === 'sent' ? receipts.put(NOTHING) : messages.put(answer),
  )
  let sending: Promise<unknown> = Promise.resolve()
  const link: Link = {
    get isClosed() {
      return messages.isEnded
    },
    async send(message) {
      const copy = new Uint8Array(message)
      sending = sending.then(() => {
        post({ kind: 'send', message: copy }, [copy.buffer])
        return receipts.take()
      })
      await sending
    },
    receive() {
      post({ kind: 'receive' })
      return messages.take()
    },
    close,
  }
  // Only now, since the port may close while the host loads, and says so just once.
  const host = await loading
  if (!host.converse) throw new Error('This service is not interactive')
  // The port stays open, so that the client hears the reason, which is the task's outcome.
  return host.converse(link, (isRunning) => post({ kind: 'run', isRunning }))
}
