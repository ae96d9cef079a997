// Under webpack, package.json maps '#yosys' to this file.

export async function importThroughLoader(): Promise<typeof import('@yowasp/yosys')> {
  // Only inside a try block does webpack let a missing package pass with a warning.
  try {
    // @ts-expect-error: this is webpack's syntax for a loader.
    return await import('./webpack-loader.js!@yowasp/yosys')
  } catch (cause) {
    throw new Error('Yosys is not in the bundle', { cause })
  }
}
