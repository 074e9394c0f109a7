import type { ReactNode } from "react";
import { Callout } from "#components/ui/callout.tsx";
import { formatTime } from "#components/ui/format.ts";
import { getLastBackupTime, isBackupOverdue } from "#lib/backup/last-backup.ts";
import type { StorageServices } from "#lib/storage/services.ts";

export function BackupStatus({ services }: { services: StorageServices }): ReactNode {
  const lastBackupTime = getLastBackupTime(services);
  const status = lastBackupTime
    ? `The last backup was on ${formatTime(lastBackupTime)}.`
    : "There is no backup yet.";
  if (!isBackupOverdue(services)) return lastBackupTime > 0 && <p className="text-muted">{status}</p>;
  return (
    <Callout tone="warn">
      {status} History cannot be fetched again.{" "}
      {services.settings.backup.directory ? (
        "Scheduled backups are on: look for a failed backup in the runs."
      ) : (
        <>
          On the server, run <code>fieldtrail backup FILE</code>. To back up every day, set{" "}
          <code>FIELDTRAIL_BACKUP_DIRECTORY</code> and <code>FIELDTRAIL_BACKUP_PASSPHRASE</code>.
        </>
      )}
    </Callout>
  );
}
