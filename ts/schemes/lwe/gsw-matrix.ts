// GSW's arithmetic. A matrix is kept as the sum of fresh ones, which stay as small as they came.
import { EXACT } from '../../analysis/lwe/approximation.js'
import { GswNoise, publicRowDeviation } from '../../analysis/lwe/gsw-noise.js'
import { modulusBits } from '../../analysis/lwe/scheme.js'
import type { ByteReader, ByteWriter } from '../../runtime/bytes.js'
import type { Frame } from '../../runtime/core.js'
import type { Pointer } from '../../runtime/core-exports.js'
import { CipherloomError } from '../../runtime/errors.js'
import { SEED_BYTES } from '../../runtime/random.js'
import { formatKeyId } from '../keys/key-id.js'
import { checkDecryptable, checkExact, type Sample } from './sample.js'
import type { Setting } from './setting.js'

/** One encrypted bit. Under the secret key, a seed stands for all its masks. */
export interface FreshMatrix {
  readonly maskSeed?: Uint8Array
  readonly bytes: Uint8Array
}

export type Matrix = readonly FreshMatrix[]

const MOST_MATRIX_BYTES = 2 ** 28

function rowCount({ parameters: { n, q } }: Setting): number {
  return (n + 1) * modulusBits(q)
}

function matrixBytes(setting: Setting, isSeeded: boolean): number {
  return rowCount(setting) * setting.packedBytes(isSeeded ? 1 : setting.parameters.n + 1)
}

function rowDeviation({ parameters: { n, sigma } }: Setting, maskSeed?: Uint8Array): number {
  return maskSeed ? sigma : publicRowDeviation(n, sigma)
}

export function encryptMatrix(
  setting: Setting,
  maskSeed: Uint8Array | undefined,
  write: (frame: Frame, out: Pointer, lattice: Pointer) => void,
): Matrix {
  const length = matrixBytes(setting, maskSeed !== undefined)
  if (length > MOST_MATRIX_BYTES) {
    throw new CipherloomError(
      'LIMIT_EXCEEDED',
      `This ciphertext would take ${length} bytes, and the limit is ${MOST_MATRIX_BYTES}. Encrypt with the secret key, or lower n.`,
    )
  }
  const noise = GswNoise.untraced(rowDeviation(setting, maskSeed))
  checkDecryptable(setting, { approximation: EXACT, noise }, 'Raise q, encrypt with the secret key')
  const bytes = setting.core.call((frame) => {
    const out = frame.allocate(length)
    write(frame, out, setting.lattice(frame))
    return frame.bytes(out, length).slice()
  })
  return [{ maskSeed, bytes }]
}

export function checkRoom(setting: Setting, maxValue: number): number {
  if (maxValue <= setting.parameters.maxValue) return maxValue
  throw new CipherloomError(
    'OVERFLOW',
    `This result could be ${maxValue}, and the context holds values up to ${setting.parameters.maxValue}. Raise maxValue.`,
  )
}

const ADVICE = 'Use fewer products or a smaller maxValue, encrypt with the secret key'

export function addRows(setting: Setting, x: Sample, y: Sample): Sample {
  const maxValue = checkRoom(setting, checkExact(x).maxValue + checkExact(y).maxValue)
  const bytes = setting.computeSample((frame, out, lattice) =>
    frame.wasm.lwe_add(out, lattice, frame.copyIn(x.bytes), frame.copyIn(y.bytes)),
  )
  const noise = y.noise && x.noise?.plus(y.noise)
  return checkDecryptable(setting, { ...x, bytes, maxValue, noise }, ADVICE)
}

/** G⁻¹(row) times the matrix. Without a row, the matrix's own row for decryption. */
export function multiplyRow(setting: Setting, row: Sample | undefined, matrix: Matrix): Sample {
  checkRoom(setting, (row ? checkExact(row).maxValue : 1) * matrix.length)
  const products = matrix.map((fresh) => multiplyFresh(setting, row, fresh))
  return products.reduce((sum, product) => addRows(setting, sum, product))
}

function multiplyFresh(
  setting: Setting,
  row: Sample | undefined,
  { maskSeed, bytes }: FreshMatrix,
): Sample {
  const { step } = setting.parameters
  // Random bytes name a ciphertext, also when it is loaded twice.
  const name = formatKeyId(maskSeed ?? bytes.subarray(0, SEED_BYTES))
  const added = GswNoise.ofRows(name, rowDeviation(setting, maskSeed), row ? rowCount(setting) : 1)
  const product = setting.computeSample((frame, out, lattice) =>
    frame.wasm.gsw_product(
      out,
      lattice,
      row ? frame.copyIn(row.bytes) : 0,
      step,
      maskSeed ? frame.copyIn(maskSeed) : 0,
      frame.copyIn(bytes),
    ),
  )
  const noise = row?.noise?.plus(added) ?? added
  return checkDecryptable(
    setting,
    { bytes: product, count: 1, maxValue: row?.maxValue ?? 1, approximation: EXACT, noise },
    ADVICE,
  )
}

export function writeMatrix(body: ByteWriter, matrix: Matrix): void {
  body.list(matrix, ({ maskSeed = new Uint8Array(), bytes }) => body.block(maskSeed).bytes(bytes))
}

export function readMatrix(setting: Setting, body: ByteReader): Matrix {
  const matrix = body.list(() => {
    const seed = body.block()
    body.expect(seed.length === 0 || seed.length === SEED_BYTES, 'its seed has the wrong length')
    const maskSeed = seed.length > 0 ? seed.slice() : undefined
    return { maskSeed, bytes: body.copy(matrixBytes(setting, maskSeed !== undefined)) }
  })
  body.expect(
    matrix.length > 0 && matrix.length <= setting.parameters.maxValue,
    'its size is out of range',
  )
  return matrix
}
