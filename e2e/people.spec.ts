import { formatCount, formatDate, formatTimeSpan } from "#components/ui/format.ts";
import { expect, expectAccessible, test } from "./support/demo.ts";
import { downloadCsv, openPage } from "./support/pages.ts";

const formatIsoDay = (day) => formatDate(Date.parse(day));
const isEmployed = ({ fields }) => ![undefined, "Terminated"].includes(fields.employmentHistoryStatus);
const getHeading = (page) => page.getByRole("heading", { level: 1 });
const getGroup = (page, title) =>
  page.locator("section", { has: page.getByRole("heading", { name: title }) });

/** Returns an employee with two titles, several managers and no scheduled change. */
function findPromotedEmployee(demo) {
  const countDistinct = (rows, key) => new Set(rows.map((row) => row[key])).size;
  return demo
    .listPeople()
    .find(
      (person) =>
        isEmployed(person) &&
        countDistinct(person.rows.jobInfo, "jobTitle") === 2 &&
        countDistinct(person.rows.jobInfo, "reportsTo") > 1 &&
        person.rows.jobInfo.every(({ date }) => date < demo.getDayBefore(200)),
    );
}

test("finds a person by name, former name, email or id", async ({ page, demo }) => {
  const people = demo.listPeople();
  const accented = people.find(({ name }) => name.includes("é"));
  // An email address retains the surname from which it was generated.
  const getEmailSurname = ({ fields }) => fields.workEmail.split(/[.@]/)[1];
  const renamed = demo
    .listPeople()
    .filter(
      (person) =>
        /^[a-z]+$/i.test(person.fields.lastName) &&
        getEmailSurname(person) !== person.fields.lastName.toLowerCase(),
    );
  await openPage(page, "/c/demo");
  await page.keyboard.press("ControlOrMeta+k");
  const box = page.getByRole("combobox");
  const first = page.getByRole("option").first();
  for (const [text, { name }] of [
    [people[40].fields.workEmail, people[40]],
    [people[700].id, people[700]],
  ]) {
    await box.fill(text);
    await expect(first).toContainText(name);
  }
  const reasons = await Promise.all(
    renamed.map(async (person) => {
      const q = `${person.fields.firstName} ${getEmailSurname(person)}`;
      const { found } = await (
        await page.request.get("/lookup/people", { params: { collection: "demo", q } })
      ).json();
      return found.find(({ id }) => id === person.id).reason;
    }),
  );
  await box.fill(reasons.find(({ former }) => former).value);
  await expect(
    page.getByRole("option", { name: renamed[reasons.findIndex(({ former }) => former)].name }),
  ).toContainText("formerly");
  await expectAccessible(page);

  await box.fill(accented.name.replaceAll("é", "e").toUpperCase());
  await box.press("Enter");
  await expect(getHeading(page)).toHaveText(accented.name);
});

test("shows when a person's title, manager and pay changed", async ({ page, analystPage, demo }) => {
  const { id, fields, rows } = findPromotedEmployee(demo);
  const [hired] = rows.jobInfo;
  const promoted = rows.jobInfo.find(({ jobTitle }) => jobTitle !== hired.jobTitle);
  await openPage(page, `/c/demo/e/${id}`);
  await expect(page.getByRole("list", { name: "Job Title", exact: true }).getByRole("listitem")).toHaveText([
    `+ ${hired.jobTitle}`,
    `~ ${promoted.jobTitle}`,
  ]);
  const change = getGroup(page, formatIsoDay(promoted.date))
    .getByRole("listitem")
    .filter({ hasText: "Job Title" });
  await expect(change).toContainText("Changed");
  await expect(change.getByRole("deletion")).toContainText(hired.jobTitle);
  await expect(change.getByRole("insertion")).toContainText(promoted.jobTitle);
  await expect(getGroup(page, formatIsoDay(promoted.date))).toContainText(
    `recorded ${formatIsoDay(demo.getDayBefore(150))}`,
  );
  await expectAccessible(page);

  await expect(getGroup(page, formatIsoDay(hired.date))).not.toContainText(hired.jobTitle);
  await getGroup(page, formatIsoDay(hired.date))
    .getByRole("link", { name: /Show \d+ initial values/ })
    .click();
  await expect(
    getGroup(page, formatIsoDay(hired.date)).getByRole("listitem").filter({ hasText: "Job Title" }),
  ).toContainText(`held ${formatTimeSpan(Date.parse(hired.date), Date.parse(promoted.date))}`);

  await page.getByRole("button", { name: "Field", exact: true }).click();
  await page.getByRole("checkbox", { name: "Pay rate" }).check();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("link", { name: "Remove filter Field Pay rate" })).toBeVisible();
  const pay = rows.compensation.map(({ rate }) => `${rate.value} USD`).reverse();
  const [last, previous] = pay.map(Number.parseFloat);
  await expect(page.getByText(`+${formatCount(last - previous)} (+`).first()).toBeVisible();
  expect((await downloadCsv(page)).map((row) => row.new_value)).toEqual(pay);

  const restricted = await (await openPage(analystPage, page.url())).text();
  expect(restricted).toContain(promoted.jobTitle);
  for (const trace of ["Pay rate", "payRate", ...pay]) expect(restricted).not.toContain(trace);

  await page.getByRole("definition").getByRole("link", { name: fields.reportsTo }).click();
  await expect(getHeading(page)).toHaveText(fields.reportsTo);
});

test("excludes a scheduled value from the current record, and dates an observed change as a range", async ({
  page,
  demo,
}) => {
  const people = demo.listPeople();
  const isAhead = ({ date }) => date > demo.getDayBefore(0);
  const mover = people.find(
    (person) =>
      isEmployed(person) &&
      person.rows.jobInfo.some((row) => isAhead(row) && row.jobTitle !== person.fields.jobTitle),
  );
  const next = mover.rows.jobInfo.find(isAhead);
  await openPage(page, `/c/demo/e/${mover.id}?q=job+title`);
  await expect(page.getByRole("definition").first()).toHaveText(mover.fields.jobTitle);
  await expect(getGroup(page, formatIsoDay(next.date))).toContainText(`${next.jobTitle}Scheduled`);

  // The status field has no effective date, so the change is observed by the next sync.
  const leaver = people.find(
    ({ fields }) =>
      fields.terminationDate > demo.getDayBefore(84) && fields.terminationDate < demo.getDayBefore(70),
  );
  await openPage(page, `/c/demo/e/${leaver.id}?view=field&q=inactive`);
  await expect(getGroup(page, "Status")).toContainText(/Between \d+ .*and \d+ \w+ \d{4}/);
  // The record retains the last title, but its duration ends at the termination.
  await openPage(page, `/c/demo/e/${leaver.id}?q=job+title`);
  await expect(page.locator("[data-row]").first()).toContainText("held ");
});

test("shows a record as of a date, and its differences from today", { tag: "@extended" }, async ({
  page,
  demo,
}) => {
  const { id, fields, rows } = findPromotedEmployee(demo);
  const [hired] = rows.jobInfo;
  const getCells = (label) => page.getByRole("row", { name: new RegExp(`^${label}`) }).getByRole("cell");
  await openPage(page, `/c/demo/e/${id}`);
  await page.getByLabel("Record on").fill(hired.date);
  await expect(getCells("Job Title")).toHaveText(["Job Title", hired.jobTitle, fields.jobTitle, /Changed/], {
    useInnerText: true,
  });
  await expect(getCells("Work Email")).toHaveText(["Work Email", "not known", fields.workEmail, ""]);
  await expectAccessible(page);

  const promoted = rows.jobInfo.find(({ jobTitle }) => jobTitle !== hired.jobTitle);
  await page.getByLabel("Compared with").fill(promoted.date);
  await expect(page.getByRole("columnheader", { name: formatIsoDay(promoted.date) })).toBeVisible();
  await page.getByLabel("Differences only").check();
  await expect(getCells("Work Email")).toHaveCount(0);
  expect(await downloadCsv(page)).toContainEqual({
    entity_id: id,
    field: "Job Title",
    [hired.date]: hired.jobTitle,
    [promoted.date]: promoted.jobTitle,
    difference: "changed",
  });

  await page.emulateMedia({ media: "print" });
  await expect(page.getByRole("table", { name: "Record" })).toBeVisible();
  await expect(page.getByRole("navigation").or(page.getByRole("button"))).toHaveCount(0);
});

test("lists, filters and exports the employees as of a date", { tag: "@extended" }, async ({
  page,
  demo,
}) => {
  const day = demo.getDayBefore(800);
  const employed = demo.listPeople(day).filter(isEmployed);
  const sales = employed.filter(({ fields }) => fields.department === "Sales");
  const getCountStatus = (people) =>
    page.getByRole("status").filter({ hasText: `${people.length.toLocaleString("en")} employees` });
  await openPage(page, "/c/demo");
  await expect(getCountStatus(demo.listPeople().filter(isEmployed))).toBeVisible();
  await page.getByLabel("As of").fill(day);
  await expect(getCountStatus(employed)).toBeVisible();

  await page.getByRole("button", { name: "Filter" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Department" }).click();
  await page.getByRole("checkbox", { name: `Sales ${sales.length}` }).check();
  await expect(getCountStatus(sales)).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Columns" }).click();
  await page.getByRole("checkbox", { name: "Division" }).check();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("columnheader", { name: "Division" })).toBeVisible();
  await page.getByRole("button", { name: "ID", exact: true }).click();
  await expect(page).toHaveURL(/sort=id/);

  await openPage(page, page.url());
  const rows = await downloadCsv(page);
  expect(rows.map((row) => [row.ID, row.Name, row["Job Title"], row.Division])).toEqual(
    sales.map(({ id, name, fields }) => [id, name, fields.jobTitle, fields.division]),
  );

  await expect(page.getByRole("menu")).toHaveCount(0);
  await page.keyboard.press("]");
  await expect(page.getByRole("row").nth(1)).toContainText(sales[50].name);
  for (const key of ["j", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(getHeading(page)).toHaveText(sales[51].name);
});
