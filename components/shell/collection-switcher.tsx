import { Check, ChevronsUpDown } from "lucide-react";
import type { ReactNode } from "react";
import { capitalize } from "#components/ui/format.ts";
import { Link } from "#components/ui/link.tsx";
import { Logo } from "#components/ui/logo.tsx";
import { Menu, MenuLink } from "#components/ui/menu.tsx";
import { buildCollectionPath, type CollectionPage } from "#components/ui/paths.ts";
import type { CollectionRecord } from "#lib/sources/registry.ts";

export type ShellCollection = Pick<CollectionRecord, "id" | "name" | "noun" | "isStaff">;

interface Props {
  collections: ShellCollection[];
  current?: ShellCollection;
  /** The page to open in the selected collection. */
  page?: CollectionPage;
}

const FRAME = "flex h-11 min-w-0 shrink-0 items-center gap-2 rounded-md px-1.5 text-left max-md:flex-1";

export function CollectionSwitcher({ collections, current, page }: Props): ReactNode {
  if (!current) {
    return (
      <Link href="/" className={`${FRAME} font-semibold text-base`}>
        <Logo size={26} /> Fieldtrail
      </Link>
    );
  }
  const trigger = (
    <>
      <Logo size={26} />
      <span className="sr-only">Collection: </span>
      <span className="grid md:grow">
        <bdi className="truncate font-semibold leading-4">{current.name}</bdi>
        {current.name.toLowerCase() !== current.noun.many && (
          <span className="truncate text-muted text-xs">{capitalize(current.noun.many)}</span>
        )}
      </span>
      <ChevronsUpDown className="size-3.5 shrink-0 text-muted" />
    </>
  );
  return (
    <Menu align="start" trigger={trigger} triggerClass={`${FRAME} cursor-pointer hover:bg-raised`}>
      {collections.map(({ id, name }) => (
        <MenuLink
          key={id}
          aria-current={id === current.id || undefined}
          render={<Link href={buildCollectionPath(name, page)} />}
        >
          <bdi className="grow truncate">{name}</bdi>
          {id === current.id && <Check />}
        </MenuLink>
      ))}
    </Menu>
  );
}
