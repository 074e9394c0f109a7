"use client";

import { BellPlus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { createSubscription, deleteView, editView } from "#app/(app)/views/actions.ts";
import type { ActionResult } from "#components/ui/action-result.ts";
import type { FormDialogProps } from "#components/ui/form-dialog.tsx";
import { DialogButton, DialogMenu } from "#components/ui/form-dialog.tsx";
import { CheckField, SelectField } from "#components/ui/form-field.tsx";
import type { DestinationChoice } from "#lib/notifications/manage-subscriptions.ts";
import type { Frequency } from "#lib/notifications/subscription.ts";
import type { ListedView } from "#lib/views/manage-views.ts";
import { FREQUENCY_LABELS, formatDestination } from "./labels.ts";
import { readViewSettings, ViewFields } from "./view-fields.tsx";

interface Props {
  view: ListedView;
  destinations: readonly DestinationChoice[];
}

function AlertFields({ view, destinations }: Props): ReactNode {
  const [destination, setDestination] = useState(destinations[0]);
  return (
    <>
      <p>When the view has new rows, a message gives their number and a link.</p>
      <SelectField
        label="Send to"
        name="destination"
        onChange={(event) => setDestination(destinations[event.currentTarget.selectedIndex])}
      >
        {destinations.map((choice) => (
          <option key={choice.name} value={choice.name}>
            {formatDestination(choice)}
          </option>
        ))}
      </SelectField>
      <SelectField label="When" name="frequency" hint={`Times are in the time zone of ${view.collection}.`}>
        {Object.entries(FREQUENCY_LABELS).map(([frequency, label]) => (
          <option key={frequency} value={frequency}>
            {label}
          </option>
        ))}
      </SelectField>
      {destination?.allowsRows && (
        <CheckField label="Include the first 20 rows, with names and values" name="includesRows" />
      )}
    </>
  );
}

export function ViewActions({ view, destinations }: Props): ReactNode {
  const { id, name, isShared } = view;
  const submitAlert = (data: FormData): Promise<ActionResult> =>
    createSubscription({
      viewId: id,
      destination: String(data.get("destination")),
      frequency: data.get("frequency") as Frequency,
      includesRows: data.has("includesRows"),
    });
  const dialogs: Record<string, FormDialogProps> = {
    "Rename or share": {
      title: `Edit ${name}`,
      submitLabel: "Save",
      action: (data) => editView({ id, ...readViewSettings(data) }),
      children: <ViewFields name={name} isShared={isShared} />,
    },
    Delete: {
      title: `Delete ${name}?`,
      submitLabel: "Delete",
      tone: "danger",
      action: () => deleteView(id),
      children: (
        <p>
          {isShared ? "It is deleted for the whole team, with everyone's alerts." : "Its alerts end too."}
        </p>
      ),
    },
  };
  return (
    <span className="inline-flex items-center gap-1">
      {destinations.length > 0 && (
        <DialogButton
          button={{
            tone: "ghost",
            "aria-label": `Add alert for ${name}`,
            icon: BellPlus,
            children: "Add alert",
          }}
          title={`Alert for ${name}`}
          submitLabel="Subscribe"
          action={submitAlert}
        >
          <AlertFields view={view} destinations={destinations} />
        </DialogButton>
      )}
      {view.canEdit ? <DialogMenu label={`Manage ${name}`} dialogs={dialogs} /> : <span className="w-10" />}
    </span>
  );
}
