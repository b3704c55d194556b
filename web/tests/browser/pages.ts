import assert from "node:assert/strict";
import { ask, button, link, scenario, see } from "./harness";

scenario("a wrong key is refused", async (open) => {
  await see(await open("wrong-key"), "That key is not known.");
});

scenario(
  "an asker searches the metrics, and is offered no page beyond their rights",
  async (open) => {
    const page = await open("ann-key", "/agents/metrics");
    await see(page, "sum(total)");
    assert.equal(await page.getByText(/salaries|Proposals|Cluster|Usage/).count(), 0);
    await page.getByLabel("Search").fill("weight");
    await page.getByText("sum(total)").waitFor({ state: "detached" });
    await button(page, "Ask: Shipped weight by month").click();
    await see(page, "Governed");
  },
);

scenario("an admin sees drift, findings, usage and the cluster", async (open) => {
  const page = await open("admin-key", "/agents/drift");
  await button(page, "Scan now").click();
  await see(page.locator(".list"), "shop.orders");
  await link(page, "Usage").click();
  await page.getByRole("region", { name: "By verdict" }).locator("svg, td").first().waitFor();
  await link(page, "Cluster").click();
  // A server that has just started has one sample, which is listed.
  await page.getByRole("region", { name: "Queries/second" }).locator("svg, td").first().waitFor();
});

scenario("a correction becomes a proposal, and its approval fixes the answer", async (open) => {
  const [asker, question] = [await open("ann-key"), "takings in March 2026"];
  const answer = await ask(asker, question);
  await button(answer, "Correct").click();
  await answer.getByLabel("What was wrong?").fill("takings means revenue");
  await answer.getByLabel("The right figure").fill("281.35");
  await button(answer, "Send correction").click();

  const owner = await open("owner-key", "/agents/proposals");
  await owner.getByRole("link", { name: /takings.*Gate passed/s }).click();
  await see(owner.locator(".diff .added"), "takings");
  await button(owner, "Approve").click();
  await see(owner, "Merged by sam");

  await asker.goto("/agents");
  await button(await ask(asker, question), "$281.35").waitFor();
});

scenario("an owner changes a draft and confirms a model's answer", async (open) => {
  const page = await open("owner-key", "/agents/review");
  const draft = page.getByRole("region", { name: "shop.orders.ticket_spread" });
  await button(draft, "Edit").click();
  await draft.getByLabel("Name").fill("ticket_range");
  await button(draft, "Confirm with changes").click();
  await see(page, "No draft waits for you.");
  assert.equal(await button(page, "Try again").count(), 0);

  await page.goto("/agents");
  const answer = await ask(page, "Count the splendid orders");
  await button(answer, "Confirm question").click();
  await button(answer, "Add to the context").click();
  await see(answer, "now needs no model");
  await page.goto("/agents");
  await see(await ask(page, "count the splendid orders, please"), "Governed");
});
