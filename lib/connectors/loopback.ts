/** Whether traffic to `hostname` stays on this machine, so that it needs no encryption. */
export function isLoopbackHost(hostname: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[?::1\]?)$/i.test(hostname);
}
