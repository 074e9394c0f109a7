import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { requestJson } from "./http.ts";
import { RETRY_POLICY } from "./retry.ts";

Object.assign(RETRY_POLICY, { backoffMs: 1, timeoutMs: 200 });

const respondWith = (status, headers) => (response) => response.writeHead(status, headers).end("{}");
const ignoreRequest = () => undefined;

/** Serves each request with the next of `handlers`, and repeats the last one. */
async function requestFrom(handlers, options = {}) {
  const requestTimes = [];
  const server = createServer((_, response) =>
    handlers[Math.min(requestTimes.push(Date.now()), handlers.length) - 1](response),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const retries = [];
  const result = await requestJson(`http://127.0.0.1:${server.address().port}`, {
    service: "API",
    signal: new AbortController().signal,
    reportRetry: (retry) => retries.push(retry?.cause),
    ...options,
  }).catch((error) => error.message);
  return { result, requestTimes, retries };
}

test("a retry waits for Retry-After, given in seconds or as a date", async () => {
  const date = new Date(Date.now() + 1500).toUTCString();
  const { result, requestTimes } = await requestFrom([
    respondWith(429, { "retry-after": "0.2" }),
    respondWith(503, { "retry-after": date }),
    respondWith(200),
  ]);
  expect(result).toEqual({});
  expect(requestTimes[1] - requestTimes[0]).toBeGreaterThan(190);
  expect(requestTimes[2]).toBeGreaterThan(Date.parse(date) - 10);
});

test.each([
  ["status 408", respondWith(408), /timed out.*\(408\)\.$/],
  ["a connection dropped before the response", (response) => response.destroy(), /Could not reach API/],
  [
    "a connection dropped in the body",
    (response) => response.write("{", () => response.destroy()),
    /Could not reach/,
  ],
  ["no response", ignoreRequest, /did not respond for 0.2 s/],
  ["a stalled body", (response) => response.write("{"), /did not respond for 0.2 s/],
])("%s is retried, and the cause and the recovery are reported", async (_name, handler, cause) => {
  expect(await requestFrom([handler, respondWith(200)])).toMatchObject({
    result: {},
    retries: [expect.stringMatching(cause), undefined],
  });
});

test.each([
  ["status 500", respondWith(500), {}, 6],
  ["status 500 with failFast", respondWith(500), { failFast: true }, 3],
  ["a Retry-After of one day", respondWith(429, { "retry-after": "86400" }), {}, 1],
  ["status 400", respondWith(400), {}, 1],
  ["a timeout", ignoreRequest, { timeoutFactor: 0.5 }, 3],
  ["a timeout with failFast", ignoreRequest, { failFast: true }, 1],
])(
  "persistent %s fails after a bounded number of attempts",
  async (_name, handler, options, attemptCount) => {
    const { result, requestTimes } = await requestFrom([handler], options);
    expect([typeof result, requestTimes.length]).toEqual(["string", attemptCount]);
  },
);

test("a body that keeps arriving does not time out", async () => {
  const streamSlowly = async (response) => {
    for (const chunk of "[1,2,3,4,5,6]") response.write(await sleep(30, chunk));
    response.end();
  };
  expect(await requestFrom([streamSlowly])).toMatchObject({ result: [1, 2, 3, 4, 5, 6], retries: [] });
});
