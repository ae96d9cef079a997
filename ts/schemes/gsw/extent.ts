// What everyone may know about a message, from which overflow is ruled out beforehand.

/** An integer or a polynomial is a whole GSW matrix. A vector is one ordinary ring ciphertext. */
export const FORMS = ['integer', 'polynomial', 'vector'] as const
export type Form = (typeof FORMS)[number]

/** The form of a result. */
export type Joined<X extends Form, Y extends Form> = X extends 'integer'
  ? Y
  : Y extends 'vector'
    ? Y
    : X

/** The first `length` coefficients are from `least` to `most`, and the others are 0. */
export interface Extent {
  readonly form: Form
  readonly length: number
  readonly least: number
  readonly most: number
}

export const BIT: Extent = { form: 'integer', length: 1, least: 0, most: 1 }

export const magnitudeOf = ({ least, most }: Extent): number => Math.max(-least, most)

/** Bounds the sum of the coefficients' magnitudes, by which a product can multiply noise. */
export const weightOf = (x: Extent): number => x.length * magnitudeOf(x)

export function isBit({ form, least, most }: Extent): boolean {
  return form === 'integer' && least >= 0 && most <= 1
}

export function negated(x: Extent): Extent {
  return { ...x, least: -x.most, most: -x.least }
}

export function sumExtent(x: Extent, y: Extent): Extent {
  const [a, b] = [padded(x, y), padded(y, x)]
  return { ...a, least: a.least + b.least, most: a.most + b.most }
}

/** Of either one. */
export function unionExtent(x: Extent, y: Extent): Extent {
  const [a, b] = [padded(x, y), padded(y, x)]
  return { ...a, least: Math.min(a.least, b.least), most: Math.max(a.most, b.most) }
}

/** Modulo X^degree + 1. */
export function productExtent(x: Extent, y: Extent, degree: number): Extent {
  const corners = [x.least * y.least, x.least * y.most, x.most * y.least, x.most * y.most]
  const length = x.length + y.length - 1
  // Terms of a degree past the ring's come round negated.
  const terms = length > degree ? corners.flatMap((corner) => [corner, -corner]) : corners
  // A coefficient is the sum of at least one term, and at most this many.
  const count = Math.min(x.length, y.length)
  const sums = terms.flatMap((term) => [term, count * term])
  return {
    form: joinedForm(x, y),
    length: Math.min(length, degree),
    least: Math.min(...sums),
    most: Math.max(...sums),
  }
}

function joinedForm(x: Extent, y: Extent): Form {
  return FORMS[Math.max(FORMS.indexOf(x.form), FORMS.indexOf(y.form))]
}

/** x, with zeros up to the other's length. */
function padded(x: Extent, other: Extent): Extent {
  const form = joinedForm(x, other)
  if (x.length >= other.length) return { ...x, form }
  return { form, length: other.length, least: Math.min(x.least, 0), most: Math.max(x.most, 0) }
}
