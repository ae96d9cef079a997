import { once } from 'node:events'
import { createServer, type Server as NodeServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { getRequestListener } from '@hono/node-server'
import { CipherloomError } from '../runtime/errors.js'
import { Database } from './database.js'
import { Dispatcher } from './dispatcher.js'
import { Links } from './links.js'
import { checkInteger, readOptions, type ServerOptions } from './options.js'
import { createApp } from './routes.js'

export interface Server {
  /** Gives the server's URL. Port 0 takes any free port; without a host it is loopback only. */
  listen(port: number, host?: string): Promise<string>
  /** Cuts all connections, stops the workers and forgets all keys. What is in `data` stays. */
  close(): Promise<void>
}

const TIMEOUTS = {
  // A client that is busy encrypting doesn't see an idle connection close, and then writes to it.
  keepAliveTimeout: 5 * 60_000,
  // Covers a large request's wait in the queue and its upload; stalls are caught much sooner.
  requestTimeout: 30 * 60_000,
}

/** @internal */
export async function startServer(options: ServerOptions, workerFile: URL): Promise<Server> {
  const settings = readOptions(options)
  const database = new Database(settings.dataFolder, settings.limits.dataBytes)
  const dispatcher = new Dispatcher(settings, workerFile)
  try {
    for (const service of settings.serviceFiles.keys()) await dispatcher.load(service)
  } catch (error) {
    await dispatcher.close()
    database.close()
    throw error
  }
  const app = createApp(dispatcher, database, settings)
  // By default the adapter replaces the process's own Request and Response classes.
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false })
  const http = createServer(TIMEOUTS, listener)
  http.on('error', (error) => http.listening && settings.onError(error))
  const links = new Links(http, dispatcher, settings, workerFile)
  let closing: Promise<void> | undefined
  return {
    async listen(port, host = '127.0.0.1') {
      if (closing) throw new CipherloomError('CLOSED', 'This server is closed. Create another.')
      return listen(http, checkInteger('The port', port, 0, 65535), host)
    },
    close() {
      closing ??= Promise.all([dispatcher.close(), links.close(), hangUp(http)]).then(() =>
        database.close(),
      )
      return closing
    },
  }
}

async function listen(http: NodeServer, port: number, host: string): Promise<string> {
  // Node reads an empty host as "every interface".
  if (typeof host !== 'string' || host === '') {
    const message = 'The host must be a name or an address; 0.0.0.0 means every interface.'
    throw new CipherloomError('INVALID_ARGUMENT', message)
  }
  if (http.listening) {
    throw new CipherloomError('INVALID_ARGUMENT', 'This server is listening already.')
  }
  try {
    await once(http.listen(port, host), 'listening')
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException
    const reason = code === 'EADDRINUSE' ? 'it is in use' : code
    const message = `Cannot listen on port ${port} of ${host}: ${reason}. Choose another.`
    throw new CipherloomError('NETWORK_ERROR', message, { cause })
  }
  return urlOf(http.address() as AddressInfo)
}

function urlOf({ address, family, port }: AddressInfo): string {
  if (address === '0.0.0.0' || address === '::') return `http://127.0.0.1:${port}`
  return `http://${family === 'IPv6' ? `[${address}]` : address}:${port}`
}

function hangUp(http: NodeServer): Promise<void> {
  return new Promise((resolve) => {
    http.close(() => resolve())
    http.closeAllConnections()
  })
}
