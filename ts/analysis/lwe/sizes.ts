import { modulusBits, type Scheme } from './scheme.js'

/** NewHope's exchange sends this many hint bits a coefficient. Its KEM sends one more. */
const NEWHOPE_HINT_BITS = 2

/** What decryption reads, if a uniform coefficient takes `maskBits`. For GSW that is one row. */
export function ciphertextBytes(scheme: Scheme, maskBits: number): number {
  const { n, q } = scheme
  const bits = modulusBits(q)
  if (scheme.kind === 'frodo') {
    const { entries, columns = 1, reconciliation } = scheme
    return (Math.ceil(entries / columns) * n * maskBits + entries * (reconciliation ? 1 : bits)) / 8
  }
  if (scheme.kind === 'newhope') return (n * (maskBits + NEWHOPE_HINT_BITS)) / 8
  return (n * maskBits + (scheme.kind === 'bfv' ? n : 1) * bits) / 8
}
