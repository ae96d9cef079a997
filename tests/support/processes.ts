import { execFile, type SpawnOptions, spawn } from 'node:child_process'
import { once } from 'node:events'
import { resolve } from 'node:path'
import { createInterface } from 'node:readline'

export interface Finished {
  readonly status: number | string
  readonly stdout: string
  readonly stderr: string
}

export interface Running {
  /** The line of standard output that showed that the process is ready. */
  readonly line: string
  /** Sends SIGTERM and gives the exit status. */
  stop(): Promise<number | null>
}

export function runToEnd(program: string, args: string[], cwd: string): Promise<Finished> {
  return new Promise((resolve) => {
    execFile(program, args, { cwd, maxBuffer: 2 ** 26 }, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? String(error.signal)) : 0, stdout, stderr }),
    )
  })
}

/** Gives standard output, and throws if the program fails. */
export async function outputOf(program: string, args: string[], cwd: string): Promise<string> {
  const { status, stdout, stderr } = await runToEnd(program, args, cwd)
  if (status !== 0) throw new Error(`${program} ${args.join(' ')}: ${status}\n${stderr}${stdout}`)
  return stdout
}

/** Starts a Node script that runs until it is stopped, and waits for a line that matches. */
export async function startNode(
  args: string[],
  ready: RegExp,
  options: SpawnOptions,
): Promise<Running> {
  const child = spawn(process.execPath, args, { ...options, stdio: ['ignore', 'pipe', 'inherit'] })
  const exited = once(child, 'exit')
  const stop = async () => {
    child.kill()
    return (await exited)[0]
  }
  for await (const line of createInterface(child.stdout)) {
    if (ready.test(line)) return { line, stop }
  }
  throw new Error(`${args.join(' ')} ended before it was ready`)
}

/** Runs `cipherloom serve`. Killing it gives it no chance to tidy up. */
export async function serveUntilKilled(args: string[], cwd: string) {
  const command = [resolve('dist/cli/main.js'), 'serve', '--json', '--quiet', ...args]
  const child = spawn(process.execPath, command, { cwd, stdio: ['ignore', 'pipe', 'inherit'] })
  const { url } = JSON.parse(String((await once(child.stdout, 'data'))[0]))
  const kill = async () => {
    child.kill('SIGKILL')
    await once(child, 'exit')
  }
  return { url: url as string, kill }
}
