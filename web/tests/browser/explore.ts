import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { ask, button, column, scenario, see, turn } from "./harness";

scenario(
  "the controls under an answer run the next turn, and a chart has other views",
  async (open) => {
    const page = await open("ann-key");
    const first = await ask(page, "revenue in Norway");
    await button(first, "Remove the filter: Country is Norway").click();
    await turn(page, "Without the filter: Country is Norway")
      .getByLabel("Over time")
      .selectOption("Month");
    const series = turn(page, "Over time: Month");
    await button(series, "Month").click();
    assert.deepEqual(await column(series, 1), ["February 2026", "March 2026", "April 2026"]);
    await button(series, "Bars").click();
    await series.locator(".mark-rect path").first().waitFor();
    const [file] = await Promise.all([
      page.waitForEvent("download"),
      button(series, "Download the chart").click(),
    ]);
    assert.match(await readFile(await file.path(), "utf8"), /^<svg.*March 2026/s);
    await see(await ask(page, "and by country?"), "Kenya");
  },
);

scenario("a long table sorts all of its rows", async (open) => {
  const page = await open("ann-key");
  await page.route("**/api/v1/agent", (route) =>
    route.continue({ postData: { ...route.request().postDataJSON(), fill: true } }),
  );
  const answer = await ask(page, "revenue by day from 1 October 2025 to 30 April 2026");
  const heading = button(answer.locator("table"), "Revenue");
  await heading.click();
  await heading.click();
  await button(answer.locator("tbody tr").first(), "$1,000.25").click();
  assert.equal(await page.locator(".evidence td[aria-current]").innerText(), "1000.25");
});

scenario(
  "a follow-up follows its own tab's answer, in the chosen zone, and no turn is lost",
  async (open) => {
    const page = await open("ann-key");
    await see(await ask(page, "revenue in March 2026"), "$281.35");
    const [other] = await Promise.all([
      page.waitForEvent("popup"),
      page.evaluate(() => void window.open(location.href)),
    ]);
    await see(other, "$281.35");
    await see(await ask(other, "shipped weight"), "Governed");
    await page.getByLabel("Time zone").selectOption("America/Los_Angeles");
    const next = await ask(page, "and in April 2026?");
    await see(next, /revenue, in April 2026, in America.Los_Angeles time/);

    await page.getByLabel("Question", { exact: true }).fill("half a question");
    await page.reload();
    await turn(page, "shipped weight").waitFor();
    assert.equal(
      await page.getByLabel("Question", { exact: true }).inputValue(),
      "half a question",
    );
  },
);

scenario("an outage and an ended session are told apart, each with a way on", async (open) => {
  const page = await open("ann-key");
  await see(page, "What do you want to know?");
  await page.route("**/api/v1/session", (route) => route.fulfill({ status: 502 }), { times: 1 });
  await page.reload();
  await see(page, "can't be reached just now");
  await button(page, "Try again").click();
  await page.route("**/api/v1/agent", (route) => route.fulfill({ status: 401 }));
  await button(await ask(page, "revenue"), "Sign in again").waitFor();
});

scenario("the evidence is beside the answer on a tablet, and a dialog on a phone", async (open) => {
  const page = await open("ann-key", "/agents", 1024);
  const figure = button(await ask(page, "revenue in April 2026"), "$318.00");
  await figure.click();
  const [main, panel] = await Promise.all(
    ["main", ".evidence"].map((it) => page.locator(it).boundingBox()),
  );
  assert.ok(main && panel && main.x + main.width <= panel.x + 1);
  await page.setViewportSize({ width: 375, height: 800 });
  await page.locator("main[inert]").waitFor();
  await page.keyboard.press("Escape");
  await page.locator(".figure:focus").waitFor();
});
