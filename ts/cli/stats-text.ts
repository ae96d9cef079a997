import type { Results } from '../protocols/statistics/study/results.js'
import { count } from './output.js'

export function describeResults({ rows, totals }: Results): string[] {
  return [
    count(rows, 'row'),
    ...Object.entries(totals).map(([name, total]) => `  ${name}  ${total}`),
  ]
}
