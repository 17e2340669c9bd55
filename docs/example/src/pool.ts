export interface Connection {
  query(sql: string, values?: unknown[]): Promise<unknown[]>;
}

/** A fixed set of database connections, handed out in order of arrival. */
export class Pool {
  private readonly waiting: Array<(connection: Connection) => void> = [];

  constructor(private readonly idle: Connection[]) {}

  /** Take a connection, waiting for as long as none is free. */
  acquire(): Promise<Connection> {
    const connection = this.idle.pop();
    if (connection) {
      return Promise.resolve(connection);
    }
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  release(connection: Connection): void {
    const next = this.waiting.shift();
    if (next) {
      next(connection);
    } else {
      this.idle.push(connection);
    }
  }
}
