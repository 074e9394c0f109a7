import { describe, expect, test } from "vitest";
import { connectBamboohrSource, createBamboohrFixture, isEmployeeRequest } from "#test/bamboohr.ts";
import { createAccount, createEmployee, createEmployees } from "#test/bamboohr-account.ts";
import { READERS } from "./config.ts";
import { createProblemResponse } from "./simulator/responses.ts";

const createCustomFields = (count) =>
  Array.from({ length: count }, (_, i) => ({ id: 5000 + i, name: `Extra ${i}`, type: "text" }));

describe.each(READERS)("the %s reader", (reader) => {
  test("tracks each non-sensitive field under one name, normalizes blanks and ignores volatile fields", async () => {
    const fields = [
      { id: 4712, name: "Badge Colour", type: "list", alias: "customBadgeColour" },
      { id: 4713, name: "Review Date", type: "date" },
      { id: 4714, name: "Length of service", type: "text", alias: "lengthOfService" },
      { id: 4715, name: "Photo", type: "text", alias: "photoUrl" },
      { id: 4357, name: "Vacation - Policy Assigned", type: "time_off_type_exists" },
      { id: "4357.3", name: "Vacation - Available Balance", type: "int", dataset: false },
      { id: 4373, name: "Asset", type: "text", table: ["employeeAssets", "description"] },
    ];
    const createVolatileValues = (n) => ({
      lastChanged: n,
      age: n,
      lengthOfService: n,
      photoUrl: n,
      "4357.3": n,
    });
    const assets = [
      { id: "1", description: "Monitor" },
      { id: "2", description: "Laptop" },
    ];
    const noRows = { jobInfo: [], employmentStatus: [] };
    const employees = [
      createEmployee(
        1,
        { 4711: " 4B ", customBadgeColour: "Red", 4357: "Yes", ...createVolatileValues("1") },
        { employeeAssets: assets },
      ),
      createEmployee(2, { status: "Inactive", terminationDate: "2023-01-31", 4711: "" }, noRows),
      createEmployee(3, { status: "Inactive", hireDate: "2024-09-01" }, noRows),
    ];
    const hr = await connectBamboohrSource(createAccount(employees, fields), reader);
    await hr.sync();
    const getBaseValues = (id) => ({
      firstName: `First${id}`,
      lastName: `Last${id}`,
      hireDate: "2020-02-03",
    });
    expect(await hr.getRoster()).toEqual({
      1: {
        ...getBaseValues(1),
        status: "Active",
        jobTitle: "Analyst",
        department: "Sales",
        location: "Oslo",
        reportsTo: "Ada Okafor",
        employmentHistoryStatus: "Full-Time",
        customField4711: "4B",
        customBadgeColour: "Red",
        customField4357: "Yes",
        customTable4373: "Laptop; Monitor",
      },
      2: { ...getBaseValues(2), status: "Inactive", terminationDate: "2023-01-31" },
      3: { ...getBaseValues(3), status: "Inactive", hireDate: "2024-09-01" },
    });
    expect((await hr.getState()).fields.customField4711.sourceLabel).toBe("Desk");

    const before = await hr.listHistory();
    Object.assign(employees[0].values, createVolatileValues("2"));
    Object.assign(employees[1].values, { 4711: null, 4713: "" });
    expect(await hr.sync()).not.toMatch(/cannot read|versions stored|stated values/);
    expect(await hr.listHistory()).toEqual(before);
  });

  test("merges 1,000 fields by employee id, and discovers a field added later", async () => {
    const employees = [1, 2].map((id) =>
      createEmployee(id, { 5000: `a${id}`, 5501: `b${id}`, 5999: `c${id}` }),
    );
    const hr = await connectBamboohrSource(createAccount(employees, createCustomFields(1000)), reader);
    hr.simulator.intercept = (request) => void (isEmployeeRequest(request) && employees.reverse());
    await hr.sync();
    hr.simulator.account.fields.push({ id: 7001, name: "Floor", type: "int" });
    employees.find(({ id }) => id === "2").values[7001] = "3";
    await hr.sync();
    expect(await hr.getRoster()).toMatchObject({
      1: { customField5000: "a1", customField5501: "b1", customField5999: "c1" },
      2: { customField5000: "a2", customField5501: "b2", customField5999: "c2", customField7001: "3" },
    });
  });

  test("a sync that fails in its last request stores nothing", async () => {
    const employees = createEmployees(2);
    const hr = await connectBamboohrSource(createAccount(employees, createCustomFields(500)), reader);
    await hr.sync();
    const { head } = await hr.getState();
    employees[0].values.firstName = "Changed";
    employees[0].tables.jobInfo[0].department = "Legal";
    hr.simulator.intercept = ({ body: generateBody }) =>
      generateBody.includes("5499") ? { status: 401 } : undefined;
    await hr.sync({ code: 1 });
    expect((await hr.getState()).head).toBe(head);
  });

  test("a truncated response is fetched again, and numbers keep their source text", async () => {
    const hr = await connectBamboohrSource(
      createAccount([createEmployee(1, { 4711: "NUMBER" }), createEmployee(2, { 4711: ["b", "a"] })]),
      reader,
    );
    let dropped = false;
    hr.simulator.intercept = (request, getDefaultResponse) => {
      if (!isEmployeeRequest(request)) return undefined;
      const text = [...getDefaultResponse().body].join("").replace('"NUMBER"', "12345678901234567890.10");
      function* generateBody() {
        yield text.slice(0, -200);
        if (dropped) return yield text.slice(-200);
        dropped = true;
        throw new Error("dropped");
      }
      return { status: 200, body: generateBody() };
    };
    await hr.sync();
    expect(dropped).toBe(true);
    expect(await hr.getRoster()).toMatchObject({
      1: { customField4711: "12345678901234567890.10" },
      2: { customField4711: '["b","a"]' },
    });
  });
});

test("connecting selects Datasets, or the report if Datasets is forbidden, and stores the selection", async () => {
  const unrestricted = await createBamboohrFixture(createAccount(createEmployees(1)));
  expect((await unrestricted.add()).stderr).toContain("through Datasets");

  const hr = await createBamboohrFixture(createAccount(createEmployees(1)));
  hr.simulator.forbidden.add("datasets");
  expect(await hr.add(["--reader", "datasets"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("403"),
  });
  expect((await hr.add()).stderr).toContain("through the custom report");
  hr.simulator.forbidden.clear();
  hr.simulator.requests.length = 0;
  await hr.sync();
  expect(hr.simulator.requests.filter(({ url }) => url.pathname.includes("datasets"))).toEqual([]);
});

test("connecting reports the field counts that the first sync tracks and blocks", async () => {
  const asset = {
    id: 4373,
    name: "Asset",
    type: "text",
    dataset: false,
    table: ["employeeAssets", "description"],
  };
  const hr = await createBamboohrFixture(
    createAccount([createEmployee(1, {}, { employeeAssets: [{ id: "1", description: "Laptop" }] })], [asset]),
  );
  const { stderr } = await hr.add();
  await hr.sync();
  const policies = Object.values((await hr.getState()).fields).map(({ policy }) => policy);
  const [tracked, pending, blocked] = ["tracked", "restricted", "blocked"].map(
    (policy) => policies.filter((each) => each === policy).length,
  );
  expect(stderr).toContain(
    `Fields to track: ${tracked}. Pending review: ${pending}. Blocked as sensitive: ${blocked}.`,
  );
});

describe("dataset pagination", () => {
  /** 30 employees in pages of 7: larger pages get status 413. */
  async function createPaginatedSource() {
    const hr = await connectBamboohrSource(createAccount(createEmployees(30)));
    hr.simulator.maxCells = 150;
    await hr.sync();
    expect(Object.keys(await hr.getRoster())).toHaveLength(30);
    return hr;
  }
  const isPage = ({ body: generateBody }, page) =>
    generateBody.includes("firstName") && JSON.parse(generateBody).page === page;

  test("an employee shifted across a page boundary is read, even if a hire keeps the total unchanged", async () => {
    const hr = await createPaginatedSource();
    const employees = hr.simulator.account.employees;
    for (const employee of employees) employee.values[4711] = "New";
    hr.simulator.intercept = (request) => {
      if (!isPage(request, 2) || employees[0].id !== "1") return;
      employees.shift();
      employees.push(createEmployee(31, { 4711: "New" }));
    };
    await hr.sync();
    expect(employees[0].id).toBe("2");
    expect(await hr.listLeavers()).toEqual([]);
    expect(await hr.listChanges("Desk")).toHaveLength(31);
    await hr.sync();
    expect(await hr.listLeavers()).toEqual(["1"]);
  });

  test("pages that never match the total fail the sync and record no leaver", async () => {
    const hr = await createPaginatedSource();
    hr.simulator.intercept = (request, getDefaultResponse) =>
      isEmployeeRequest(request) && getDefaultResponse().status === 200
        ? { status: 200, body: [[...getDefaultResponse().body].join("").replace('"eeid":"9"', '"eeid":"8"')] }
        : undefined;
    expect(await hr.sync({ code: 1 })).toContain("changed during pagination");
    expect(await hr.listLeavers()).toEqual([]);
  });

  test("an undocumented field limit is handled by splitting the field list", async () => {
    const hr = await connectBamboohrSource(createAccount([createEmployee(1, { 4711: "4B" })]));
    hr.simulator.intercept = (request) =>
      isEmployeeRequest(request) && JSON.parse(request.body).fields.length > 9
        ? createProblemResponse(422, "Too many")
        : undefined;
    expect(await hr.sync()).not.toContain("cannot read");
    expect((await hr.getRoster())[1]).toMatchObject({ firstName: "First1", customField4711: "4B" });
  });
});
