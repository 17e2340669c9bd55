import { Lock } from "./lock.js";
import { chargeCard, type Gateway } from "./payments.js";
import type { Connection, Pool } from "./pool.js";

export interface Order {
  id: number;
  bookId: number;
  totalCents: number;
}

/** Reserve the book and charge the card, or do neither. */
export async function placeOrder(pool: Pool, gateway: Gateway, order: Order) {
  const connection = await pool.acquire();
  try {
    await connection.query("BEGIN");
    await reserveStock(connection, order.bookId);
    const receipt = await chargeCard(gateway, order.id, order.totalCents);
    await connection.query("COMMIT");
    return receipt;
  } catch (error) {
    await connection.query("ROLLBACK");
    throw error;
  } finally {
    pool.release(connection);
  }
}

async function reserveStock(connection: Connection, bookId: number) {
  const lock = new Lock(bookId);
  await lock.acquire(connection);
  await connection.query("UPDATE stock SET copies = copies - 1 WHERE book = $1", [bookId]);
}
