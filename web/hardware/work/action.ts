// A button's work in a worker, with its progress, its Cancel button and its error.
import { byId } from '../../shared/dom.js'
import type { Editor } from '../editor/editor.js'
import { Engine, type Request } from './engine.js'

export class Action {
  readonly #id: string
  readonly #editor: Editor
  readonly #engine = new Engine((step) => {
    this.#part('step').textContent = step
  })

  /** `id` is the button's, and starts those of the other parts. */
  constructor(id: string, editor: Editor) {
    this.#id = id
    this.#editor = editor
    this.#part('cancel').addEventListener('click', () => this.cancel('Cancelled.'))
  }

  get isBusy(): boolean {
    return byId(this.#id).ariaDisabled === 'true'
  }

  /** Gives undefined if the work was cancelled, or failed and has said why. */
  async perform<T>(status: string, request: Request<T>): Promise<T | undefined> {
    const { design } = this.#editor
    this.#editor.clearFault()
    this.#show(status, true)
    const answer = await this.#engine.ask(request)
    if (!answer) return undefined
    if ('value' in answer) {
      this.#show('Done.', false)
      return answer.value
    }
    const { message, file, line } = answer
    // After further edits the line may have moved, and the caret must stay where the user types.
    if (file && line && this.#editor.design === design) {
      this.#show(`Stopped at line ${line} of ${file}.`, false)
      this.#editor.showFault({ message, file, line })
    } else this.fail(message)
    return undefined
  }

  fail(message: string): void {
    this.#show('Stopped.', false)
    this.#part('error').textContent = message
  }

  cancel(status = ''): void {
    this.#engine.cancel()
    this.#show(status, false)
  }

  #show(status: string, isBusy: boolean): void {
    const [button, cancel] = [byId(this.#id), this.#part('cancel')]
    if (!isBusy && document.activeElement === cancel) button.focus()
    // Unlike `disabled`, this attribute leaves the keyboard's focus where it is.
    button.ariaDisabled = String(isBusy)
    cancel.hidden = this.#part('progress').hidden = !isBusy
    this.#part('status').textContent = status
    this.#part('step').textContent = this.#part('error').textContent = ''
  }

  #part(name: string): HTMLElement {
    return byId(`${this.#id}-${name}`)
  }
}
