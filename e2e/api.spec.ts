import { expect, expectAccessible, test } from "./support/fixtures.ts";
import { importMarkerSource, MARKERS } from "./support/markers.ts";
import { openPage } from "./support/pages.ts";

test("an analyst creates a token, reads the API with their grants, and revokes it", async ({
  analystPage: page,
  dashboard,
}) => {
  await importMarkerSource(dashboard, "api source");
  await openPage(page, `${dashboard.url}/account`);
  await page.getByLabel("Name").fill("Power BI");
  await page.getByRole("button", { name: "Create token" }).click();
  const headers = {
    authorization: `Bearer ${await page.getByRole("textbox", { name: "Token" }).inputValue()}`,
  };
  await expect(page.getByText(/^fieldtrail_/)).toHaveCount(0);
  await expectAccessible(page);

  const url = `${dashboard.url}/api/v1/collections/api%20source/entities/e1`;
  const body = await (await fetch(url, { headers })).text();
  expect(body).toContain("Kim Abel");
  expect(body).not.toContain(MARKERS.restricted);
  expect((await page.request.get(url)).status(), "with only a session cookie").toBe(401);
  expect(await (await fetch(url.replace("%20", "%2F"), { headers })).json()).toMatchObject({
    status: 404,
    detail: expect.stringContaining("api/source"),
  });
  for (const invalidUrl of [`${url}/`, url.replace("/v1/", "/v2/")])
    expect(await (await fetch(invalidUrl, { headers })).json(), invalidUrl).toMatchObject({ status: 404 });

  await page.getByRole("button", { name: "Revoke" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await expect.poll(async () => (await fetch(url, { headers })).status).toBe(401);
  await page.getByRole("link", { name: "API reference" }).click();
  await expect(page.getByText("GET /api/v1/collections/NAME/headcount")).toBeVisible();
  await expect(page.getByText("NAME is one of:")).toContainText("api%20source");
  await expectAccessible(page);
});
