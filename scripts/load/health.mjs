import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'

/**
 * Asks from a process of its own, which the load's clients can't hold up.
 * @param {string} url
 * @returns {Promise<() => Promise<number[]>>} stops, and gives each answer's time in milliseconds
 */
export async function watchHealth(url) {
  const script = `
    const times = []
    process.once('message', () => process.send(times, () => process.exit()))
    await fetch(process.argv[1])
    for (;;) {
      const started = performance.now()
      const response = await fetch(process.argv[1])
      if ((await response.json()).status !== 'ok') throw new Error('The server is not healthy')
      times.push(performance.now() - started)
      await new Promise((resolve) => setTimeout(resolve, 250))
    }`
  const args = ['--input-type=module', '-e', script, `${url}/health`]
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'inherit', 'inherit', 'ipc'] })
  const answer = Promise.race([once(child, 'message'), once(child, 'exit')])
  await sleep(1000)
  return async () => {
    if (child.connected) child.send('stop')
    const [times] = await answer
    if (!Array.isArray(times)) throw new Error('A health check failed')
    return times
  }
}
