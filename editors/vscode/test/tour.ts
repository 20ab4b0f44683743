// Uses the packaged extension through VS Code's own interface, and checks the bytes on disk.
import { rmSync } from 'node:fs';
import { doubles } from './doubles';
import { features } from './features';
import { monorepo } from './monorepo';
import { type Job, scratch, withWorkbench, type Workbench } from './workbench';

const wanted = new RegExp(process.env.STEPS ?? '');

/** Runs a job up to its last step that is wanted. A failure ends only this job. */
async function run(code: Workbench, job: Job): Promise<void> {
  const steps = Object.entries(job);
  const count = steps.map(([name]) => wanted.test(name)).lastIndexOf(true) + 1;
  for (const [name, step] of steps.slice(0, count)) {
    console.time(`ok ${name}`);
    try {
      await step(code);
    } catch (error) {
      console.error(`not ok ${name}`, error, await code.page.locator('body').innerText());
      process.exitCode = 1;
      return;
    } finally {
      await code.screenshot(`step ${name.replace(/\W+/g, ' ')}.png`);
    }
    console.timeEnd(`ok ${name}`);
  }
}

const jobs = [features, doubles, monorepo];
withWorkbench(async (code) => {
  if (!jobs.flatMap(Object.keys).some((name) => wanted.test(name))) throw new Error(`no step matches ${String(wanted)}`);
  for (const job of jobs) await run(code, job);
})
  .catch((error: unknown) => {
    console.error(error);
    process.exitCode = 1;
  })
  .finally(() => {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  });
