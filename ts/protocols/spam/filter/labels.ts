import { describeType, invalidArgument } from '../../../runtime/arguments.js'

export const MOST_LABELS = 16
const MOST_LABEL_LENGTH = 64

export function isLabel(label: unknown): label is string {
  if (typeof label !== 'string') return false
  return label.length <= MOST_LABEL_LENGTH && /^[^\p{Cc}\p{Cs}]+$/u.test(label)
}

export function checkLabel(label: unknown, name: string): string {
  if (isLabel(label)) return label
  const given = typeof label === 'string' ? '' : `, not ${describeType(label)}`
  throw invalidArgument(
    `${name} must be a name of 1 to ${MOST_LABEL_LENGTH} printable characters, such as 'ham' or 'spam'${given}.`,
  )
}

/** Ham first and spam last, so that above 0 is spam and a tie never is. */
export function sortLabels(labels: Iterable<string>): string[] {
  const rank = (label: string): number => Number(label === 'spam') - Number(label === 'ham')
  return [...labels].sort().sort((a, b) => rank(a) - rank(b))
}

/** Two labels share one score. */
export function scoreCount(labels: readonly string[]): number {
  return labels.length === 2 ? 1 : labels.length
}
