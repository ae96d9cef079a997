import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { balancedShape, chooseRing } from '../../ts/analysis/ring-parameters.js'
import { Core, type Resident } from '../../ts/runtime/core.js'
import { coreBase64 } from '../../ts/runtime/generated/core-binary.js'
import { Scheme } from '../../ts/schemes/bfv/scheme.js'
import { Ring } from '../../ts/schemes/rlwe/ring.js'
import { Secret } from '../../ts/schemes/rlwe/secret.js'
import { RELINEARIZATION, SwitchingKeys } from '../../ts/schemes/rlwe/switching-keys.js'
import { failure } from '../support/errors.js'

const binary = Buffer.from(coreBase64, 'base64')
const module = new WebAssembly.Module(binary)
const parameters = chooseRing(balancedShape(4096, 106, 4), [65537])

function squareOfSeven(core: Core, secret = Secret.generate(new Ring(core, parameters))): number {
  const scheme = new Scheme(secret.ring, 65537, 'slots')
  const key = SwitchingKeys.generate(secret, [RELINEARIZATION]).get(RELINEARIZATION) as Resident
  const x = scheme.encryptWithSecret(new Int32Array(4096).fill(7), secret, 4)
  return scheme.decrypt(scheme.multiply(x, x, key), secret)[0]
}

const memoryOf = (core: Core) => core.call((frame) => Buffer.from(frame.wasm.memory.buffer))

test('the shipped core is the SIMD build, with the widening products that make it fast', () => {
  expect(binary.equals(readFileSync('build/core.wasm'))).toBe(true)
  const count = (opcode: number[], code = binary) =>
    code.toString('latin1').split(String.fromCharCode(...opcode)).length - 1
  const [extmulLowUnsigned, wideMultiply] = [
    [0xfd, 0xde, 0x01],
    [0xfd, 0xd5, 0x01],
  ]
  expect(count(extmulLowUnsigned)).toBeGreaterThan(50)
  // Only loops over 64-bit words may use the slow product: no kernel, and none that linking adds.
  const objects = readdirSync('build/objects/simd/cpp', { recursive: true })
    .filter((name) => name.endsWith('.o'))
    .map((name) => [name, count(wideMultiply, readFileSync(`build/objects/simd/cpp/${name}`))])
  const kernels = objects.filter(([name]) => name.endsWith('_simd.o'))
  expect(kernels.length).toBeGreaterThan(5)
  expect(kernels.filter(([, slow]) => slow > 0)).toEqual([])
  expect(count(wideMultiply)).toBeLessThanOrEqual(objects.reduce((sum, [, slow]) => sum + slow, 0))
})

test('the boundary declares what the core exports, and the library calls all of it', () => {
  const sourcesOf = (folder: string) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.ts') && !/\b(exports|generated)\b/.test(name))
      .map((name) => readFileSync(`${folder}/${name}`, 'utf8'))
      .join('\n')
  const declared = sourcesOf('ts/runtime/exports').match(/(?<=^ {2})\w+(?=\()/gm) ?? []
  const exported = WebAssembly.Module.exports(module)
    .filter(({ kind, name }) => kind === 'function' && !/^_|emscripten/.test(name))
    .map(({ name }) => name)
  expect(declared.sort()).toEqual(exported.sort())
  const used = new Set(sourcesOf('ts').match(/\w+/g))
  expect(exported.filter((name) => !used.has(name))).toEqual([])
})

test('memory stays bounded however many keys pass through the cache', () => {
  const core = new Core(module, 4 * 2 ** 20)
  const first = Secret.generate(new Ring(core, parameters))
  for (let round = 0; round < 60; round++) expect(squareOfSeven(core)).toBe(49)
  expect(memoryOf(core).length).toBeLessThan(24 * 2 ** 20)
  expect(squareOfSeven(core, first)).toBe(49)
})

test('a call may use more than the cache holds', () => {
  expect(squareOfSeven(new Core(module, 0))).toBe(49)
})

test('running out of memory is an error, after which keys still work', () => {
  const core = new Core(module)
  const secret = Secret.generate(new Ring(core, parameters))
  expect(squareOfSeven(core, secret)).toBe(49)
  expect(() => core.call((frame) => frame.allocate(2 ** 32 - 1000))).toThrow(
    failure('OUT_OF_MEMORY', /memory/),
  )
  expect(squareOfSeven(core, secret)).toBe(49)
})

test("after a wipe, neither the key, its seed nor the plaintext is in the module's memory", () => {
  const core = new Core(module)
  const secret = Secret.generate(new Ring(core, parameters))
  const seed = Buffer.from(secret.toBytes().slice(-36, -4))
  const scheme = new Scheme(secret.ring, 65537, 'coefficients')
  const values = Int32Array.from({ length: 4096 }, (_, i) => 20000 + ((i * 7919) % 10007))
  const plaintext = Buffer.from(values.buffer, 400, 32)
  const x = scheme.encryptWithSecret(values, secret, 4)
  expect(scheme.decrypt(x, secret)).toEqual([...values])
  // The expanded key is the one long stretch that wiping changes.
  const before = Buffer.from(memoryOf(core))
  secret.wipe()
  const after = memoryOf(core)
  const wiped = before.filter((byte, i) => byte !== 0 && after[i] === 0).length
  expect(wiped).toBeGreaterThan(0.9 * secret.ring.keyPolynomialBytes)
  const start = before.findIndex(
    (byte, i) =>
      byte !== after[i] && before.compare(after, i + 999, i + 1031, i + 999, i + 1031) !== 0,
  )
  const expanded = before.subarray(start + 2000, start + 2032)
  for (const trace of [seed, plaintext, expanded]) expect(after.includes(trace)).toBe(false)
})
