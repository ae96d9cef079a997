const show = (text) => {
  document.querySelector('output').textContent = text
}

const jobs = {
  sum: async () => (await import('./sum.js')).sum(2, 3),
  worker: () =>
    new Promise((resolve) => {
      const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' })
      worker.onmessage = ({ data }) => resolve(data)
      worker.postMessage([2, 3])
    }),
  lattices: async () => (await import('./lattices.js')).run(),
  program: async () => (await import('./program.js')).run(),
  client: async () => (await import('./client.js')).run(),
}

jobs[location.hash.slice(1)]().then(show, (error) => show(`${error.code}: ${error.message}`))
