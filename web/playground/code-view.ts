import { byId } from '../shared/dom.js'

byId('copy').addEventListener('click', async () => {
  try {
    await navigator.clipboard.writeText(byId('code-text').textContent ?? '')
    byId('copied').textContent = 'Copied.'
  } catch {
    // The clipboard needs HTTPS or localhost, and the user's consent.
    getSelection()?.selectAllChildren(byId('code-text'))
    byId('copied').textContent = 'Selected: copy it with your keyboard or menu.'
  }
})

export function showCode(code: string): void {
  byId('code-text').textContent = code
  byId('copied').textContent = ''
  byId('code').hidden = false
}

export function clearCode(): void {
  byId('code').hidden = true
}
