// Ring parameters as bytes. They are the identity in each object's envelope.
import { isNttPrime } from '../../analysis/primes.js'
import { modulusBitsOf, type RingParameters } from '../../analysis/ring-parameters.js'
import { DEGREES } from '../../analysis/security.js'
import { type ByteReader, type ByteWriter, equalArrays } from '../../runtime/bytes.js'
import { CipherloomError } from '../../runtime/errors.js'

const MAX_PRIMES = 64
const MAX_DIGITS_PER_GROUP = 6

export function writeRing(writer: ByteWriter, ring: RingParameters): ByteWriter {
  return writer
    .u16(ring.degree)
    .u16((ring.parties ?? 1) - 1)
    .u8(ring.primesPerGroup)
    .u8(ring.digitsPerGroup)
    .i32Array(Int32Array.from(ring.primes))
    .i32Array(Int32Array.from(ring.specialPrimes))
}

/** Only reads; call `checkUsableRing` before computing with the result. */
export function readRing(reader: ByteReader): RingParameters {
  const [degree, otherParties] = [reader.u16(), reader.u16()]
  const primesPerGroup = reader.u8()
  const digitsPerGroup = reader.u8()
  const [primes, specialPrimes] = [reader.i32Array(), reader.i32Array()]
  reader.expect(primes.length + specialPrimes.length <= MAX_PRIMES, 'it names too many primes')
  return {
    degree,
    primes: [...primes],
    specialPrimes: [...specialPrimes],
    primesPerGroup,
    digitsPerGroup,
    ...(otherParties > 0 && { parties: otherParties + 1 }),
  }
}

export function checkUsableRing(reader: ByteReader, ring: RingParameters): void {
  const { degree, primesPerGroup, digitsPerGroup } = ring
  const all = [...ring.primes, ...ring.specialPrimes]
  reader.expect(
    (DEGREES as readonly number[]).includes(degree) && !ring.parties,
    'its degree is not supported',
  )
  reader.expect(
    ring.primes.length > 0 &&
      new Set(all).size === all.length &&
      all.every((prime) => isNttPrime(prime, degree)),
    'its moduli are not distinct transform primes',
  )
  reader.expect(
    Math.min(primesPerGroup, digitsPerGroup) === 1 && digitsPerGroup <= MAX_DIGITS_PER_GROUP,
    'its key-switching digits are invalid',
  )
}

export function parameterMismatch(
  subject: string,
  field: string,
  theirs: unknown,
  ours: unknown,
): CipherloomError {
  return new CipherloomError(
    'PARAMETER_MISMATCH',
    `The ${subject} and this context differ in ${field}: ${theirs} against ${ours}. Create the context with the options that it was made with.`,
  )
}

/** Throws an error that names the first field that differs. */
export function checkSameRing(subject: string, theirs: RingParameters, ours: RingParameters): void {
  if (theirs === ours) return
  if (theirs.degree !== ours.degree) {
    throw parameterMismatch(subject, 'degree', theirs.degree, ours.degree)
  }
  if (theirs.parties !== ours.parties) {
    throw parameterMismatch(subject, 'parties', theirs.parties ?? 1, ours.parties ?? 1)
  }
  if (modulusBitsOf(theirs) !== modulusBitsOf(ours)) {
    throw parameterMismatch(subject, 'modulusBits', modulusBitsOf(theirs), modulusBitsOf(ours))
  }
  for (const field of ['primes', 'specialPrimes'] as const) {
    if (!equalArrays(theirs[field], ours[field])) {
      throw parameterMismatch(subject, field, `[${theirs[field]}]`, `[${ours[field]}]`)
    }
  }
  for (const field of ['primesPerGroup', 'digitsPerGroup'] as const) {
    if (theirs[field] !== ours[field]) {
      throw parameterMismatch(subject, field, theirs[field], ours[field])
    }
  }
}
