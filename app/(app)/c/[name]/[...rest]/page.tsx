import { notFound } from "next/navigation";

/** Renders the 404 page inside the application layout for an unknown URL under a collection. */
export default function UnknownPage(): never {
  notFound();
}
