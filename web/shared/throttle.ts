/** Runs the action soon after each request, with a rest of `restMs` between runs. */
export function throttle(action: () => void, restMs: number): () => void {
  let isScheduled = false
  let restEnds = 0
  const run = () => {
    isScheduled = false
    action()
    restEnds = performance.now() + restMs
  }
  return () => {
    if (isScheduled) return
    isScheduled = true
    setTimeout(run, Math.max(0, restEnds - performance.now()))
  }
}
