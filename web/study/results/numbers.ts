const sixDigits = new Intl.NumberFormat('en', { maximumSignificantDigits: 6 })
const twoDecimals = new Intl.NumberFormat('en', {
  minimumFractionDigits: 2,
  maximumFractionDigits: 2,
})

/** Works on the digits, so that no amount passes through a float. */
export function formatExact(amount: string | number): string {
  return String(amount).replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','))
}

/** For statistics that the library has rounded already. Null means too few rows. */
export function formatStatistic(value: number | null | undefined): string {
  if (value === null || value === undefined) return 'n/a'
  return (Math.abs(value) >= 1000 ? twoDecimals : sixDigits).format(value)
}
