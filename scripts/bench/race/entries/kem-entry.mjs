/**
 * A library's key encapsulation in the races.
 * @param {import('../../schemes/kem.mjs').Setting} setting
 * @param {{ encapsulate(publicKey: Uint8Array): unknown, decapsulate(cipherText: Uint8Array, secretKey: Uint8Array): unknown }} scheme
 * @param {() => unknown} generateKeys
 * @returns {import('../stopwatch.mjs').Entry}
 */
export function kemEntry(setting, scheme, generateKeys) {
  const publicKey = Uint8Array.from(setting.publicKey)
  const secretKey = Uint8Array.from(setting.secretKey)
  const cipherText = Uint8Array.from(setting.cipherText)
  return {
    operations: {
      generateKeys,
      encapsulate: () => scheme.encapsulate(publicKey),
      decapsulate: () => scheme.decapsulate(cipherText, secretKey),
    },
    inspect(name, outcome) {
      if (name === 'decapsulate') return [[...outcome]]
      if (name === 'generateKeys') return [[...outcome.publicKey], [...outcome.secretKey]]
      // The libraries spell it differently.
      return [[...(outcome.cipherText ?? outcome.ciphertext)], [...outcome.sharedSecret]]
    },
  }
}
