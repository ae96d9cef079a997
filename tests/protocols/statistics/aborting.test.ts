import { createServer } from 'cipherloom/server'
import { afterAll, expect, test } from 'vitest'
import { failure } from '../../support/errors.js'
import { startStudy } from './support.js'

const server = await createServer()
const url = await server.listen(0)
afterAll(() => server.close())

test('a signal ends the wait with ABORTED: before it, in a pause, or in a request', async () => {
  const { visit } = await startStudy(url, { parties: 2 })
  let onRequest: (() => Promise<Response>) | undefined
  const party = await visit(0, { fetch: (address, init) => onRequest?.() ?? fetch(address, init) })
  const aborted = { code: 'ABORTED', cause: 'enough' }
  const [pausing, asking] = [new AbortController(), new AbortController()]
  const onStatus = () => pausing.abort('enough')
  for (const options of [
    { signal: AbortSignal.abort('enough') },
    { signal: pausing.signal, onStatus },
  ])
    await expect(party.waitForResults(options)).rejects.toMatchObject(aborted)
  expect(await party.advance()).toMatchObject({ stage: 'enrolling' })

  onRequest = () => new Promise(() => asking.abort('enough'))
  await expect(party.waitForResults({ signal: asking.signal })).rejects.toMatchObject(aborted)
  const { signal } = asking
  for (const call of [party.advance({ signal }), party.closeEarly({ signal })])
    await expect(call).rejects.toMatchObject(aborted)
  await expect(party.submit([{ loss: 1 }], { signal })).rejects.toMatchObject(aborted)
  await expect(party.waitForResults({ signal: asking })).rejects.toThrow(
    failure('INVALID_ARGUMENT', /AbortSignal/),
  )
})

test('a submission that is aborted in its request leaves no input', async () => {
  const { visit } = await startStudy(url, { parties: 2 })
  let onRequest = () => {}
  const party = await visit(0, {
    fetch: (address, init) => fetch(address, init).finally(onRequest),
  })
  const cancel = new AbortController()
  onRequest = () => cancel.abort()
  await expect(party.submit([{ loss: 1 }], { signal: cancel.signal })).rejects.toThrow(
    failure('ABORTED', /aborted/),
  )
  expect(await party.advance()).toMatchObject({ input: 'none' })
})

test('a closing that is aborted in its request sends no held input', async () => {
  const { visit, advance, everyone } = await startStudy(url, { parties: 4, minParties: 3 })
  await advance([...everyone, ...everyone, ...everyone])
  let onRequest = () => {}
  const party = await visit(0, {
    fetch: (address, init) => fetch(address, init).finally(onRequest),
  })
  await party.submit([{ loss: 1 }])
  const cancel = new AbortController()
  onRequest = () => cancel.abort()
  await expect(party.closeEarly({ signal: cancel.signal })).rejects.toThrow(
    failure('ABORTED', /aborted/),
  )
  // This waits for the aborted call's turn to end, and fails if that sent the first totals.
  await party.submit([{ loss: 2 }])
  expect(await party.advance()).toMatchObject({ input: 'sent', contributors: [0] })
})
