/** The simulated records of one object type, and the operations on them. */
import { createDefaultProperties, type PropertyDefinition } from "./catalog.ts";

export interface Revision {
  value: string;
  at: number;
  user?: number;
}

export interface SimulatedRecord {
  id: number;
  createdAt: number;
  /** All modification times, oldest first. The search index may still hold an earlier one. */
  modified: number[];
  /** Complete and oldest first. Responses are truncated to the number of revisions that HubSpot retains. */
  history: Record<string, Revision[]>;
  /** Values without history: calculated values and overrides. */
  values: Record<string, string | null>;
  associations: Record<string, number[]>;
  archivedAt?: number;
  mergedInto?: number;
  purged?: boolean;
}

/** Lazily generated records. The nth record is modified at `from + floor(n / perMs)`. */
export interface Generated {
  firstId: number;
  count: number;
  from: number;
  perMs: number;
}

export function getModifiedAt(record: SimulatedRecord): number {
  return record.modified.at(-1) ?? record.createdAt;
}

export function isLive({ archivedAt, mergedInto, purged }: SimulatedRecord): boolean {
  return archivedAt === undefined && mergedInto === undefined && !purged;
}

export class RecordStore {
  readonly type: string;
  readonly now: () => number;
  readonly properties: PropertyDefinition[];
  /** Records that were created or edited individually. They override generated records. */
  readonly storedRecords = new Map<number, SimulatedRecord>();
  generated: Generated = { firstId: 0, count: 0, from: 0, perMs: 1 };
  /** Ids cross a power of ten early, where lexicographic and numeric order differ. */
  lastId = 94;

  constructor(type: string, now: () => number) {
    this.type = type;
    this.now = now;
    this.properties = createDefaultProperties(type);
  }

  generateRecords(count: number, { from = this.now(), perMs = 1 } = {}): void {
    this.generated = { firstId: this.lastId + 1, count, from, perMs };
    this.lastId += count;
  }

  getRecord(id: number): SimulatedRecord | undefined {
    const { firstId, count, from, perMs } = this.generated;
    const record = this.storedRecords.get(id);
    if (record || id < firstId || id >= firstId + count) return record;
    const at = from + Math.floor((id - firstId) / perMs);
    const createdAt = from - 86_400_000;
    const history = {
      name: [{ value: `Record ${id}`, at: createdAt }],
      amount: [
        { value: String(id % 997), at: createdAt },
        { value: String(1000 + (id % 997)), at, user: 5 },
      ],
    };
    return { id, createdAt, modified: [at], history, values: {}, associations: {} };
  }

  createRecord(values: Record<string, string> = {}, { user = 5, at = this.now() } = {}): string {
    const id = ++this.lastId;
    this.storedRecords.set(id, {
      id,
      createdAt: at,
      modified: [],
      history: {},
      values: {},
      associations: {},
    });
    this.editRecord(id, values, { user, at });
    return String(id);
  }

  editRecord(id: number | string, values: Record<string, string>, { user = 5, at = this.now() } = {}): void {
    const record = this.getMutableRecord(id);
    for (const [name, value] of Object.entries(values))
      record.history[name] = [...(record.history[name] ?? []), { value, at, user }];
    record.modified.push(at);
  }

  /** Adds a revision of an equation or rollup property, which does not update the modification time. */
  recalculateProperty(id: number | string, name: string, value: string): void {
    const { history } = this.getMutableRecord(id);
    history[name] = [...(history[name] ?? []), { value, at: this.now() }];
  }

  archiveRecord(id: number | string): void {
    this.getMutableRecord(id).archivedAt = this.now();
  }

  restoreRecord(id: number | string): void {
    this.getMutableRecord(id).archivedAt = undefined;
    this.editRecord(id, {});
  }

  /**
   * Merges into `primary`, or into a new record as HubSpot does until March 2027. Returns the surviving
   * record's id.
   */
  mergeRecords(
    primary: number | string,
    other: number | string,
    { newId = false, silently = false } = {},
  ): string {
    const [first, second] = [this.getMutableRecord(primary), this.getMutableRecord(other)];
    const survivor = newId ? { ...structuredClone(first), id: ++this.lastId } : first;
    this.storedRecords.set(survivor.id, survivor);
    const ids = [first, second].flatMap(({ id, history }) => [
      String(id),
      ...(history.hs_merged_object_ids?.at(-1)?.value.split(";") ?? []),
    ]);
    for (const record of [first, second]) if (record !== survivor) record.mergedInto = survivor.id;
    this.editRecord(survivor.id, { hs_merged_object_ids: [...new Set(ids)].join(";") });
    if (silently) survivor.modified.pop();
    return String(survivor.id);
  }

  /** Returns the record for mutation in place. */
  getMutableRecord(id: number | string): SimulatedRecord {
    const record = this.getRecord(Number(id));
    if (!record) throw new Error(`The simulator has no record ${id} in ${this.type}.`);
    this.storedRecords.set(record.id, record);
    return record;
  }

  /** Yields every record with an id of at least `firstId`, including archived and merged ones. */
  *iterateRecords(first = 0): Generator<SimulatedRecord> {
    for (let id = first; id <= this.lastId; id++) {
      const record = this.getRecord(id);
      if (record) yield record;
    }
  }
}
