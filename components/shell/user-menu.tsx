"use client";

import { Menu as Base } from "@base-ui/react/menu";
import { Check, KeyRound, LogOut, Monitor, Moon, Sun } from "lucide-react";
import { type ReactNode, useState } from "react";
import { signOutAction } from "#app/(public)/actions.ts";
import { Avatar } from "#components/ui/avatar.tsx";
import { Callout } from "#components/ui/callout.tsx";
import { capitalize } from "#components/ui/format.ts";
import { Link } from "#components/ui/link.tsx";
import { Menu, MenuItem, MenuLink } from "#components/ui/menu.tsx";
import { savePreference, THEMES, type Theme } from "#components/ui/preferences.ts";

const ICONS = { system: Monitor, light: Sun, dark: Moon };

interface Props {
  name: string;
  role: string;
  theme: Theme;
}

export function UserMenu({ name, role, theme: initialTheme }: Props): ReactNode {
  const [theme, setTheme] = useState(initialTheme);
  const [hasSignOutFailed, setHasSignOutFailed] = useState(false);
  // A full page load clears the router cache, which the Back button would otherwise show to the next user.
  const signOut = (): Promise<void> =>
    signOutAction().then(
      () => location.assign("/login"),
      () => setHasSignOutFailed(true),
    );
  const selectTheme = (next: Theme): void => {
    setTheme(next);
    savePreference("theme", next);
    document.documentElement.dataset.theme = next;
  };
  const trigger = (
    <>
      <Avatar name={name} />
      <span className="sr-only">Account: </span>
      <span className="grid max-md:sr-only">
        <bdi className="truncate font-medium leading-4">{name}</bdi>
        <span className="text-muted text-xs">{capitalize(role)}</span>
      </span>
    </>
  );
  return (
    <Menu
      align="start"
      trigger={trigger}
      triggerClass="relative flex h-11 shrink-0 cursor-pointer items-center gap-2 rounded-md px-1.5 text-left hover:bg-raised"
    >
      <Base.RadioGroup value={theme} onValueChange={selectTheme} aria-label="Theme">
        {THEMES.map((option) => {
          const Icon = ICONS[option];
          return (
            <Base.RadioItem key={option} value={option} className="menu-item">
              <Icon />
              <span className="grow">{capitalize(option)} theme</span>
              {option === theme && <Check />}
            </Base.RadioItem>
          );
        })}
      </Base.RadioGroup>
      <Base.Separator className="-mx-1 my-1 border-t" />
      <MenuLink render={<Link href="/account" />}>
        <KeyRound /> Your account
      </MenuLink>
      <MenuItem onClick={signOut} closeOnClick={false}>
        <LogOut /> Sign out
      </MenuItem>
      {hasSignOutFailed && (
        <Callout tone="bad">You are still signed in. Check your connection and try again.</Callout>
      )}
    </Menu>
  );
}
