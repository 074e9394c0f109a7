"use client";

import {
  Bookmark,
  CalendarClock,
  ChartColumn,
  ClipboardCheck,
  Columns3,
  GitCompareArrows,
  History,
  Link2,
  ListChecks,
  type LucideIcon,
  MenuIcon,
  Network,
  Scale,
  Settings,
  Users,
} from "lucide-react";
import { usePathname } from "next/navigation";
import { Fragment, type ReactNode, useEffect, useState } from "react";
import { capitalize } from "#components/ui/format.ts";
import { Link } from "#components/ui/link.tsx";
import { buildCollectionPath } from "#components/ui/paths.ts";
import { savePreference } from "#components/ui/preferences.ts";
import { CollectionSwitcher, type ShellCollection } from "./collection-switcher.tsx";
import { Search } from "./search.tsx";
import { Shortcuts } from "./shortcuts.tsx";

const PAGES = [
  { group: "", page: "overview", label: "Overview", icon: ChartColumn, keys: "g o" },
  { group: "People", page: undefined, label: "Directory", icon: Users, keys: "g d" },
  { group: "People", page: "org", label: "Org chart", icon: Network, keys: "g r" },
  { group: "People", page: "headcount", label: "Headcount", icon: Scale, keys: "g h" },
  { group: "History", page: "events", label: "Events", icon: CalendarClock, keys: "g e" },
  { group: "History", page: "changes", label: "Changes", icon: History, keys: "g c" },
  { group: "History", page: "compare", label: "Compare", icon: GitCompareArrows, keys: "g m" },
  { group: "History", page: "fields", label: "Fields", icon: Columns3, keys: "g f" },
  { group: "Controls", page: "review", label: "Payroll review", icon: ClipboardCheck, keys: "g p" },
  { group: "Controls", page: "quality", label: "Data quality", icon: ListChecks, keys: "g q" },
  { group: "Controls", page: "reconcile", label: "Reconcile", icon: Link2, keys: "g l" },
] as const;

const SAVED_VIEWS = { href: "/views", label: "Saved views", icon: Bookmark, keys: "g s" };
const ADMIN = { href: "/admin", label: "Admin", icon: Settings, keys: "g a" };

const isStaffPage = ({ page }: { page?: string }): boolean => page === "org" || page === "review";

/** A collection that is not staff, such as deals, has no org chart, no payroll and no headcount. */
function listPages(collection?: ShellCollection) {
  if (!collection) return [];
  if (collection.isStaff) return PAGES;
  return PAGES.filter((item) => !isStaffPage(item)).map((item) => ({
    ...item,
    group: item.group === "People" ? capitalize(collection.noun.many) : item.group,
    label: item.page === "headcount" ? "Totals" : item.label,
  }));
}

interface Props {
  collections: ShellCollection[];
  /** The id of the collection to link to from pages outside any collection. */
  preferredId?: number;
  isAdmin: boolean;
  /** The user menu. */
  children: ReactNode;
}

/** The main navigation: a column beside the page, or at phone width one row with a button that opens the links. */
export function Sidebar({ collections, preferredId, isAdmin, children }: Props): ReactNode {
  const pathname = usePathname();
  const [, base, section] = /^(?:\/admin)?(\/c\/[^/]+)\/?([^/]*)/.exec(pathname) ?? [];
  const routeCollection = collections.find(({ name }) => buildCollectionPath(name) === base);
  const [lastId, setLastId] = useState(preferredId);
  useEffect(() => {
    if (!routeCollection) return;
    setLastId(routeCollection.id);
    savePreference("collection", String(routeCollection.id));
  }, [routeCollection]);
  const current = routeCollection ?? collections.find(({ id }) => id === lastId) ?? collections[0];
  const [isOpen, setIsOpen] = useState(false);
  const closeMenu = (): void => setIsOpen(false);
  const inAdmin = pathname.startsWith("/admin");
  const pages = listPages(current).filter(({ page }) => page !== "reconcile" || collections.length > 1);
  const globalPages = [...(current ? [SAVED_VIEWS] : []), ...(isAdmin ? [ADMIN] : [])];
  const currentPage =
    routeCollection && !inAdmin
      ? pages.find(({ page }) => (page ?? "") === (section === "e" ? "" : section))
      : undefined;

  return (
    <header className="flex gap-1 bg-surface p-2 max-md:flex-wrap max-md:items-center max-md:border-b md:fixed md:inset-y-0 md:left-0 md:w-52 md:flex-col md:overflow-y-auto md:border-r print:hidden">
      <CollectionSwitcher
        collections={collections}
        current={current}
        page={currentPage && !isStaffPage(currentPage) ? currentPage.page : "overview"}
      />
      {current && <Search collection={current} />}
      <button
        type="button"
        aria-label="Menu"
        aria-expanded={isOpen}
        onClick={() => setIsOpen(!isOpen)}
        className="nav-item border md:hidden"
      >
        <MenuIcon />
      </button>
      <nav
        aria-label="Main"
        className={`gap-0.5 max-md:order-last max-md:w-full max-md:grid-cols-2 md:mt-1 md:flex md:grow md:flex-col ${isOpen ? "grid" : "hidden"}`}
      >
        {current &&
          pages.map((item, index) => (
            <Fragment key={item.keys}>
              {item.group && item.group !== pages[index - 1]?.group && (
                <span className="mt-3 mb-0.5 truncate px-2 text-muted text-xs max-md:hidden">
                  {item.group}
                </span>
              )}
              <NavLink
                {...item}
                href={buildCollectionPath(current.name, item.page)}
                current={item === currentPage}
                onClick={closeMenu}
              />
            </Fragment>
          ))}
        {current && <hr className="m-2 max-md:hidden" />}
        {globalPages.map((item) => (
          <NavLink key={item.keys} {...item} current={pathname.startsWith(item.href)} onClick={closeMenu} />
        ))}
      </nav>
      <Shortcuts pages={[...pages, ...globalPages]} />
      {children}
    </header>
  );
}

interface NavLinkProps {
  href: string;
  label: string;
  icon: LucideIcon;
  keys: string;
  current: boolean;
  onClick(): void;
}

function NavLink({ href, label, icon: Icon, keys, current, onClick }: NavLinkProps): ReactNode {
  return (
    <Link
      href={href}
      data-key={keys}
      onClick={onClick}
      aria-current={current ? "page" : undefined}
      className="nav-item md:[@media(height<50rem)]:h-7"
    >
      <Icon />
      {label}
    </Link>
  );
}
