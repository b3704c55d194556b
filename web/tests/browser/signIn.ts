// Signing in and out, with a real OpenID Connect provider and with keys.

import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import type { Page } from "playwright-core";
import { ask, browser, button, link, PATIENCE_MS, see } from "./harness";
import { publicUrl } from "./provider";

/** Gives a way to open tabs of one browser. */
async function newBrowser(test: TestContext) {
  const context = await browser.newContext({ baseURL: publicUrl });
  context.setDefaultTimeout(PATIENCE_MS);
  test.after(() => context.close());
  return async (path = "/agents") => {
    const tab = await context.newPage();
    await tab.goto(path);
    return tab;
  };
}

const startSignIn = (page: Page) => link(page, "Sign in with your organisation").click();

/** It fails if the provider signs someone in without asking. */
async function signIn(page: Page, account: string) {
  await startSignIn(page);
  await page.getByLabel("Account").fill(account);
  await page.keyboard.press("Enter");
}

async function useKey(page: Page, key: string) {
  await page.getByLabel("API key").fill(key);
  await page.keyboard.press("Enter");
  await link(page, "Metrics").waitFor();
}

async function assertSignedOut(page: Page) {
  await see(page, "Sign in to Plumbline");
  assert.doesNotMatch(await page.content(), /wage bill|revenue|clerk/);
}

/** Playwright's own `goBack` waits for a load, which a page from the cache doesn't have. */
async function goBack(page: Page, address: string) {
  // The script's result is lost if the page is left first.
  await page.evaluate(() => history.back()).catch(() => {});
  await page.waitForFunction((address) => location.href === address, address);
}

const databases = (page: Page) => page.evaluate(() => indexedDB.databases());

test("a sign-out leaves nothing in any tab, behind Back, or at the provider", async (test) => {
  const newTab = await newBrowser(test);
  const page = await newTab();
  await signIn(page, "clerk");
  await see(await ask(page, "wage bill"), "11,300");
  await link(page, "wage bill").waitFor();
  const conversation = page.url();
  const [open, left] = [await newTab(conversation), await newTab(conversation)];
  await see(open, "11,300");
  await see(left, "11,300");
  await left.goto("/healthz");
  await page.goto("/agents/metrics");

  await button(page, "Sign out").click();
  await assertSignedOut(page);
  await assertSignedOut(open);
  for (const tab of [page, left]) {
    await goBack(tab, conversation);
    await assertSignedOut(tab);
  }
  assert.deepEqual(await databases(page), []);

  await signIn(page, "analyst");
  await see(page, "analyst@corp.example");
  await see(page, "holds no conversation");
});

test("a refused or cancelled sign-in is explained, and another account can be tried", async (test) => {
  const page = await (await newBrowser(test))();
  await signIn(page, "outsider");
  await see(page, "That account may not use Plumbline");
  await signIn(page, "");
  await see(page, "cancelled");
  await signIn(page, "analyst");
  await see(page, "analyst@corp.example");

  // A session that only ran out is renewed without a question.
  await page.context().clearCookies({ name: "plumbline_session" });
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await startSignIn(page);
  await see(page, "analyst@corp.example");
});

test("signing out of a key forgets it in every tab, with its history", async (test) => {
  const newTab = await newBrowser(test);
  const [page, left] = [await newTab(), await newTab()];
  await useKey(left, "ann-key");
  await see(await ask(left, "revenue in April 2026"), "$318.00");
  const conversation = left.url();
  await left.goto("/healthz");
  await useKey(page, "ann-key");
  await link(page, "revenue in April 2026").waitFor();

  await button(page, "Sign out").click();
  await assertSignedOut(page);
  await goBack(left, conversation);
  await assertSignedOut(left);
  assert.equal(await left.evaluate(() => sessionStorage.getItem("plumbline.key")), null);
  assert.deepEqual(await databases(page), []);
});
