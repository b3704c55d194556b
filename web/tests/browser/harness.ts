// Chromium on the stack that tests/page.rs starts: the shop's data, keys and a scripted model.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import axe from "axe-core";
import { chromium, type Locator, type Page } from "playwright-core";

export const PATIENCE_MS = 60_000;
/** The picker lists hundreds of time zones, which would bury the rest of a failure's report. */
const ZONE_OPTION = /^[A-Z]\w+\/[\w/+-]+\n/gm;
const { PLUMBLINE_URL: baseURL, CHROMIUM: executablePath } = process.env;
export const browser = await chromium.launch({
  executablePath,
  args: ["--disable-quic"],
  // People's browsers have this cache, and a sign-out must hold against it.
  ignoreDefaultArgs: ["--disable-back-forward-cache"],
});
after(() => browser.close());

type Open = (key: string, path?: string, width?: number) => Promise<Page>;

/** A test that also fails on a script error, a breach of the policy, or a request for anything else. */
export function scenario(name: string, steps: (open: Open) => Promise<void>) {
  test(name, async (context) => {
    const faults: string[] = [];
    const pages: Page[] = [];
    await steps(async (key, path = "/agents", width = 1300) => {
      const page = await browser.newPage({ baseURL, viewport: { width, height: 900 } });
      pages.push(page);
      context.after(() => page.close());
      page.setDefaultTimeout(PATIENCE_MS);
      page.on("pageerror", (error) => faults.push(error.message));
      page.on(
        "console",
        (line) => /Content.Security/.test(line.text()) && faults.push(line.text()),
      );
      page.on("request", (request) => {
        const { origin } = new URL(path, baseURL);
        const own = ["agents", "api", "auth"].some((it) =>
          request.url().startsWith(`${origin}/${it}`),
        );
        if (!own) faults.push(request.url());
      });
      await page.goto(path);
      await page.getByLabel("API key").fill(key);
      await page.keyboard.press("Enter");
      return page;
    }).catch(async (cause) => {
      const shown = await Promise.all(pages.map((page) => page.locator("body").innerText()));
      const text = shown.join("\n---\n").replaceAll(ZONE_OPTION, "");
      throw new Error(`${cause}\nThe page showed:\n${text}`, { cause });
    });
    assert.deepEqual(faults, []);
  });
}

/** Fails on any serious finding of axe-core, and on a page that is wider than its window. */
export async function audit(page: Page) {
  await page.evaluate(axe.source);
  const run = `axe.run({ resultTypes: ["violations"] }).then((it) => it.violations)`;
  const found = (await page.evaluate(run)) as axe.Result[];
  const serious = found.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.flatMap(({ id, nodes }) => nodes.map((it) => `${id}: ${it.html} ${it.failureSummary}`)),
    [],
  );
  const overflows = () =>
    [...document.querySelectorAll("body, .scroll")].some((it) => it.scrollWidth > it.clientWidth);
  assert.equal(await page.evaluate(overflows), false);
}

/** Activates a control with the keyboard alone. It must be one that the Tab key reaches. */
export async function press(control: Locator) {
  assert.ok(await control.evaluate((it) => (it as HTMLElement).tabIndex >= 0));
  await control.press("Enter");
}

export const button = (within: Page | Locator, name: string) =>
  within.getByRole("button", { name, exact: true });

export const link = (page: Page, name: string) => page.getByRole("link", { name, exact: true });

export const see = (within: Page | Locator, text: string | RegExp) =>
  within.getByText(text).first().waitFor();

/** Asks, and gives the part of the page that holds the question and its answer. */
export async function ask(page: Page, question: string) {
  await page.getByLabel("Question", { exact: true }).fill(question);
  await page.keyboard.press("Enter");
  return turn(page, question);
}

export const turn = (page: Page, name: string) =>
  page.locator(".turn", { has: page.getByRole("heading", { name, exact: true }) });

export const column = (within: Locator, n: number) =>
  within.locator(`td:nth-child(${n})`).allInnerTexts();
