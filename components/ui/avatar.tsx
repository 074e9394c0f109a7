import type { ReactNode } from "react";

/** The initials of the first and last words of `name`. */
export function Avatar({ name, large }: { name: string; large?: boolean }): ReactNode {
  const [first = "", ...rest] = name.split("@")[0]?.match(/(?<![\p{L}\p{M}\p{N}'’])[\p{L}\p{N}]/gu) ?? [];
  return (
    <span
      aria-hidden="true"
      className={`grid shrink-0 place-items-center rounded-full bg-accent-soft font-semibold text-accent uppercase ${large ? "size-11 text-base" : "size-6.5 text-[0.6875rem]"}`}
    >
      {first}
      {rest.at(-1)}
    </span>
  );
}
