import { PASSWORD, postSignIn } from "#test/sign-in.ts";
import { expect, expectAccessible, startDashboard, test } from "./support/fixtures.ts";
import { openPage } from "./support/pages.ts";

async function submitForm(page, button, fields) {
  for (const [label, value] of Object.entries(fields))
    await page.getByLabel(label, { exact: true }).fill(value);
  await page.getByRole("button", { name: button, exact: true }).click();
}

test("the setup link creates the first admin, who can sign out and sign in", async ({
  anonymousPage: page,
}) => {
  const emptyDashboard = await startDashboard();
  try {
    const link = /one-time link: (\S+)/.exec(emptyDashboard.log())[1];
    expect(emptyDashboard.log()).not.toContain("next.config");
    const credentials = { Email: "first@example.com", Password: PASSWORD };
    await openPage(page, link);
    await submitForm(page, "Create admin", credentials);
    await page.getByRole("button", { name: /Account/ }).click();
    const [cookie] = await page.context().cookies();
    expect(cookie).toMatchObject({ httpOnly: true, sameSite: "Lax", secure: false });
    expect(cookie.expires).toBeGreaterThan(0);
    await page.getByRole("menuitem", { name: "Sign out" }).click();
    await expect(page).toHaveURL(/\/login$/);
    expect(await (await fetch(link)).text()).toContain("This link no longer works");

    await page.context().addCookies([cookie]);
    await openPage(page, `${emptyDashboard.url}/admin/audit?action=sign-out`);
    await submitForm(page, "Sign in", { ...credentials, Password: "not the password" });
    await expect(page.getByText("Wrong email or password.")).toBeVisible();
    await expectAccessible(page);
    await page.context().setOffline(true);
    await submitForm(page, "Sign in", { Password: PASSWORD });
    await expect(page.getByText("Fieldtrail could not be reached")).toBeVisible();
    await page.context().setOffline(false);
    await submitForm(page, "Sign in", {});
    await expect(page.getByRole("row", { name: /first@example.com Signed out/ })).toBeVisible();
    await page.getByLabel("What", { exact: true }).selectOption("Failed to sign in");
    await expect(page.getByRole("row", { name: /Failed to sign in from 127.0.0.1/ })).toBeVisible();
  } finally {
    await emptyDashboard.stop();
  }
});

test("an invited user can change their password, and is signed out when removed", {
  tag: "@extended",
}, async ({ page, anonymousPage: guest }) => {
  const email = "guest@example.com";
  const selectAccountAction = async (item) => {
    await page.getByRole("button", { name: `Manage ${email}` }).click();
    await page.getByRole("menuitem", { name: item }).click();
  };
  const violations = [];
  page.on(
    "console",
    (message) => /Content Security Policy/i.test(message.text()) && violations.push(message.text()),
  );
  await openPage(page, "/admin/users");
  await expect(async () => {
    await page.getByRole("button", { name: "Invite" }).click();
    await expect(page.getByRole("dialog")).toBeVisible({ timeout: 1000 });
  }).toPass();
  await submitForm(page, "Create link", { Email: email });
  await openPage(guest, await page.getByLabel("Link", { exact: true }).inputValue());
  await submitForm(guest, "Save and sign in", { Password: PASSWORD });
  await page.getByRole("button", { name: "Done" }).click();

  await selectAccountAction("Change access");
  await expect(page.getByLabel("Pay", { exact: true })).toBeVisible();
  for (const checkbox of await page
    .getByRole("group", { name: "Restricted fields" })
    .getByRole("checkbox")
    .all())
    await checkbox.check();
  await page.getByLabel("All sources").uncheck();
  await submitForm(page, "Save", {});
  await expect(page.getByRole("row", { name: `${email} Analyst None Everyone All Active` })).toBeVisible();
  await expectAccessible(page);

  const preparePasswordChange = async (from, to) => {
    await guest.getByRole("button", { name: /Account/ }).click();
    await guest.getByRole("menuitem", { name: "Your account" }).click();
    await guest.getByLabel("Current password").fill(from);
    return () => submitForm(guest, "Change password", { "New password": to, "Repeat it": to });
  };
  await (await preparePasswordChange(PASSWORD, "another password"))();
  await expect(guest.getByText("Your password is changed.")).toBeVisible();

  const changeAgain = await preparePasswordChange("another password", "a third password");
  await selectAccountAction("Remove");
  await submitForm(page, "Remove", {});
  await expect(page.getByRole("link", { name: email })).toHaveCount(0);
  await changeAgain();
  await expect(guest).toHaveURL(/\/login$/);
  expect(violations).toEqual([]);
});

test("sets a Secure cookie behind HTTPS, and rejects a cross-origin form", async ({ dashboard }) => {
  const { email } = await dashboard.getUser();
  const secure = await postSignIn(dashboard.url, { email, headers: { "x-forwarded-proto": "https" } });
  expect(secure.headers.get("set-cookie")).toContain("Secure");
  expect(secure.headers.get("strict-transport-security")).toContain("max-age");
  const foreign = await postSignIn(dashboard.url, { email, headers: { origin: "https://other.example" } });
  expect([foreign.status, foreign.headers.get("set-cookie")]).toEqual([403, null]);
});
