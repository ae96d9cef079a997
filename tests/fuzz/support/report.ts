export interface Tally {
  name: string
  accepted: number
  refused: number
  slowestMs: number
  /** The case, as CIPHERLOOM_FUZZ_CASE takes it. */
  slowest: string
}

export function totalOf(tallies: readonly Tally[]): Tally {
  const sum = (outcome: 'accepted' | 'refused') =>
    tallies.reduce((total, each) => total + each[outcome], 0)
  const [worst] = tallies.toSorted((left, right) => right.slowestMs - left.slowestMs)
  return { ...worst, name: 'All', accepted: sum('accepted'), refused: sum('refused') }
}

export function reportOf(tallies: readonly Tally[], seed: number): string {
  const lines = [...tallies, totalOf(tallies)].map(
    ({ name, accepted, refused, slowestMs, slowest }) =>
      `${name}: ${accepted + refused} cases, ${accepted} accepted, slowest ${Math.round(slowestMs)} ms (${slowest})`,
  )
  const peak = Math.round(process.resourceUsage().maxRSS / 1024)
  return `\n${lines.join('\n')}\nSeed ${seed}, and ${peak} MiB resident at the peak.\n`
}
