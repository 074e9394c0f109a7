import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { connectBamboohrSource } from "#test/bamboohr.ts";
import { createAccount, createEmployee, createEmployees, createPayRow } from "#test/bamboohr-account.ts";
import { READERS } from "../config.ts";

/** The path of BambooHR's OpenAPI document, which is not in this repository. */
const SPEC_PATH =
  process.env.BAMBOOHR_OPENAPI ??
  join(import.meta.dirname, "../../../../../shared/contracts/bamboohr.openapi.json");

function createOperationFinder(spec) {
  const resolveReferences = (node) => {
    if (Array.isArray(node)) return node.map(resolveReferences);
    if (typeof node !== "object" || node === null) return node;
    if (node.$ref)
      return resolveReferences(
        node.$ref
          .split("/")
          .slice(1)
          .reduce((parent, key) => parent[key], spec),
      );
    return Object.fromEntries(Object.entries(node).map(([key, value]) => [key, resolveReferences(value)]));
  };
  return ({ method, url }) => {
    const path = Object.keys(spec.paths).find((template) =>
      new RegExp(`^${template.replace(/\{\w+\}/g, "[^/]+")}$`).test(url.pathname),
    );
    return resolveReferences(spec.paths[path][method.toLowerCase()]);
  };
}

/** Recorded responses deviate from the schemas in two ways, and the simulator follows the recordings. */
function normalizeToSchema(body) {
  if (Array.isArray(body.links) && body.links.length === 0) body.links = {};
  for (const record of body.employees ?? []) for (const key in record) record[key] ??= "";
  return body;
}

test.skipIf(!existsSync(SPEC_PATH)).each(READERS)(
  "the %s reader's requests and the simulator's responses conform to the OpenAPI document",
  async (reader) => {
    const findOperation = createOperationFinder(JSON.parse(readFileSync(SPEC_PATH, "utf8")));
    const employees = [
      ...createEmployees(20),
      createEmployee(21, {}, { compensation: [createPayRow("2020-02-03", "1.00")] }),
    ];
    const hr = await connectBamboohrSource(createAccount(employees), reader);
    const exchanges = [];
    hr.simulator.intercept = (request, getDefaultResponse) =>
      void exchanges.push({ request, reply: getDefaultResponse() });
    Object.assign(hr.simulator, { maxCells: 150, forbidden: new Set(["4711"]) });
    await hr.sync();
    for (const { request, reply: response } of exchanges) {
      const { requestBody, responses } = findOperation(request);
      if (requestBody)
        z.fromJSONSchema(requestBody.content["application/json"].schema).parse(JSON.parse(request.body));
      const { schema } =
        responses[response.status].content[response.headers?.["content-type"] ?? "application/json"];
      const responseSchema = z.fromJSONSchema(schema);
      responseSchema.parse(normalizeToSchema(JSON.parse([...response.body].join(""))));
      expect(responseSchema.safeParse("something else").success).toBe(false);
    }
    const statuses = new Set(exchanges.map(({ reply: response }) => response.status));
    expect([...statuses].sort()).toEqual(reader === "datasets" ? [200, 403, 413] : [200]);
  },
);
