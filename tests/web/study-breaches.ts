// The HHS table of breaches, or a generated one of its shape, with its totals in the clear.
import { readFileSync } from 'node:fs'
import Papa from 'papaparse'

export const [KIND, PEOPLE] = ['Covered.Entity.Type', 'Individuals.Affected']

function readTable(): string[][] {
  const folder = process.env.CIPHERLOOM_TEST_DATA
  if (folder) {
    const text = readFileSync(`${folder}/tables/hhs-breaches.csv`, 'utf8')
    return Papa.parse<string[]>(text.trim()).data
  }
  const kinds = ['Provider', 'Associate', 'Plan', 'Clearing House']
  const row = (at: number) => ['TX', kinds[(at % 7) % 4], String(500 + (at ** 3 % 999_983))]
  return [['State', KIND, PEOPLE], ...Array.from({ length: 600 }, (_, at) => row(at))]
}

const [header, ...rows] = readTable()
const kindOf = (row: string[]) => row[header.indexOf(KIND)]
const peopleOf = (row: string[]) => BigInt(row[header.indexOf(PEOPLE)])

export const kinds = [...new Set(rows.map(kindOf))]

export function sheetOf(party: number, parties: number): string[][] {
  return [header, ...rows.filter((_, at) => at % parties === party)]
}

/** Of one kind of entity, or of all. */
export function clearSummary(kind?: string) {
  const chosen = rows.filter((row) => kind === undefined || kindOf(row) === kind)
  const total = chosen.reduce((sum, row) => sum + peopleOf(row), 0n)
  return { rows: chosen.length, totals: { [PEOPLE]: String(total) } }
}

export function clearHistogram(edges: readonly number[]): number[] {
  const below = (edge: number) => rows.filter((row) => peopleOf(row) < edge).length
  return edges.slice(1).map((edge, at) => below(edge) - below(edges[at]))
}
