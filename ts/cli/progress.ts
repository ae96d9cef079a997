import { SingleBar } from 'cli-progress'

/** Shows what is being done now, and the finished share of the whole, from 0 to 1. */
export type Report = (step: string, share: number) => void

/** Runs `job` under a progress bar on standard error, which is drawn only on a terminal. */
export async function withProgress<T>(job: (report: Report) => Promise<T>): Promise<T> {
  const bar = new SingleBar({
    format: '{bar} {percentage}%  {duration_formatted}  {step}',
    barCompleteChar: '█',
    barIncompleteChar: '░',
    barsize: 24,
    clearOnComplete: true,
    // Leaving the terminal's modes alone means that Ctrl-C has nothing to restore.
    linewrap: true,
    gracefulExit: false,
  })
  let started = false
  const report: Report = (step, share) => {
    // The bar skips updates that come quickly, and a step that blocks would keep the old label.
    if (started) bar.update(share, { step })
    else bar.start(1, share, { step })
    if (process.stderr.isTTY) bar.render()
    started = true
  }
  try {
    return await job(report)
  } finally {
    bar.stop()
  }
}
