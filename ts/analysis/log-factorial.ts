/** ln(x!) for real x >= 0, by Stirling's series, with an error below 10^-12. */
export function logFactorial(x: number): number {
  if (x === 0 || x === 1) return 0
  if (x < 20) return logFactorial(x + 1) - Math.log(x + 1)
  const correction = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5)
  return x * (Math.log(x) - 1) + Math.log(2 * Math.PI * x) / 2 + correction
}
