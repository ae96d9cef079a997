import * as bfv from 'cipherloom/bfv'

export async function sum(a, b) {
  const context = await bfv.createContext({ degree: 4096, plainModulus: 65537 })
  const { secretKey, publicKey, evaluationKeys } = await context.generateKeys()
  const evaluator = context.evaluator(evaluationKeys)
  return secretKey.decrypt(evaluator.add(publicKey.encrypt([a]), publicKey.encrypt([b])))[0]
}
