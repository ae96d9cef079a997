// A whole key exchange in the core, which the circuits must then repeat for Alice.
import { SEED_BYTES } from '../../runtime/random.js'
import { type ExchangeName, exchangeSet, KEY_BYTES } from '../../schemes/kem/exchange-sets.js'
import { type Bench, bytesFrom } from './workload.js'

export interface Transcript {
  readonly aliceSeed: Uint8Array
  readonly publicSeed: Uint8Array
  /** After the public seed. */
  readonly offer: Uint8Array
  readonly answer: Uint8Array
  /** Bob's. */
  readonly key: Uint8Array
}

export function exchangeInCore({ core, seedFor }: Bench, name: ExchangeName): Transcript {
  const set = exchangeSet(name)
  const [aliceSeed, bobSeed, publicSeed] = ['Alice', 'Bob', 'public'].map(seedFor)
  return core.call((frame) => {
    const offer = bytesFrom(frame, set.offerBytes, (out) => {
      frame.bytes(out, SEED_BYTES).set(publicSeed)
      set.offer(frame, out, frame.copyIn(aliceSeed))
    })
    const key = frame.allocate(KEY_BYTES)
    const answer = bytesFrom(frame, set.answerBytes, (out) =>
      set.answer(frame, out, key, frame.copyIn(offer), frame.copyIn(bobSeed)),
    )
    return {
      aliceSeed,
      publicSeed,
      offer: offer.subarray(SEED_BYTES),
      answer,
      key: frame.bytes(key, KEY_BYTES).slice(),
    }
  })
}
