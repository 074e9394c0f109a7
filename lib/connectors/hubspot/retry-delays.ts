/** Retry delays in milliseconds. */
export const RETRY_DELAYS_MS = {
  /** The window of the search rate limit. */
  search: 1000,
  /** The minimum delay that HubSpot documents for status 423. */
  locked: 2000,
  /** The delay before an out-of-order window is read again. It doubles with each attempt. */
  outOfOrder: 500,
};
