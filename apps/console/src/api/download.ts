import type { Call } from '@metaledger/client';
import { open } from './client';

/** A link cannot send a token, so the file is fetched first. */
export async function download(call: Call, name: string, signal: AbortSignal): Promise<void> {
  const response = await open(call, signal);
  // As plain text, a browser would add ".txt" to its name.
  const href = URL.createObjectURL(new Blob([await response.blob()], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
