import type { ReactNode } from "react";
import { submitConnectForm } from "#app/(app)/admin/connect/[kind]/actions.ts";
import { ActionForm } from "#components/ui/action-form.tsx";
import { Button } from "#components/ui/button.tsx";
import { TextField } from "#components/ui/form-field.tsx";
import { Panel } from "#components/ui/panel.tsx";
import { type ConnectorManifest, describeCredentials, listSettings } from "#lib/connectors/manifest.ts";
import { CredentialFields, SettingField } from "./connection-fields.tsx";

interface Props {
  kind: string;
  manifest: ConnectorManifest;
}

export function ConnectForm({ kind, manifest }: Props): ReactNode {
  const settings = listSettings(manifest);
  const renderSettings = (isEditable: boolean): ReactNode =>
    settings
      .filter(({ input }) => Boolean(input?.isEditable) === isEditable)
      .map((setting) => <SettingField key={setting.name} setting={setting} />);
  return (
    <Panel title="Account" description="Credentials are stored encrypted.">
      <ActionForm action={submitConnectForm} hidden={{ kind }}>
        {renderSettings(false)}
        <CredentialFields methods={manifest.authenticationMethods ?? []} />
        {renderSettings(true)}
        <TextField
          name="name"
          label="Source name"
          hint={`Optional. The default is ${manifest.getDefaultName ? "the account's name" : kind}.`}
          autoComplete="off"
        />
        <div className="flex flex-wrap gap-2">
          <Button type="submit" tone="primary">
            Connect and sync
          </Button>
          {!manifest.rotatesCredentials && (
            <Button type="submit" name="intent" value="test">
              Test connection
            </Button>
          )}
        </div>
      </ActionForm>
    </Panel>
  );
}

/** Replaces the form of a connector that needs a host or a path, which no page may set. */
export function ConnectCommand({ kind, manifest }: Props): ReactNode {
  const settings = listSettings(manifest).filter(({ isRequired }) => isRequired);
  const options = settings.map(({ flag, argument }) => ` \\\n  ${flag} ${argument.toUpperCase()}`);
  const variables = describeCredentials(manifest, "environment");
  return (
    <Panel title="Run this on the server" description="Only the operator can set a host or a path.">
      <div className="grid gap-3">
        <pre className="wrap-anywhere whitespace-pre-wrap rounded-md bg-raised p-3 font-mono text-xs">
          fieldtrail source add {kind} NAME{options}
        </pre>
        <dl className="grid gap-x-3 gap-y-1 sm:grid-cols-[auto_1fr]">
          {settings.map(({ flag, description }) => (
            <div key={flag} className="contents">
              <dt className="font-mono text-xs leading-5">{flag}</dt>
              <dd className="text-muted">{description}</dd>
            </div>
          ))}
        </dl>
        {variables && (
          <p className="wrap-anywhere">
            {manifest.allowsAnonymousAccess ? "If credentials are needed, set" : "Set"} {variables} in the
            command's environment. Credentials are stored encrypted.
          </p>
        )}
        <p className="text-muted">
          The source then appears under Sources, where you can sync it, test it and change its schedule.
        </p>
      </div>
    </Panel>
  );
}
