/** The only background loop. It runs while the dashboard does. */
import { type Log, toLogFields } from "#lib/log.ts";

const TICK_MS = 500;

/** `run` starts whatever is due. It is called again after `intervalMs` even if the previous call has not settled. */
export interface PeriodicTask {
  name: string;
  intervalMs: number;
  run(): Promise<unknown>;
}

export function startScheduler(tasks: readonly PeriodicTask[], log: Log): Disposable {
  const dueTimes = new Map<PeriodicTask, number>();
  const runDueTasks = (): void => {
    for (const task of tasks) {
      if (performance.now() < (dueTimes.get(task) ?? 0)) continue;
      // The margin keeps timer jitter from delaying a task by a whole tick.
      dueTimes.set(task, performance.now() + task.intervalMs - TICK_MS / 2);
      task
        .run()
        .catch((error: unknown) =>
          log.error({ task: task.name, ...toLogFields(error) }, "A periodic task failed"),
        );
    }
  };
  runDueTasks();
  return setInterval(runDueTasks, TICK_MS);
}
