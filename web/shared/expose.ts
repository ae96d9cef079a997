import { expose, transferHandlers } from 'comlink'
import { messageOf } from './errors.js'

/** Comlink's `expose`, but an error reaches the page with its own fields, such as a fault's place. */
export function exposeWithErrorFields(tasks: object): void {
  const usual = transferHandlers.get('throw')
  if (!usual) throw new Error('Comlink has no handler for errors.')
  transferHandlers.set('throw', {
    ...usual,
    // The page's Comlink copies all of these onto the error that it throws.
    serialize: ({ value }: { value: Error }) => [
      { isError: true, value: { ...value, message: messageOf(value) } },
      [],
    ],
  })
  expose(tasks)
}
