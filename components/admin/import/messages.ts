/**
 * Adapts messages written for the run log and the CLI to the import preview, which has its own rows and
 * controls.
 */
import { capitalize } from "#components/ui/format.ts";

/** Removes every sentence after the first that mentions a CLI flag. The date has a control beside the message. */
export function removeFlagAdvice(message: string): string {
  const [cause, ...advice] = message
    .replace("give its date with --at", "choose its date above")
    .split(/(?<=\.) (?=[A-Z]|--)/);
  return [cause, ...advice.filter((sentence) => !/(^| )--[a-z]/.test(sentence))].join(" ");
}

/** Removes the CLI alternative from a notice that also names the page for the same action. */
export function removeCommandAdvice(message: string): string {
  return message.replace(/, or with:? `?field ((set|approve)`\.|merge .*)$/, ".");
}

export function removeFileNamePrefix(message: string, name: string): string {
  return message.startsWith(`${name}: `) ? capitalize(message.slice(name.length + 2)) : message;
}
