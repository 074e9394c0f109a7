import { Ellipsis, Eraser, Eye } from "lucide-react";
import type { ReactNode } from "react";
import { getButtonClass } from "#components/ui/button.tsx";
import { Menu, MenuLink } from "#components/ui/menu.tsx";
import { buildAdminCollectionPath } from "#components/ui/paths.ts";

export function AdminMenu({ collection, id }: { collection: string; id: string }): ReactNode {
  return (
    <Menu label="Audit or erase" trigger={<Ellipsis />} triggerClass={`${getButtonClass()} px-2!`}>
      <MenuLink href={`/admin/audit?${new URLSearchParams({ target: collection, record: id })}`}>
        <Eye /> Who viewed this
      </MenuLink>
      <MenuLink href={`${buildAdminCollectionPath(collection, "erase")}?${new URLSearchParams({ id })}`}>
        <Eraser /> Erase…
      </MenuLink>
    </Menu>
  );
}
