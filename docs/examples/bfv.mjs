// A server squares and rotates numbers that it cannot read. The two sides share only bytes.
import * as bfv from 'cipherloom/bfv'

const options = { depth: 1, plainBits: 16 }

const client = await bfv.createContext(options)
const { secretKey, evaluationKeys } = await client.generateKeys({ rotations: [1] })
const keyBytes = evaluationKeys.toBytes()
const request = secretKey.encrypt([1, -2, 3]).toBytes()

const server = await bfv.createContext(options)
const evaluator = server.evaluator(server.load(keyBytes, 'evaluationKeys'))
const x = server.load(request)
const reply = evaluator.shrink(evaluator.rotate(evaluator.multiply(x, x), 1)).toBytes()

console.log(secretKey.decrypt(client.load(reply)).slice(0, 3)) // [ 4, 9, 0 ]
