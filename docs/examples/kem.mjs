// Two parties agree on a secret, and one then encrypts a message to the other's public key.
import * as kem from 'cipherloom/kem'

const frodo = await kem.load('FrodoKEM-640-SHAKE')
const { publicKey, secretKey } = frodo.keygen()

const { cipherText, sharedSecret } = frodo.encapsulate(publicKey)
const received = frodo.decapsulate(cipherText, secretKey)
console.log(Buffer.compare(received, sharedSecret) === 0) // true

const sealed = await kem.seal(frodo, publicKey, new TextEncoder().encode('Meet at noon'))
const opened = await kem.open(frodo, secretKey, sealed)
console.log(new TextDecoder().decode(opened)) // Meet at noon
