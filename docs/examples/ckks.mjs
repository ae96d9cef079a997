// x^3 + y on encrypted real numbers, with no word about scales or levels.
import * as ckks from 'cipherloom/ckks'

const context = await ckks.createContext({ depth: 2, precisionBits: 20, maxValue: 10 })
const { secretKey, publicKey, evaluationKeys } = await context.generateKeys()
const evaluator = context.evaluator(evaluationKeys)

const x = publicKey.encrypt([3, 0.5])
const y = publicKey.encrypt([5, -1])
const result = evaluator.add(evaluator.multiply(evaluator.multiply(x, x), x), y)

const [first, second] = secretKey.decrypt(result)
console.log(first.toFixed(3), second.toFixed(3)) // 32.000 -0.875
console.log(result.magnitude, result.error < 0.001) // 1010 true
