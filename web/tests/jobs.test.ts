import assert from "node:assert/strict";
import { join } from "shlex";
import {
  assertUsable,
  card,
  open,
  pageTest,
  queryOf,
  shellLines,
  shows,
} from "./support/browser.ts";
import { jobTest, play, playing, resultRows, runJob } from "./support/jobs.ts";

pageTest(
  "jobs need the token, and a machine with no GPU says what is missing",
  async (page, server) => {
    await open(page, "/ui/jobs?chip=GH100");
    await shows(card(page, "GPUs"), "Fix:");
    await page.getByLabel("Token").fill("not the token");
    await page.keyboard.press("Enter");
    await shows(page.getByRole("alert"), "does not accept");
    await assertUsable(page);
    await page.getByLabel("Token").fill(server.token());
    await page.keyboard.press("Enter");
    await shows(page.locator(".empty"), "No jobs yet");
  },
  { gpu: null },
);

pageTest(
  "a server for the catalog alone says that it runs no jobs",
  async (page) => {
    await open(page, "/ui/jobs");
    await shows(page.locator(".empty"), "This server runs no jobs");
  },
  { flags: ["--no-profile"] },
);

pageTest(
  "the page starts on the local GPU, and the sign-in link leaves no token in the address",
  async (page, server) => {
    await open(page, `/#token=${server.token()}`);
    await shows(page.locator("h1"), "TU104 metrics");
    assert.ok(!page.url().includes(server.token()));
    await page.getByRole("link", { name: "Jobs" }).click();
    await shows(card(page, "GPUs"), /Tesla T4\s*TU104\s*ready/);
    await shows(page.locator(".empty"), "No jobs yet");
  },
  { gpu: { name: "Tesla T4", chip: "TU104" } },
);

jobTest(
  "the form checks its fields, runs a job, and shows the same job for a shell",
  async (page, server) => {
    await page.getByRole("link", { name: "New job" }).click();
    const form = page.getByRole("form", { name: "New job" });
    await page.getByLabel("Program and arguments").fill(join(playing("divergent_20")));
    await page.getByLabel("Metrics", { exact: true }).fill("brnch_efficiency");
    await page.getByText("More options").click();
    await page.getByLabel("Time limit").fill("soon");
    await shows(form, "This has to be a number");
    await page.getByLabel("Time limit").fill("600");
    // The hints move the button as they come and go.
    await form.getByText("This has to be a number").waitFor({ state: "detached" });
    await shows(form, "neither a Perfworks metric nor an nvprof name");
    await page.getByRole("button", { name: "Run" }).click();
    await shows(page.getByRole("alert"), /brnch_efficiency.*branch_efficiency/s);

    await page.getByLabel("Metrics", { exact: true }).fill("branch_efficiency");
    await page.getByLabel("Your own formulas").fill("split=100 - branch_efficiency");
    await shows(form, "in 1 pass on GH100");
    assert.equal(await page.getByRole("alert").count(), 0);
    await assertUsable(page);
    const { command } = await shellLines(page);
    assert.match(await server.shell(command), /split/);

    await page.getByRole("button", { name: "Run" }).click();
    await shows(page.locator("h1"), "succeeded");
    await page.getByRole("link", { name: "By launch" }).click();
    await page.getByRole("columnheader", { name: "Grid" }).waitFor();
    const [first] = await resultRows(page);
    assert.deepEqual([first?.branch_efficiency, first?.split], ["95", "5"]);

    await page.getByRole("link", { name: "Run again" }).click();
    await form.waitFor();
    assert.equal(queryOf(page).expressions, "split=100 - branch_efficiency");
  },
);

jobTest(
  "a running job shows its output as text and its rows, and is cancelled and deleted",
  async (page, server) => {
    const markup = "<img src=x onerror=alert(1)><b>bold</b>";
    const { id } = await server.ask<{ id: string }>("/profile", {
      command: ["sh", "-c", 'echo "$0"; exec "$@" hold', markup, ...playing("divergent_20")],
      metrics: ["branch_efficiency"],
    });
    await page.getByRole("link", { name: new RegExp(`^Job ${id} `) }).click();
    await shows(page.getByRole("status"), /\d of 3 collected/);
    await shows(card(page, "Standard output"), markup);
    await shows(page.getByRole("table", { name: "Results" }), "uneven_loop");
    assert.equal(await page.locator("main img, main b").count(), 0);
    await assertUsable(page);

    await page.getByRole("button", { name: "Cancel" }).click();
    await shows(page.locator("h1"), "cancelled");
    await shows(page.getByRole("table", { name: "Results" }), "uneven_loop");
    page.once("dialog", (dialog) => void dialog.accept());
    await page.getByRole("button", { name: "Delete" }).click();
    await page.waitForURL("/ui/jobs?chip=GH100");
    await open(page, `/ui/jobs/${id}?chip=GH100`);
    await page.getByRole("alert").waitFor();
  },
);

jobTest("a failed job shows the cause and the program's errors", async (page, server) => {
  const id = await runJob(server, {
    command: ["sh", "-c", "echo out of memory >&2; exit 3"],
    metrics: ["ipc"],
  });
  await open(page, `/ui/jobs/${id}?chip=GH100`);
  await shows(page.locator("h1"), /failed.*exit code 3/s);
  await shows(card(page, "Standard error"), "out of memory");
  await assertUsable(page);
});

jobTest("two jobs are picked from the list, and shown side by side", async (page, server) => {
  const ids = [await play(server, "divergent"), await play(server, "divergent_20")];
  await page.reload();
  for (const id of ids) await page.getByLabel(`Pick job ${id}`, { exact: true }).check();
  await assertUsable(page);
  await page.getByRole("link", { name: /side by side/ }).click();
  // The loop's two launches give 75 and 90, and with more trips 95 and 90.
  const row = card(page, "uneven_loop(float*, int)").locator("tbody tr");
  await shows(row, /83\.33\s*94\s*\+12\.8%/);
  await shows(page.locator(".notice"), "The jobs differ in replay");
  await shows(
    page.locator(".notice"),
    "Not measured alike in both: achieved_occupancy, flop_count_sp",
  );
  await assertUsable(page);
});

jobTest("a view of jobs says so when the modes or the list of jobs fail", async (page) => {
  for (const [failing, view] of [
    ["/profile?limit=10000", "compare"],
    ["/modes", "new"],
  ] as const) {
    await page.route(failing, (route) => route.fulfill({ status: 502 }));
    await open(page, `/ui/jobs/${view}?chip=GH100`);
    await shows(page.getByRole("alert"), "502");
  }
});
