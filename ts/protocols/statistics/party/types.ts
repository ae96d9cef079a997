import type { CallOptions } from '../../../runtime/connect-options.js'
import type { Study } from '../study/definition.js'
import type { Results } from '../study/results.js'
import type { SheetInput, SheetOptions } from '../study/tally.js'

/** Where one party keeps its secrets between visits. One process at a time may use it. */
export interface StateStore {
  /** What was last saved, if anything was. */
  load(): Promise<Uint8Array | undefined> | Uint8Array | undefined
  /** Must replace the old bytes in one step, and return only once the new ones are safe. */
  save(state: Uint8Array): Promise<void> | void
}

export interface JoinOptions extends CallOptions {
  /** Without one, a party that stops can never come back. */
  readonly store: StateStore
  /** How long to wait for a party's share before trying with others. By default 30 seconds. */
  readonly patienceMs?: number
  /** Replaces the platform's `fetch`. */
  readonly fetch?: typeof fetch
}

export interface Status {
  readonly stage:
    | 'enrolling'
    | 'making keys'
    | 'collecting inputs'
    | 'signing the list'
    | 'decrypting'
    | 'done'
  /** The parties, counted from 0, that have yet to do their part of this stage. */
  readonly awaited: readonly number[]
  /** Those whose inputs have arrived or, once the study is closed, count. */
  readonly contributors: readonly number[]
  /** This party's own: none yet, kept until the key is made, or encrypted and sent. */
  readonly input: 'none' | 'held' | 'sent'
  /** Whether `closeEarly` would work now. */
  readonly canClose: boolean
  /** Of the study and everyone's keys, once all have enrolled. Compare it with the others'. */
  readonly fingerprint?: string
  readonly results?: Results
}

export interface Preview {
  /** Of this sheet alone. They are all that is encrypted. */
  readonly results: Results
  /** What was left out or filled in. */
  readonly notes: readonly string[]
}

export interface WaitOptions extends CallOptions {
  /** Called when the status changes. */
  readonly onStatus?: (status: Status) => void
  /** Called when the server can't be reached. Waiting goes on. */
  readonly onOffline?: (error: Error) => void
}

export interface Participant {
  readonly study: Study
  /** Counted from 0. */
  readonly index: number
  /** Checks and saves this party's totals. The next `advance` that has a key sends them, once. */
  submit(sheet: SheetInput, options?: SheetOptions & CallOptions): Promise<Preview>
  /** Does all that this party can do now. The first call uses the invitation up. */
  advance(options?: CallOptions): Promise<Status>
  /** Advances again and again, until the results are there. */
  waitForResults(options?: WaitOptions): Promise<Results>
  /** Proposes to finish with the inputs that have arrived, if the study allows that. */
  closeEarly(options?: CallOptions): Promise<Status>
}
