import { expect, test } from "vitest";
import { upgradeCatalogs } from "#lib/sources/upgrade-catalogs.ts";
import { connectBamboohrSource } from "#test/bamboohr.ts";
import { createAccount, createEmployee, createPayRow } from "#test/bamboohr-account.ts";
import { job } from "#test/collection.ts";

test("the upgrade blocks a comment that 0.1.0 tracked, and keeps pay that an admin enabled", async () => {
  const commentField = {
    id: 4809,
    name: "Comment",
    type: "textarea",
    table: ["employmentStatus", "comment"],
  };
  const employee = createEmployee(
    1,
    { 4809: "Surgery" },
    { compensation: [createPayRow("2020-02-03", "1.00")] },
  );
  const hr = await connectBamboohrSource(createAccount([employee], [commentField]));
  const { collection, catalog } = await hr.getState();
  const releasedFields = [
    {
      key: "dataset/employmentStatusComment",
      name: "employmentStatusComment",
      sourceLabel: "Comment",
      policy: "tracked",
      defaultPolicy: "tracked",
    },
    { key: "payRate", name: "payRate", sensitivity: "pay", policy: "restricted", defaultPolicy: "blocked" },
  ].map((field, index) => ({ id: index + 1, type: "text", ...field }));
  await collection.write(job, (write) =>
    write.commit({ catalog: { ...catalog, fields: releasedFields, isClassified: false } }),
  );

  await upgradeCatalogs(hr.app);
  expect((await hr.getState()).fields.employmentStatusComment).toMatchObject({
    policy: "blocked",
    sensitivity: "health",
  });
  await hr.sync();
  expect(JSON.stringify(await hr.listHistory())).not.toContain("Surgery");
  expect((await hr.getRoster())[1].payRate).toBe("1.00 USD");
});
