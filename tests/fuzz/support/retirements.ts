// A failed decryption retires a key for the whole process. Cases share their keys, so every case
// after the first such failure would be refused before it reached a reader.
import { SecretSeed } from '../../../dist/schemes/keys/secret-seed.js'

const retired: SecretSeed[] = []
const { retireAfterFailure } = SecretSeed.prototype

SecretSeed.prototype.retireAfterFailure = function () {
  retired.push(this)
  return retireAfterFailure.call(this)
}

export function reinstateKeys(): void {
  for (const key of retired.splice(0)) key.reinstate()
}
