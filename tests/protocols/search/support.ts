/** A fetch that keeps all that passes it. */
export function recorder() {
  const seen: { line: string; headers: object; sent: Buffer; received: Buffer }[] = []
  const recording: typeof fetch = async (address, init = {}) => {
    const response = await fetch(address, init)
    seen.push({
      line: `${init.method ?? 'GET'} ${address}`,
      headers: { ...init.headers },
      sent: Buffer.from((init.body as Uint8Array) ?? []),
      received: Buffer.from(await response.clone().arrayBuffer()),
    })
    return response
  }
  return { seen, fetch: recording }
}

export const numbered = (count: number, first = 0) =>
  Array.from({ length: count }, (_, at) => `w${first + at}`)
