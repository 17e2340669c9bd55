import type { Connection } from "./pool.js";

/** A Postgres advisory lock, held until the transaction ends. */
export class Lock {
  constructor(private readonly key: number) {}

  async acquire(connection: Connection): Promise<void> {
    await connection.query("SELECT pg_advisory_xact_lock($1)", [this.key]);
  }
}
