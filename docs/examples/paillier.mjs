import * as paillier from 'cipherloom/paillier'

const { publicKey, secretKey } = await paillier.generateKeys(3072)
const sum = publicKey.add(publicKey.encrypt(-5n), publicKey.encrypt(7n))
console.log(secretKey.decrypt(sum)) // 2n

// A server has the public key alone.
const server = await paillier.loadPublicKey(publicKey.toBytes())
const prices = server.load(publicKey.encryptSlots([120, -35, 8]).toBytes())
const reply = server.add(server.multiply(prices, 3), [1, 1, 1]).toBytes()
console.log(secretKey.decryptSlots(publicKey.load(reply))) // [ 361n, -104n, 25n ]
