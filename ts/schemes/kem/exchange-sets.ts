// The key exchanges of Bian's thesis, and their three steps in the core.
import { latticeFields } from '../../analysis/lwe/core-fields.js'
import { PARAMETER_SETS } from '../../analysis/lwe/parameter-sets.js'
import { modulusBits } from '../../analysis/lwe/scheme.js'
import type { Frame } from '../../runtime/core.js'
import type { FrodoExchangeSet, Pointer } from '../../runtime/core-exports.js'
import { SEED_BYTES } from '../../runtime/random.js'

export const EXCHANGE_NAMES = ['Frodo-Rec', 'Frodo-I', 'Frodo-II', 'NewHope'] as const
export type ExchangeName = (typeof EXCHANGE_NAMES)[number]

export const KEY_BYTES = 32

/** An offer starts with the seed of its matrix, which the caller writes. `seed` is the secret. */
export interface ExchangeSet {
  readonly offerBytes: number
  readonly answerBytes: number
  offer(frame: Frame, offer: Pointer, seed: Pointer): void
  answer(frame: Frame, answer: Pointer, key: Pointer, offer: Pointer, seed: Pointer): void
  finish(frame: Frame, key: Pointer, answer: Pointer, seed: Pointer): void
}

export function exchangeSet(name: ExchangeName): ExchangeSet {
  const scheme = PARAMETER_SETS[name]
  const vectorBytes = Math.ceil((scheme.n * modulusBits(scheme.q)) / 8)
  if (scheme.kind !== 'frodo') {
    return {
      offerBytes: SEED_BYTES + vectorBytes,
      answerBytes: vectorBytes + scheme.n / 4,
      offer: (frame, ...pointers) => frame.wasm.newhope_exchange_offer(...pointers),
      answer: (frame, ...pointers) => frame.wasm.newhope_exchange_answer(...pointers),
      finish: (frame, ...pointers) => frame.wasm.newhope_exchange_finish(...pointers),
    }
  }
  const { columns = 1, entries, bitsPerEntry } = scheme
  const fields = latticeFields(scheme)
  const set = (frame: Frame): FrodoExchangeSet => [frame.copyIn(fields), columns, bitsPerEntry]
  return {
    offerBytes: SEED_BYTES + columns * vectorBytes,
    answerBytes: (entries / columns) * vectorBytes + entries / 8,
    offer: (frame, ...pointers) => frame.wasm.frodo_exchange_offer(...pointers, ...set(frame)),
    answer: (frame, ...pointers) => frame.wasm.frodo_exchange_answer(...pointers, ...set(frame)),
    finish: (frame, ...pointers) => frame.wasm.frodo_exchange_finish(...pointers, ...set(frame)),
  }
}
