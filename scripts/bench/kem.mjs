import { createFrodoKEM640AES, createFrodoKEM640SHAKE } from '@oqs/liboqs-js'
import * as kem from 'cipherloom/kem'
import { printTable, ROUNDS, race } from './report.mjs'

const PEERS = /** @type {const} */ ([
  ['FrodoKEM-640-SHAKE', createFrodoKEM640SHAKE],
  ['FrodoKEM-640-AES', createFrodoKEM640AES],
])

export async function benchmarkKem() {
  for (const [name, createPeer] of PEERS) {
    const ours = await kem.load(name)
    const theirs = await createPeer()
    const { publicKey, secretKey } = ours.keygen()
    const { cipherText } = ours.encapsulate(publicKey)
    /** @type {Record<string, [() => unknown, () => unknown]>} */
    const operations = {
      'Generate keys': [() => ours.keygen(), () => theirs.generateKeyPair()],
      Encapsulate: [() => ours.encapsulate(publicKey), () => theirs.encapsulate(publicKey)],
      Decapsulate: [
        () => ours.decapsulate(cipherText, secretKey),
        () => theirs.decapsulate(cipherText, secretKey),
      ],
    }
    const results = race(Object.values(operations), 'liboqs-js')
    printTable(
      `${name}, medians of ${ROUNDS} interleaved runs:`,
      Object.keys(operations).map((Operation, i) => ({ Operation, ...results[i] })),
    )
    theirs.destroy()
  }
}
