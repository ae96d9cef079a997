import { checkInteger, checkOptions } from '../runtime/arguments.js'

export interface ServerLimits {
  /** Room in the database for all sessions' keys. The least recently used are dropped first. */
  readonly storedKeyBytes: number
  /** The keys that each thread keeps expanded, by their uploaded size. It keeps at least two clients'. */
  readonly cachedKeyBytes: number
  /** Keys that go unused for this long are dropped. */
  readonly sessionIdleMs: number
  /** Room for all studies, mail and documents. */
  readonly dataBytes: number
  /** The same, for the studies, mailboxes and collections that one client has created. */
  readonly clientDataBytes: number
  /** A study, mailbox or collection that goes unused for this long is deleted. */
  readonly dataIdleMs: number
  /** Of each client, in bursts of up to ten seconds' worth. More are refused with status 429. */
  readonly requestsPerSecond: number
  /** Open TCP connections. More are closed. */
  readonly connections: number
  /** Uploads that are arriving, waiting or being answered. More are refused with status 503. */
  readonly uploadsAtOnce: number
  /** The same, and open links, for one client. More are refused with status 429. */
  readonly clientUploads: number
  /** Temporary disk space for uploads that arrive or wait. */
  readonly spoolBytes: number
  /** An upload that sends nothing for this long is dropped. So is a request whose headers take this long. */
  readonly uploadStallMs: number
  /** An upload that falls `uploadStallMs` behind this pace is dropped. */
  readonly uploadBytesPerSecond: number
  /** Answers that clients have yet to read. Each client may have an eighth of it. */
  readonly outgoingBytes: number
  /** An answer is cut off if its client takes this long to read the next 64 KiB. */
  readonly downloadStallMs: number
  /** Ordinary uploads are in memory only while their total size stays within this. */
  readonly inFlightBytes: number
  /** Longer requests run one at a time, each in a newly started thread. */
  readonly largeRequestBytes: number
  /** How many uploads may wait their turn. More are refused with status 503. */
  readonly queueLength: number
  /** An upload that waits this long for its turn is refused with status 503. */
  readonly queueMs: number
  /** A request that computes for this long is stopped, with TIMED_OUT. */
  readonly computeMs: number
  /** Links to interactive services. More are refused with SERVER_BUSY. */
  readonly openLinks: number
  /** Interactive runs under way. More are refused with SERVER_BUSY. */
  readonly runsAtOnce: number
  /** An interactive run ends if it has to wait this long for its client. */
  readonly runStallMs: number
  /** An interactive run ends after this long in all. */
  readonly runMs: number
  /** A link without a run is closed after this long. Its client opens another when it needs one. */
  readonly linkIdleMs: number
}

const MIB = 2 ** 20
const MINUTE_MS = 60_000
const DAY_MS = 24 * 60 * MINUTE_MS
/** An eighth of the longest timer, since some limits are added up. */
export const MOST_TIMER_MS = 2 ** 28

const DEFAULTS: ServerLimits = {
  storedKeyBytes: 4096 * MIB,
  cachedKeyBytes: 24 * MIB,
  sessionIdleMs: DAY_MS,
  dataBytes: 4096 * MIB,
  clientDataBytes: 1024 * MIB,
  dataIdleMs: 365 * DAY_MS,
  requestsPerSecond: 1000,
  connections: 2048,
  uploadsAtOnce: 256,
  clientUploads: 64,
  spoolBytes: 2048 * MIB,
  uploadStallMs: 15_000,
  uploadBytesPerSecond: 8192,
  outgoingBytes: 128 * MIB,
  downloadStallMs: 30_000,
  inFlightBytes: 48 * MIB,
  largeRequestBytes: 16 * MIB,
  queueLength: 64,
  queueMs: MINUTE_MS,
  computeMs: 4 * MINUTE_MS,
  openLinks: 64,
  runsAtOnce: 8,
  runStallMs: MINUTE_MS,
  runMs: 30 * MINUTE_MS,
  linkIdleMs: 5 * MINUTE_MS,
}

export function readLimits(chosen: Partial<ServerLimits> = {}): ServerLimits {
  checkOptions(chosen, Object.keys(DEFAULTS), 'limits')
  const limits = { ...DEFAULTS }
  for (const [name, value] of Object.entries(chosen)) {
    if (value === undefined) continue
    const isTimer = name.endsWith('Ms') && name !== 'sessionIdleMs' && name !== 'dataIdleMs'
    const range = [name === 'queueLength' ? 0 : 1, isTimer ? MOST_TIMER_MS : 2 ** 52] as const
    limits[name as keyof ServerLimits] = checkInteger(value, `limits.${name}`, ...range)
  }
  return limits
}
