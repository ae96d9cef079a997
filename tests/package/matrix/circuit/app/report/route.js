import { report } from '../../in-browser.js'

export async function GET() {
  return new Response(await report())
}
