// A client's end of a link.

import type { Socket as TcpSocket } from 'node:net'
import { base64Url } from './base64.js'
import { utf8 } from './bytes.js'
import { CipherloomError } from './errors.js'
import { readRefusal } from './http-client.js'
import type { Link } from './link.js'
import { closingOnAbort } from './retry.js'
import { parseServiceUrl, routeOf } from './transport.js'
import {
  LINK_PROTOCOL,
  PACKET,
  type Socket,
  SocketLink,
  TOKEN_PROTOCOL,
  WS_OPTIONS,
} from './web-socket-link.js'

const WELCOME_TIMEOUT_MS = 60_000
/** After this much silence, TCP starts to ask whether the server is still there. */
const KEEP_ALIVE_MS = 30_000

/** A socket that is connecting. */
interface Dialled {
  readonly socket: Socket
  /** Looks the same to the server whatever the reason. */
  hangUp(): void
  /** Whether the socket keeps a Node process from exiting. */
  hold(isNeeded: boolean): void
}

/** Opens a link to the interactive service at this http or https address. `signal` ends only the opening. */
export async function openLink(
  url: string | URL,
  token?: string,
  signal?: AbortSignal,
): Promise<Link> {
  const target = routeOf(parseServiceUrl(url), 'link')
  target.hash = ''
  const { socket, hangUp, hold } = await dial(target, token)
  let link!: Link
  const welcomed = new Promise<Link>((resolve, reject) => {
    let detail: string | undefined
    socket.addEventListener('error', (event) => {
      detail = (event as { message?: string }).message
    })
    const timer = setTimeout(
      () => link.close(unreachable(target, 'no answer in a minute')),
      WELCOME_TIMEOUT_MS,
    )
    let isWelcomed = false
    link = new SocketLink(socket, {
      onProgress: hold,
      hangUp(reason) {
        clearTimeout(timer)
        hangUp()
        reject(reason ?? unreachable(target, detail))
      },
      accepts(packet) {
        if (packet[0] === PACKET.refusal) {
          link.close(readRefusal(packet.subarray(1)) ?? unexplained())
          return true
        }
        if (packet[0] !== PACKET.welcome || packet.length > 1 || isWelcomed) return false
        isWelcomed = true
        clearTimeout(timer)
        hold(false)
        resolve(link)
        return true
      },
    })
  })
  return closingOnAbort(link, signal, () => welcomed)
}

async function dial(target: URL, token: string | undefined): Promise<Dialled> {
  const protocols = token ? [LINK_PROTOCOL, TOKEN_PROTOCOL + base64Url(utf8(token))] : []
  const address = target.href.replace(/^http/, 'ws')
  // A page with no bundler can't resolve the name.
  const NodeSocket = (await import('#ws').catch(() => undefined))?.WebSocket
  if (NodeSocket) {
    const socket = new NodeSocket(address, protocols, WS_OPTIONS)
    let tcp: TcpSocket | undefined
    socket.once('upgrade', (response) => {
      tcp = response.socket.setKeepAlive(true, KEEP_ALIVE_MS)
    })
    return {
      socket,
      hangUp: () => socket.terminate(),
      hold: (isNeeded) => (isNeeded ? tcp?.ref() : tcp?.unref()),
    }
  }
  if (typeof WebSocket !== 'function') {
    const message = 'This platform has no WebSocket. Use Node 20 or later, or a current browser.'
    throw new CipherloomError('UNSUPPORTED_PLATFORM', message)
  }
  try {
    const socket = new WebSocket(address, protocols)
    return { socket, hangUp: () => socket.close(), hold() {} }
  } catch (error) {
    // A page that came over https may not open a ws: address.
    throw unreachable(target, (error as Error).message)
  }
}

function unreachable({ origin }: URL, detail: string | undefined): CipherloomError {
  const page =
    'location' in globalThis
      ? " The server must allow this page's origin, and the page's connect-src the ws: or wss: address."
      : ''
  return new CipherloomError(
    'NETWORK_ERROR',
    `Cannot open a WebSocket to ${origin}${detail ? ` (${detail})` : ''}. Check that the server ` +
      `is running, and that any proxy passes WebSockets on.${page}`,
  )
}

function unexplained(): CipherloomError {
  return new CipherloomError('SERVER_ERROR', 'The server closed the link for an unknown reason.')
}
