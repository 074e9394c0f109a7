import type { ReactNode } from "react";
import { requireAdminSession } from "#app/_server/session.ts";
import {
  replaceCredentials,
  saveSettings,
  testConnection,
} from "#app/(app)/admin/sources/[source]/actions.ts";
import { ActionForm } from "#components/ui/action-form.tsx";
import { Button } from "#components/ui/button.tsx";
import { Panel } from "#components/ui/panel.tsx";
import { type ConnectorManifest, listSettings } from "#lib/connectors/manifest.ts";
import { getSourceSettings } from "#lib/sources/connections.ts";
import { CredentialFields, SettingField } from "./connection-fields.tsx";

/** A source's editable settings, connection test and credentials. */
export async function ConnectionPanels({
  source,
  manifest,
}: {
  source: string;
  manifest: ConnectorManifest;
}): Promise<ReactNode> {
  const { app, viewer } = await requireAdminSession();
  const { settings: values, target } = getSourceSettings(app, viewer, source);
  const editableSettings = listSettings(manifest).filter(({ input }) => input?.isEditable);

  return (
    <div
      className={`grid grid-cols-1 items-start gap-4 ${editableSettings.length > 0 ? "lg:grid-cols-2" : ""}`}
    >
      {editableSettings.length > 0 && (
        <Panel title="What to read">
          <ActionForm action={saveSettings} hidden={{ source }} submitLabel="Save settings">
            {editableSettings.map((setting) => (
              <SettingField key={setting.name} setting={setting} value={values[setting.name]} />
            ))}
          </ActionForm>
        </Panel>
      )}
      <Panel title="Connection" description={target}>
        <div className="grid gap-4">
          <ActionForm action={testConnection} hidden={{ source }} submitLabel="Test connection" />
          {manifest.authenticationMethods && (
            <ActionForm action={replaceCredentials} hidden={{ source }}>
              <CredentialFields methods={manifest.authenticationMethods} />
              <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
                <Button type="submit">Replace credentials</Button>
                <span className="text-muted text-xs">The old ones stay unless the new ones work.</span>
              </div>
            </ActionForm>
          )}
        </div>
      </Panel>
    </div>
  );
}
