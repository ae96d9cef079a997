import * as ole from 'cipherloom/ole'
import { describe, expect, test } from 'vitest'
import { chooseOleParameters } from '../../../ts/analysis/ole-parameters.js'
import { failure } from '../../support/errors.js'
import { Random } from '../../support/random.js'
import { bodyOffset, resealed } from '../../support/tamper.js'
import { BLOCK, createParties, PRIME } from './support.js'

const { receiver, sender } = await createParties({ modulus: PRIME })
const IDENTITY = 12
/** Of a message's fields, from the start of its body. */
const [KIND, LENGTH, CIPHERTEXTS] = [32, 33, 37]

describe('arguments', () => {
  test.each([
    [{ modulus: 1 }, /modulus must be an integer from 2/],
    [{ modulus: 2 ** 40 + 1 }, /to 1099511627776/],
    [{ modulus: 256.5 }, /modulus must be/],
    [{}, /modulus must be/],
    [{ modulus: 256, mode: 'fast' }, /mode must be one of/],
    [{ modulus: 256, privacy: false }, /no option "privacy"/],
  ])('the options %j', async (options, message) => {
    const made = ole.createReceiver(options as ole.Options)
    await expect(made).rejects.toThrow(failure('INVALID_ARGUMENT', message))
  })

  test('values', () => {
    expect(() => receiver.request(PRIME)).toThrow(failure('OUT_OF_RANGE', /^x is outside/))
    expect(() => receiver.request([1, -1])).toThrow(failure('OUT_OF_RANGE', /^x\[1\]/))
    expect(() => receiver.request('1' as never)).toThrow(failure('NOT_A_NUMBER', /a string/))
    expect(() => receiver.request([])).toThrow(failure('INVALID_ARGUMENT', /^x is empty/))
    expect(() => receiver.request(new Uint8Array(2 ** 24 + 1))).toThrow(
      failure('INVALID_ARGUMENT', /1 to 16777216 values/),
    )
    const request = receiver.request([1, 2])
    const respond = (alpha: unknown, beta: unknown) => () =>
      sender.respond(request, alpha as never, beta as never)
    expect(respond([1, 0.5], [1, 2])).toThrow(failure('NOT_A_NUMBER', /^alpha\[1\]/))
    expect(respond([1, 2], [2n ** 64n, 2])).toThrow(failure('OUT_OF_RANGE', /^beta\[0\]/))
    expect(respond(1, [1, 2])).toThrow(failure('INVALID_ARGUMENT', /alpha must be an array/))
    expect(respond([1, 2], [1])).toThrow(failure('INVALID_ARGUMENT', /as many of each/))
    expect(respond([1], [1])).toThrow(failure('INVALID_ARGUMENT', /is for 2 values/))
    expect(() => sender.preprocess(0)).toThrow(failure('INVALID_ARGUMENT', /length/))
    expect(() => ole.findBatchModulus(16)).toThrow(failure('INVALID_ARGUMENT', /from 17 to 40/))
  })
})

describe('the setup', () => {
  const refusal = (setup: Uint8Array, edit: (copy: Buffer) => void) =>
    expect(ole.createSender(resealed(setup, edit))).rejects

  test('with a ring of the receiver’s choice', async () => {
    const insecure = failure('INSECURE_PARAMETERS', /protect both sides/)
    await refusal(receiver.setup, (copy) => copy.writeUInt32LE(4096, IDENTITY + 9)).toThrow(
      insecure,
    )
    await refusal(receiver.setup, (copy) => copy.writeUInt32LE(65537, IDENTITY + 19)).toThrow(
      insecure,
    )
    // This ring is secure, but too short to hide the noise of so large a modulus.
    await refusal(receiver.setup, (copy) => copy.writeDoubleLE(2 ** 40, IDENTITY)).toThrow(insecure)
  })

  test('with an invalid field', async () => {
    const invalid = failure('DAMAGED_DATA', /modulus or mode/)
    for (const modulus of [Number.NaN, 1, 2.5, 2 ** 41]) {
      await refusal(receiver.setup, (copy) => copy.writeDoubleLE(modulus, IDENTITY)).toThrow(
        invalid,
      )
    }
    await refusal(receiver.setup, (copy) => copy.writeUInt8(2, IDENTITY + 8)).toThrow(invalid)
    await refusal(receiver.setup, (copy) => copy.fill(255, 200, 220)).toThrow(
      failure('DAMAGED_DATA', /out of range/),
    )
  })
})

describe('messages', () => {
  test('that are damaged are refused, and cost neither the key nor the request', () => {
    const random = new Random(1)
    const request = receiver.request([2, 3])
    const reply = sender.respond(request, [4, 5], [6, 7])
    const damaged = failure('DAMAGED_DATA', /Can't read/)
    for (let run = 0; run < 20; run++) {
      const [badRequest, badReply] = [request, reply].map((bytes) => {
        const copy = bytes.slice()
        copy[random.int(0, copy.length - 1)] ^= 1 << random.int(0, 7)
        return random.flag() ? copy : bytes.subarray(0, random.int(0, bytes.length - 1))
      })
      expect(() => sender.respond(badRequest, [4, 5], [6, 7])).toThrow(damaged)
      expect(() => receiver.finish(badReply)).toThrow(damaged)
    }
    expect(receiver.finish(reply)).toEqual([14, 22])
  })

  test('with a right checksum and wrong fields', () => {
    const request = receiver.request([2, 3])
    const reply = sender.respond(request, [4, 5], [6, 7])
    const body = bodyOffset(request)
    const respond = (edit: (copy: Buffer) => void) => () =>
      sender.respond(resealed(request, edit), [4, 5], [6, 7])
    const finish = (edit: (copy: Buffer) => void) => () => receiver.finish(resealed(reply, edit))
    const damaged = (problem: RegExp) => failure('DAMAGED_DATA', problem)
    expect(respond((copy) => copy.writeUInt8(2, body + KIND))).toThrow(damaged(/neither/))
    expect(respond((copy) => copy.writeUInt32LE(0, body + LENGTH))).toThrow(damaged(/length/))
    expect(respond((copy) => copy.writeInt32LE(-1, body + LENGTH))).toThrow(damaged(/length/))
    expect(respond((copy) => copy.writeUInt32LE(9000, body + LENGTH))).toThrow(damaged(/early/))
    expect(respond((copy) => copy.fill(255, 200, 220))).toThrow(damaged(/out of range/))
    expect(finish((copy) => copy.writeUInt8(0, body + KIND))).toThrow(damaged(/its request/))
    expect(finish((copy) => copy.writeUInt32LE(3, body + LENGTH))).toThrow(damaged(/its request/))
  })

  test('of another key, modulus, mode or direction', async () => {
    const request = receiver.request(1)
    const reply = sender.respond(request, [1], [1])
    const cases = [
      [{ modulus: PRIME }, failure('KEY_MISMATCH', /different keys/)],
      [{ modulus: 2 ** 32 }, failure('PARAMETER_MISMATCH', /modulus 4294967296/)],
      [{ modulus: PRIME, mode: 'compute' }, failure('PARAMETER_MISMATCH', /compute mode/)],
    ] as const
    for (const [options, error] of cases) {
      const other = await createParties(options)
      expect(() => other.sender.respond(request, [1], [1])).toThrow(error)
      expect(() => other.receiver.finish(reply)).toThrow(error)
    }
    expect(() => receiver.finish(request)).toThrow(failure('INVALID_ARGUMENT', /OLE reply, but/))
  })

  test('that come again', () => {
    const request = receiver.request(2)
    const [reply, second] = [3, 4].map((alpha) => sender.respond(request, [alpha], [1]))
    expect(receiver.finish(reply)).toEqual([7])
    for (const late of [reply, second]) {
      expect(() => receiver.finish(late)).toThrow(failure('INVALID_ARGUMENT', /no open request/))
    }
  })
})

describe('the key', () => {
  test.each([
    ['vector', 5, 0],
    ['last lane of a batch', [5], 4],
  ] as const)('is retired by a forged %s', async (_, x, lane) => {
    const { receiver, sender } = await createParties({ modulus: 2 ** 32 })
    const [forged, honest] = [0, 1].map(() => sender.respond(receiver.request(x), [1], [2]))
    const start = bodyOffset(forged) + CIPHERTEXTS + (lane * sender.plan.batch.replyBytes) / 5
    const reply = resealed(forged, (copy) => copy.fill(0x5a, start, start + 1000))
    expect(() => receiver.finish(reply)).toThrow(failure('DECRYPTION_FAILED', /retired/))
    expect(() => receiver.finish(honest)).toThrow(failure('KEY_RETIRED', /retired/))
    expect(() => receiver.request(1)).toThrow(failure('KEY_RETIRED', /retired/))
  })

  // The reason for the warning in docs/ole.md against showing outputs to a sender that may cheat.
  test('is the output of a forged reply that decrypts well', async () => {
    const { receiver, sender } = await createParties({ modulus: 256 })
    const [bodyBits, maskBits] = chooseOleParameters(256).vector.keptBits
    const zeros = new Uint8Array(BLOCK)
    const [first, second] = [1, 2].map((x) => {
      const reply = sender.respond(receiver.request(x), zeros, zeros)
      const start = bodyOffset(reply) + CIPHERTEXTS
      const forged = resealed(reply, (copy) => {
        copy.fill(0, start, start + sender.plan.vector.replyBytes)
        copy.writeUInt32LE(2 ** maskBits / 256, start + (BLOCK / 8) * bodyBits)
      })
      return receiver.finish(forged)
    })
    expect(first).toEqual(second)
    expect(new Set(first)).toEqual(new Set([255, 0, 1]))
  })

  test('can be wiped', async () => {
    const { receiver, sender } = await createParties({ modulus: 256 })
    const reply = sender.respond(receiver.request(1), [1], [2])
    receiver.wipe()
    expect(() => receiver.finish(reply)).toThrow(failure('KEY_RETIRED', /wiped/))
  })
})
