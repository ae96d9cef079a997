// Invitations are SERVER/studies/ID#SECRET, by themselves or encoded after a page's #.

const INVITATION = /(https?:\/\/[^\s#?]+)\/studies\/([\w-]+)\/?#([\w-]+)/

export interface Invitation {
  readonly link: string
  readonly server: string
  /** Names the party's place, whichever address leads to its server. It reveals no secret. */
  readonly key: string
}

/** The server redirects an invitation to /study/?id=ID, and the browser keeps the secret. */
export function invitationInAddress(address: URL): string | undefined {
  if (address.hash.length <= 1) return undefined
  const id = address.searchParams.get('id')
  return id ? new URL(`../studies/${id}${address.hash}`, address).href : address.href
}

/** Takes a link in any form that a user may copy, that of the address bar included. */
export async function readInvitation(text: string): Promise<Invitation> {
  const unwrapped = URL.canParse(text) ? invitationInAddress(new URL(text)) : undefined
  const [link, server, id, secret] =
    INVITATION.exec(text) ?? INVITATION.exec(decoded(unwrapped ?? text)) ?? []
  if (!link)
    throw new Error('This is not a whole invitation. Copy all of it, with the part after the #.')
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(`${id}#${secret}`))
  const bytes = [...new Uint8Array(digest, 0, 16)]
  return { link, server, key: bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('') }
}

function decoded(link: string): string {
  const fragment = link.slice(link.indexOf('#') + 1)
  try {
    return fragment.startsWith('http') && fragment.includes('%')
      ? decodeURIComponent(fragment)
      : link
  } catch {
    return link
  }
}
