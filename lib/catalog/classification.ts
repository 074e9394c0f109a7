/** The default policy of a field. It fails closed: only a recognized ordinary field is visible to every analyst. */
import type { Field, Sensitivity } from "./catalog.ts";
import { isOrdinaryName } from "./ordinary-names.ts";
import { hasRoleName } from "./role-names.ts";
import { classifyField, type FieldDescriptor } from "./sensitivity.ts";

export type Classification = Pick<Field, "policy" | "sensitivity" | "pending">;

export const PENDING_REVIEW: Classification = { policy: "restricted", pending: true };

export function classifySensitivity(sensitivity: Sensitivity): Classification {
  return { policy: isIdentifierClass(sensitivity) ? "blocked" : "restricted", sensitivity };
}

export function isIdentifierClass(sensitivity: Sensitivity | undefined): boolean {
  return sensitivity === "government-id" || sensitivity === "bank";
}

export function getDefaultClassification(descriptor: FieldDescriptor): Classification {
  const isPay = (name: string): boolean => hasRoleName(name, ["pay"]);
  const sensitivity = classifyField(descriptor) ?? (descriptor.names.some(isPay) ? "pay" : undefined);
  if (sensitivity) return classifySensitivity(sensitivity);
  return descriptor.names.some(isOrdinaryName) ? { policy: "tracked" } : PENDING_REVIEW;
}

/** Orders tracked, pending, restricted and blocked. An ignored field ranks by its sensitivity alone. */
function getStrictness({ policy, pending }: Classification): number {
  if (policy === "blocked") return 3;
  return policy === "restricted" ? (pending ? 1 : 2) : 0;
}

export function isStricter(candidate: Classification, current: Classification): boolean {
  return getStrictness(candidate) > getStrictness(current);
}

/** Returns the classification of `field` without the effect of `--ignore` and `--only`. */
export function getClassification({ policy, defaultPolicy, sensitivity, pending }: Field): Classification {
  return { policy: policy === "ignored" ? defaultPolicy : policy, sensitivity, pending };
}

/** Returns `field` with `classification`. A field that is ignored stays ignored unless it becomes blocked. */
export function applyClassification(field: Field, { policy, sensitivity, pending }: Classification): Field {
  const { sensitivity: _sensitivity, pending: _pending, ...rest } = field;
  return {
    ...rest,
    policy: field.policy === "ignored" && policy !== "blocked" ? "ignored" : policy,
    defaultPolicy: policy,
    ...(sensitivity && { sensitivity }),
    ...(pending && { pending }),
  };
}

/**
 * Applies `classification` if it is stricter than the field's. An admin's policy is overridden only by a
 * sensitivity that was unknown when the admin set it.
 */
export function tightenField(field: Field, classification: Classification): Field {
  if (field.adminPolicy && (field.sensitivity || !classification.sensitivity)) return field;
  return isStricter(classification, getClassification(field))
    ? applyClassification(field, classification)
    : field;
}
