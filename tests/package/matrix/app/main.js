import { report } from './in-browser.js'

const query = new URLSearchParams(location.search)
const show = (text) => {
  document.querySelector('output').textContent = text
  const reportTo = query.get('reportTo')
  if (reportTo) location.assign(`${reportTo}?${new URLSearchParams({ json: text })}`)
}

if (query.get('place') === 'worker') {
  const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' })
  worker.onmessage = ({ data }) => show(data)
  worker.onerror = ({ message }) => show(JSON.stringify({ error: String(message) }))
  worker.postMessage(query.get('services'))
} else report(query.get('services')).then(show)
