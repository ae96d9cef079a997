// A button's work in a worker, with its progress, its Cancel button and its error.

import type { VerilogError } from 'cipherloom/hardware'
import { byId } from '../../shared/dom.js'
import { type Call, Cancelled } from '../../shared/remote-worker.js'
import type { Editor } from '../editor/editor.js'
import { createEngine } from './engine.js'
import type { Tasks } from './worker.js'

export class Action {
  readonly #id: string
  readonly #editor: Editor
  readonly #engine = createEngine((step) => {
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

  /** Call it only while not busy. Gives undefined if the work was cancelled, or failed and has said why. */
  async perform<T>(status: string, request: Call<Tasks, T>): Promise<T | undefined> {
    const { design } = this.#editor
    this.#editor.clearFault()
    this.#show(status, true)
    try {
      const value = await this.#engine.call(request)
      this.#show('Done.', false)
      return value
    } catch (error) {
      if (error instanceof Cancelled) return undefined
      const { message, file, line } = error as VerilogError
      // After further edits the line may have moved, and the caret must stay where the user types.
      if (file && line && this.#editor.design === design) {
        this.#show(`Stopped at line ${line} of ${file}.`, false)
        this.#editor.showFault({ message, file, line })
      } else this.fail(message)
      return undefined
    }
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
