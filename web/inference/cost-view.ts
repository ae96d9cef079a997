import { bar, byId, definitions, element } from '../shared/dom.js'
import { formatBytes, formatMs, formatSmall } from '../shared/format.js'
import type { Classification } from './worker.js'

interface Step {
  readonly name: string
  readonly detail: string
  readonly bytes?: number
  readonly ms: number
  readonly onServer?: boolean
}

export function showCost(result: Classification): void {
  const steps = listSteps(result)
  const longest = Math.max(...steps.map(({ ms }) => ms))
  byId('steps').replaceChildren(...steps.map((step) => stepRow(step, longest)))
  byId('facts').replaceChildren(...definitions(listFacts(result.plan)))
  byId('cost').hidden = false
}

export function clearCost(): void {
  byId('cost').hidden = true
}

function listSteps({ cost, plan, setupCost: setup, reusedKeys }: Classification): Step[] {
  const once = reusedKeys ? 'done earlier, and reused' : 'once, for all your images'
  const transfer = {
    name: 'Transfer',
    detail: 'both ways, with queueing',
    bytes: cost.uploadBytes + cost.downloadBytes,
    ms: cost.networkMs,
  }
  if (plan.layers) {
    const ms = setup.generateMs + setup.uploadMs
    return [
      {
        name: 'Set up the connection',
        detail: 'once, while it stays open',
        bytes: setup.keyBytes,
        ms,
      },
      { name: 'Compute your half', detail: 'in your browser', ms: cost.encryptMs },
      { ...transfer, detail: 'both ways; the wait beyond computing' },
      {
        name: 'Compute the other half',
        detail: 'on the server',
        ms: cost.serverMs,
        onServer: true,
      },
    ]
  }
  return [
    { name: 'Make keys', detail: once, ms: setup.generateMs },
    { name: 'Upload evaluation keys', detail: once, bytes: setup.keyBytes, ms: setup.uploadMs },
    { name: 'Encrypt', detail: 'the request', bytes: cost.uploadBytes, ms: cost.encryptMs },
    transfer,
    { name: 'Run the network', detail: 'on the server', ms: cost.serverMs, onServer: true },
    { name: 'Decrypt', detail: 'the reply', bytes: cost.downloadBytes, ms: cost.decryptMs },
  ]
}

function stepRow({ name, detail, bytes, ms, onServer }: Step, longest: number): HTMLElement {
  return element(
    'tr',
    { className: onServer ? 'remote' : '' },
    element('th', { scope: 'row' }, name, element('small', {}, detail)),
    element('td', {}, bytes === undefined ? '–' : formatBytes(bytes)),
    element('td', {}, formatMs(ms)),
    element('td', {}, bar(0, ms / longest)),
  )
}

function listFacts(plan: Classification['plan']): [string, string][] {
  return [
    ['The server learns', plan.serverLearns],
    ['You learn', plan.clientLearns],
    [
      'Encryption',
      `${plan.layers ? 'Oblivious transfer, and ' : ''}${plan.scheme.toUpperCase()} at degree ` +
        `${plan.layers ? 'up to ' : ''}${plan.degree}, with a ` +
        `${Math.ceil(plan.modulusBits)}-bit modulus: ${Math.floor(plan.securityBits)}-bit security.`,
    ],
    ['Precision', describePrecision(plan)],
  ]
}

function describePrecision({ scheme, precision }: Classification['plan']): string {
  const kind =
    scheme === 'ckks' ? 'The scores are approximate.' : 'The scores come from a quantized network.'
  if (!precision) return kind
  const error = scheme === 'ckks' ? 'simulated error' : 'error'
  return `${kind} Their largest ${error} on ${precision.measuredOn} was ${formatSmall(precision.maxError)}.`
}
