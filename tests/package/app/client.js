import * as inference from 'cipherloom/inference'

export async function run() {
  const query = new URLSearchParams(location.search)
  const client = await inference.connect(query.get('service'))
  const { output } = await client.run(JSON.parse(query.get('input')))
  await client.close()
  return JSON.stringify(output)
}
