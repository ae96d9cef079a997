import * as bfv from 'cipherloom/bfv'
import { expect, test } from 'vitest'
import { failure } from '../../support/errors.js'
import { centred, setUp } from './support.js'

test.each([
  [2048, 128, 53],
  [4096, 128, 106],
  [8192, 128, 214],
  [16384, 128, 430],
  [32768, 128, 868],
  [4096, 192, 73],
  [8192, 192, 147],
  [16384, 256, 230],
] as const)(
  'degree %d at %d bits of security keeps the modulus within %d bits',
  async (degree, securityBits, limit) => {
    const context = await bfv.createContext({ degree, plainModulus: 65537, securityBits })
    expect(context.modulusBits).toBeLessThanOrEqual(limit)
    expect(context.modulusBits).toBeGreaterThan(0.8 * limit)
    expect(context).toMatchObject({ securityBits, failureBits: 128 })
  },
)

test.each([
  [0, 8],
  [1, 16],
  [2, 20],
  [3, 32],
  [6, 17],
])(
  'depth %d with %d plaintext bits allows that many squarings, with rotations and sums',
  async (depth, plainBits) => {
    const { context, secretKey, publicKey, evaluator } = await setUp(
      { depth, plainBits },
      { rotations: [1] },
    )
    let expected = -(2 ** (plainBits - 1))
    let x = publicKey.encrypt(new Array(context.degree).fill(expected))
    for (let done = 0; done < depth; done++) {
      x = evaluator.multiply(x, evaluator.add(x, evaluator.rotate(x, 1)))
      expected = centred(2n * BigInt(expected) ** 2n, context.plainModulus)
    }
    expect(secretKey.decrypt(evaluator.rotate(x, 1))[0]).toBe(expected)
    expect(context.securityBits).toBeGreaterThanOrEqual(128)
  },
)

test('a weak modulus needs insecure: true', async () => {
  const options = { degree: 4096, plainModulus: 65537, modulusBits: 109 }
  await expect(bfv.createContext(options)).rejects.toEqual(
    failure('INSECURE_PARAMETERS', /106 bits/),
  )
  const { context, secretKey } = await setUp({ ...options, insecure: true })
  expect(context.securityBits).toBe(0)
  expect(secretKey.decrypt(secretKey.encrypt([7]))[0]).toBe(7)
})

test('a plaintext modulus that is one of the usual ciphertext primes works', async () => {
  const { secretKey, publicKey, evaluator } = await setUp({
    degree: 8192,
    plainModulus: 1073692673,
  })
  const x = publicKey.encrypt([-1000])
  expect(secretKey.decrypt(evaluator.multiply(x, x))[0]).toBe(1e6)
})

test.each([
  [undefined, 'INVALID_ARGUMENT', /object of options/],
  [{ plainModulus: 65537 }, 'INVALID_ARGUMENT', /degree/],
  [{ degree: 8192 }, 'INVALID_ARGUMENT', /plainModulus or plainBits/],
  [{ degree: 1000, plainBits: 16 }, 'INVALID_ARGUMENT', /degree must be one of 2048/],
  [{ degree: 8192, plainModulus: 1000 }, 'INVALID_ARGUMENT', /such as 65537/],
  [{ degree: 8192, plainModulus: 16385 }, 'INVALID_ARGUMENT', /prime/],
  [{ degree: 8192, plainModulus: 2n ** 60n }, 'INVALID_ARGUMENT', /plainModulus must be/],
  [{ degree: 8192, plainBits: 16, polyDegree: 1 }, 'INVALID_ARGUMENT', /no option "polyDegree"/],
  [{ degree: 8192, plainBits: 16, failureBits: 39 }, 'INVALID_ARGUMENT', /from 40/],
  [{ degree: 8192, plainBits: 16, insecure: 'yes' }, 'INVALID_ARGUMENT', /insecure must be/],
  [{ degree: 2048, plainBits: 45 }, 'NOISE_BUDGET_EXCEEDED', /no room to encrypt/],
  [{ depth: 100, plainBits: 16 }, 'NOISE_BUDGET_EXCEEDED', /depth 100/],
] as const)('%o is refused', async (options, code, message) => {
  await expect(bfv.createContext(options as bfv.ContextOptions)).rejects.toEqual(
    failure(code, message),
  )
})
