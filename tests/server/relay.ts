import { once } from 'node:events'
import { connect } from 'cipherloom/inference'
import { WebSocket, WebSocketServer } from 'ws'
import { DATA } from './links.js'

export interface Passing {
  /** Counts one link's data packets in this direction. */
  readonly index: number
  readonly direction: 'up' | 'down'
  readonly packet: Buffer
  pass(packet: Uint8Array): void
  /** Cuts both connections without a closing handshake. */
  drop(): void
}

/** Stands between clients and a test's own service. `tamper` decides what becomes of each data packet. */
export async function startRelay(service: string) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 })
  await once(server, 'listening')
  const relay = {
    links: 0,
    tamper: ({ pass, packet }: Passing): void => pass(packet),
    connect: (options = {}) =>
      connect(`http://127.0.0.1:${server.address().port}/any`, {
        ...options,
        fetch: () => fetch(`${service}/manifest`),
      }),
    open: () => server.clients.size,
    close: () => server.close(),
  }
  server.on('connection', (near) => {
    relay.links++
    const far = new WebSocket(`${service.replace('http', 'ws')}/link`)
    const drop = () => {
      near.terminate()
      far.terminate()
    }
    for (const [from, to, direction] of [
      [near, far, 'up'],
      [far, near, 'down'],
    ] as const) {
      let index = 0
      const pass = (packet: Uint8Array) => to.send(packet)
      from.on('error', drop).on('close', () => to.close())
      from.on('message', (packet: Buffer) => {
        if (packet[0] === DATA) relay.tamper({ index: index++, direction, packet, pass, drop })
        else pass(packet)
      })
    }
  })
  return relay
}
