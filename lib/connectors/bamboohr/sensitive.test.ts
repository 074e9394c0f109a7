import { describe, expect, test } from "vitest";
import { commandLine } from "#lib/auth/viewer.ts";
import { startClassEdit } from "#lib/sources/sensitive-classes.ts";
import { connectBamboohrSource } from "#test/bamboohr.ts";
import { createAccount, createEmployee, createPayRow } from "#test/bamboohr-account.ts";
import { READERS } from "./config.ts";
import { getFieldKey } from "./simulator/account.ts";

const CUSTOM_FIELDS = [
  { id: 4801, name: "NI", type: "text", alias: "customNIN1" },
  { id: 4802, name: "Tax File Number", type: "text" },
  { id: 4803, name: "Veteran Status", type: "multilist" },
  { id: 4804, name: "Top-up", type: "currency" },
  { id: "4804.1", name: "Unit", type: "text", dataset: "customField4804_1" },
  { id: 4805, name: "Other Email", type: "email" },
  { id: 4806, name: "Allergies", type: "textarea" },
  { id: 4807, name: "Number", type: "text", table: ["customBankDetails", "customNumber"] },
  { id: 4808, name: "Name", type: "text", table: ["emergencyContacts", "name"] },
  { id: 4809, name: "Comment", type: "textarea", table: ["employmentStatus", "comment"] },
  { id: 4340, name: "Plan A - Status", type: "new_benefit_status" },
  { id: "4340.4", name: "Plan A - Company share", type: "text", dataset: false },
];
const STANDARD_KEYS = ["ssn", "dateOfBirth", "gender", "mobilePhone", "homeEmail", "state", "19.1"];
const SECRET_KEYS = [...STANDARD_KEYS, ...CUSTOM_FIELDS.map(getFieldKey)];

function createSensitiveAccount() {
  const values = Object.fromEntries(SECRET_KEYS.map((key) => [key, `SECRET-${key}`]));
  const tables = {
    compensation: [createPayRow("2020-02-03", "61000.00"), createPayRow("2022-01-01", "72000.00")],
    customBankDetails: [{ id: "1", customNumber: "SECRET-bank" }],
  };
  // Not sensitive, but its history is in the compensation table.
  const exempt = { id: 162, name: "FLSA Code", type: "list", alias: "exempt", dataset: "exempt" };
  return createAccount([createEmployee(1, values, tables), createEmployee(2)], [...CUSTOM_FIELDS, exempt]);
}

describe.each(READERS)("with the %s reader", (reader) => {
  test("sensitive fields are not requested, and are dropped if returned anyway", async () => {
    const hr = await connectBamboohrSource(createSensitiveAccount(), reader);
    hr.simulator.unrequestedFields = SECRET_KEYS;
    expect(await hr.sync()).toMatch(/look sensitive.*"Veteran Status"/);

    const requestText = hr.simulator.requests.map(({ url, body }) => url.pathname + body).join();
    expect(requestText).toContain("4711");
    expect(requestText).not.toMatch(
      /ssn|birth|gender|phone|home|"state|pay|compensation|"19|480\d|4340|NIN|bank|emergency/i,
    );
    const { fields } = await hr.getState();
    expect(JSON.stringify(await hr.listHistory())).not.toMatch(/SECRET|72000/);
    expect(fields).toMatchObject({
      customField4809: { policy: "blocked", sensitivity: "health" },
      ssn: { policy: "blocked", sensitivity: "government-id" },
      customTable4807: { policy: "blocked", sensitivity: "bank" },
      "customField4804.1": { policy: "blocked", sensitivity: "pay" },
      workEmail: { policy: "tracked" },
    });
  });

  test("enabling pay makes it restricted and backfills it, while a pay field added later stays blocked", async () => {
    const hr = await connectBamboohrSource(createSensitiveAccount(), reader);
    await hr.sync();
    expect((await startClassEdit(hr.app, commandLine, hr.name, "pay", "restricted").finished).status).toBe(
      "done",
    );
    hr.simulator.account.fields.push({ id: 4900, name: "Retention Bonus", type: "text" });
    await hr.sync();
    expect(await hr.listChanges("payRate")).toEqual([
      "2020-02-03 1 →61000.00 USD stated",
      "2022-01-01 1 61000.00 USD→72000.00 USD stated",
    ]);
    expect((await hr.getState()).fields).toMatchObject({
      payRate: { policy: "restricted" },
      customField4900: { policy: "blocked" },
      gender: { policy: "blocked" },
    });
  });
});

test("a tracked field renamed to a sensitive name is blocked", async () => {
  const hr = await connectBamboohrSource(createAccount([createEmployee(1, { 4711: "4B" })]));
  await hr.sync();
  hr.simulator.account.fields.find(({ id }) => id === 4711).name = "Passport Number";
  hr.simulator.requests.length = 0;
  expect(await hr.sync()).toContain('"Passport Number"');
  expect(hr.simulator.requests.map(({ body }) => body).join()).not.toContain("4711");
  expect((await hr.getState()).fields.customField4711.policy).toBe("blocked");
});

test("only an admin can enable a sensitivity class", async () => {
  const hr = await connectBamboohrSource(createSensitiveAccount());
  const analyst = { name: "a@example.com", role: "analyst", sources: "all", restricted: true };
  expect(() => startClassEdit(hr.app, analyst, hr.name, "pay", "restricted")).toThrow("Only an admin");
});

test.each(READERS)(
  "%s reader: comments with the same label are paired by table, and blocked",
  async (reader) => {
    const comments = ["employmentStatus", "jobInfo", "compensation"].map((table, index) => ({
      id: 4810 + index,
      name: "Comment",
      type: "textarea",
      table: [table, "comment"],
    }));
    const others = [
      { id: 4820, name: "Manager Notes", type: "text" },
      { id: 4821, name: "Asset", type: "text", table: ["employeeAssets", "description"] },
      { id: 4822, name: "Notes", type: "textarea", table: ["employeeAssets", "notes"] },
    ];
    const values = { 4810: "SECRET-leave", 4811: "SECRET-job", 4812: "SECRET-pay", 4820: "SECRET-note" };
    const tables = { employeeAssets: [{ id: "1", description: "Laptop", notes: "SECRET-asset" }] };
    const hr = await connectBamboohrSource(
      createAccount([createEmployee(1, values, tables)], [...comments, ...others]),
      reader,
    );
    await hr.sync();
    expect(hr.simulator.requests.map(({ body }) => body).join()).not.toMatch(/comment|481\d|4820/i);
    expect(JSON.stringify(await hr.listHistory())).not.toContain("SECRET");
    expect((await hr.getRoster())[1].customTable4821).toBe("Laptop");
    expect((await hr.getState()).fields).toMatchObject({
      customField4810: { policy: "blocked", sensitivity: "health" },
      customField4811: { policy: "blocked", sensitivity: "other" },
    });
  },
);

test("an unrecognized custom field is pending, types follow the metadata, and ids are found by checksum", async () => {
  const customFields = [
    { id: 4830, name: "CUSTOM01", type: "text" },
    { id: 4831, name: "Cost Center", type: "list" },
    { id: 4832, name: "Konto", type: "text" },
    { id: 4833, name: "Probation ends", type: "date", alias: "customProbationEnds" },
    { id: 4834, name: "Languages", type: "multilist" },
    { id: 4835, name: "Title", type: "text", table: ["customWarnings", "customTitle"] },
  ];
  const values = { 4830: "x", 4831: "0040", 4832: "DE89 3704 0044 0532 0130 00" };
  const tables = { customWarnings: [{ id: "1", customTitle: "Lateness" }] };
  const hr = await connectBamboohrSource(createAccount([createEmployee(1, values, tables)], customFields));
  expect(await hr.sync()).toMatch(/bank details.*"Konto"[\s\S]*pending review.*"CUSTOM01"/);
  const pending = { policy: "restricted", pending: true };
  expect((await hr.getState()).fields).toMatchObject({
    customField4830: pending,
    customField4831: { policy: "tracked", type: "text" },
    customField4832: { policy: "blocked", sensitivity: "bank" },
    customProbationEnds: { ...pending, type: "date" },
    customField4834: { type: "list" },
    customTable4835: pending,
    hireDate: { policy: "tracked", type: "date" },
    employeeNumber: { policy: "tracked", type: "code" },
    payRate: { type: "money" },
  });

  hr.simulator.account.fields = hr.simulator.account.fields.filter(({ id }) => id !== 4830);
  hr.simulator.requests.length = 0;
  await hr.sync();
  expect(hr.simulator.requests.map(({ body }) => body).join()).not.toContain("4832");
  expect((await hr.getState()).fields.customField4830).toMatchObject(pending);
});
