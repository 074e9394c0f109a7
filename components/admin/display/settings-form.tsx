import type { ComponentProps, ReactNode } from "react";
import { ActionForm } from "#components/ui/action-form.tsx";
import type { QueryContext } from "#lib/queries/query-context.ts";

/** A form that saves one display setting of the collection of `context`. */
export function SettingsForm({
  context,
  ...props
}: { context: QueryContext } & ComponentProps<typeof ActionForm>): ReactNode {
  return (
    <ActionForm
      className="grid gap-4"
      hidden={{ collection: context.collection.name }}
      tone="primary"
      {...props}
    />
  );
}
