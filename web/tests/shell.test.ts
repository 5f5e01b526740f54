import assert from "node:assert/strict";
import { card, open, pageTest, shellLines } from "./support/browser.ts";

const views = [
  "metrics?q=dram bytes&type=counter&max_passes=1",
  "metrics?q=-it's $HOME",
  "metrics/dram__bytes_read.sum?",
  "translate?nvprof=ipc,event:warps_launched",
  "translate?perfworks=dram__bytes_read",
  "translate/command?command=nvprof -m ipc ./app 'a b'",
  "translate/table?",
  "plan?metrics=ipc,preset:divergence",
  "plan?metrics=dram__bytes.sum&mode=sample",
  "compare?to=TU104&metrics=ipc",
];

pageTest(
  "a view's curl line and its counterbook line give the same answer",
  async (page, server) => {
    for (const view of views) {
      await open(page, `/ui/${view}&chip=GH100`);
      const { command, curl } = await shellLines(page);
      const printed = await server.shell(command.replace(/^counterbook \w+/, "$& --json"));
      assert.deepEqual(JSON.parse(printed), JSON.parse(await server.shell(`${curl} --fail`)), view);
    }
  },
);

pageTest("a line is copied", async (page) => {
  await open(page, "/ui/metrics/dram__bytes?chip=GH100");
  await card(page, "The same from a shell").getByRole("button").first().click();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(copied, "counterbook show dram__bytes --chip GH100");
});

pageTest("a copy that the browser refuses says so", async (page) => {
  await open(page, "/ui/metrics/dram__bytes?chip=GH100");
  await page.evaluate(() => {
    navigator.clipboard.writeText = () => Promise.reject(new Error("Write permission denied."));
  });
  await page.getByRole("button", { name: "Copy the name" }).click();
  await page.getByRole("button", { name: "The browser refused to copy" }).waitFor();
});
