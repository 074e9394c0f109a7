/** Inserts the rows of `fold-changes.ts` as RowBinary, which takes a third of the time and memory of JSON. */
import type { SqlClient } from "#lib/clickhouse/database.ts";
import { InsertBuffer } from "#lib/clickhouse/insert-buffer.ts";
import type { RowBinaryWriter } from "#lib/clickhouse/row-binary.ts";
import type { AssignmentRow } from "./assignment-rows.ts";
import type { ChangeRow } from "./change-rows.ts";
import type { RespellingRow } from "./fold-changes.ts";

/** The columns that precede a row's own. */
interface RowStamp {
  collection: number;
  generation: number;
  commit: number;
  epoch: number;
}

type Columns = RowStamp & AssignmentRow & RespellingRow & ChangeRow;
type WriteValue<Value> = (writer: RowBinaryWriter, value: Value) => void;

const writeUInt16: WriteValue<number> = (writer, value) => writer.writeUInt16(value);
const writeUInt32: WriteValue<number> = (writer, value) => writer.writeUInt32(value);

const writeMovements: WriteValue<readonly string[]> = (writer, movements) => {
  writer.writeLength(movements.length);
  for (const movement of movements) writer.writeInt8(1 + ["joined", "returned", "left"].indexOf(movement));
};

/** Every column whose type is not `String`, `Bool` or a 64-bit integer. */
const COLUMN_WRITERS: { [Name in keyof Columns]?: WriteValue<Columns[Name]> } = {
  collection: writeUInt32,
  epoch: writeUInt32,
  entity: writeUInt32,
  field: writeUInt16,
  seq: writeUInt32,
  fte_units: writeUInt32,
  old_fte_units: writeUInt32,
  cause_field: writeUInt16,
  listing_movements: writeMovements,
  employment_movements: writeMovements,
  level_change: (writer, change) => writer.writeInt8(["none", "higher", "unnumbered"].indexOf(change)),
  pay_amount(writer, amount) {
    writer.writeInt8(Number(amount === null));
    if (amount !== null) writer.writeFloat64(amount);
  },
  names(writer, names) {
    const entries = Object.entries(names);
    writer.writeLength(entries.length);
    for (const [field, name] of entries) {
      writer.writeUInt16(Number(field));
      writer.writeString(name);
    }
  },
};
const writersByColumn = new Map(Object.entries(COLUMN_WRITERS) as [string, WriteValue<unknown>][]);

/** Writes the values of `row` in the order of its keys. */
function writeColumns(writer: RowBinaryWriter, row: Partial<Columns>): void {
  for (const column in row) {
    const value = row[column as keyof Columns];
    const writeValue = writersByColumn.get(column);
    if (writeValue) writeValue(writer, value);
    else if (typeof value === "string") writer.writeString(value);
    else if (typeof value === "boolean") writer.writeInt8(Number(value));
    else writer.writeInt64(value as number);
  }
}

/** Collects the rows of one table. Its columns are the keys of the first row. */
export class FoldedRowBuffer {
  private readonly db: SqlClient;
  private readonly table: string;
  insertBuffer?: InsertBuffer;

  constructor(db: SqlClient, table: "assignments" | "respellings" | "changes") {
    this.db = db;
    this.table = table;
  }

  async addRows(stamp: RowStamp, rows: readonly Partial<Columns>[]): Promise<void> {
    for (const row of rows) {
      this.insertBuffer ??= new InsertBuffer(this.db, {
        name: this.table,
        columns: Object.keys({ ...stamp, ...row }),
      });
      writeColumns(this.insertBuffer.writer, stamp);
      writeColumns(this.insertBuffer.writer, row);
    }
    await this.insertBuffer?.flushIfFull();
  }

  async flush(): Promise<void> {
    await this.insertBuffer?.flush();
  }
}
