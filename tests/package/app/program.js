import * as program from 'cipherloom/program'

export async function run() {
  const query = new URLSearchParams(location.search)
  const client = await program.connect(query.get('service'))
  const { output } = await client.run(JSON.parse(query.get('input')))
  await client.close()
  return JSON.stringify({ output, plan: client.plan })
}
