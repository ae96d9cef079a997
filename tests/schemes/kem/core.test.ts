import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { Core } from '../../../ts/runtime/core.js'
import { frodoMechanisms } from '../../../ts/schemes/kem/frodo.js'
import { createKem, type Mechanism } from '../../../ts/schemes/kem/mechanism.js'
import { newHopeMechanisms } from '../../../ts/schemes/kem/newhope.js'
import { flipped, shake } from './support.js'

const [simd, portable] = ['simd', 'portable'].map(
  (variant) => new WebAssembly.Module(readFileSync(`build/test-${variant}.wasm`)),
)

function exchange(core: Core, mechanism: Mechanism) {
  const { keygen, encapsulate, decapsulate, lengths, name } = createKem(core, mechanism)
  const seed = shake(256, lengths.seed, name, 'seed')
  const randomness = shake(256, lengths.msgRand, name, 'randomness')
  const keys = keygen(seed)
  const sent = encapsulate(keys.publicKey, randomness)
  const rejected = decapsulate(flipped(sent.cipherText, 1, 1), keys.secretKey)
  const received = decapsulate(sent.cipherText, keys.secretKey)
  return { seed, randomness, ...keys, ...sent, received, rejected }
}

describe.each([...frodoMechanisms(), ...newHopeMechanisms()])('$name', (mechanism) => {
  test('the SIMD and portable builds agree', () => {
    expect(exchange(new Core(simd), mechanism)).toEqual(exchange(new Core(portable), mechanism))
  })

  test('no secret stays in the memory of the module', () => {
    const core = new Core(simd)
    const { seed, randomness, secretKey, sharedSecret, rejected } = exchange(core, mechanism)
    const memory = core.call((frame) => Buffer.from(frame.wasm.memory.buffer))
    const secrets = {
      seed: seed.subarray(0, 16),
      message: randomness.subarray(0, 16),
      key: mechanism.name.includes('Frodo')
        ? secretKey.subarray(-200, -72)
        : secretKey.subarray(64, 96),
      sharedSecret,
      rejected,
    }
    const found = Object.entries(secrets).filter(([, bytes]) => memory.includes(Buffer.from(bytes)))
    expect(found.map(([label]) => label)).toEqual([])
  })
})
