import { EXACT } from '../../analysis/lwe/approximation.js'
import { checkArray, checkInteger } from '../../runtime/arguments.js'
import type { SecretSeed } from '../keys/secret-seed.js'
import { Ciphertext } from './ciphertext.js'
import { LweContext } from './context.js'
import { BasePublicKey, checkBit, LweSecretKey, type PublicParts } from './keys.js'

export class LpPublicKey extends BasePublicKey {
  /** The ciphertext shows how many bits there are. */
  encrypt(bits: ArrayLike<number>): Ciphertext {
    const { setting } = this
    const count = checkInteger(
      checkArray(bits, 'bits').length,
      'The number of bits (see messageBits)',
      1,
      setting.parameters.columns,
    )
    const bytes = setting.computeSample((frame, out, lattice) => {
      const message = frame.allocate(count, 'secret')
      const view = frame.bytes(message, count)
      for (let i = 0; i < count; i++) view[i] = checkBit(bits[i], `bits[${i}]`)
      return frame.wasm.lp_encrypt(
        out,
        lattice,
        frame.use(this.expanded),
        message,
        count,
        frame.freshSeed(),
      )
    })
    return new Ciphertext(setting, this.parts.id, {
      bytes,
      count,
      maxValue: 1,
      approximation: EXACT,
    })
  }
}

export class LpSecretKey extends LweSecretKey {
  decrypt(ciphertext: Ciphertext): number[] {
    return this.open(ciphertext, 'values')
  }
}

export class LpContext extends LweContext<LpSecretKey, LpPublicKey> {
  get messageBits(): number {
    return this.setting.parameters.columns
  }

  /** @internal */
  protected secretKey(secret: SecretSeed): LpSecretKey {
    return new LpSecretKey(this.setting, secret)
  }

  /** @internal */
  protected publicKey(parts: PublicParts): LpPublicKey {
    return new LpPublicKey(this.setting, parts)
  }
}
