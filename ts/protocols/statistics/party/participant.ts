import { checkOptionalFunction, invalidArgument } from '../../../runtime/arguments.js'
import { type CallOptions, checkCallOptions } from '../../../runtime/connect-options.js'
import { CipherloomError } from '../../../runtime/errors.js'
import { checkNotAborted, pause, unlessAborted } from '../../../runtime/retry.js'
import { formatKeyId } from '../../../schemes/keys/key-id.js'
import { violation } from '../../../schemes/threshold/committee.js'
import type { Study } from '../study/definition.js'
import { type Results, resultsOf } from '../study/results.js'
import { type SheetInput, type SheetOptions, tally } from '../study/tally.js'
import { decrypt } from './decryption.js'
import {
  aggregate,
  closedList,
  endorse,
  mayCloseEarly,
  proposeClosing,
  sendInput,
} from './inputs.js'
import { enrol, makeKey } from './keys.js'
import type { Seat } from './seat.js'
import type { Aggregate } from './state.js'
import type { Participant, Preview, Status, WaitOptions } from './types.js'

/** Nobody can find two rosters with one fingerprint. */
const FINGERPRINT_BYTES = 20
/** The pause between two looks at the board grows while nothing happens. */
const [SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS] = [50, 3000]

export class SeatedParticipant implements Participant {
  readonly study: Study
  readonly index: number
  readonly #seat: Seat
  readonly #patienceMs: number
  #queue: Promise<unknown> = Promise.resolve()

  constructor(seat: Seat, patienceMs: number) {
    this.study = structuredClone(seat.study)
    this.index = seat.index
    this.#seat = seat
    this.#patienceMs = patienceMs
  }

  async submit(sheet: SheetInput, options: SheetOptions & CallOptions = {}): Promise<Preview> {
    checkCallOptions(options, 'submit', ['decimalMark', 'worksheet'])
    const { signal, ...sheetOptions } = options
    const seat = this.#seat
    const { cells, notes } = await tally(seat.study, sheet, sheetOptions)
    await this.#inTurn(async () => {
      const { input } = seat.state
      if (input?.cells.join() === cells.join()) return seat.ensureSaved()
      await seat.channel.refresh()
      if (this.#inputState() === 'sent')
        throw violation(
          'This party has submitted other totals already, and a study takes one input from each.',
        )
      if (closedList(seat))
        throw new CipherloomError('CLOSED', 'The study has closed, and takes no more inputs.')
      checkNotAborted(signal)
      await seat.save({ input: { cells, isFinal: false } })
    }, signal)
    return { results: resultsOf(seat.study, cells, 1), notes }
  }

  async advance(options: CallOptions = {}): Promise<Status> {
    checkCallOptions(options, 'advance')
    return this.#inTurn(() => this.#advance(options.signal), options.signal)
  }

  async closeEarly(options: CallOptions = {}): Promise<Status> {
    checkCallOptions(options, 'closeEarly')
    return this.#inTurn(async () => {
      const seat = this.#seat
      if (!mayCloseEarly(seat))
        throw invalidArgument('This study needs the inputs of all its parties.')
      const { canClose, contributors } = await this.#advance(options.signal)
      if (!canClose && !closedList(seat))
        throw invalidArgument(
          `The study can close with ${seat.study.minParties} inputs, and has ${contributors.length}.`,
        )
      checkNotAborted(options.signal)
      if (canClose) await proposeClosing(seat)
      return this.#advance(options.signal)
    }, options.signal)
  }

  async waitForResults(options: WaitOptions = {}): Promise<Results> {
    checkCallOptions(options, 'waitForResults', ['onStatus', 'onOffline'])
    const { signal, onStatus, onOffline } = options
    checkOptionalFunction(onStatus, 'onStatus')
    checkOptionalFunction(onOffline, 'onOffline')
    let [shown, pauseMs] = ['', SHORTEST_PAUSE_MS]
    for (;;) {
      const status = await this.advance({ signal }).catch((error) => {
        if (!(error instanceof CipherloomError && error.isTemporary)) throw error
        onOffline?.(error)
      })
      const text = JSON.stringify(status) ?? ''
      if (status && text !== shown) onStatus?.(status)
      if (status?.results) return status.results
      pauseMs = text === shown ? Math.min(1.5 * pauseMs, LONGEST_PAUSE_MS) : SHORTEST_PAUSE_MS
      shown = text
      await pause(pauseMs, signal)
    }
  }

  async #advance(signal: AbortSignal | undefined): Promise<Status> {
    const seat = this.#seat
    const pinned = () => seat.state.aggregate as Aggregate
    const stages: [Status['stage'], () => Promise<number[]>][] = [
      ['enrolling', () => enrol(seat)],
      ['making keys', () => makeKey(seat)],
      ['collecting inputs', () => sendInput(seat).then(() => aggregate(seat))],
      ['signing the list', () => endorse(seat, pinned())],
      ['decrypting', () => decrypt(seat, pinned(), this.#patienceMs)],
    ]
    if (seat.state.totals) return this.#status('done', [])
    await seat.channel.refresh()
    for (const [stage, step] of stages) {
      checkNotAborted(signal)
      const awaited = await step()
      if (awaited.length > 0) return this.#status(stage, awaited)
    }
    return this.#status('done', [])
  }

  #status(stage: Status['stage'], awaited: readonly number[]): Status {
    const seat = this.#seat
    const { roster, aggregate, totals } = seat.state
    const contributors = [...(aggregate?.contributors ?? seat.channel.senders('input'))].sort(
      (x, y) => x - y,
    )
    const hex = roster && formatKeyId(roster.digest.subarray(0, FINGERPRINT_BYTES))
    return {
      stage,
      awaited,
      contributors,
      input: this.#inputState(),
      canClose: stage === 'collecting inputs' && contributors.length >= seat.study.minParties,
      ...(hex && { fingerprint: hex.replace(/.{4}(?!$)/g, '$& ') }),
      ...(totals && { results: resultsOf(seat.study, totals, contributors.length) }),
    }
  }

  #inputState(): Status['input'] {
    const { state, channel, index } = this.#seat
    if (state.input?.isFinal || channel.has({ topic: 'input', party: index })) return 'sent'
    return state.input ? 'held' : 'none'
  }

  /** Two steps at once could each act on what the other is about to change. */
  #inTurn<Result>(step: () => Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
    const result = this.#queue.then(() => {
      checkNotAborted(signal)
      return step()
    })
    this.#queue = result.catch(() => undefined)
    return unlessAborted(result, signal)
  }
}
