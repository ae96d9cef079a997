import { once } from 'node:events'
import { type AddressInfo, connect, createServer, type Socket } from 'node:net'

export interface Meter {
  readonly url: string
  /** In both directions, with HTTP's own headers. */
  bytes(): number
  close(): Promise<void>
}

/** Relays connections to a test's own server and counts what passes, trusting neither end. */
export async function meterTraffic(serverUrl: string): Promise<Meter> {
  const { hostname, port } = new URL(serverUrl)
  const sockets: Socket[] = []
  const relay = createServer((client) => {
    const server = connect(Number(port), hostname)
    sockets.push(client, server)
    client.on('error', () => server.destroy()).pipe(server)
    server.on('error', () => client.destroy()).pipe(client)
  })
  await once(relay.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(relay.address() as AddressInfo).port}`,
    bytes: () => sockets.reduce((sum, socket) => sum + socket.bytesRead, 0),
    async close() {
      for (const socket of sockets) socket.destroy()
      await once(relay.close(), 'close')
    },
  }
}
