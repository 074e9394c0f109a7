/** The dashboard's writes that have no command, on the source `name`, and functions that read what they stored. */
import { join } from "node:path";
import { exportTimeline } from "#components/timeline/export.ts";
import { getUser, toViewer } from "#lib/auth/users.ts";
import { commandLine } from "#lib/auth/viewer.ts";
import { processAlerts } from "#lib/notifications/alert-task.ts";
import { listSubscriptions, subscribeToView } from "#lib/notifications/manage-subscriptions.ts";
import { setFindingsDismissed } from "#lib/quality/dismiss-findings.ts";
import { listFindings } from "#lib/quality/list-findings.ts";
import { openQueryContext } from "#lib/queries/query-context.ts";
import { discardReview, signOffReview } from "#lib/reviews/actions.ts";
import { getReviewLog } from "#lib/reviews/review-log.ts";
import { updateDisplaySettings } from "#lib/sources/display.ts";
import { listLinks } from "#lib/sources/links.ts";
import { removeLink, setLink } from "#lib/sources/manage-links.ts";
import { listSnapshots, startReview } from "#lib/sources/snapshots.ts";
import { deleteSavedView, listSavedViews, saveView } from "#lib/views/manage-views.ts";
import { listCommandRows, runTestCommand } from "../command.ts";
import { startWebhookReceiver } from "../message-receivers.ts";
import { decideRows, listReviewLines, startNextReview } from "../reviews.ts";
import { SIGN_IN_ACTIONS } from "./sign-in-actions.ts";

const openContext = (app, name) => openQueryContext(app, commandLine, name);
const getSubscriber = (app, name) => toViewer(getUser(app, `${name}@example.com`));
const listViews = async (app, name) =>
  (await listSavedViews(app, commandLine)).filter(({ collection }) => collection === name);

function getAlertServices(app, url) {
  const destinations = new Map([["hook", { type: "slack", url, restricted: true }]]);
  return { ...app, settings: { ...app.settings, destinations }, exporters: { timeline: exportTimeline } };
}

/** The file of a snapshot that is held, because most people are missing from it. */
export const getHeldFilePath = (app) => join(app.settings.dataDirectory, "held-2024-05-01.csv");
const reviewHeldSnapshot = (decision) => (app, name) =>
  startReview(app, commandLine, name, Date.parse("2024-05-01"), decision).finished;

export const ACTIONS = {
  ...SIGN_IN_ACTIONS,
  async "hold-snapshot"(app, name) {
    const { code, stderr } = await runTestCommand(app, ["import", getHeldFilePath(app), "--source", name]);
    if (code !== 3) throw new Error(stderr);
  },
  "accept-snapshot": reviewHeldSnapshot("accept"),
  "discard-snapshot": reviewHeldSnapshot("discard"),
  "set-display": (app, name) => updateDisplaySettings(app, commandLine, name, { timeZone: "Asia/Tokyo" }),
  "start-review": (app, name) => startNextReview(app, name, { from: "2024-02-01", to: "2024-04-30" }),
  "approve-rows": decideRows,
  "sign-off-review": async (app, name) => signOffReview(app, await openContext(app, name), 1),
  "discard-review": async (app, name) => discardReview(app, await openContext(app, name), 1),
  async "save-view"(app, name) {
    // Each call would otherwise save another view.
    if ((await readSavedViews(app, name)).length > 0) return;
    const view = { name: "Timeline", isShared: true, page: "/e/e1", query: "", exportName: "timeline" };
    await saveView(app, commandLine, { ...view, collection: name, exportParams: { id: "e1" } });
  },
  async "delete-view"(app, name) {
    for (const { id } of await listViews(app, name)) await deleteSavedView(app, commandLine, id);
  },
  async subscribe(app, name) {
    const [{ id: viewId }] = await listViews(app, name);
    const options = { destination: "hook", frequency: "immediate", includesRows: false };
    await subscribeToView(getAlertServices(app, ""), getSubscriber(app, name), { viewId, ...options });
  },
  async "send-alerts"(app, name) {
    const receiver = await startWebhookReceiver();
    const services = getAlertServices(app, receiver.url);
    // The clock advances to the retry of a failed delivery.
    const [{ dueAt = 0 }] = listSubscriptions(services, getSubscriber(app, name));
    await processAlerts({ ...services, now: () => Math.max(app.now(), dueAt) }).finally(receiver.stop);
  },
  "remove-link": (app, name) => removeLink(app, commandLine, name, `${name}b`),
  "set-link"(app, name) {
    const side = { keyField: 0, enabledField: 0, comparedFields: [2] };
    return setLink(app, commandLine, {
      own: { ...side, collection: name },
      other: { ...side, collection: `${name}b` },
    });
  },
  async "dismiss-findings"(app, name) {
    const ids = (await listFindings(app, await openContext(app, name), ["flip"])).map(({ id }) => id);
    await setFindingsDismissed(app, commandLine, { collection: name, check: "flip", ids, isDismissed: true });
  },
};

export async function readHeldState(app, name) {
  const { held } = await listSnapshots(app, commandLine, name);
  const fields = await listCommandRows(app, "field", "list", name);
  return [{ heldCount: held.length, policies: fields.map(({ policy }) => policy) }];
}

export async function readTimeZone(app, name) {
  return [{ timeZone: (await openContext(app, name)).timeZone }];
}

export async function readReviews(app, name) {
  const { reviews } = getReviewLog(app, (await openContext(app, name)).collection.id);
  return [
    ...reviews.map(({ from, to, signOff }) => ({ from, to, signedRowCount: signOff?.rowCount })),
    ...(await listReviewLines(app, name)).map((line) => ({ line })),
  ];
}

export async function readSavedViews(app, name) {
  return (await listViews(app, name)).map((view) => ({ view: view.name }));
}

export function readSubscriptions(app, name) {
  return listSubscriptions(app, getSubscriber(app, name)).map(({ sentAt }) => ({ isSent: Boolean(sentAt) }));
}

export async function readLinks(app, name) {
  const links = listLinks(app, (await openContext(app, name)).collection.id);
  return links.map(({ own, other }) => ({ link: [own.comparedFields, other.comparedFields] }));
}

export async function readDismissals(app, name) {
  const findings = await listFindings(app, await openContext(app, name), ["flip"]);
  return findings.map(({ problem, dismissal }) => ({ problem, dismissedBy: dismissal?.by }));
}
