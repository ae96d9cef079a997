import { setImmediate as settle } from 'node:timers/promises'
import { expect, it } from 'vitest'
import { Gate } from '../../ts/server/gate.js'

function jobsAt(gate: Gate) {
  const started: string[] = []
  const add = (name: string, weight: number) => {
    const controller = new AbortController()
    let finish = () => {}
    const done = gate.run(weight, controller.signal, () => {
      started.push(name)
      return new Promise<void>((resolve) => {
        finish = resolve
      })
    })
    return { done, finish: () => finish(), abort: () => controller.abort() }
  }
  return { started, add }
}

it("doesn't let light jobs overtake a heavy one, which runs alone", async () => {
  const { started, add } = jobsAt(new Gate(10, { queueLength: 5, queueMs: 60_000 }))
  const first = add('first', 4)
  const heavy = add('heavy', 99)
  add('light', 1)
  await settle()
  expect(started).toEqual(['first'])
  first.finish()
  await settle()
  expect(started).toEqual(['first', 'heavy'])
  heavy.finish()
  await settle()
  expect(started).toEqual(['first', 'heavy', 'light'])
})

it('never runs a withdrawn job, and admits those behind it', async () => {
  const { started, add } = jobsAt(new Gate(10, { queueLength: 5, queueMs: 60_000 }))
  add('first', 4)
  const withdrawn = add('withdrawn', 10)
  add('light', 1)
  withdrawn.abort()
  await expect(withdrawn.done).rejects.toMatchObject({ code: 'NETWORK_ERROR' })
  await settle()
  expect(started).toEqual(['first', 'light'])
})
