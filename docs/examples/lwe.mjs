// Sends fewer bytes of a ciphertext, and computes on encrypted bits.
import * as lwe from 'cipherloom/lwe'

const lp = await lwe.createContext({ scheme: 'lp' })
const { secretKey, publicKey } = await lp.generateKeys()
const whole = publicKey.encrypt([1, 0, 1])
const small = whole.compress({ method: 'round', droppedBits: 4 })
console.log(whole.toBytes().length, small.toBytes().length) // 1295 975
console.log(secretKey.decrypt(lp.load(small.toBytes()))) // [ 1, 0, 1 ]

const gsw = await lwe.createContext({ scheme: 'gsw' })
const keys = await gsw.generateKeys()
const [a, b, c] = [1, 1, 1].map((bit) => keys.secretKey.encrypt(bit))
const evaluator = gsw.evaluator()
console.log(keys.secretKey.decrypt(evaluator.add(evaluator.multiply(a, b), c))) // 2
