// node-seal, the peer. Plaintexts are encoded and destinations allocated outside its timings.
import assert from 'node:assert/strict'
import initialize from 'node-seal'

export const PLAIN_MODULUS = 786433
const WIDEST_PRIME = 60

const seal = await initialize()
const SECURITY = seal.SecLevelType.tc128

/**
 * The fewest primes that give a ciphertext modulus of this length, and then the longest special
 * prime that SEAL's own security limit allows.
 * @param {number} degree
 * @param {number} bits
 */
function fewestPrimes(degree, bits) {
  const count = Math.ceil(bits / WIDEST_PRIME)
  const widths = Array.from({ length: count }, (_, i) => Math.floor((bits + i) / count))
  const special = Math.min(WIDEST_PRIME, seal.CoeffModulus.MaxBitCount(degree, SECURITY) - bits)
  return [...widths, special]
}

/** @param {InstanceType<typeof seal.EncryptionParameters>} parameters */
function setUp(parameters) {
  const context = new seal.SEALContext(parameters, true, SECURITY)
  assert(context.parametersSet())
  const generator = new seal.KeyGenerator(context)
  const secretKey = generator.secretKey()
  return {
    context,
    relinearizationKeys: generator.createRelinKeys(),
    rotationKeys: generator.createGaloisKeysWithSteps(Int32Array.of(1)),
    encryptor: new seal.Encryptor(context, generator.createPublicKey(), secretKey),
    decryptor: new seal.Decryptor(context, secretKey),
    evaluator: new seal.Evaluator(context),
  }
}

/**
 * @param {number} degree
 * @param {readonly number[]} values centred
 * @param {number} [ciphertextModulusBits] SEAL's default modulus is used without it
 */
export function sealOperations(degree, values, ciphertextModulusBits) {
  const widths = ciphertextModulusBits ? fewestPrimes(degree, ciphertextModulusBits) : undefined
  const parameters = new seal.EncryptionParameters(seal.SchemeType.bfv)
  parameters.setPolyModulusDegree(degree)
  parameters.setCoeffModulus(
    widths
      ? seal.CoeffModulus.Create(degree, Int32Array.from(widths))
      : seal.CoeffModulus.BFVDefault(degree, SECURITY),
  )
  parameters.setPlainModulus(new seal.Modulus(BigInt(PLAIN_MODULUS)))
  const { context, relinearizationKeys, rotationKeys, encryptor, decryptor, evaluator } =
    setUp(parameters)
  const encoder = new seal.BatchEncoder(context)
  const [plaintext, decrypted] = [new seal.Plaintext(), new seal.Plaintext()]
  const [x, y, out] = [new seal.Ciphertext(), new seal.Ciphertext(), new seal.Ciphertext()]
  encoder.encode(BigInt64Array.from(values, BigInt), plaintext)
  encryptor.encrypt(plaintext, x)
  encryptor.encrypt(plaintext, y)

  return {
    widths,
    operations: {
      multiply() {
        evaluator.multiply(x, y, out)
        evaluator.relinearizeInplace(out, relinearizationKeys)
      },
      rotate: () => evaluator.rotateRows(x, 1, rotationKeys, out),
      encrypt: () => encryptor.encrypt(plaintext, out),
      decrypt: () => decryptor.decrypt(x, decrypted),
      multiplyPlain: () => evaluator.multiplyPlain(x, plaintext, out),
      add: () => evaluator.add(x, y, out),
    },
    /** What the last operation that gives a ciphertext gave. */
    lastResult() {
      decryptor.decrypt(out, decrypted)
      const slots = Array.from(
        /** @type {BigInt64Array} */ (encoder.decodeBigInt64(decrypted)),
        Number,
      )
      return { slots, budget: decryptor.invariantNoiseBudget(out) }
    },
  }
}

/** The operation whose time is the unit R: multiply and relinearize with SEAL's defaults. */
export function unitOperation() {
  return sealOperations(8192, [1, 2, 3]).operations.multiply
}

/**
 * CKKS at depth 2, with SEAL's usual primes of 60, 40, 40 and 60 bits and a scale of 2^40.
 * @param {Float64Array} values 4096 of them
 */
export function sealRealOperations(values) {
  const degree = 2 * values.length
  const parameters = new seal.EncryptionParameters(seal.SchemeType.ckks)
  parameters.setPolyModulusDegree(degree)
  parameters.setCoeffModulus(seal.CoeffModulus.Create(degree, Int32Array.of(60, 40, 40, 60)))
  const { context, relinearizationKeys, rotationKeys, encryptor, decryptor, evaluator } =
    setUp(parameters)
  const encoder = new seal.CKKSEncoder(context)
  const plaintext = new seal.Plaintext()
  const [x, y, out] = [new seal.Ciphertext(), new seal.Ciphertext(), new seal.Ciphertext()]
  encoder.encode(values, 2 ** 40, plaintext)
  encryptor.encrypt(plaintext, x)
  encryptor.encrypt(plaintext, y)
  const finishProduct = () => {
    evaluator.relinearizeInplace(out, relinearizationKeys)
    evaluator.rescaleToNextInplace(out)
  }
  return {
    multiply() {
      evaluator.multiply(x, y, out)
      finishProduct()
    },
    rotate: () => evaluator.rotateVector(x, 1, rotationKeys, out),
    squareLastResult() {
      evaluator.squareInplace(out)
      finishProduct()
    },
    lastResult() {
      decryptor.decrypt(out, plaintext)
      return Array.from(/** @type {Float64Array} */ (encoder.decodeFloat64(plaintext)))
    },
  }
}
