// Compares encrypted bits with a clear word, and picks a reply by the encrypted result.
import * as gsw from 'cipherloom/gsw'

const context = await gsw.createContext()
const { secretKey, publicKey } = await context.generateKeys()
const evaluator = context.evaluator()

const query = [1, 0, 1, 1].map((bit) => secretKey.encrypt(bit))
const word = [1, 0, 1, 1]
const match = evaluator.product(query.map((bit, at) => (word[at] ? bit : evaluator.not(bit))))
console.log(secretKey.decrypt(match)) // 1

const reply = evaluator.select(match, [79, 75], [78, 79])
console.log(String.fromCharCode(...secretKey.decrypt(context.load(reply.toBytes())))) // OK

const x = publicKey.encrypt(-12, { range: [-100, 100] })
const y = evaluator.add(evaluator.multiply(x, x), 1)
console.log(secretKey.decrypt(y), y.range) // 145 [ -10000, 10001 ]
