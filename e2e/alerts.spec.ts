import { startSmtpReceiver } from "#test/message-receivers.ts";
import { expect, expectAccessible, startDashboard, test } from "./support/fixtures.ts";
import { importMarkerSource, MARKERS, writeMonthFile } from "./support/markers.ts";
import { openPage } from "./support/pages.ts";

test("an analyst subscribes to a team view, and the email equals that of a source without the hidden markers", {
  tag: "@extended",
}, async ({ anonymousPage: page }) => {
  test.slow();
  const smtp = await startSmtpReceiver();
  const dashboard = await startDashboard({ env: smtp.env });
  try {
    await importMarkerSource(dashboard, "twina");
    await importMarkerSource(dashboard, "twinb", { plain: true });
    await dashboard.signIn(page.context());
    for (const source of ["twina", "twinb"]) {
      await openPage(page, `${dashboard.url}/c/${source}/changes?kind=changed`);
      await page.getByRole("button", { name: "Save view" }).click();
      await page.getByLabel("Name", { exact: true }).fill(`Edits in ${source}`);
      await page.getByLabel("Who sees it").selectOption("The team");
      await page.getByRole("button", { name: "Save", exact: true }).click();
      await expect(page.getByText("Saved. Open it")).toBeVisible();
    }
    const subscribe = async (source) => {
      const row = page.getByRole("row", { name: `Changes of ${source}` });
      await row.getByRole("button", { name: "Add alert" }).click();
      await page.getByLabel("Include the first 20 rows").check();
      await page.getByRole("button", { name: "Subscribe", exact: true }).click();
      await expect(row).toContainText("No new rows yet");
    };
    await page.getByRole("dialog").getByRole("link", { name: "Saved views" }).click();
    await subscribe("twina");
    const scopes = ["Sales", "Support"].flatMap((department) => [
      "--scope",
      `twina:Department=${department}`,
    ]);
    await dashboard.signIn(page.context(), "scoped", [
      "--role",
      "analyst",
      "--sources",
      "twina,twinb",
      ...scopes,
    ]);
    await openPage(page, `${dashboard.url}/views`);
    for (const source of ["twina", "twinb"]) await subscribe(source);
    await expectAccessible(page);

    for (const [source, plain] of [
      ["twina", false],
      ["twinb", true],
    ]) {
      const file = writeMonthFile(dashboard, 4, { plain, lastPromotionMonth: 4 });
      await dashboard.runCli(["import", file, "--source", source]);
    }
    await expect.poll(() => smtp.emails.length, { timeout: 30_000 }).toBe(3);
    const findText = (user, source) =>
      smtp.emails.find(({ to, text }) => to === `${user}@example.com` && text.includes(source)).text;
    // Positive control: the admin's email has the restricted field and the person outside the scope.
    for (const marker of [MARKERS.restricted, MARKERS.erasedId])
      expect(findText("admin", "twina")).toContain(marker);
    expect(findText("admin", "twina")).not.toContain(MARKERS.blocked);
    const maskText = (text) => text.replace(/^.*(?=: \d+ new)|twin[ab]|open=\w+|recorded_at: \S+/g, "");
    expect(findText("scoped", "twina")).toContain(`${MARKERS.tracked} 4`);
    expect(maskText(findText("scoped", "twina"))).toBe(maskText(findText("scoped", "twinb")));
    expect(dashboard.log()).not.toMatch(/marked/i);

    await openPage(page, /Open the view: (\S+)/.exec(findText("scoped", "twina"))[1]);
    await expect(page).toHaveURL(`${dashboard.url}/c/twina/changes?kind=changed`);
    await openPage(page, `${dashboard.url}/views`);
    await expect(page.getByText("Last sent")).toHaveCount(2);
    await page.getByRole("button", { name: "Unsubscribe My email" }).first().click();
    await expect(page.getByText("Last sent")).toHaveCount(1);
  } finally {
    await dashboard.stop();
    await smtp.stop();
  }
});
