// Joint decryption of BFV ciphertexts, whose shares travel whole.
import { jointFloodBits } from '../../analysis/flooding.js'
import { productOf } from '../../analysis/primes.js'
import type { Scheme } from '../bfv/scheme.js'
import type { KeyId } from '../keys/key-id.js'
import type { Pair } from '../rlwe/ring.js'
import { Secret } from '../rlwe/secret.js'
import { type JointKey, sharesFailed, type Target } from './joint-key.js'
import { addPolynomials, packPolynomials } from './polynomials.js'

export interface BfvPart {
  readonly scheme: Scheme
  readonly pair: Pair
}

/** `disguise` may add plaintexts to a party's shares. */
export function bfvTarget(
  keyId: KeyId,
  parts: readonly BfvPart[],
  disguise = (shares: readonly Pair[], _seed: Uint8Array): readonly Pair[] => shares,
): Target {
  const { ring } = parts[0].scheme
  const { primes, parties = 1 } = ring.parameters
  return {
    keyId,
    parts: parts.map(({ scheme, pair }) => ({
      pair,
      floodBits: jointFloodBits(
        scheme.plainModulus / productOf(primes.slice(0, pair.level)),
        parties,
      ),
    })),
    encode: (shares, seed) =>
      disguise(shares, seed).map(({ level, words }) =>
        ring.core.call((frame) =>
          packPolynomials(frame, ring, { level, count: 1 }, frame.copyIn(words)),
        ),
      ),
  }
}

/** The centred values of each part. */
export function combineBfv(
  key: JointKey,
  keyId: KeyId,
  parts: readonly BfvPart[],
  shares: unknown,
): number[][] {
  const { ring } = key.committee
  const { pairs, bodies } = key.readShares(bfvTarget(keyId, parts), shares)
  const phases = pairs.map((pair) =>
    ring.update(pair, (frame, sum) => {
      addPolynomials(ring, { level: pair.level, count: 1 }, sum, bodies)
      frame.words(sum, pair.words.length).fill(0, pair.words.length / 2)
    }),
  )
  for (const body of bodies) body.end()
  // With c1 = 0, any secret decodes the phase.
  const anySecret = Secret.generate(ring)
  try {
    return phases.map((phase, at) => parts[at].scheme.decrypt(phase, anySecret))
  } catch (cause) {
    throw sharesFailed(cause)
  } finally {
    anySecret.wipe()
  }
}
