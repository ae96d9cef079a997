import { simulateError } from 'cipherloom/analysis'
import * as kem from 'cipherloom/kem'
import * as lwe from 'cipherloom/lwe'

export async function run() {
  const lp = await (await lwe.createContext({ scheme: 'lp' })).generateKeys()
  const bits = lp.secretKey.decrypt(lp.publicKey.encrypt([1, 0, 1]))

  const frodo = await kem.load('FrodoKEM-640-SHAKE')
  const { publicKey, secretKey } = frodo.keygen()
  const sealed = await kem.seal(frodo, publicKey, new TextEncoder().encode('noon'))
  const text = new TextDecoder().decode(await kem.open(frodo, secretKey, sealed))

  const exchange = await kem.loadExchange('NewHope')
  const offer = exchange.offer()
  const { message, sharedSecret } = exchange.answer(offer.message)
  const agree = String(offer.finish(message)) === String(sharedSecret)

  const { deviation } = await simulateError('LP', undefined, { trials: 1e6, mode: 'fast', seed: 1 })
  return `${bits} ${text} ${agree} ${Math.round(deviation)}`
}
