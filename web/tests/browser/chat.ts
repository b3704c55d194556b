import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { ask, button, column, link, scenario, see, turn } from "./harness";

scenario(
  "a question, its chart, a figure's evidence, export, replay and a follow-up",
  async (open) => {
    const page = await open("ann-key");
    const answer = await ask(page, "revenue by country");
    await see(answer, "Governed");
    assert.deepEqual(await column(answer, 1), ["Norway", "Kenya", "Chile"]);
    await button(answer.locator("table"), "Revenue").click();
    assert.deepEqual(await column(answer, 1), ["Chile", "Kenya", "Norway"]);
    await answer.locator(".mark-rect path").first().hover();
    await see(answer.locator(".tip"), "1204.5");

    await button(answer, "$318.00").click();
    const evidence = page.getByRole("complementary", { name: "Evidence" });
    assert.match(await evidence.locator("td[aria-current]").innerText(), /^318(\.00)?$/);
    await see(evidence, /sum\(total\)/);
    const [file] = await Promise.all([
      page.waitForEvent("download"),
      button(evidence, "CSV").click(),
    ]);
    assert.match(await readFile(await file.path(), "utf8"), /Kenya"?,318/);
    await button(evidence, "Close").press("Escape");
    await evidence.waitFor({ state: "detached" });

    await button(answer, "Replay").click();
    await see(answer, "nothing has changed");
    await button(await ask(page, "and in March 2026?"), "$204.25").waitFor();
  },
);

scenario(
  "a question in flight shows its plan, outlives a reload, and can be stopped",
  async (open) => {
    const page = await open("ann-key");
    const answer = await ask(page, "Ponder the orders");
    await see(answer, "Running a query");
    await page.reload();
    await see(answer, "Think it over");
    await see(answer, "1 of 2");
    await button(page, "Stop").click();
    await see(answer, "Stopped");
    await button(answer, "Try again").waitFor();
  },
);

scenario("a question back offers its choices", async (open) => {
  const page = await open("ann-key");
  await button(await ask(page, "Pick some orders"), "Norway").click();
  await turn(page, "Norway").locator(".verdict").waitFor();
});

scenario("a model's text and cells are inert, and no digit is lost", async (open) => {
  const page = await open("ann-key");
  const answer = await ask(page, "Decorate the orders");
  await answer.locator(".mark-rect path").nth(2).hover();
  await see(answer.locator(".tip"), "9007199254740993");
  await button(answer, "9007199254740993").click();
  const evidence = page.getByRole("complementary");
  await see(evidence, "<img src=/cell>Norway");
  await button(evidence, "n").click();
  const rising = ["9007199254740992", "9007199254740993", "9007199254740994"];
  assert.deepEqual(await column(evidence, 2), rising);
  assert.equal(await page.locator("body img, body script, .answer a").count(), 0);
  assert.equal(await page.title(), "Plumbline");
});

scenario("an action runs once it is confirmed", async (open) => {
  const page = await open("admin-key");
  const answer = await ask(page, "Please optimize the merges and parts on the server");
  await see(answer, /OPTIMIZE TABLE/);
  await button(answer, "Confirm and run").click();
  await see(answer, "It ran on host 0");
  await page.reload();
  await see(answer, "It ran on host 0");
  assert.equal(await button(answer, "Confirm and run").count(), 0);
});

scenario("the address picks the host, and the picker the model", async (open) => {
  const page = await open("ann-key", "/agents?host=3");
  await page.getByLabel("Model").selectOption("second");
  const [request] = await Promise.all([
    page.waitForRequest("**/api/v1/agent"),
    ask(page, "revenue"),
  ]);
  const { hostId, model, channel } = request.postDataJSON();
  assert.deepEqual([hostId, model, channel], ["3", "second", "web"]);
  await page.getByLabel("Host").selectOption("0");
  assert.equal(new URL(page.url()).search, "");
});

scenario("the browser keeps the history, to rename and delete", async (open) => {
  const page = await open("ann-key");
  await see(await ask(page, "revenue in April 2026"), "$318.00");
  await link(page, "revenue in April 2026").hover();
  await button(page, "Rename").click();
  await page.getByLabel("Title").fill("April");
  await page.keyboard.press("Enter");
  await link(page, "April").waitFor();

  await page.goto("/agents");
  await link(page, "April").click();
  await see(page, "$318.00");
  page.on("dialog", (dialog) => dialog.accept());
  await button(page, "Delete").click();
  await link(page, "April").waitFor({ state: "detached" });
});

scenario("a conversation of no format is opened, and one of a newer is kept", async (open) => {
  const page = await open("ann-key");
  await see(await ask(page, "revenue in April 2026"), "$318.00");
  /** Gives the stored conversation a format, or none, and returns the one that it had. */
  const swapFormat = (format?: number) =>
    page.evaluate(async (format) => {
      const done = <T>(request: IDBRequest<T>) =>
        new Promise<T>((resolve) => {
          request.onsuccess = () => resolve(request.result);
        });
      const base = await done(indexedDB.open("plumbline.headings.ann"));
      const store = base.transaction("headings", "readwrite").objectStore("headings");
      const [heading] = await done(store.getAll());
      await done(store.put({ ...heading, format }, heading.id));
      return heading.format;
    }, format);
  assert.equal(await swapFormat(), 1);
  await page.reload();
  await see(page, "$318.00");

  await swapFormat(2);
  await page.reload();
  await see(page, "has format 2");
  page.on("dialog", (dialog) => dialog.accept());
  await link(page, "revenue in April 2026").hover();
  await button(page, "Delete").click();
  await see(page, "What do you want to know?");
  await see(page, "has format 2");
  assert.equal(await swapFormat(2), 2);
});

scenario("the server's history follows a user to another browser", async (open) => {
  const address = `${process.env.PLUMBLINE_HISTORY_URL}/agents`;
  await see(await ask(await open("ann-key", address), "revenue in April 2026"), "$318.00");
  const page = await open("ann-key", address);
  await link(page, "revenue in April 2026").click();
  await see(page, "$318.00");
  await see(await ask(page, "and in March 2026?"), "$281.35");
  await link(page, "revenue in April 2026").hover();
  await button(page, "Rename").click();
  await page.getByLabel("Title").fill("Spring");
  await page.keyboard.press("Enter");
  await link(page, "Spring").waitFor();

  const third = await open("ann-key", address);
  await link(third, "Spring").hover();
  third.on("dialog", (dialog) => dialog.accept());
  await button(third, "Delete").click();
  await link(third, "Spring").waitFor({ state: "detached" });
});

scenario(
  "a shared link opens for another person until its conversation is deleted",
  async (open) => {
    const page = await open("ann-key");
    const answer = await ask(page, "revenue in February 2026");
    await button(answer, "Share").click();
    const other = await open(
      "bo-key",
      await answer.getByLabel("Link", { exact: true }).inputValue(),
    );
    await see(other, "Asked by ann");
    await button(other, "$1,000.25").waitFor();

    await page.reload();
    await button(page, "Stop sharing").waitFor();
    page.on("dialog", (dialog) => dialog.accept());
    await link(page, "revenue in February 2026").hover();
    await button(page, "Delete").click();
    await link(page, "revenue in February 2026").waitFor({ state: "detached" });
    await other.reload();
    await see(other, "no question with that id");
  },
);

scenario("on a phone, a starter is answered and nothing runs off the side", async (open) => {
  const page = await open("ann-key", "/agents", 375);
  await page.getByRole("button", { name: "revenue by month" }).click();
  await page.locator(".chart svg").waitFor();
  const spills = (it: Element) => it.scrollWidth > it.clientWidth;
  assert.equal(await page.locator(".scroll").evaluate(spills), false);
  await button(page, "Menu").click();
  await link(page, "Metrics").click();
  await see(page, "sum(total)");
  assert.equal(await page.locator(".scroll").evaluate(spills), false);
});
