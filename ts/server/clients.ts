// Tells clients apart by their network address, and limits what each may do.
import { isIPv4, isIPv6 } from 'node:net'
import { LRUCache } from 'lru-cache'
import { CipherloomError } from '../runtime/errors.js'
import { Counts } from './counts.js'
import type { ServerLimits } from './limits.js'

const REMEMBERED_CLIENTS = 50_000
const BURST_SECONDS = 10

/**
 * Each proxy appends the address that it saw, and whatever stands before those may be forged.
 * An IPv6 client is its /64, since one subscriber has all of that.
 */
export function clientOf(
  peer: string | undefined,
  forwardedFor: string | undefined,
  proxies: number,
): string {
  const hops = [...(forwardedFor?.split(',') ?? []), peer ?? '']
  const hop = hops[Math.max(0, hops.length - 1 - proxies)].trim()
  // Some proxies add the port.
  const address = /^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$/.exec(hop)?.slice(1).join('') ?? hop
  const plain = address.replace(/^::ffff:(?=\d+\.)|%.*$/i, '')
  if (isIPv4(plain)) return plain
  if (!isIPv6(plain)) return 'unknown'
  const [head, tail = []] = new URL(`http://[${plain}]`).hostname
    .slice(1, -1)
    .split('::')
    .map((half) => (half ? half.split(':') : []))
  const groups = [...head, ...Array(8 - head.length - tail.length).fill('0'), ...tail]
  return `${groups.slice(0, 4).join(':')}::/64`
}

export class Clients {
  readonly #limits: ServerLimits
  readonly #allowances = new LRUCache<string, { requests: number; at: number }>({
    max: REMEMBERED_CLIENTS,
  })
  readonly #underWay = new Counts<string>()

  constructor(limits: ServerLimits) {
    this.#limits = limits
  }

  /** Throws if the client has used up its requests. */
  count(client: string, now = performance.now()): void {
    const rate = this.#limits.requestsPerSecond
    const last = this.#allowances.get(client)
    const earned = last ? last.requests + ((now - last.at) / 1000) * rate : Infinity
    const requests = Math.min(earned, BURST_SECONDS * rate)
    if (requests < 1) throw limited(`The server takes ${rate} requests a second from one client.`)
    this.#allowances.set(client, { requests: requests - 1, at: now })
  }

  /** For an upload or a link, which takes the server's room until `work` ends. */
  async hold<Result>(client: string, work: () => Promise<Result>): Promise<Result> {
    const { clientUploads } = this.#limits
    if (this.#underWay.of(client) >= clientUploads)
      throw limited(`The server takes ${clientUploads} uploads and links at once from one client.`)
    this.#underWay.add(client, 1)
    try {
      return await work()
    } finally {
      this.#underWay.add(client, -1)
    }
  }
}

function limited(rule: string): CipherloomError {
  return new CipherloomError('RATE_LIMITED', `${rule} Try again shortly.`)
}
