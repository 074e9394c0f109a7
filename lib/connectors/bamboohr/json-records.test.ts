import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readJsonRecords } from "./json-records.ts";

test("a response split into arbitrary chunks yields the same records as JSON.parse", async () => {
  const text = fc.string({ unit: fc.constantFrom(...'"\\[]{},:é😀a ') });
  const value = fc.oneof(
    text,
    fc.nat(),
    fc.constant(null),
    fc.array(text),
    fc.dictionary(text, fc.array(text)),
  );
  const record = fc.dictionary(text, value, { noNullPrototype: true });
  const property = fc.asyncProperty(
    fc.array(record),
    record,
    fc.integer({ min: 1, max: 40 }),
    async (data, other, size) => {
      const around = { before: [other], nested: { data: [other] }, data: [], after: other };
      const bytes = Buffer.from(JSON.stringify({ ...around, data }, null, size % 2));
      const chunks = Array.from({ length: bytes.length / size + 1 }, (_, i) =>
        bytes.subarray(i * size, (i + 1) * size),
      );
      const records = [];
      const rest = await readJsonRecords("API", chunks, "data", (one) => records.push(one));
      expect({ records, rest }).toEqual({ records: data, rest: around });
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
