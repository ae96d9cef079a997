// The round trip of a linear layer. The methods differ only in how they arrange its values.
import type { FloodedPlan } from '../../../../analysis/flooded-plan.js'
import { ByteWriter } from '../../../../runtime/bytes.js'
import type { Encoding } from '../../../../schemes/bfv/scheme.js'
import type { Pair, Ring } from '../../../../schemes/rlwe/ring.js'
import type { SwitchingKeys } from '../../../../schemes/rlwe/switching-keys.js'
import { FloodedScheme } from '../../../../schemes/two-party/flooded.js'
import type { Words } from '../../../../schemes/two-party/words.js'
import type { LinearPlan } from './method.js'

export interface Arrangement {
  readonly encoding: Encoding
  /** A party's share of the input, as the values of each ciphertext of the request in turn. */
  inputsOf(scheme: FloodedScheme, share: Words): Iterable<Words>
  /** Calls `use` with the sum of products for each ciphertext of the reply in turn. */
  multiply(
    scheme: FloodedScheme,
    operands: { inputs: Iterable<Pair>; weights: Int32Array; switching: SwitchingKeys },
    use: (sum: Pair) => void,
  ): void
  /** A party's share of the output, from its shares of the reply's ciphertexts. */
  outputOf(scheme: FloodedScheme, shares: readonly Words[]): Words
}

export function stepsOf(
  { flooded, replies }: { flooded: FloodedPlan; replies: number },
  { encoding, inputsOf, multiply, outputOf }: Arrangement,
): Pick<LinearPlan, 'encrypt' | 'respond' | 'decrypt'> {
  const schemeOn = (ring: Ring) => new FloodedScheme(ring, flooded, encoding)
  return {
    encrypt(share, secret) {
      const [scheme, request] = [schemeOn(secret.ring), new ByteWriter()]
      for (const values of inputsOf(scheme, share)) request.bytes(scheme.encrypt(values, secret))
      return request.finish()
    },
    respond(request, share, weights, { ring, publicKey, switching }) {
      const [scheme, written] = [schemeOn(ring), new ByteWriter()]
      const shares: Words[] = []
      function* inputs(): Generator<Pair> {
        for (const own of inputsOf(scheme, share)) yield scheme.readRequest(request, own)
      }
      multiply(scheme, { inputs: inputs(), weights, switching }, (sum) => {
        const { reply, own } = scheme.share(sum, publicKey)
        written.bytes(reply)
        shares.push(own)
      })
      return { reply: written.finish(), share: outputOf(scheme, shares) }
    },
    decrypt(reply, secret) {
      const scheme = schemeOn(secret.ring)
      const shares = Array.from({ length: replies }, () => scheme.decrypt(reply, secret))
      return outputOf(scheme, shares)
    },
  }
}
