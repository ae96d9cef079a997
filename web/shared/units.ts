const threeDigits = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 })

export function formatBytes(bytes: number): string {
  if (bytes < 999_500) return `${threeDigits.format(bytes / 1e3)} kB`
  return `${threeDigits.format(bytes / 1e6)} MB`
}

export function formatMs(ms: number): string {
  return ms < 999.5 ? `${Math.round(ms)} ms` : `${threeDigits.format(ms / 1e3)} s`
}

/** Two significant digits, for errors and noise. */
export function formatSmall(value: number): string {
  const isPlain = value === 0 || (value >= 1e-3 && value < 1e4)
  return isPlain ? String(Number(value.toPrecision(2))) : value.toExponential(1)
}
