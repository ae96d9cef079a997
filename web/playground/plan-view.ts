import type { Plan } from 'cipherloom/program'
import { byId, definitions, element } from '../shared/dom.js'
import { formatBytes } from '../shared/format.js'

export function showPlan(plan: Plan): void {
  const sizes: [string, string][] = [
    ['Keys, sent once', formatBytes(plan.keyBytes)],
    ['Each request', formatBytes(plan.uploadBytes)],
    ['Each reply', formatBytes(plan.downloadBytes)],
  ]
  byId('sizes').replaceChildren(...sizes.map((size) => element('div', {}, ...definitions([size]))))
  byId('facts').replaceChildren(
    ...definitions([
      ['Precision', describePrecision(plan)],
      ['Security', `At least ${Math.floor(plan.securityBits)} bits.`],
      [
        'Failure bound',
        `A reply fails with a predicted chance of at most 2^-${Math.floor(plan.failureBits)}.`,
      ],
      ['Parameters', describeParameters(plan)],
      ['The server learns', plan.serverLearns],
      ['The client learns', plan.clientLearns],
    ]),
  )
  byId('plan').hidden = false
}

export function clearPlan(): void {
  byId('plan').hidden = true
}

function describePrecision({ outputs }: Plan): string {
  const bound = (tolerance: number) => (tolerance === 0 ? 'exact' : `within ${tolerance}`)
  const [{ tolerance }] = outputs
  const bounds = outputs.every((each) => each.tolerance === tolerance)
    ? `Every output is ${bound(tolerance)}`
    : outputs.map((each) => `"${each.name}" is ${bound(each.tolerance)}`).join(', ')
  return `${bounds}, for any inputs in range.`
}

function describeParameters({
  scheme,
  degree,
  modulusBits,
  rotationKeys,
  plainModuli,
}: Plan): string {
  const name = scheme === 'bfv' ? 'BFV (exact integers)' : 'CKKS (approximate reals)'
  const keys = `${rotationKeys || 'no'} rotation ${rotationKeys === 1 ? 'key' : 'keys'}`
  const ring = `${name} at degree ${degree}, with a ${Math.ceil(modulusBits)}-bit modulus and ${keys}.`

  return plainModuli.length > 0 ? `${ring} It computes modulo ${plainModuli.join(', ')}.` : ring
}
