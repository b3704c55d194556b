// Exploring, explanations, saved questions and boards: on a desktop and a phone, and in both themes.
import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { ask, audit, button, column, link, press, scenario, see, turn } from "./harness";

async function inBothThemes(page: Page) {
  for (const _ of ["one", "the other"]) {
    await page.locator("[aria-label='Light or dark']").dispatchEvent("click");
    await page.evaluate(() =>
      Promise.all(
        document
          .getAnimations()
          .filter((it) => it instanceof CSSTransition)
          .map((it) => it.finished.catch(() => {})),
      ),
    );
    await audit(page);
  }
}

for (const [screen, width] of Object.entries({ desktop: 1300, phone: 375 })) {
  scenario(
    `a question is completed, drilled into, compared and explained on a ${screen}`,
    async (open) => {
      const page = await open("ann-key", "/agents", width);
      const box = page.getByLabel("Question", { exact: true });
      for (const [typed, name] of [
        ["rev", "revenue"],
        ["by cou", "country"],
        ["except Ken", "Kenya"],
      ]) {
        await box.pressSequentially(typed ?? "");
        await page.getByRole("option", { name }).waitFor();
        if (name === "Kenya") await inBothThemes(page);
        await page.keyboard.press("ArrowDown");
        await page.keyboard.press("Enter");
      }
      await page.keyboard.press("Enter");
      const ranking = turn(page, "revenue by country except Kenya");
      await ranking.locator(".mark-rect path").nth(1).click();
      await page.getByRole("group", { name: "Explore Chile" }).waitFor();
      await press(button(ranking, "Norway"));
      await page.getByRole("group", { name: "Explore Norway" }).waitFor();
      await inBothThemes(page);
      await press(button(ranking, "List its rows"));
      const rows = turn(page, "The rows of Norway");
      await see(rows, "1000.25");
      assert.equal((await column(rows, 1)).length, 2);

      await press(button(await ask(page, "revenue by month"), "March 2026"));
      await page.getByLabel("Break it down by").selectOption("Country");
      await press(button(turn(page, "2026-03-01, by country"), "Norway"));
      await press(button(page, "Filter to it"));
      await turn(page, "Only Norway").getByLabel("Compare with").selectOption("The period before");
      const compared = turn(page, "Compare with: The period before");
      await see(compared, /\$204\.25.*against \$1,000\.25 in February 2026/);
      await press(button(compared, "Remove the filter: Country is Norway"));
      await press(button(turn(page, "Without the filter: Country is Norway"), "Why did it move?"));
      await see(turn(page, "Why did it move?"), /normal variation|where the change is/);
      await inBothThemes(page);
    },
  );

  scenario(
    `a query is built from the catalogue, pinned, shared and saved on a ${screen}`,
    async (open) => {
      const page = await open("ann-key", "/agents/metrics", width);
      await page.getByLabel("Search").fill("chile");
      await page.getByRole("heading", { name: /shop.parcels/ }).waitFor({ state: "detached" });
      await press(page.getByText("Build a query"));
      await page.getByRole("checkbox", { name: "Country" }).press("Space");
      await inBothThemes(page);
      await press(button(page, "Run the query"));
      for (const question of ["Revenue by country", "shipped weight"]) {
        const answer =
          question === "shipped weight" ? await ask(page, question) : turn(page, question);
        await press(button(answer, "Pin"));
        await answer.getByLabel("Board, new or existing").fill(screen);
        await press(button(answer, "Pin it"));
        await see(answer, "Pinned to");
      }
      await press(link(page, screen).last());
      await see(page, "Kenya");
      await press(button(page, "Later").first());
      await page.locator(".tiles > :first-child", { hasText: "shipped weight" }).waitFor();
      await page.getByLabel("Filter by").selectOption("Country");
      await page.getByLabel("Value").selectOption("Chile");
      await see(page, "This is not filtered by country");
      await press(button(page, "Share the board"));
      await button(page, "Stop sharing").waitFor();
      await press(button(page, "Send on a schedule"));
      await page.getByLabel("Name", { exact: true }).fill(`board-${screen}`);
      await page.getByLabel("Send to").selectOption("A webhook");
      await page.getByLabel("Channel id or webhook name").fill("log");
      await press(button(page, "Save"));
      await see(page, "first runs on");
      await inBothThemes(page);

      const other = await open("bo-key", new URL(page.url()).pathname, width);
      await see(other, "$77.10");
      assert.equal(await button(other, "Unpin").count(), 0);

      await press(link(page, `board-${screen}`));
      await page.getByLabel("Name", { exact: true }).fill(`watch-${screen}`);
      await page.getByLabel("Question to save").fill("revenue");
      await page.getByLabel("Post").first().selectOption("When yesterday was unusual");
      await page.getByLabel("Send to").selectOption("A webhook");
      await page.getByLabel("Channel id or webhook name").fill("log");
      await press(button(page, "Save"));
      await see(page, "A watch needs four weeks of history");
      await page.getByLabel("Post").first().selectOption("When it is above");
      await page.getByLabel("Bound").fill("100");
      await press(button(page, "Save"));
      const entry = page.locator("section", {
        has: page.getByRole("heading", { name: `watch-${screen}` }),
      });
      await press(button(entry, "Run now"));
      await see(entry, "Beyond its bound, posted");
      await inBothThemes(page);
      page.on("dialog", (dialog) => dialog.accept());
      await press(button(entry, "Remove"));
      await entry.waitFor({ state: "detached" });
    },
  );
}
