import { modulusBitsOf } from '../../analysis/ring-parameters.js'
import { securityBitsOf } from '../../analysis/security.js'
import { keySetBytes, RELINEARIZATION } from '../../schemes/rlwe/switching-keys.js'
import type { Manifest, Mode } from './manifest.js'
import { replyBytes, requestBytes } from './messages.js'
import type { Plan, RunPlan } from './types.js'

/** Security and sizes are computed here from the parameters, so a server can't misstate them. */
export function planOf(manifest: Manifest): Plan {
  const { ring, input, output, keyElements, packed, batch } = manifest
  const modulusBits = modulusBitsOf(ring)
  const describeMode = (mode: Mode, requests: number): RunPlan => {
    const moduli = mode.plainModuli.length / requests
    return {
      plainModuli: [...mode.plainModuli],
      uploadBytes: requests * requestBytes(ring, mode, moduli),
      downloadBytes: requests * replyBytes(ring, mode, moduli),
      noiseBudget: mode.noiseBudget,
      replyBits: [...mode.replyBits],
    }
  }
  return {
    protocol: 'inference',
    scheme: 'bfv',
    input: { shape: [...input.shape], range: [...input.range] },
    output: { shape: [...output.shape], activation: output.activation },
    degree: ring.degree,
    modulusBits,
    securityBits: securityBitsOf(ring.degree, modulusBits),
    failureBits: manifest.failureBits,
    precision: { ...manifest.precision },
    rotationKeys: keyElements.filter((element) => element !== RELINEARIZATION).length,
    keyBytes: keySetBytes(ring, keyElements.length),
    single: describeMode(packed, 1),
    batch: batch && {
      ...describeMode(batch, batch.plainModuli.length),
      size: ring.degree,
      minimum: batch.minimum,
    },
    serverLearns:
      'When each request is made and which layout it uses; nothing of the inputs or outputs.',
    clientLearns:
      "The outputs before any final Softmax, and the input and output layouts. The weights are not protected: a client can learn about them from a reply's noise, or from many queries.",
  }
}
